import type { TrackFormat } from '../../formats/index.js';
import type { StreamShape } from '../renderer/soundtrack.js';
import type { StreamFlaws } from './stream.js';

/** From the page to the worker. Streams and feeds take their ids from one count. */
export type WorkerRequest =
  | { readonly kind: 'open'; readonly id: number; readonly file: string | Blob }
  | {
      readonly kind: 'feed';
      readonly id: number;
      readonly stream: number;
      readonly port: MessagePort;
      readonly surveys: boolean;
    }
  | { readonly kind: 'close'; readonly id: number };

/** From the worker to the page. */
export type WorkerReport =
  | { readonly kind: 'opened'; readonly id: number; readonly shape: StreamShape; readonly flaws: StreamFlaws }
  | { readonly kind: 'failed'; readonly id: number; readonly reason: string };

/** From the worker to the page, when WebCodecs cannot decode a track: the page is to decode what comes to this port. */
export interface DecoderRequest {
  readonly kind: 'decoder';
  readonly format: TrackFormat;
  readonly port: MessagePort;
}
