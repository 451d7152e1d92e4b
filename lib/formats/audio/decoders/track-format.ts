/** What a decoder needs to know of a track. The fields are those of WebCodecs, but `codec` is Mediabunny's short name. */
export interface TrackFormat {
  readonly codec: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly description: Uint8Array | undefined;
}

/** `timestamp` is where the packet's sound starts in the track, in seconds. */
export interface Packet {
  readonly timestamp: number;
  readonly data: Uint8Array;
}

/** Decoded sound in mono or stereo. `timestamp` is where it starts in the track, in seconds. */
export interface DecodedBlock {
  readonly timestamp: number;
  readonly sampleRate: number;
  readonly channels: readonly Float32Array[];
}

/** Decodes the packets that follow those of the previous call. */
export type BatchDecoder = (packets: readonly Packet[], isLast: boolean) => Promise<DecodedBlock[]>;
