import type { Timeline, Warning } from '../../../core/index.js';
import { type ClockAnswer, CLOSED, Director, type DirectorOptions, SUSPENDED } from '../../../runtime/index.js';
import { NO_ANSWER, ScriptedClock } from '../scripted-clock.js';
import type { Trace, TraceFrame } from '../trace/trace-types.js';
import { isFileWarning, isSoundWarning } from '../trace/warning-kinds.js';
import type { ReplayAudio } from './replay-audio.js';

const CONTEXT_CODES = ['autoplay-blocked', 'audio-suspended'];
/** These codes never explain missing sound: the sound goes on after them, or was never asked for. */
const OTHER_CODES = ['audio-restarted', 'no-audio'];

/** Replays the answers that the tester's clock source gave, whichever kind of source that was. */
export function recordedAudio(trace: Trace, timeline: Timeline, options: DirectorOptions): ReplayAudio {
  const { clock: kind, start, frames } = trace;
  const clock = new ScriptedClock(kind ?? { wraps: true });
  const director = new Director(timeline, { ...options, audio: kind && clock });
  const control = director.takeControl();
  // `stops` (the sound stops at a wait by itself) is true only for a mixer, and only a mixer's trace records the state
  // of the audio context.
  const hasContextState = kind?.stops === true;
  // A trace holds each warning only once in a play, so the reasons for missing sound are remembered here. When the
  // sound goes missing again, the state of the audio context decides which one applies.
  let contextReason: Warning = SUSPENDED;
  let sourceReason: Warning | undefined;
  let latestReason: Warning | undefined;

  /** Picks the warning that would best explain missing sound in a frame. */
  function reasonAt({ contextState, answer }: TraceFrame): Warning | undefined {
    if (contextState === 'closed') return CLOSED;
    if (contextState && answer?.status !== 'lost') return (latestReason = contextReason);
    // The context has resumed during a pause, so nothing is wrong. Do not fall back to an older `sourceReason`.
    if (!answer && latestReason === contextReason) return undefined;
    return (latestReason = sourceReason);
  }

  function repeatWarnings(frame: TraceFrame): void {
    const { answer } = frame;
    const warnings = (frame.warnings?.filter(isSoundWarning) ?? []) as Warning[];
    // A file that has failed is the reason only if no other sound is left.
    const isReason = (warning: Warning): boolean =>
      isFileWarning(warning) ? answer?.status === 'lost' : answer !== undefined && !OTHER_CODES.includes(warning.code);
    const reason = warnings.filter(isReason).at(-1);
    if (reason && hasContextState && CONTEXT_CODES.includes(reason.code)) contextReason = reason;
    else if (reason) sourceReason = reason;
    clock.reason = reason ?? reasonAt(frame);
    // Apply the reason at once. The recorded director reported it in this frame, having already waited for the sound.
    if (reason && !isFileWarning(reason)) control.explainMissingSound(reason);
    // Repeat the warnings, except for a failed file that is the reason. The director reports that one itself, so that
    // it can also clear it.
    for (const warning of warnings) if (warning !== reason || !isFileWarning(reason)) director.warn(warning);
  }

  return {
    director,
    play(index, options) {
      void director.play(options);
      repeatWarnings(frames[index]!);
    },

    joinPlay() {
      const { pageMs = frames[0]?.pageMs, phase, answer, rewound = 0 } = start;
      void director.play();
      if (pageMs === undefined || start.state === 'loading') return;
      clock.reason = frames[0] && reasonAt(frames[0]);
      // Updates with the same timestamp put the follower into the recorded phase without moving the picture.
      const updateWith = (fields: Partial<ClockAnswer>): void => {
        clock.answer = { ...NO_ANSWER, liveDilation: answer?.liveDilation ?? 1, ...fields };
        director.update(pageMs);
      };
      const position = kind?.takesJumps ? director.status.pathTime : director.storyTime;
      updateWith(phase === 'following' ? { status: 'open', position } : { status: 'failed' });
      if (phase === 'joining') updateWith({ status: 'ready' });
      clock.rewoundBefore = rewound;
    },

    advanceTo(index) {
      const frame = frames[index]!;
      clock.answer = frame.answer ?? clock.answer;
      clock.wasFollowed = frame.driver === 'audio';
      // The warnings of a frame that starts a play belong to that play.
      if (!frame.commands?.some(({ call, when }) => call.name === 'play' && !call.isQueued && when === 'before'))
        repeatWarnings(frame);
      return frame.pageMs;
    },
  };
}
