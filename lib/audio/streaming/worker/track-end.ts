/** What Mediabunny does not tell about the end of a file. */
import { ByteView, oggPageAt, readXingTag, skipId3 } from '../../../core/index.js';
import { isFlacCutShort } from '../../../formats/audio/containers/flac-frames.js';
import type { ByteFile } from '../../../formats/index.js';
import { containerEnding, lastOggPage, readPart } from '../../loading/detect-cut-file.js';

/** An MP3 file whose size differs from its stated size by more than this has been cut, or joined to another. */
const MOST_TAG_BYTES = 4096;
/** An MP4 file that is not fragmented has fewer boxes than this at its top level. Each may cost a request. */
const MOST_CHECKED_BOXES = 8;

/**
 * The length in frames that an Ogg or MP3 file states, if any, without the padding that fills the last packet.
 * Mediabunny counts that padding, which would leave a gap in a loop of the whole file.
 */
export async function gaplessLength(file: ByteFile, head: ByteView): Promise<number | undefined> {
  const first = oggPageAt(head, 0);
  if (!first) {
    const tagBytes = skipId3(head);
    const { length, bytes = 0 } = readXingTag(tagBytes > 0 ? await readPart(file, tagBytes) : head) ?? {};
    return Math.abs(file.size - tagBytes - bytes) < MOST_TAG_BYTES ? length : undefined;
  }
  const packet = new ByteView(first.body);
  const preSkip = packet.has('\x01vorbis') ? 0 : opusPreSkip(packet);
  const last = await lastOggPage(file);
  // The fields of a page mean nothing if the file is cut inside the page's 27 bytes of header.
  if (preSkip === undefined || !last || last.start + 27 > file.size) return undefined;
  if (last.serial !== first.serial) throw new Error('it is several Ogg streams in one file');
  const { position = 0, isLast } = last;
  return isLast && position > preSkip ? position - preSkip : undefined;
}

/** The frames that come before the sound, if `header` is an Opus header. */
export function opusPreSkip(header: ByteView): number | undefined {
  return header.has('OpusHead') ? header.uint(10, 2, true) : undefined;
}

export async function isCutShort(file: ByteFile, head: ByteView): Promise<boolean> {
  if (!head.has('fLaC')) return (await containerEnding(file, head, MOST_CHECKED_BOXES)) === 'cut';
  return isFlacCutShort(file, head);
}
