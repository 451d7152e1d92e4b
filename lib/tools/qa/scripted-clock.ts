import { NoSoundWarning, type Warning } from '../../core/index.js';
import type { ClockAnswer, ClockSource, Playback } from '../../runtime/index.js';
import type { TraceClock } from './trace/trace-types.js';

const NO_POSITION = /* @__PURE__ */ new NoSoundWarning(
  'no-position',
  (result) => `The clock gave no position, ${result}.`,
);
export const NO_ANSWER: ClockAnswer = { status: 'pending', rewound: 0, liveDilation: 1, lead: 0 };

/** A clock source for replays and exports. It makes no sound, and answers with whatever is put in `answer`. */
export class ScriptedClock implements ClockSource {
  audioOffset = 0;
  answer = NO_ANSWER;
  /** Why the sound is missing, if that is known. */
  reason: Warning | undefined;
  /**
   * The running time that loops had rewound before the replay began. It is subtracted from each answer's `rewound`, and
   * is reset when the sound seeks or rejoins the picture.
   */
  rewoundBefore = 0;
  /**
   * Whether the recorded picture followed the sound in this frame. If so, the replay's director must trust the position
   * and follow it too, instead of asking the sound to rejoin the picture again.
   */
  wasFollowed = false;

  constructor(private readonly kind: TraceClock) {}

  getSourcePlayPosition(): number | undefined {
    return this.answer.position;
  }

  open(): Playback {
    const ignore = (): void => undefined;
    const recount = (): void => void (this.rewoundBefore = 0);
    const now = (): ClockAnswer => ({ ...this.answer, rewound: this.answer.rewound - this.rewoundBefore });
    const isProof = (): boolean => this.wasFollowed || this.kind.positionIsProof === true;
    recount();
    return {
      ...this.kind,
      get positionIsProof() {
        return isProof();
      },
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
      explain: () => this.reason ?? NO_POSITION,
      explainPaused: () => this.reason,
      seek: recount,
      join: recount,
      play: ignore,
      pause: ignore,
      setPath: this.kind.takesJumps ? ignore : undefined,
      setLoop: ignore,
      setDilation: ignore,
      detach: ignore,
      close: ignore,
    };
  }
}
