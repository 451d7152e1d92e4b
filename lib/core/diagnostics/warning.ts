/** What kind of fault a {@link Warning} reports. Later releases may add kinds. */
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
  | 'not-captured'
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
  | 'out-of-order'
  | 'missing-language'
  | 'unmeasured-line'
  | 'unknown-viseme'
  | 'bad-dilation'
  | 'handler-failed';

/** A fault that the cinematic plays through. */
export interface Warning {
  /** For programs. */
  readonly code: WarningCode;
  /** For people: what happened, and how to fix it. */
  readonly message: string;
  /** The exception behind it, if there was one. */
  readonly cause?: unknown;
}

/** How every source of sound words the result of its faults. A director that waits instead replaces just these words. */
export const FALLS_BACK = 'so the picture runs on frame time';

declare const console: { warn(text: string): void };

/** Writes a warning to the console, marked as twopop's. */
export function logWarning({ message }: Pick<Warning, 'message'>): void {
  console.warn(`twopop: ${message}`);
}

/** The text of anything thrown. */
export function reasonOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
