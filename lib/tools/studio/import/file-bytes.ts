const CHUNK_BYTES = 2 ** 22;

export async function bytesOf(file: Blob, from: number, to: number): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(from, to).arrayBuffer());
}

/** Compares two files chunk by chunk, so that neither has to fit in memory. */
export async function haveSameBytes(one: Blob, other: Blob): Promise<boolean> {
  if (one.size !== other.size) return false;
  for (let start = 0; start < one.size; start += CHUNK_BYTES) {
    const [a, b] = await Promise.all([one, other].map((file) => bytesOf(file, start, start + CHUNK_BYTES)));
    if (!a!.every((byte, index) => byte === b![index])) return false;
  }
  return true;
}
