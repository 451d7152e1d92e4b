import { Fields } from '../headers/byte-fields.js';
import { hasExactSizes, isWavAt } from './wav-header.js';

const HEAD_BYTES = 2 ** 14;

/**
 * Whether a file is a WAV file that ends inside a header, or has less sound than a header states. A placeholder for a
 * size states nothing, so such a file counts as whole. The result is false for every other format.
 */
export async function isWavCutShort(file: Uint8Array | Blob): Promise<boolean> {
  const size = 'size' in file ? file.size : file.length;
  const read = async (start: number, end: number): Promise<Uint8Array> =>
    'size' in file ? new Uint8Array(await file.slice(start, end).arrayBuffer()) : file.subarray(start, end);
  const head = new Fields(await read(0, 'size' in file ? HEAD_BYTES : size));
  if (!isWavAt(head, 0)) return size < 12 && head.has('RIFF', 0);
  if (hasExactSizes(head, size)) return false;
  const { readWavLayout } = await import('./wav-layout.js');
  return (await readWavLayout({ size, read })).isCutShort;
}

/** How many bytes of a WAV file lie outside the sound by its header, as when the stated size is too small. 0 for other formats. */
export async function countStrayWavBytes(file: Uint8Array): Promise<number> {
  const head = new Fields(file);
  if (!isWavAt(head, 0) || hasExactSizes(head, file.length)) return 0;
  const { readWavLayout } = await import('./wav-layout.js');
  const read = (start: number, end: number): Promise<Uint8Array> => Promise.resolve(file.subarray(start, end));
  return (await readWavLayout({ size: file.length, read })).strayBytes;
}
