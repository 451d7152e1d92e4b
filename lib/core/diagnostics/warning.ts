import type { Diagnostic } from './diagnostic.js';

/** What a warning is about. Later releases may add kinds. */
export type WarningCode =
  | 'no-audio'
  | 'fetch-failed'
  | 'decode-failed'
  | 'autoplay-blocked'
  | 'audio-unavailable'
  | 'audio-timeout'
  | 'audio-suspended'
  | 'audio-stalled'
  | 'audio-starved'
  | 'audio-restarted'
  | 'not-streamed'
  | 'not-gapless'
  | 'too-many-voices'
  | 'audio-ended'
  | 'no-position'
  | 'no-update'
  | 'not-looped'
  | 'missing-target'
  | 'ambiguous-target'
  | 'bad-target'
  | 'unreachable-cue'
  | 'unreachable-clip'
  | 'unreachable-branch'
  | 'endless-loop'
  | 'out-of-order'
  | 'missing-language'
  | 'unmeasured-line'
  | 'unknown-viseme'
  | 'bad-dilation'
  | 'handler-failed';

/** The part of a diagnostic that a track, a stage or a clock source gives when it reports a warning during a play. */
export type Warning = Pick<Diagnostic<WarningCode>, 'code' | 'message' | 'target' | 'missingObject' | 'cause'>;

declare const console: { warn(text: string): void };

/** Starts each console message, so that twopop's messages can be told apart from the game's. */
export const CONSOLE_PREFIX = 'twopop: ';

/** Writes a warning to the console, marked as twopop's. */
export function logWarning({ message }: Pick<Warning, 'message'>): void {
  console.warn(CONSOLE_PREFIX + message);
}

/** Completes a warning. One that is not about a place in the document gets an empty path. */
export function toDiagnostic(warning: Warning): Diagnostic<WarningCode> {
  return { severity: 'warning', path: [], ...warning };
}
