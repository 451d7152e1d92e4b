import { playableChannels, reasonOf } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import type { Remarks } from '../remarks.js';
import { type ByteFile, FileWindow } from './byte-file.js';
import { skipId3Tags, withoutTags } from './containers/skip-tags.js';
import { kindOf, startsMpegRun, unsupportedKindOf } from './file-kind.js';
import { type Blocks, checkDuration, damaged, EXPORT_FIX, type Sound, speakersFor, unsupported } from './sound.js';
import { openWav } from './wav/read-wav.js';

/** Enough for a part of one MPEG frame and then four of the largest. */
const HEAD_BYTES = 2 ** 14;

/** A sound in mono or stereo whose samples are finite. Damage gives a remark when the decoding reaches it. */
export type OpenAudio = Omit<Sound, 'speakers'>;

/**
 * Opens a file, whose format is found from its content. This function and `blocks()` reject only with a `FormatError`.
 */
export async function openAudio(file: ByteFile, remarks: Remarks): Promise<OpenAudio> {
  const sound = await openByKind(file, remarks).catch(throwFormatError);
  const { codec, sampleRate, channelCount, length, pcm } = sound;
  checkDuration((length ?? 0) / sampleRate);
  if (length === 0) remarks.addOnce('The file has no sound in it.');
  if (channelCount > 2) {
    const message = `Its ${channelCount} channels are mixed down to stereo.`;
    if (sound.speakers) remarks.addOnce(message, undefined, { code: 'mixed-down' });
    else remarks.addOnce(`${message} The file does not say which is which, so all are kept, as if in the usual order.`);
  }
  const speakers = speakersFor(sound);
  async function* blocks(): Blocks {
    let frames = 0;
    try {
      for await (const block of sound.blocks()) {
        frames += block[0]!.length;
        checkDuration(frames / sampleRate);
        if (block[0]!.length > 0) yield playableChannels(block, speakers);
      }
    } catch (error) {
      throwFormatError(error);
    }
    if (frames === 0 && length !== 0) throw damaged(`None of its ${codec} can be decoded`);
  }
  return {
    ...sound,
    channelCount: Math.min(2, channelCount),
    blocks,
    pcm: pcm && { ...pcm, decode: (bytes) => playableChannels(pcm.decode(bytes), speakers) },
  };
}

/** The readers of compressed formats are loaded on demand, so that a game downloads only the one that it needs. */
async function openByKind(file: ByteFile, remarks: Remarks): Promise<Sound> {
  if (file.size === 0) throw new FormatError('The file is empty. Copy or export it again.');
  const window = new FileWindow(file);
  const start = await skipId3Tags(window, 0);
  const head = await window.read(start, HEAD_BYTES);
  const kind = kindOf(head);
  if (start > 0 && (kind === 'wav' || kind === 'mp4'))
    throw unsupported(`a ${kind.toUpperCase()} file with an ID3 tag in front`);
  if (kind === 'wav') return openWav(file, remarks);
  if (kind === 'mp4' || kind === 'matroska' || kind === 'adts') {
    const { openMp4, openMatroska, openAdts } = await import('./decoders/platform-decoder.js');
    return { mp4: openMp4, matroska: openMatroska, adts: openAdts }[kind](file, remarks);
  }

  const content = await withoutTags(file, start);
  if (kind === 'flac') return (await import('./containers/flac.js')).openFlac(content, remarks);
  if (kind === 'ogg') return (await import('./containers/ogg.js')).openOgg(content, remarks);
  const name = unsupportedKindOf(head);
  if (name) throw unsupported(name);
  // A recording of a broadcast starts in the middle of a frame.
  const startsLate = (): boolean => head.subarray(0, HEAD_BYTES / 4).some((_, at) => at && startsMpegRun(head, at, 4));
  if (kind === 'mpeg' || start > 0 || startsLate())
    return (await import('./containers/mp3.js')).openMp3(content, remarks);
  if (head.has('version https://git-lfs'))
    throw new FormatError('It is a Git LFS pointer, not the sound itself. Run "git lfs pull".');
  throw new FormatError(`It is no audio file of a known kind. ${EXPORT_FIX}`);
}

/** Wraps an error that the file's content did not cause, such as a disk that fails or a decoder that does not load. */
export function throwFormatError(error: unknown): never {
  if (error instanceof FormatError) throw error;
  throw new FormatError(`Reading it failed: ${reasonOf(error).replace(/\.$/, '')}.`);
}
