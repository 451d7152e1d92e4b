import type { Soundtrack, Survey } from '../mixer/soundtrack.js';
import type { Command } from '../time/transport.js';

export const MIXER_PROCESSOR = 'twopop-mixer';
export const LIMITER_PROCESSOR = 'twopop-limiter';

/** From the page to the audio thread. A list of commands takes effect together, before the next block. */
export type Request =
  | { readonly kind: 'load'; readonly soundtrack: Soundtrack }
  | { readonly kind: 'survey'; readonly src: string; readonly survey: Survey }
  | { readonly kind: 'commands'; readonly commands: readonly Command[] }
  | { readonly kind: 'close' };

/** From the audio thread to the page. */
export type Report =
  /** The context time that each command was given, in the order that they were sent. */
  | { readonly kind: 'taken'; readonly contextTimes: readonly number[] }
  | { readonly kind: 'failed'; readonly reason: string }
  /** The last fade is over. */
  | { readonly kind: 'closed' };
