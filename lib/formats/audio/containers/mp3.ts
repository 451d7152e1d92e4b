/** Reads MP3, MP2 and MP1 with Mediabunny. Mediabunny keeps the padding at the end and skips damage, so both are corrected here. */
import { MP3 } from 'mediabunny';
import { createChannels, mpegFrameAt, readXingTag } from '../../../core/index.js';
import type { Remarks } from '../../remarks.js';
import { type ByteFile, FileWindow } from '../byte-file.js';
import { PacketDecoder } from '../decoders/packet-decoder.js';
import { mpegCodec } from '../decoders/wasm-codecs.js';
import { startsMpegRun } from '../file-kind.js';
import { type Blocks, CUT_SHORT, damaged, DAMAGED, fillGap, notGapless, type Sound, trim } from '../sound.js';
import { unbrokenPackets } from './demuxer.js';
import { skipId3Tags } from './skip-tags.js';

/** The samples that a layer III decoder adds to the delay in the LAME tag. */
const DECODER_DELAY = 529;
/** This many frame headers in a row do not occur by chance. */
const RUN_FRAMES = 3;
const MOST_FRAME_BYTES = 2881;
/** A file that exceeds the size in its Xing tag by more than this has been joined to another. */
const MOST_EXTRA_BYTES = 4096;
const JOINED =
  'It is longer than its header says, as joined MP3 files are, so it is not gapless at the joins or the end. Export it as one file.';
const CHANGES =
  'Its sample rate or its kind of MPEG audio changes partway, and the rest is left out. Export it as one file.';
const OUT_OF_TIME = 'Part of the file is damaged, and what follows it may be out of time. Copy or export it again.';

export async function openMp3(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const window = new FileWindow(file);
  const findRun = (from: number): Promise<number | undefined> =>
    window.find(from, RUN_FRAMES * MOST_FRAME_BYTES + 4, (at) => startsMpegRun(window, at, at ? RUN_FRAMES : 2));
  const start = await findRun(0);
  if (start === undefined) throw damaged('No MP3 frames are found in it');
  const first = mpegFrameAt(window, start)!;
  const codec = mpegCodec(first, first.layer);
  const firstFrame = await window.read(start, first.bytes);
  const xingTag = readXingTag(firstFrame);
  const { delay, length: statedLength = 0, bytes: statedBytes = file.size } = xingTag ?? {};
  if (!delay) remarks.addOnce(notGapless(codec.codec));
  const isJoined = file.size - statedBytes > MOST_EXTRA_BYTES;
  if (isJoined) remarks.addOnce(JOINED);
  const length = statedLength > 0 && !isJoined ? statedLength : undefined;
  const skip = delay === undefined ? 0 : delay + DECODER_DELAY;
  // Frames are not numbered. But if the file has kept its size, the damaged bytes tell how many frames are lost.
  const framesPerByte = statedBytes === file.size ? (length ?? 0) / first.length / file.size : 0;

  async function* blocks(): Blocks {
    const decoder = new PacketDecoder(codec);
    let position = 0;
    async function* decode(frame: Uint8Array): Blocks {
      const decoded = await decoder.decode(frame);
      if (!decoded) remarks.addOnce(DAMAGED);
      if (decoder.hasGivenUp) return;
      const channels = decoded ?? createChannels(codec.channelCount, first.length);
      yield trim(channels, skip - position, skip + (length ?? Infinity) - position);
      position += channels[0]!.length;
    }
    let end = start!;
    for (let at = await findRun(end); at !== undefined; at = await findRun((end = await skipId3Tags(window, end)))) {
      const { streamBits, bytes } = mpegFrameAt(window, at)!;
      if (streamBits !== first.streamBits) {
        remarks.addOnce(CHANGES);
        return;
      }
      if (at > end) remarks.addOnce(OUT_OF_TIME);
      const lost = Math.round((at - end) * framesPerByte) * first.length;
      yield* fillGap(lost, codec);
      position += lost;
      end = at + bytes;
      // This frame is decoded directly, because Mediabunny would drop it if the next frame has another stereo mode. The
      // file's first frame is skipped if it holds a Xing or VBRI tag, which has no sound.
      if (at > start! || !(xingTag || firstFrame.has('VBRI', 36))) yield* decode(window.subarray(at, end));
      for await (const { data, offset } of unbrokenPackets(window, end, MP3)) {
        if (offset > end || decoder.hasGivenUp) break;
        yield* decode(data);
        end += data.length;
      }
      if (decoder.hasGivenUp) return;
    }
    const endsInFrame = mpegFrameAt(await window.read(end, 4), 0)?.streamBits === first.streamBits;
    // An encoder may pad the end by less than the decoder's delay.
    if (endsInFrame || (length !== undefined && position + DECODER_DELAY < skip + length)) remarks.addOnce(CUT_SHORT);
  }
  return { ...codec, length, blocks };
}
