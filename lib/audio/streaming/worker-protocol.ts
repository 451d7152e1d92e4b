/**
 * The messages between the main thread and the decoding worker. If WebCodecs lacks a file's codec, the worker still
 * reads the file, but sends its packets to the main thread, which has other decoders. Each read position in the file
 * has its own port and decoder.
 */
import type { DecodedBlock, Packet, TrackFormat } from '../../formats/index.js';
import type { StreamInfo } from './stream.js';

/** To the worker. Streams and feeds take their ids from one counter. */
export type WorkerRequest = { readonly id: number } & (
  | { readonly kind: 'open'; readonly file: string | Blob }
  | { readonly kind: 'feed'; readonly stream: number; readonly port: MessagePort; readonly analyses: boolean }
  | { readonly kind: 'close' }
);

/** From the worker, about one stream or feed. */
export type WorkerReport =
  | { readonly kind: 'opened'; readonly id: number; readonly info: StreamInfo }
  | { readonly kind: 'failed'; readonly id: number; readonly reason: string };

/** From the worker: asks the main thread to decode the batches that will come to a port. */
export interface DecoderRequest {
  readonly kind: 'decoder';
  readonly format: TrackFormat;
  readonly port: MessagePort;
}

/** The packets that follow the last batch, or 'close' when the port is no longer needed. */
export type PacketBatch = { readonly packets: readonly Packet[]; readonly isLast: boolean } | 'close';

/** The main thread's answer to one batch. */
export type BatchResult = { readonly blocks: readonly DecodedBlock[] } | { readonly reason: string };
