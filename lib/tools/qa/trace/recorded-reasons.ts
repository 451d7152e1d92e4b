import type { Warning } from '../../../core/index.js';
import { CLOSED, SUSPENDED } from '../../../runtime/index.js';
import type { TraceFrame, TraceWarning } from './trace.js';

const CONTEXT_CODES = ['autoplay-blocked', 'audio-suspended'];
/** The sound goes on after these, or was never asked for. */
const OTHER_CODES = ['audio-restarted', 'no-audio'];

/** A file that has failed is the reason for missing sound only if no other sound is left. */
export function isFileFault({ code }: TraceWarning): boolean {
  return code === 'fetch-failed' || code === 'decode-failed';
}

/**
 * Works out why the sound was missing in each frame of a trace. A trace holds each warning only once a play, so when a
 * fault comes again, the state of the context decides between the reasons that have been given.
 */
export class RecordedReasons {
  #ofContext: Warning = SUSPENDED;
  #ofSource: Warning | undefined;
  #latest: Warning | undefined;

  /** Only the trace of a mixer has the state of its context. */
  constructor(private readonly hasContextState: boolean) {}

  /** Takes a frame's warnings about the sound. Gives the one that says why the sound is missing, if one does. */
  read(warnings: readonly TraceWarning[], { answer }: TraceFrame): Warning | undefined {
    const isReason = (warning: TraceWarning): boolean =>
      isFileFault(warning) ? answer?.status === 'lost' : answer !== undefined && !OTHER_CODES.includes(warning.code);
    const reason = warnings.filter(isReason).at(-1) as Warning | undefined;
    if (reason && this.hasContextState && CONTEXT_CODES.includes(reason.code)) this.#ofContext = reason;
    else if (reason) this.#ofSource = reason;
    return reason;
  }

  /** The best reason for a frame, supposing that its sound is missing. */
  at({ contextState, answer }: TraceFrame): Warning | undefined {
    if (contextState === 'closed') return CLOSED;
    if (contextState && answer?.status !== 'lost') return (this.#latest = this.#ofContext);
    // In a pause, a context that runs again has ended its fault, and an older reason must not take its place.
    if (!answer && this.#latest === this.#ofContext) return undefined;
    return (this.#latest = this.#ofSource);
  }
}
