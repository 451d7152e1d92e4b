import type { Node } from 'jsonc-parser';
import { FormatError } from '../format-error.js';
import type { Track } from '../importer.js';
import { mention, mentionAll } from '../mention.js';
import { quote } from '../printable.js';
import { fieldOf, fieldsOf, itemsOf, textOf, valueOf } from './json-editor.js';
import { isSameLanguage } from './languages.js';
import { fingerprint, lineWithId, type Merging, type WrittenLine } from './merging.js';

type MouthTrack = Extract<Track, { type: 'mouth' }>;

/** A clip of a line's audio: a path, or an object that has one. */
interface Recording {
  readonly line: WrittenLine;
  readonly node: Node;
  readonly src: string;
  /** Undefined where it serves every language. */
  readonly language: string | undefined;
}

/** Gives a track's shapes to the recording that they were made from, so that they follow its line. False if there is none. */
export function mergeVisemes(track: MouthTrack, merging: Merging): boolean {
  const { editor, options, remarks } = merging;
  if (options.isPlaced) return false;
  const recording = options.line === undefined ? findByName(track, merging) : findInLine(options.line, track, merging);
  if (!recording) return false;

  const { line, node, src } = recording;
  const place = `${mention(src)} in the line ${mention(line.label)}`;
  const old = fieldOf(node, 'visemes');
  if (old && fingerprint(valueOf(old)) === fingerprint(track.keys)) {
    remarks.add(`Already in the document, and left unchanged: the mouth shapes of ${place}.`);
  } else {
    if (old && !options.replace)
      throw new FormatError(`${place} has different mouth shapes. Set ${remarks.option('replace')} to overwrite them.`);
    if (old) editor.replace(old, track.keys);
    else if (node.type === 'string') editor.wrap(node, 'src', 'visemes', track.keys);
    else editor.addField(node, 'visemes', track.keys);
    remarks.add(`The shapes ${old ? 'replace' : 'become'} the "visemes" of ${place}, so they move with it.`);
  }
  remarkIfUnseen(line, track, merging);
  return true;
}

function findByName(track: MouthTrack, { lines, options, remarks }: Merging): Recording | undefined {
  const named = lines.flatMap(recordingsOf).filter((recording) => isNamed(recording, track));
  const found = inLanguage(named, options.language);
  if (found.length === 1) return found[0];
  if (named.length > 0) {
    remarks.add(
      `The shapes are a track of their own, because they could be those of ${mentionAll(named.map(({ src }) => src))}. To make them follow a line, say which with ${remarks.option('line')} or ${remarks.option('language')}.`,
    );
  }
  return undefined;
}

function findInLine(id: string, track: MouthTrack, merging: Merging): Recording {
  const { options, remarks } = merging;
  const line = lineWithId(id, merging);
  const all = recordingsOf(line);
  const spoken = inLanguage(all, options.language);
  if (spoken.length === 0) {
    const which = all.length > 0 ? ` in ${mention(options.language!)}` : '';
    throw new FormatError(
      `The line ${mention(id)} has no recording${which} for the shapes to follow. Add it to the line's "audio".`,
    );
  }
  const named = spoken.filter((recording) => isNamed(recording, track));
  const found = named.length > 0 ? named : spoken;
  if (found.length === 1) return found[0]!;
  const fix =
    new Set(found.map(({ language }) => language)).size > 1
      ? `Say which with ${remarks.option('language')}.`
      : 'Name the "soundFile" in the file, or else the file itself, after the one that it was made from.';
  throw new FormatError(
    `The line ${mention(id)} has several recordings: ${mentionAll(found.map(({ src }) => src))}. ${fix}`,
  );
}

function recordingsOf(line: WrittenLine): Recording[] {
  const audio = fieldOf(line.node, 'audio');
  if (!audio) return [];
  const isByLanguage = audio.type === 'object' && !fieldOf(audio, 'src');
  const sentences = isByLanguage ? [...fieldsOf(audio)] : [[undefined, audio] as const];
  return sentences.flatMap(([language, sentence]) =>
    (sentence.type === 'array' ? itemsOf(sentence) : [sentence]).flatMap((node) => {
      const src = textOf(fieldOf(node, 'src') ?? node);
      return src === undefined ? [] : { line, node, src, language };
    }),
  );
}

function inLanguage(recordings: readonly Recording[], wanted: string | undefined): Recording[] {
  return recordings.filter(
    ({ language }) => wanted === undefined || language === undefined || isSameLanguage(language, wanted),
  );
}

/** The extension does not count, since Rhubarb reads a WAV where the game ships an MP3; nor does case, as on Windows. */
function isNamed({ src }: Recording, { name }: MouthTrack): boolean {
  const simplify = (text: string): string => text.normalize().toLowerCase();
  const file = simplify(src.split(/[?#]/)[0]!.split(/[\\/]/).at(-1)!.replaceAll('%20', ' '));
  return name !== undefined && [file, file.replace(/\.[^.]*$/, '')].includes(simplify(name));
}

function remarkIfUnseen({ speaker, label }: WrittenLine, { target }: MouthTrack, { tracks, remarks }: Merging): void {
  const follows = (track: Node): boolean =>
    textOf(fieldOf(track, 'type')) === 'mouth' &&
    textOf(fieldOf(track, 'speaker'))?.normalize() === speaker?.normalize();
  if (speaker !== undefined && tracks.some(follows)) return;
  const example = `{ "type": "mouth", "speaker": ${mention(speaker ?? '…')}, "target": ${quote(target ?? '…')} }`;
  const fix = speaker === undefined ? 'Give it a "speaker", and add' : 'Add';
  remarks.add(`No mouth track follows the line ${mention(label)}, so its shapes do not show yet. ${fix} ${example}.`);
}
