import type { Warning } from '../../time/warning.js';
import type { Answer } from './schema.js';
import { NO_ANSWER, ScriptedClock } from './scripted-clock.js';
import { isSoundFault } from './sound-faults.js';
import type { StandIn } from './stand-in.js';
import type { Trace } from './trace.js';

/** Gives the answers that the tester's clock gave, whichever kind that was. */
export function recordedAnswers({ clock: kind, start, frames }: Trace): StandIn {
  const clock = new ScriptedClock(kind ?? { wraps: true });
  return {
    audio: kind && clock,
    device: undefined,
    play: (_, director) => void director.play(),

    join(director) {
      const { pageMs = frames[0]?.pageMs, phase, answer, rewound = 0, snapshot } = start;
      void director.play();
      if (pageMs === undefined || start.state === 'loading') return;
      // Frames of no length lead the follower into its phase, and move nothing.
      const prime = (primer: Partial<Answer>): void => {
        clock.answer = { ...NO_ANSWER, liveDilation: answer?.liveDilation ?? 1, ...primer };
        director.update(pageMs);
      };
      if (phase === 'following') prime({ status: 'open', position: snapshot.storyTime });
      else prime({ status: 'failed' });
      if (phase === 'joining') prime({ status: 'ready' });
      clock.rewoundBefore = rewound;
    },

    reach(index, director) {
      const { answer, warnings = [], pageMs } = frames[index]!;
      clock.answer = answer ?? clock.answer;
      for (const fault of warnings.filter(isSoundFault)) director.warn((clock.fault = fault as Warning));
      return pageMs;
    },
  };
}
