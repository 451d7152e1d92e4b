import { createReadStream, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { MOST_TEXT_BYTES, TOO_LARGE } from '../../../compiler/index.js';
import type { ByteFile } from '../../../formats/index.js';
import { Failure, unreadable } from '../failure.js';

/** The name for standard input. */
export const STANDARD_INPUT = '-';

/** All of a file or a pipe, up to the limit for text. */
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

/** All of a stream; undefined as soon as that is more than `mostBytes`. */
export async function readUpTo(mostBytes: number, stream: AsyncIterable<Buffer>): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > mostBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Lends a file on disk, to be read in parts. */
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

/** Whether a path leads to an ordinary file: no folder, pipe or device. */
export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
