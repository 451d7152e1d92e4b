/**
 * Messages between the decoding worker and the main thread, in a browser with no WebCodecs decoder for a file. The
 * worker still reads the file. It sends packets to the main thread, which has the other decoders, over one port for each
 * place in the file that is being read.
 */

/** What a decoder has to know of a track. The fields are those of WebCodecs, but `codec` is Mediabunny's short name. */
export interface TrackFormat {
  readonly codec: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly description: Uint8Array | undefined;
}

export interface Packet {
  /** Where its sound starts in the track, in seconds. */
  readonly timestamp: number;
  readonly data: Uint8Array;
}

/** From the worker: the packets that follow the last batch, or 'close' when the port is no longer needed. */
export type PacketBatch = { readonly packets: readonly Packet[]; readonly isLast: boolean } | 'close';

/** Decoded sound in mono or stereo. */
export interface DecodedBlock {
  /** Where it starts in the track, in seconds. */
  readonly timestamp: number;
  readonly sampleRate: number;
  readonly channels: readonly Float32Array[];
}

/** From the main thread: the answer to one batch. */
export type BatchResult = { readonly blocks: readonly DecodedBlock[] } | { readonly reason: string };
