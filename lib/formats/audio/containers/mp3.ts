/**
 * Reads MP3, MP2 and MP1. Mediabunny cannot do this job: it keeps the padding at the end of a gapless file, and skips
 * damage without telling where, which moves the rest of the sound.
 */
import { ByteView, createChannels, id3Bytes, type MpegFrame, mpegFrameAt, readXingTag } from '../../../core/index.js';
import type { Remarks } from '../../remarks.js';
import { type ByteFile, FileWindow } from '../byte-file.js';
import { PacketDecoder } from '../decoders/packet-decoder.js';
import { mpegCodec } from '../decoders/wasm-codecs.js';
import { startsMpegRun } from '../file-kind.js';
import { type Blocks, CUT_SHORT, damaged, DAMAGED, fillGap, notGapless, type Sound, trim } from '../sound.js';

/** The samples that a layer III decoder adds to the delay in the LAME tag. */
const DECODER_DELAY = 529;
/** This many frame headers in a row do not occur by chance. */
const RUN_FRAMES = 3;
const MOST_FRAME_BYTES = 2881;
const RUN_BYTES = RUN_FRAMES * MOST_FRAME_BYTES + 4;
/** A file that exceeds the size in its Xing tag by more than this has been joined to another. */
const MOST_EXTRA_BYTES = 4096;

interface FoundFrame {
  readonly header: MpegFrame;
  readonly view: ByteView;
  /** The bytes between this frame and the one before, not counting ID3 tags. */
  readonly lostBytes: number;
}

export async function openMp3(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const { value: first } = await findFrames(file, remarks).next();
  if (!first) throw damaged('No MP3 frames are found in it');
  const codec = mpegCodec(first.header, first.header.layer);
  const { delay, length: statedLength = 0, bytes: statedBytes = file.size } = readXingTag(first.view) ?? {};
  if (!delay) remarks.addOnce(notGapless(codec.codec));
  const isJoined = file.size - statedBytes > MOST_EXTRA_BYTES;
  if (isJoined)
    remarks.addOnce(
      'It is longer than its header says, as joined MP3 files are, so it is not gapless at the joins or the end. Export it as one file.',
    );
  const length = statedLength > 0 && !isJoined ? statedLength : undefined;
  const skip = delay === undefined ? 0 : delay + DECODER_DELAY;
  // Frames are not numbered. But if the file has kept its size, the damaged bytes tell how many samples are lost.
  const samplesPerByte = statedBytes === file.size ? (length ?? 0) / file.size : 0;

  async function* blocks(): Blocks {
    const decoder = new PacketDecoder(codec);
    let position = 0;
    for await (const { header, view, lostBytes } of findFrames(file, remarks)) {
      // Encoders describe the file in a first frame that has no sound.
      if (position === 0 && (readXingTag(view) || view.has('VBRI', 36))) continue;
      const lost = Math.round((lostBytes * samplesPerByte) / header.length) * header.length;
      yield* fillGap(lost, codec);
      position += lost;
      const decoded = await decoder.decode(view.bytes);
      if (!decoded) remarks.addOnce(DAMAGED);
      if (decoder.hasGivenUp) return;
      const channels = decoded ?? createChannels(codec.channelCount, header.length);
      yield trim(channels, skip - position, skip + (length ?? Infinity) - position);
      position += channels[0]!.length;
    }
    // An encoder may pad the end by less than the decoder's delay.
    if (length !== undefined && position + DECODER_DELAY < skip + length) remarks.addOnce(CUT_SHORT);
  }
  return { ...codec, length, blocks };
}

/** Gives the whole frames of the file's first stream. */
async function* findFrames(file: ByteFile, remarks: Remarks): AsyncGenerator<FoundFrame, void> {
  const window = new FileWindow(file);
  let streamBits: number | undefined;
  /** The end of the latest frame, or of the tags that follow it. */
  let end = 0;
  for (let at = 0; at < file.size;) {
    if (!window.holds(at, RUN_BYTES)) await window.move(at, RUN_BYTES);
    const header = mpegFrameAt(window, at);
    const follows = at === end && header?.streamBits === streamBits;
    if (!header || !(follows || startsMpegRun(window, at, at === 0 ? 2 : RUN_FRAMES))) {
      const tagBytes = at === end ? id3Bytes(window, at) : 0;
      end += tagBytes;
      at += tagBytes || 1;
      continue;
    }
    const lostBytes = streamBits === undefined ? 0 : at - end;
    if (header.streamBits !== (streamBits ??= header.streamBits))
      return remarks.addOnce(
        'Its sample rate or its kind of MPEG audio changes partway, and the rest is left out. Export it as one file.',
      );
    end = at + header.bytes;
    if (end > file.size) return remarks.addOnce(CUT_SHORT);
    if (lostBytes > 0)
      remarks.addOnce('Part of the file is damaged, and what follows it may be out of time. Copy or export it again.');
    yield { header, view: new ByteView(window.subarray(at, end)), lostBytes };
    at = end;
  }
}
