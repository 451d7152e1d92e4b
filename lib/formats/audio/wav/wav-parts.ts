import { MOST_IMPORTED_ITEMS } from '../../../compiler/index.js';
import { FormatError } from '../../format-error.js';
import type { Remarks } from '../../remarks.js';
import type { ByteFile } from '../byte-file.js';
import { CUT_SHORT, damaged } from '../sound.js';
import { describeFormat, formatOf, type WavFormat } from './wav-format.js';
import { findOtherFormat, readWavLayout, type WavPart } from './wav-layout.js';

export interface WavParts {
  /** The format of every part. */
  readonly format: WavFormat;
  /** There is at least one. There are more in a file that is joined from several, headers and all. */
  readonly parts: readonly WavPart[];
}

/** Finds the sound in a WAV file. It refuses a file that cannot be read, and remarks on what is missing. */
export async function findParts(file: ByteFile, remarks: Remarks): Promise<WavParts> {
  const { parts, fault, isCutShort, strayBytes } = await readWavLayout(file);
  const subject = parts.length > 0 ? 'One of the parts that this WAV file is joined from' : 'This WAV file';
  if (fault === 'no-format') throw damaged(`${subject} has no "fmt " chunk to say how its sound is stored`);
  if (fault === 'no-data') throw damaged(`${subject} has no "data" chunk with its sound`);
  if (fault === 'too-many-chunks') {
    throw new FormatError(
      `It has more than ${MOST_IMPORTED_ITEMS.toLocaleString('en')} chunks of metadata. Export it again.`,
    );
  }
  const first = parts[0]!;
  if (isCutShort && first.data.size === 0) throw damaged('It ends where its sound should start');
  const format = formatOf(first);
  const other = findOtherFormat(parts);
  if (other >= 0) {
    throw new FormatError(
      `It is joined from WAV files of different formats: part 1 is ${describeFormat(first)}, and part ${other + 1} is ${describeFormat(parts[other]!)}. Convert them to one format before joining them, or give each its own clip.`,
    );
  }
  if (isCutShort) remarks.addOnce(CUT_SHORT);
  if (strayBytes > 0) {
    remarks.addOnce(
      `The last ${strayBytes} bytes are outside the sound by the file's header, and are left out. If the sound ends early, export it again.`,
    );
  }
  return { format, parts };
}
