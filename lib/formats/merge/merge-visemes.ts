import { fieldOf, type Fields, recordsAt, revise, reviseAt, textAt } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import type { Track } from '../importer.js';
import { fingerprint } from '../json/pair-items.js';
import { quoteShort, quoteList, quote } from '../quote-for-messages.js';
import { isSameLanguage } from './languages.js';
import { clipsIn, type LineClip } from './line-clips.js';
import { fileNameOf } from './set-line-recording.js';
import { type DocumentLine, lineWithId, type MergeContext } from './merge-context.js';

type MouthTrack = Extract<Track, { type: 'mouth' }>;
type Recording = LineClip & { readonly line: DocumentLine };

/** Gives a track's mouth shapes to the recording that they were made from. Returns undefined if there is none. */
export function mergeVisemes(track: MouthTrack, context: MergeContext): Fields | undefined {
  const { document, options, remarks } = context;
  if (options.isPlaced) return undefined;
  const recording = options.line === undefined ? findByName(track, context) : findInLine(options.line, track, context);
  if (!recording) return undefined;

  const { line, path, clip, src } = recording;
  const place = `${quoteShort(src)} in the line ${quoteShort(line.label)}`;
  const old = fieldOf(clip, 'visemes');
  const isPresent = fingerprint(old) === fingerprint(track.keys);
  if (isPresent) remarks.add(`Already in the document, and left unchanged: the mouth shapes of ${place}.`);
  else if (old && !options.replace)
    throw new FormatError(`${place} has different mouth shapes. Set ${remarks.option('replace')} to overwrite them.`);
  else remarks.add(`The shapes ${old ? 'replace' : 'become'} the "visemes" of ${place}, so they move with it.`);
  remarkIfNoMouth(line, track, context);
  if (isPresent) return document;
  return reviseAt(document, path, revise(isRecord(clip) ? clip : { src }, { visemes: track.keys }));
}

function findByName(track: MouthTrack, { lines, options, remarks }: MergeContext): Recording | undefined {
  const named = lines.flatMap(recordingsOf).filter((recording) => hasNameOf(track, recording));
  const found = inLanguage(named, options.language);
  if (found.length === 1) return found[0];
  if (named.length > 0) {
    remarks.add(
      `The shapes are a track of their own, because they could be those of ${quoteList(named.map(({ src }) => src))}. To make them follow a line, say which with ${remarks.option('line')} or ${remarks.option('language')}.`,
    );
  }
  return undefined;
}

function findInLine(id: string, track: MouthTrack, context: MergeContext): Recording {
  const { options, remarks } = context;
  const all = recordingsOf(lineWithId(id, context));
  const spoken = inLanguage(all, options.language);
  if (spoken.length === 0) {
    const which = all.length > 0 ? ` in ${quoteShort(options.language!)}` : '';
    throw new FormatError(
      `The line ${quoteShort(id)} has no recording${which} for the shapes to follow. Add it to the line's "audio".`,
    );
  }
  const named = spoken.filter((recording) => hasNameOf(track, recording));
  const found = named.length > 0 ? named : spoken;
  if (found.length === 1) return found[0]!;
  const fix =
    new Set(found.map(({ language }) => language)).size > 1
      ? `Say which with ${remarks.option('language')}.`
      : 'Name the "soundFile" in the file, or else the file itself, after the one that it was made from.';
  throw new FormatError(
    `The line ${quoteShort(id)} has several recordings: ${quoteList(found.map(({ src }) => src))}. ${fix}`,
  );
}

function recordingsOf(line: DocumentLine): Recording[] {
  return clipsIn(line.value.audio, [...line.path, 'audio']).map((clip) => ({ ...clip, line }));
}

function inLanguage(recordings: readonly Recording[], wanted: string | undefined): Recording[] {
  return recordings.filter(({ language }) => !wanted || language === undefined || isSameLanguage(language, wanted));
}

/**
 * Whether the track is named after the recording's file. Ignores the extension, since Rhubarb reads a WAV where the
 * game ships an MP3. Ignores case, as Windows does.
 */
function hasNameOf({ name }: MouthTrack, { src }: Recording): boolean {
  const file = fileNameOf(src).toLowerCase();
  return name !== undefined && [file, file.replace(/\.[^.]*$/, '')].includes(name.normalize().toLowerCase());
}

function remarkIfNoMouth({ speaker, label }: DocumentLine, { target }: MouthTrack, context: MergeContext): void {
  const follows = (track: Fields): boolean =>
    track.type === 'mouth' && textAt(track, 'speaker')?.normalize() === speaker?.normalize();
  if (speaker !== undefined && recordsAt(context.document, ['tracks']).some(follows)) return;
  const example = `{ "type": "mouth", "speaker": ${quoteShort(speaker ?? '…')}, "target": ${quote(target ?? '…')} }`;
  const fix = speaker === undefined ? 'Give it a "speaker", and add' : 'Add';
  context.remarks.add(
    `No mouth track follows the line ${quoteShort(label)}, so its shapes do not show yet. ${fix} ${example}.`,
  );
}
