import { createChannels } from '../../core/index.js';
import type { Remarks } from '../remarks.js';
import type { ByteFile } from './byte-file.js';
import { mpegEngine } from './engines.js';
import { Fields } from './headers/byte-fields.js';
import { FileWindow } from './headers/file-window.js';
import { id3Bytes } from './headers/id3.js';
import { readMp3Tags } from './headers/mpeg-header.js';
import { MOST_MPEG_FRAME_BYTES, type MpegFrame, mpegFrameAt, startsMpegRun } from './mpeg-frame.js';
import { PacketDecoder } from './packet-decoder.js';
import { type Blocks, cut, CUT_SHORT, damaged, DAMAGED, fillGap, notGapless, type Sound } from './sound.js';

/** What a decoder of layer III adds to the delay that the LAME tag states. */
const DECODER_DELAY = 529;
/** So many frames in a row are no chance. */
const RUN_FRAMES = 3;
const RUN_BYTES = RUN_FRAMES * MOST_MPEG_FRAME_BYTES + 4;
/** A file that is larger than its Xing tag says by more than this has been joined to another. */
const MOST_EXTRA_BYTES = 4096;

interface Found {
  readonly frame: MpegFrame;
  readonly bytes: Uint8Array;
  /** Between it and the frame before, other than tags. */
  readonly lostBytes: number;
}

export async function openMpeg(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const { value: first } = await mpegFrames(file, remarks).next();
  if (!first) throw damaged('No MP3 frames are found in it');
  const { layer, sampleRate, channelCount } = first.frame;
  const codec = `MP${layer}`;
  const {
    delay,
    length: statedLength = 0,
    bytes: statedBytes = file.size,
  } = readMp3Tags(new Fields(first.bytes)) ?? {};
  if (!delay) remarks.addOnce(notGapless(codec));
  const isJoined = file.size - statedBytes > MOST_EXTRA_BYTES;
  if (isJoined)
    remarks.addOnce(
      'It is longer than its header says, as joined MP3 files are, so it is not gapless at the joins or the end. Export it as one file.',
    );
  const length = statedLength > 0 && !isJoined ? statedLength : undefined;
  const skip = delay === undefined ? 0 : delay + DECODER_DELAY;
  // Frames are not numbered. But if the file has kept its size, the bytes that are damaged tell how many are lost.
  const framesPerByte = statedBytes === file.size ? (length ?? 0) / file.size : 0;

  async function* blocks(): Blocks {
    const decoder = new PacketDecoder(mpegEngine);
    let passed = 0;
    for await (const { frame, bytes, lostBytes } of mpegFrames(file, remarks)) {
      if (passed === 0 && isTagFrame(new Fields(bytes))) continue;
      const lost = Math.round((lostBytes * framesPerByte) / frame.length) * frame.length;
      yield* fillGap(lost, sampleRate, channelCount);
      passed += lost;
      const decoded = await decoder.decode(bytes);
      if (!decoded) remarks.addOnce(DAMAGED);
      if (decoder.isSpent) return;
      const channels = decoded ?? createChannels(2, frame.length);
      yield cut(channels.slice(0, channelCount), skip - passed, skip + (length ?? Infinity) - passed);
      passed += channels[0]!.length;
    }
    // An encoder may pad the end by less than the decoder's delay.
    if (length !== undefined && passed + DECODER_DELAY < skip + length) remarks.addOnce(CUT_SHORT);
  }
  return { codec, sampleRate, channelCount, speakers: undefined, length, blocks };
}

/** Encoders describe the file in a first frame that has no sound. */
function isTagFrame(frame: Fields): boolean {
  return readMp3Tags(frame) !== undefined || frame.has('VBRI', 36);
}

/** The whole frames of the file's first stream. */
async function* mpegFrames(file: ByteFile, remarks: Remarks): AsyncGenerator<Found, void> {
  const window = new FileWindow(file);
  let stream: number | undefined;
  /** Of the latest frame, or of the tags that follow it. */
  let end = 0;
  for (let at = 0; at < file.size;) {
    if (!window.holds(at, RUN_BYTES)) await window.move(at, RUN_BYTES);
    const { fields } = window;
    const place = at - window.start;
    const frame = mpegFrameAt(fields, place);
    const follows = at === end && frame?.stream === stream;
    if (!frame || !(follows || startsMpegRun(fields, place, at === 0 ? 2 : RUN_FRAMES))) {
      const tagBytes = at === end ? id3Bytes(fields, place) : 0;
      end += tagBytes;
      at += tagBytes || 1;
      continue;
    }
    if (stream !== undefined && frame.stream !== stream) {
      remarks.addOnce(
        'Its sample rate or its kind of MPEG audio changes partway, and the rest is left out. Export it as one file.',
      );
      return;
    }
    if (at + frame.bytes > file.size) {
      remarks.addOnce(CUT_SHORT);
      return;
    }
    const lostBytes = stream === undefined ? 0 : at - end;
    if (lostBytes > 0)
      remarks.addOnce('Part of the file is damaged, and what follows it may be out of time. Copy or export it again.');
    stream = frame.stream;
    yield { frame, bytes: fields.bytes.subarray(place, place + frame.bytes), lostBytes };
    end = at += frame.bytes;
  }
}
