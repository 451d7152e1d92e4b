/**
 * Messages between the decoding worker and the main thread, in a browser with no WebCodecs decoder for a file. The
 * worker still reads the file. It sends packets to the main thread, which has the other decoders, over one port for each
 * place in the file that is being read.
 */
import type { DecodedBlock, Packet } from '../../formats/index.js';

/** From the worker: the packets that follow the last batch, or 'close' when the port is no longer needed. */
export type PacketBatch = { readonly packets: readonly Packet[]; readonly isLast: boolean } | 'close';

/** From the main thread: the answer to one batch. */
export type BatchResult = { readonly blocks: readonly DecodedBlock[] } | { readonly reason: string };
