/** Reads FLAC. Mediabunny cannot do this job: it silently ends a file at its first damaged frame, or at a join. */
import { readFlacInfo } from '../../../core/index.js';
import type { Remarks } from '../../remarks.js';
import { type ByteFile, FileWindow, readView } from '../byte-file.js';
import { PacketDecoder } from '../decoders/packet-decoder.js';
import { flacCodec } from '../decoders/wasm-codecs.js';
import { type Blocks, checkFormat, CUT_SHORT, damaged, DAMAGED, fillGap, type Sound } from '../sound.js';
import { flacEndPosition, flacFrames } from './flac-frames.js';

/** At least this much of each metadata block is read. */
const BLOCK_HEAD_BYTES = 2 ** 16;
const JOINED =
  'Its frames are numbered again partway, as in joined files, and some players stop there. Export it as one file.';

export async function openFlac(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const window = new FileWindow(file);
  const head = await window.read(0, 42);
  if (head.end < 42 || head.uint(4, 4) % 2 ** 31 !== 34) throw damaged('This FLAC file has no STREAMINFO block');
  const info = readFlacInfo(head);
  const codec = flacCodec(info);
  checkFormat(codec);

  let start = 4;
  for (let isLast = false; !isLast;) {
    if (!window.holds(start, BLOCK_HEAD_BYTES)) await window.move(start, BLOCK_HEAD_BYTES);
    const size = 4 + window.uint(start + 1, 3);
    if (!codec.takeHeader(window.subarray(start, start + size))) break;
    isLast = window.byte(start) >= 0x80;
    start += size;
    if (start >= file.size) throw damaged('This FLAC file ends before its sound starts');
  }

  /** A file that was written to a pipe does not state its length, but the numbers of its frames give it. */
  async function measure(): Promise<number | undefined> {
    const { value: first } = await flacFrames(file, start, info).next();
    const end = (await flacEndPosition(file, info)) ?? 0;
    return first && end > first.position ? end - first.position : undefined;
  }

  async function* blocks(): Blocks {
    const decoder = new PacketDecoder(codec);
    let expected: number | undefined;
    let usedBytes = 0;
    for await (const { bytes, position, length } of flacFrames(file, start, info)) {
      const channels = await decoder.decode(bytes);
      if (decoder.hasGivenUp) break;
      if (channels?.[0]!.length !== length) continue;
      // A piece of a longer stream starts at any number. Unlike a damaged start, it has no bytes before its first frame.
      expected ??= (await readView(file, start, bytes.length)).bytes.every((byte, i) => byte === bytes[i])
        ? position
        : 0;
      if (position !== expected) remarks.addOnce(position > expected ? DAMAGED : JOINED);
      yield* fillGap(position - expected, codec);
      yield channels;
      expected = position + length;
      usedBytes += bytes.length;
    }
    const isShort = info.length ? (expected ?? 0) < info.length : start + usedBytes < file.size;
    if (isShort) remarks.addOnce(info.length && !decoder.hasGivenUp ? CUT_SHORT : DAMAGED);
  }
  return { ...codec, length: info.length || (await measure()), blocks };
}
