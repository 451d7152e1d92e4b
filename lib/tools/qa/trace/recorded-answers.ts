import type { Warning } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';
import { isFileFault, RecordedReasons } from './recorded-reasons.js';
import type { Answer } from './schema.js';
import { NO_ANSWER, ScriptedClock } from './scripted-clock.js';
import { isSoundFault } from './sound-faults.js';
import type { StandIn } from './stand-in.js';
import type { Trace, TraceFrame } from './trace.js';

/** Gives the answers that the tester's clock gave, whichever kind that was. */
export function recordedAnswers({ clock: kind, start, frames }: Trace): StandIn {
  const clock = new ScriptedClock(kind ?? { wraps: true });
  const unknownReason = clock.fault;
  // Only a mixer stands still at a wait by itself.
  const reasons = new RecordedReasons(kind?.stops === true);
  const repeatWarnings = (frame: TraceFrame, director: Director): void => {
    const warnings = frame.warnings?.filter(isSoundFault) ?? [];
    const reason = reasons.read(warnings, frame);
    clock.knownFault = reason ?? reasons.at(frame);
    clock.fault = clock.knownFault ?? unknownReason;
    const { run } = director.workings;
    // The tester's director accepted this reason in this frame, after it had been given for some time.
    if (reason && !isFileFault(reason) && run?.soundFault.isMissing)
      run.soundFault.raise(reason, run.follower.awaitsAudio);
    // A file that is the reason is left to the director, which knows when that ends.
    for (const warning of warnings) if (warning !== reason || !isFileFault(reason)) director.warn(warning as Warning);
  };
  return {
    audio: kind && clock,
    device: undefined,
    play(index, director) {
      void director.play();
      repeatWarnings(frames[index]!, director);
    },

    join(director) {
      const { pageMs = frames[0]?.pageMs, phase, answer, rewound = 0, snapshot } = start;
      void director.play();
      if (pageMs === undefined || start.state === 'loading') return;
      clock.fault = (frames[0] && reasons.at(frames[0])) ?? unknownReason;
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
      const frame = frames[index]!;
      const { answer, commands = [], pageMs } = frame;
      clock.answer = answer ?? clock.answer;
      // The warnings of a frame that starts a play belong to that play.
      if (!commands.some(({ call, when }) => call.name === 'play' && when === 'before'))
        repeatWarnings(frame, director);
      return pageMs;
    },
  };
}
