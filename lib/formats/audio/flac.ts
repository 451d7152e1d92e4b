import type { Remarks } from '../remarks.js';
import type { ByteFile } from './byte-file.js';
import { flacEngine } from './engines.js';
import { flacFrames, type FlacInfo, mostFrameBytes, readFlacInfo } from './flac-frames.js';
import { type Speaker, speakersOf } from './headers/audio-data.js';
import { FileWindow } from './headers/file-window.js';
import { PacketDecoder } from './packet-decoder.js';
import { type Blocks, checkShape, CUT_SHORT, damaged, DAMAGED, fillGap, type Sound } from './sound.js';

const COMMENTS = 4;
const MOST_COMMENT_BYTES = 2 ** 16;
const JOINED =
  'Its frames are numbered again partway, as in joined files, and some players stop there. Export it as one file.';

export async function openFlac(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const window = new FileWindow(file);
  const head = await window.read(0, 42);
  if (head.bytes.length < 42 || head.uint(4, 4) % 2 ** 31 !== 34)
    throw damaged('This FLAC file has no STREAMINFO block');
  const info = readFlacInfo(head, 8);
  const { sampleRate, channelCount } = info;
  checkShape(sampleRate, channelCount);

  let comments: Uint8Array | undefined;
  let start = 4;
  for (let isLast = false; !isLast;) {
    if (!window.holds(start, 4)) await window.move(start, 4);
    const header = window.fields.uint(start - window.start, 4);
    const size = header % 2 ** 24;
    // A frame starts so, and no block does.
    if (header >>> 24 === 0xff) break;
    if (((header >> 24) & 0x7f) === COMMENTS)
      comments ??= (await window.read(start + 4, Math.min(size, MOST_COMMENT_BYTES))).bytes;
    isLast = header >= 2 ** 31;
    start += 4 + size;
    if (start >= file.size) throw damaged('This FLAC file ends before its sound starts');
  }
  const length = info.length ?? (await measure(file, start, info));
  const speakers = flacSpeakers(channelCount, comments);
  return {
    codec: 'FLAC',
    sampleRate,
    channelCount,
    speakers,
    length,
    blocks: () => decode(file, start, info, remarks),
  };
}

/** FLAC's own order, unless a comment gives a channel mask. */
export function flacSpeakers(channelCount: number, comments: Uint8Array | undefined): Speaker[] {
  const text = new TextDecoder().decode(comments?.subarray(0, MOST_COMMENT_BYTES));
  const mask = /WAVEFORMATEXTENSIBLE_CHANNEL_MASK=(0x[\da-f]{1,8})/i.exec(text)?.[1];
  return speakersOf(channelCount, mask === undefined ? undefined : Number(mask));
}

/** A file that was written to a pipe does not state its length, but its last frame tells. */
async function measure(file: ByteFile, start: number, info: FlacInfo): Promise<number | undefined> {
  const first = (await flacFrames(file, start, info).next()).value;
  const tail = Math.max(start, file.size - mostFrameBytes(info, info.blockLength));
  let end = 0;
  for await (const { position, length } of flacFrames(file, tail, info)) end = position + length;
  return first && end > first.position ? end - first.position : undefined;
}

async function* decode(file: ByteFile, start: number, info: FlacInfo, remarks: Remarks): Blocks {
  const decoder = new PacketDecoder(() => flacEngine(info));
  let expected: number | undefined;
  let usedBytes = 0;
  for await (const { bytes, position, length } of flacFrames(file, start, info)) {
    const channels = await decoder.decode(bytes);
    if (decoder.isSpent) break;
    if (channels?.[0]!.length !== length) continue;
    // A piece of a longer stream starts at any number. It is told from a lost start by having no bytes to skip.
    expected ??= (await new FileWindow(file).read(start, bytes.length)).bytes.every((byte, i) => byte === bytes[i])
      ? position
      : 0;
    if (position !== expected) remarks.addOnce(position > expected ? DAMAGED : JOINED);
    yield* fillGap(position - expected, info.sampleRate, info.channelCount);
    yield channels;
    expected = position + length;
    usedBytes += bytes.length;
  }
  const isShort = info.length === undefined ? start + usedBytes < file.size : (expected ?? 0) < info.length;
  if (isShort) remarks.addOnce(decoder.isSpent || info.length === undefined ? DAMAGED : CUT_SHORT);
}
