import { lastAtOrBelow } from '../../../core/index.js';
import { Fields } from '../headers/byte-fields.js';
import type { ReadableFile } from '../headers/file-window.js';
import { hasExactSizes, isWavAt } from './wav-header.js';
import { findOtherFormat, readWavLayout, type WavPart } from './wav-layout.js';

const HEAD_BYTES = 2 ** 14;
/** The size of the longest "fmt " chunk of uncompressed sound. */
const MOST_FORMAT_BYTES = 40;
const LARGEST_SIZE = 0xffffffff;

export interface PlainFile extends ReadableFile {
  /** The bytes of a WAV file that are left out because they lie outside the sound by its header. */
  readonly strayBytes?: number;
}

/**
 * Presents a WAV file that is joined from parts, or has a placeholder for its size, as one header with true sizes and
 * then all of its sound. This is for a demuxer that knows neither. Any other file is returned as it is.
 *
 * @throws If the file is cut short, or its parts have different formats.
 */
export async function asPlainWav(file: ReadableFile): Promise<PlainFile> {
  const head = new Fields(await file.read(0, Math.min(file.size, HEAD_BYTES)));
  if (!isWavAt(head, 0) || hasExactSizes(head, file.size)) return file;
  const { parts, fault, isCutShort, strayBytes } = await readWavLayout(file);
  if (isCutShort) throw new Error('it ends sooner than it says');
  if (fault) throw new Error('its WAV header is damaged');
  if (findOtherFormat(parts) >= 0) throw new Error('it is joined from WAV files of different formats');

  const first = parts[0]!;
  const { channelCount, storedBits } = first.stated;
  const frameBytes = Math.max(1, channelCount * Math.ceil(storedBits / 8));
  const sizes = parts.map(({ data }) => data.size - (data.size % frameBytes));
  const format = await file.read(
    first.format.start,
    first.format.start + Math.min(first.format.size, MOST_FORMAT_BYTES),
  );
  const header = headerOf(
    first,
    format,
    sizes.reduce((sum, size) => sum + size),
  );
  let size = header.length;
  const starts = Float64Array.from(sizes, (partSize) => (size += partSize) - partSize);

  async function read(start: number, end: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(Math.max(0, Math.min(size, end) - start));
    bytes.set(header.subarray(start, end));
    for (let index = Math.max(0, lastAtOrBelow(starts, start)); index < parts.length && starts[index]! < end; index++) {
      const from = Math.max(start, starts[index]!);
      const to = Math.min(end, starts[index]! + sizes[index]!);
      const shift = parts[index]!.data.start - starts[index]!;
      if (from < to) bytes.set(await file.read(from + shift, to + shift), from - start);
    }
    return bytes;
  }
  return { size, read, strayBytes };
}

/** Past 4 GB, the sizes are the largest there are, which demuxers take to mean the rest of the file. */
function headerOf({ isLittleEndian }: WavPart, format: Uint8Array, dataSize: number): Uint8Array {
  const dataAt = 20 + format.length + (format.length % 2);
  const header = new Uint8Array(dataAt + 8);
  const writeChunkStart = (at: number, id: string, size: number): void => {
    header.set(new TextEncoder().encode(id), at);
    new DataView(header.buffer).setUint32(at + 4, Math.min(LARGEST_SIZE, size), isLittleEndian);
  };
  writeChunkStart(0, isLittleEndian ? 'RIFF' : 'RIFX', dataAt + dataSize);
  header.set(new TextEncoder().encode('WAVE'), 8);
  writeChunkStart(12, 'fmt ', format.length);
  header.set(format, 20);
  writeChunkStart(dataAt, 'data', dataSize);
  return header;
}
