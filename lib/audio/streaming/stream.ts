import type { PcmAudio } from '../../core/index.js';
import type { SourceInfo } from '../renderer/soundtrack.js';

/** When a file is streamed instead of being decoded whole. */
export interface StreamOptions {
  /** A file longer than this many seconds is decoded a little at a time as it plays. By default, 60. */
  readonly streamAbove?: number;
  /** Where the file `twopop/worker.js` is served. Only a page whose policy forbids `blob:` workers needs it. */
  readonly workerUrl?: string | URL;
}

/** One play's connection to a stream. The audio thread sends page requests to the port, and gets the pages back. */
export interface Feed {
  readonly port: MessagePort;
  close(): void;
}

/** What opening a file has found out. */
export interface StreamInfo extends SourceInfo {
  /** Whether the encoder put silence before the sound, and left no record of how much. */
  readonly isPadded: boolean;
  /** Whether the file's structure shows that its end is missing. */
  readonly isCutShort?: boolean;
  /** How many bytes of a WAV file lie outside the sound data that its header declares. */
  readonly strayBytes?: number;
}

/** A file that is open for decoding. */
export interface Stream extends StreamInfo {
  /**
   * Opens a feed for one play. With `analyses`, each page's analysis is sent too. A page that cannot be decoded is sent
   * as silence, and `onError` is called.
   */
  feed(analyses: boolean, onError: (reason: string) => void): Feed;
  close(): void;
}

export interface Streamer {
  /** Opens an address or the bytes of a file. Rejects with the reason why they cannot be streamed. */
  open(file: string | Blob, signal: AbortSignal | undefined): Promise<Stream>;
  /** Makes a stream of samples that are decoded already. Only a virtual device has this method. */
  openSamples?(data: PcmAudio): Stream;
}

/** In seconds. Decoded, this is 23 MB of stereo samples at 48 kHz. */
const DEFAULT_STREAM_ABOVE = 60;

export function streamAboveOf({ streamAbove = DEFAULT_STREAM_ABOVE }: StreamOptions): number {
  if (typeof streamAbove === 'number' && streamAbove >= 0) return streamAbove;
  throw new RangeError(`streamAbove must be 0 or more seconds, or Infinity, but it is ${String(streamAbove)}.`);
}

export function secondsOf(source: PcmAudio | SourceInfo): number {
  return ('channels' in source ? source.channels[0]!.length : source.length) / source.sampleRate;
}

export function isStream(content: unknown): content is Stream {
  return typeof (content as Partial<Stream> | undefined)?.feed === 'function';
}
