import type { Warning } from '../../../core/index.js';
import type { ClockSource, Playback } from '../../../runtime/index.js';
import type { Answer, ClockKind } from './schema.js';

export const NO_ANSWER: Answer = { status: 'pending', rewound: 0, liveDilation: 1, lead: 0 };

/** A clock source that makes no sound, and says whatever it is told to. */
export class ScriptedClock implements ClockSource {
  audioOffset = 0;
  answer = NO_ANSWER;
  /** Its reason for having no position. */
  fault: Warning = { code: 'no-position', message: 'The clock gave no position, so the picture runs on frame time.' };
  /** The fault that it knows of during a pause. */
  knownFault: Warning | undefined;
  /** What loops had taken back before its script began. A seek or a join starts the count again. */
  rewoundBefore = 0;

  constructor(private readonly kind: ClockKind) {}

  getSourcePlayPosition(): number | undefined {
    return this.answer.position;
  }

  open(): Playback {
    const ignore = (): void => undefined;
    const recount = (): void => void (this.rewoundBefore = 0);
    const now = (): Answer => ({ ...this.answer, rewound: this.answer.rewound - this.rewoundBefore });
    recount();
    return {
      ...this.kind,
      id: 1,
      get status() {
        return now().status;
      },
      get rewound() {
        return now().rewound;
      },
      get liveDilation() {
        return now().liveDilation;
      },
      poll: () => this.answer.position,
      explain: () => this.fault,
      findFault: () => this.knownFault,
      seek: recount,
      join: recount,
      play: ignore,
      pause: ignore,
      setLoop: ignore,
      setDilation: ignore,
      detach: ignore,
      close: ignore,
    };
  }
}
