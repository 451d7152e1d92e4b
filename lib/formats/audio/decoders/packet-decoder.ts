import { FormatError } from '../../format-error.js';
import type { SoundFormat } from '../sound.js';

/**
 * Decoding gives up after this many failed packets. Each failure needs a new WebAssembly instance, which takes far
 * longer than decoding a packet.
 */
const MOST_FAILURES = 30;
/** This many failures in a row show that the stream's header is damaged, not its packets. */
const MOST_FAILURES_IN_A_ROW = 5;
/** The smallest WebAssembly module: the magic number and the version. */
const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

export interface DecodedPacket {
  readonly channelData: Float32Array[];
  readonly errors: readonly unknown[];
}

/** The work is done before the function returns, even if the result is a promise. */
type DecodePacket = (packet: Uint8Array) => DecodedPacket | Promise<DecodedPacket>;

/** The codec of one stream, with the stream's settings. */
export interface Codec extends SoundFormat {
  /** The frames to drop at the start. */
  readonly preSkip: number;
  /** Returns whether a packet is a header rather than sound, and keeps what the header says. */
  takeHeader(packet: Uint8Array): boolean;
  /** Loads a WebAssembly decoder. Each has a memory of its own, which is garbage-collected with it. */
  createDecoder(): Promise<DecodePacket>;
}

/** Decodes the packets of one stream, and replaces its WebAssembly decoder after each packet that fails. */
export class PacketDecoder {
  #decode: DecodePacket | undefined;
  #failures = 0;
  #failuresInARow = 0;

  constructor(private readonly codec: Codec) {}

  /** Whether so many packets have failed that the rest of the file is not worth trying. */
  get hasGivenUp(): boolean {
    return this.#failures >= MOST_FAILURES || this.#failuresInARow >= MOST_FAILURES_IN_A_ROW;
  }

  /** Makes the next packet go to a new decoder, which has nothing left over from earlier packets. */
  reset(): void {
    this.#decode = undefined;
  }

  /** Gives undefined for a damaged packet. */
  async decode(packet: Uint8Array): Promise<Float32Array[] | undefined> {
    if (this.hasGivenUp) return undefined;
    if (!this.#decode) await checkWebAssembly();
    const decode = this.#decode ?? (await this.codec.createDecoder());
    this.#decode = decode;
    try {
      const { channelData, errors } = await throwingOnLog(() => decode(packet));
      if (errors.length === 0 && channelData.length === this.codec.channelCount) {
        this.#failuresInARow = 0;
        return channelData;
      }
    } catch {
      // A trap or a logged error also means that the packet is damaged.
    }
    this.reset();
    this.#failures++;
    this.#failuresInARow++;
    return undefined;
  }
}

/** Throws if WebAssembly is forbidden. Without this check, a decoder's `ready` promise would never settle. */
async function checkWebAssembly(): Promise<void> {
  try {
    await WebAssembly.compile(Uint8Array.from(EMPTY_MODULE));
  } catch {
    throw new FormatError(
      "Its decoder needs WebAssembly, which is not allowed here. Add 'wasm-unsafe-eval' to the Content-Security-Policy, or use a WAV file.",
    );
  }
}

/**
 * Runs `work` with a `console.error` that throws. The decoders always report damage through `console.error`, and mpg123
 * then retries for ever. `work` is synchronous, so no other code sees the replacement.
 */
function throwingOnLog<Result>(work: () => Result): Result {
  const { error } = console;
  console.error = (message: unknown) => {
    throw new Error(String(message));
  };
  try {
    return work();
  } finally {
    console.error = error;
  }
}
