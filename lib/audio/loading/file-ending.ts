/** Tells from an audio file's own structure whether its end is missing. */
import {
  Fields,
  isAdtsAt,
  isMp3At,
  isWavCutShort,
  leadingTagBytes,
  mpegRate,
  readMp3Tags,
} from '../../formats/index.js';
import { containerEnding, TAIL_BYTES } from './container-ending.js';
import { type Ending, HEAD_BYTES } from './download.js';

/** Some writers of WAV files count the header twice, so a file may lack this many bytes and still be whole. */
const WAV_SLACK_BYTES = 64;
/** A decoder may give this many seconds less than a complete file states. */
const FLAC_SLACK = 0.02;
const MP3_SLACK = 0.1;

type File = Uint8Array | Blob;

/** How a file ends, by the sizes that it states. A format that states none, or is not known, counts as whole. */
export async function endingOf(file: File): Promise<Ending> {
  const size = file instanceof Blob ? file.size : file.length;
  const head = await read(file, 0, TAIL_BYTES);
  if (head.has('WAVE', 8)) return wavEnding(file, head, size);
  const ending = await containerEnding(
    { size, read: async (start, end) => (await read(file, start, end)).bytes },
    head,
  );
  if (ending) return ending;

  const tail = await read(file, Math.max(0, size - TAIL_BYTES), size);
  const start = leadingTagBytes(head);
  const first = await read(file, start, start + HEAD_BYTES);
  if (isAdtsAt(first, 0)) return framesEnding(tail, (at) => (isAdtsAt(tail, at) ? adtsBytes(tail, at) : undefined));
  if (!isMp3At(first, 0)) return 'whole';
  const { bytes } = readMp3Tags(first) ?? {};
  // Some encoders count the ID3 tag in, and some do not.
  if (bytes !== undefined) return bytes > size ? 'cut' : bytes > size - start ? 'doubtful' : 'whole';
  const frames = await import('../../formats/audio/mpeg-frame.js').catch(() => undefined);
  return frames ? framesEnding(tail, (at) => frames.mpegFrameAt(tail, at)?.bytes) : 'doubtful';
}

/** Whether the head of a FLAC or MP3 file states more sound than the file turned out to have. */
export function statesMoreThan(bytes: Uint8Array, seconds: number): boolean {
  const head = new Fields(bytes);
  const start = leadingTagBytes(head);
  if (head.has('fLaC', start)) {
    const sampleRate = head.uint(start + 18, 3) >> 4;
    return head.uint(start + 21, 5) % 2 ** 36 > (seconds + FLAC_SLACK) * sampleRate;
  }
  const { length = 0 } = readMp3Tags(head, start) ?? {};
  return length > (seconds + MP3_SLACK) * (mpegRate(head.uint(start, 4)) ?? Infinity);
}

async function read(file: File, start: number, end: number): Promise<Fields> {
  return new Fields(
    file instanceof Blob ? new Uint8Array(await file.slice(start, end).arrayBuffer()) : file.subarray(start, end),
  );
}

async function wavEnding(file: File, head: Fields, size: number): Promise<Ending> {
  if (!(await isWavCutShort(file))) return 'whole';
  return Math.abs(8 + head.uint(4, 4, true) - size) <= WAV_SLACK_BYTES ? 'doubtful' : 'cut';
}

function adtsBytes(fields: Fields, at: number): number {
  return (fields.uint(at + 3, 3) >> 5) & 0x1fff;
}

/** A file of bare frames is whole if a frame, or an ID3v1 or APE tag, ends where the file does. */
function framesEnding(tail: Fields, frameBytesAt: (at: number) => number | undefined): Ending {
  const { length } = tail.bytes;
  if (tail.has('TAG', length - 128) || tail.has('APETAGEX', length - 32)) return 'whole';
  for (let at = length - 1; at >= 0; at--) if (frameBytesAt(at) === length - at) return 'whole';
  return 'doubtful';
}
