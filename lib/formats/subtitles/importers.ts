import type { CinematicDocument } from '../../compiler/index.js';
import type { ImportOptions } from '../import-options.js';
import { type Importer, toExtent, trackNameOf } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { isSrt, readSrtCues } from './read-srt.js';
import { isVtt, readVttCues } from './read-vtt.js';
import type { Subtitle } from './subtitle.js';

export const srtImporter: Importer<string> = {
  format: 'srt',
  recognises: isSrt,
  read: async (text, options, remarks) => toDialogue(await readSrtCues(text, remarks), options, remarks),
};

export const vttImporter: Importer<string> = {
  format: 'vtt',
  recognises: isVtt,
  read: async (text, options, remarks) => toDialogue(await readVttCues(text, remarks), options, remarks),
};

function toDialogue(subtitles: readonly Subtitle[], options: ImportOptions, remarks: Remarks): CinematicDocument {
  if (subtitles.length === 0) remarks.add('The file has no cues.');
  const lines = subtitles.map(({ line, id, start, end, speaker, text }) => ({
    ...(id ? { id } : {}),
    ...toExtent(start, end, line, remarks),
    ...(speaker ? { speaker } : {}),
    text,
  }));
  const name = trackNameOf(options);
  return { version: 1, tracks: [{ type: 'dialogue', ...(name ? { name } : {}), lines }] };
}
