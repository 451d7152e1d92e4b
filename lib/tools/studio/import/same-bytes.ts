const CHUNK_BYTES = 2 ** 22;

/** Compares two files a part at a time, so that neither has to fit in memory. */
export async function haveSameBytes(one: Blob, other: Blob): Promise<boolean> {
  if (one.size !== other.size) return false;
  for (let start = 0; start < one.size; start += CHUNK_BYTES) {
    const read = async (blob: Blob): Promise<Uint8Array> =>
      new Uint8Array(await blob.slice(start, start + CHUNK_BYTES).arrayBuffer());
    const [a, b] = await Promise.all([read(one), read(other)]);
    if (!a.every((byte, index) => byte === b[index])) return false;
  }
  return true;
}
