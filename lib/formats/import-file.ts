import { type CinematicDocument, MOST_TEXT_BYTES } from '../compiler/index.js';
import { type ByteFile, fileOf, viewOf } from './audio/byte-file.js';
import { looksLikeAudio } from './audio/file-kind.js';
import { inFile } from './format-error.js';
import { checkImportOptions, type ImportFormat, type ImportOptions } from './import-options.js';
import { withMarkersOnFrames } from './retime-tracks.js';
import type { ImportedDocument } from './importer.js';
import { type Remark, Remarks } from './remarks.js';

/** The first bytes of a file that are read to tell audio from text. */
const HEAD_BYTES = 4096;

/** The result of {@link importFile}. */
export interface Imported {
  /** The format that the file was read as. */
  readonly format: ImportFormat;
  /** A whole document, which compiles as it is. An edit also needs the documents of its shots. */
  readonly document: CinematicDocument;
  /** Whatever could not be carried over, or had to be assumed. */
  readonly remarks: readonly Remark[];
}

/**
 * Makes a document of an audio file, with the markers of WAV; or of markers from Audacity, Reaper, Resolve, Premiere or
 * Pro Tools, SRT or WebVTT subtitles, Rhubarb Lip Sync's mouth shapes, a Theatre.js project, or an edit in
 * OpenTimelineIO. The format is found from the content.
 *
 * @throws {@link FormatError} with the file, the line and the fix.
 */
export async function importFile(bytes: Uint8Array | ArrayBuffer, options: ImportOptions = {}): Promise<Imported> {
  const file = fileOf(viewOf(bytes, 'importFile'));
  const remarks = new Remarks();
  try {
    return { ...(await importFrom(file, options, remarks)), remarks: remarks.list };
  } catch (error) {
    throw inFile(error, options.name);
  }
}

/** Works as {@link importFile} does, for a file that need not be in memory. */
export async function importFrom(file: ByteFile, options: ImportOptions, remarks: Remarks): Promise<ImportedDocument> {
  checkImportOptions(options, remarks);
  const { format, fps } = options;
  const readUpTo = (bytes: number): Promise<Uint8Array> => file.read(0, Math.min(file.size, bytes));
  if (format === 'audio' || (format === undefined && looksLikeAudio(await readUpTo(HEAD_BYTES)))) {
    const { importAudio } = await import('./audio/import-audio.js');
    return { format: 'audio', document: withMarkersOnFrames(await importAudio(file, options, remarks), fps) };
  }
  const { importText } = await import('./import-text.js');
  // One byte past the limit is enough to show that the file is too large.
  const reading = await importText(await readUpTo(MOST_TEXT_BYTES + 1), options, remarks);
  return { ...reading, document: withMarkersOnFrames(reading.document, fps) };
}
