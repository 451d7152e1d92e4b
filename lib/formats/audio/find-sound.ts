import { FormatError } from '../format-error.js';
import type { Remarks } from '../remarks.js';
import { type ByteFile, readFields } from './byte-file.js';
import { foreignKindOf, kindOf } from './file-kind.js';
import { openFlac } from './flac.js';
import { openAdts, openMatroska, openMp4 } from './hosted.js';
import { startsMpegRun } from './mpeg-frame.js';
import { openMpeg } from './mpeg.js';
import { openOgg } from './ogg.js';
import { EXPORT_FIX, type Sound, unsupported } from './sound.js';
import { skipLeadingTags, withoutTags } from './tags.js';
import { openWav } from './wav/read-wav.js';

/** Enough for a run of the largest MPEG frames, after part of one. */
const HEAD_BYTES = 2 ** 14;

/** Hands a file to the reader of its format. */
export async function findSound(file: ByteFile, remarks: Remarks): Promise<Sound> {
  if (file.size === 0) throw new FormatError('The file is empty. Copy or export it again.');
  const start = await skipLeadingTags(file);
  const head = await readFields(file, start, HEAD_BYTES);
  const kind = kindOf(head);
  if (kind === 'wav' && start === 0) return openWav(file, remarks);
  if (kind === 'mp4' && start === 0) return openMp4(file, remarks);
  if (kind === 'matroska') return openMatroska(file, remarks);
  if (kind === 'adts') return openAdts(file, start, remarks);

  const content = await withoutTags(file, start);
  if (kind === 'flac') return openFlac(content, remarks);
  if (kind === 'ogg') return openOgg(content, remarks);
  const foreign =
    kind === 'wav' || kind === 'mp4' ? `a ${kind.toUpperCase()} file with an ID3 tag in front` : foreignKindOf(head);
  if (foreign) throw unsupported(foreign);
  // A recording of a broadcast starts in the middle of a frame.
  const startsLate = (): boolean =>
    head.bytes.subarray(0, HEAD_BYTES / 4).some((_, at) => at > 0 && startsMpegRun(head, at, 4));
  if (kind === 'mpeg' || start > 0 || startsLate()) return openMpeg(content, remarks);
  if (head.has('version https://git-lfs', 0))
    throw new FormatError('It is a Git LFS pointer, not the sound itself. Run "git lfs pull".');
  throw new FormatError(`It is no audio file of a known kind. ${EXPORT_FIX}`);
}
