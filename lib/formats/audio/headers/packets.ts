/** What passes between a demuxer and a decoder. */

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

/** Decoded sound in mono or stereo. */
export interface DecodedBlock {
  /** Where it starts in the track, in seconds. */
  readonly timestamp: number;
  readonly sampleRate: number;
  readonly channels: readonly Float32Array[];
}

/** Decodes the consecutive batches of one place in a track. */
export interface BatchDecoder {
  decode(packets: readonly Packet[], isLast: boolean): Promise<DecodedBlock[]>;
}
