import { readFlacInfo, speakersOf } from '../../../core/index.js';
import type { Remarks } from '../../remarks.js';
import { type ByteFile, readView } from '../byte-file.js';
import { PacketDecoder } from '../decoders/packet-decoder.js';
import { flacCodec } from '../decoders/wasm-codecs.js';
import { type Blocks, checkFormat, CUT_SHORT, damaged, DAMAGED, fillGap, type Sound } from '../sound.js';
import { openInput, tryQuietly } from './demuxer.js';
import { flacFrames, HEADER_BYTES } from './flac-frames.js';

const JOINED =
  'Its frames are numbered again partway, as in joined files, and some players stop there. Export it as one file.';

export async function openFlac(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const head = await readView(file, 0, HEADER_BYTES);
  if (head.end < HEADER_BYTES || head.uint(4, 4) % 2 ** 31 !== 34)
    throw damaged('This FLAC file has no STREAMINFO block');
  const info = readFlacInfo(head);
  const codec = flacCodec(info);
  checkFormat(codec);
  const tags = await tryQuietly(() => openInput(file).getMetadataTags());
  const mask = Number(tags?.raw?.WAVEFORMATEXTENSIBLE_CHANNEL_MASK);

  async function* blocks(): Blocks {
    const decoder = new PacketDecoder(codec);
    let expected: number | undefined;
    let latestRun = 0;
    let hasFailed = false;
    for await (const { data, position, length, runStart } of flacFrames(file, 0)) {
      // A file that was cut from a longer stream may start at any sample number. But if the first frame was lost to
      // damage, the sound is taken to start at 0.
      expected ??= runStart === 0 ? position : 0;
      // The demuxer was restarted. Its last packet before that had extra bytes at the end, so clear them from the
      // decoder.
      if (runStart !== latestRun) decoder.reset();
      latestRun = runStart;
      const channels = await decoder.decode(data);
      if (decoder.hasGivenUp) break;
      if (channels?.[0]!.length === length) {
        if (position !== expected) remarks.addOnce(position > expected ? DAMAGED : JOINED);
        yield* fillGap(position - expected, codec);
        yield channels;
        expected = position + length;
      } else hasFailed ||= position === expected;
    }
    if (decoder.hasGivenUp) remarks.addOnce(DAMAGED);
    else if (info.length ? (expected ?? 0) < info.length : hasFailed)
      remarks.addOnce(info.length ? CUT_SHORT : DAMAGED);
  }
  const speakers = mask >= 0 ? speakersOf(info.channelCount, mask) : codec.speakers;
  return { ...codec, speakers, length: info.length || undefined, blocks };
}
