import type { ByteView } from './byte-view.js';

/** The content of a STREAMINFO block (RFC 9639). Lengths are in samples of one channel. */
export interface FlacInfo {
  readonly blockLength: number;
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bits: number;
  /** 0 if the file does not state it. */
  readonly length: number;
}

/** `at` is the offset of the signature "fLaC", which STREAMINFO follows. */
export function readFlacInfo(view: ByteView, at = 0): FlacInfo {
  return {
    blockLength: view.uint(at + 10, 2),
    sampleRate: view.uint(at + 18, 3) >> 4,
    channelCount: ((view.byte(at + 20) >> 1) & 7) + 1,
    bits: ((view.uint(at + 20, 2) >> 4) & 31) + 1,
    length: view.uint(at + 21, 5) % 2 ** 36,
  };
}
