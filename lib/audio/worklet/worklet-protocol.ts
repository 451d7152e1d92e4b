import type { Command, PcmAudio, TransportState } from '../../core/index.js';
import type { Analysis, Soundtrack, StreamShape } from '../renderer/soundtrack.js';

export const MIXER_PROCESSOR = 'twopop-mixer';
export const LIMITER_PROCESSOR = 'twopop-limiter';

/** A copy of a whole file, or a stream with the port of its feed. */
export type Shipment = PcmAudio | (StreamShape & { readonly port: MessagePort });

/** From the page to the audio thread. A list of commands takes effect together, before the next block. */
export type Request =
  | {
      readonly kind: 'load';
      readonly soundtrack: Soundtrack & { readonly sources: ReadonlyMap<string, Shipment> };
      /** Where a processor that failed had got to, and the RTPCs that it had been given. */
      readonly state?: TransportState;
      readonly rtpcs?: ReadonlyMap<number, number | undefined>;
      /** For a processor that is playing another edition of the soundtrack: what to do from the next block on. */
      readonly commands?: readonly Command[];
    }
  | { readonly kind: 'source'; readonly src: string; readonly source: Shipment }
  | { readonly kind: 'survey'; readonly src: string; readonly survey: Analysis }
  | { readonly kind: 'commands'; readonly commands: readonly Command[] }
  /** With no fade, the samples are given up at once: a device that has stopped may never render again. */
  | { readonly kind: 'close'; readonly fades: boolean };

/** From the audio thread to the page. */
export type Report =
  | {
      readonly kind: 'taken';
      /** The context time that each command was given, in the order that they were sent. */
      readonly contextTimes: readonly number[];
      /** After those, whether the transport is starved, if that has changed, and from when. */
      readonly supply: { readonly isStarved: boolean; readonly contextTime: number } | undefined;
    }
  | { readonly kind: 'failed'; readonly reason: string }
  /** A soundtrack has replaced another, and the reports from here on are about it. */
  | { readonly kind: 'revised' }
  /** Carries the samples back, because the audio thread may not collect its garbage for a long time. */
  | { readonly kind: 'freed'; readonly buffers: readonly ArrayBufferLike[] }
  /** The last block has been rendered. */
  | { readonly kind: 'closed' };
