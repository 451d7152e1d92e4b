import type { Fields, ReadableFile } from '../../formats/index.js';

/** After "fLaC" and the header of the first metadata block. */
const STREAMINFO_AT = 8;

/** Whether a file is a FLAC file whose last frame ends before the length that its `head` states. */
export async function isFlacCutShort(file: ReadableFile, head: Fields): Promise<boolean> {
  if (!head.has('fLaC', 0)) return false;
  const { flacFrames, mostFrameBytes, readFlacInfo } = await import('../../formats/audio/flac-frames.js');
  const info = readFlacInfo(head, STREAMINFO_AT);
  // Room for one whole frame, and for the part of another at which the file was cut.
  const start = Math.max(0, file.size - 2 * mostFrameBytes(info, info.blockLength));
  let end = Infinity;
  for await (const { position, length } of flacFrames(file, start, info)) end = position + length;
  return end < (info.length ?? 0);
}
