/** Splits audio files into packets with Mediabunny. Mediabunny is large, so a page reaches this file only through `import()`. */
import {
  ADTS,
  CustomSource,
  EncodedPacketSink,
  FLAC,
  Input,
  type InputFormat,
  Logging,
  LogLevel,
  MATROSKA,
  MP3,
  MP4,
  OGG,
  QTFF,
  WEBM,
} from 'mediabunny';
import { concatBytes } from '../../../core/index.js';
import { type ByteFile, type FileWindow, readView } from '../byte-file.js';

const FORMATS: InputFormat[] = [OGG, FLAC, WEBM, MATROSKA, MP4, QTFF, MP3, ADTS];
/** This many bytes at the start of a packet are enough to find the packet in its file. */
const SIGNATURE_BYTES = 64;
/** Mediabunny remembers each packet that it has read, so it is restarted after this many to limit memory. */
const MOST_RUN_PACKETS = 2 ** 13;

/** `maxCacheSize` is how many of the file's bytes Mediabunny keeps. */
export function openInput(file: ByteFile, maxCacheSize = 2 ** 20, formats = FORMATS): Input {
  const source = new CustomSource({
    maxCacheSize,
    // A read-ahead that fails is made again, and reported, when its bytes are needed.
    handleUnhandledError: () => undefined,
    prefetchProfile: 'fileSystem',
    getSize: () => file.size,
    read: (start, end) => file.read(start, end),
  });
  return new Input({ source, formats });
}

let quietCalls = 0;
let usualLogLevel: LogLevel;

/**
 * Runs `work` with Mediabunny's log turned off, and gives undefined if it fails on a malformed file. The callers report
 * the damage themselves. The log level is global, and the game may use Mediabunny too, so it is restored afterwards.
 */
export async function tryQuietly<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
  if (quietCalls++ === 0) usualLogLevel = Logging.level;
  Logging.level = LogLevel.Silent;
  const result = await work().catch(() => undefined);
  if (--quietCalls === 0) Logging.level = usualLogLevel;
  return result;
}

/**
 * Yields the packets of a FLAC or MP3 file from `start` on, for as long as each directly follows the one before.
 * Mediabunny stops at damage or skips it without saying so, and the offsets tell the caller where that happened.
 * `header` is what Mediabunny must see before the packets.
 */
export async function* unbrokenPackets(
  window: FileWindow,
  start: number,
  format: InputFormat,
  header = new Uint8Array(),
): AsyncGenerator<{ data: Uint8Array; offset: number; seconds: number }, void> {
  const shift = start - header.length;
  let failedRead: Promise<unknown> | undefined;
  async function read(from: number, to: number): Promise<Uint8Array> {
    const at = Math.max(from, header.length);
    const reading = readView(window.file, shift + at, to - at);
    reading.catch(() => void (failedRead = reading));
    const { bytes } = await reading;
    return from < at ? concatBytes([header.subarray(from, to), bytes]) : bytes;
  }
  const input = openInput({ size: window.file.size - shift, read }, undefined, [format]);
  const track = await tryQuietly(() => input.getPrimaryAudioTrack());
  const sink = track && new EncodedPacketSink(track);
  let packet = sink && (await tryQuietly(() => sink.getFirstPacket()));
  for (let end: number | undefined; packet && packet.sequenceNumber < MOST_RUN_PACKETS;) {
    const signature = packet.data.subarray(0, SIGNATURE_BYTES);
    const isAt = (at: number): boolean => signature.every((byte, i) => window.byte(at + i) === byte);
    const offset = await window.find(end ?? start, SIGNATURE_BYTES, isAt);
    if (offset === undefined || offset !== (end ?? offset)) return;
    yield { data: packet.data, offset, seconds: packet.duration };
    end = offset + packet.data.length;
    packet = await tryQuietly(() => sink!.getNextPacket(packet!));
  }
  // Rethrows a failed read, because a disk failure is an error and must not be taken for a damaged file.
  await failedRead;
}
