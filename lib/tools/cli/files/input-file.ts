import { createReadStream, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { MOST_TEXT_BYTES, TOO_LARGE } from '../../../compiler/index.js';
import type { ByteFile } from '../../../formats/index.js';
import { Failure, tryOrUndefined, unreadable } from '../failure.js';

/** The file name that stands for standard input. */
export const STANDARD_INPUT = '-';

/** Reads all of a file or a pipe. It fails if that is more than the limit for a text file. */
export async function readWhole(path: string): Promise<Uint8Array> {
  let bytes: Buffer | undefined;
  try {
    if (path === STANDARD_INPUT) bytes = await readUpTo(MOST_TEXT_BYTES, process.stdin);
    else if (statSync(path).size <= MOST_TEXT_BYTES) bytes = await readUpTo(MOST_TEXT_BYTES, createReadStream(path));
  } catch (cause) {
    throw unreadable(path, cause);
  }
  if (!bytes) throw new Failure(`${path}: ${TOO_LARGE}`);
  return bytes;
}

/** Reads all of a stream, or gives undefined as soon as the stream exceeds `mostBytes`. */
export async function readUpTo(mostBytes: number, stream: AsyncIterable<Buffer>): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > mostBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Opens a file for the duration of `work`, which can read any part of it. */
export async function withFile<Result>(path: string, work: (file: ByteFile) => Promise<Result>): Promise<Result> {
  const handle = await open(path);
  try {
    const { size } = await handle.stat();
    return await work({
      size,
      path,
      async read(start, end) {
        const bytes = new Uint8Array(Math.max(0, Math.min(end, size) - start));
        return bytes.subarray(0, (await handle.read(bytes, 0, bytes.length, start)).bytesRead);
      },
    });
  } finally {
    await handle.close();
  }
}

/** Whether a path leads to an ordinary file, and not to a folder, a pipe or a device. */
export function isFile(path: string): boolean {
  return tryOrUndefined(() => statSync(path).isFile()) ?? false;
}
