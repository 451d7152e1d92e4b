import type { Command, PcmAudio, TransportState } from '../../core/index.js';
import type { ScoreChange } from '../renderer/score-change.js';
import type { Analysis, Soundtrack, SourceInfo } from '../renderer/soundtrack.js';

export const MIXER_PROCESSOR = 'twopop-mixer';
export const LIMITER_PROCESSOR = 'twopop-limiter';

/** A processor that fails more often than this would go on failing, so it is not restarted again. */
export const MAX_RESTARTS = 3;

/** A copy of a whole file, or the format of a stream and the port to its decoder. */
export type TransferredSource = PcmAudio | (SourceInfo & { readonly port: MessagePort });

/** Identifies a play and its mixer among all those on one audio thread. */
export type PlayKeys = Readonly<Record<'mixer' | 'play', string>>;

/** When the timeline of a closed play ends: once it has played to its end, or at once. Its `carryOn` tracks go on. */
export type Ending = 'at-end' | 'now';

/** From the page to the audio thread. A list of commands takes effect together, before the next block. */
export type Request =
  | {
      readonly kind: 'load';
      readonly keys?: PlayKeys;
      readonly soundtrack: Soundtrack & { readonly sources: ReadonlyMap<string, TransferredSource> };
      /** The transport state and the RTPC values that a restarted processor continues from. */
      readonly state?: TransportState;
      readonly rtpcs?: ReadonlyMap<number, number | undefined>;
      /** The commands for the next block, when the processor is already playing an earlier revision. */
      readonly commands?: readonly Command[];
    }
  | { readonly kind: 'source'; readonly src: string; readonly source: TransferredSource }
  | { readonly kind: 'analysis'; readonly src: string; readonly analysis: Analysis }
  /** A new `path` comes before the commands. */
  | { readonly kind: 'commands'; readonly commands: readonly Command[]; readonly path?: ScoreChange | undefined }
  /** Fades out what a `carryOn` track has left playing. */
  | { readonly kind: 'fade'; readonly name: string; readonly seconds: number }
  /** Without a fade the samples are freed at once, because a device that has stopped may never render again. */
  | { readonly kind: 'close'; readonly fades: boolean; readonly ending?: Ending | undefined };

/** From the audio thread to the page. */
export type Report =
  | {
      readonly kind: 'applied';
      /** The context time at which each command took effect, in the order in which they were sent. */
      readonly contextTimes: readonly number[];
      /** Set if, after those commands, the transport has stopped for a missing page or has continued. */
      readonly starvation: { readonly isStarved: boolean; readonly contextTime: number } | undefined;
    }
  /** The audio thread has given itself a command, to follow the end of another play. */
  | { readonly kind: 'automatic'; readonly command: Command; readonly contextTime: number }
  /** The names of the `carryOn` tracks on which a closed play is still sounding. */
  | { readonly kind: 'carried'; readonly names: readonly string[] }
  | { readonly kind: 'failed'; readonly reason: string }
  /** A soundtrack has replaced another. All later reports are about the new one. */
  | { readonly kind: 'revised' }
  /** Transfers the samples back to the page, because the audio thread may not collect its garbage for a long time. */
  | { readonly kind: 'freed'; readonly buffers: readonly ArrayBufferLike[] }
  /** The last block has been rendered. */
  | { readonly kind: 'closed' };
