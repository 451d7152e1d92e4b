import {
  type Diagnostic,
  DocumentError,
  type DocumentPath,
  invalidValue,
  isRecord,
  pathOfFile,
  reasonOf,
  suggest,
} from '../../core/index.js';
import {
  DEEPEST_SHOTS,
  MOST_DIAGNOSTICS,
  MOST_SHOT_COPIES,
  MOST_SHOT_FILES,
  MOST_SHOT_ITEMS,
  MOST_TRACKS,
} from '../limits.js';
import type { CompileOptions } from '../options.js';
import type { CinematicDocument } from '../schema.js';
import { DEEPEST_FIELD, validateDocument } from '../validate.js';
import { srcFrom } from './shot-src.js';

/** The main document or one of its shots, with the shots that it uses. */
export interface DocumentFile {
  /** Relative to the main document, for which it is undefined. */
  readonly src: string | undefined;
  /** What a diagnostic calls the file: its key in the option `documents`. */
  readonly name: string | undefined;
  readonly document: CinematicDocument;
  /** By `src`, as this document writes it. */
  readonly shots: ReadonlyMap<string, DocumentFile>;
  /** False if each clip that uses this shot says how long it is. */
  needsLength: boolean;
}

/** The error for shots that are too many, too large or nested too deeply. */
export class ShotLimitError extends DocumentError {}

/** How much a document holds once its shots are filled in. Each use of a shot counts as a track. */
interface Size {
  readonly tracks: number;
  readonly items: number;
  readonly depth: number;
}

interface Gathered {
  readonly file: DocumentFile;
  readonly size: Size;
}

/**
 * Finds and checks the shots of a valid document. Returns the main document's file first, and then each shot once. The
 * work is in proportion to the number of files, however often each is used.
 *
 * @throws {@link DocumentError} for a shot that is missing or invalid, for a cycle, and for nesting past the limits.
 */
export function gatherShots(main: CinematicDocument, options: CompileOptions): DocumentFile[] {
  const { documents = {}, trackTypes } = options;
  const files: DocumentFile[] = [];
  const known = new Map<string, Gathered | undefined>();
  const open: { name: string; input: unknown }[] = [];
  const errors: Diagnostic[] = [];
  /** An item is copied once for each shot around it, so deep nesting multiplies the work too. */
  let copies = 0;

  function gather(document: CinematicDocument, src?: string, name?: string): Gathered {
    const shots = new Map<string, DocumentFile>();
    const file = { src, name, document, shots, needsLength: src === undefined };
    files.push(file);
    let size = { tracks: document.tracks?.length ?? 0, items: src === undefined ? 0 : countItems(document), depth: 0 };
    for (const [index, track] of (document.tracks ?? []).entries()) {
      for (const [row, clip] of (track.type === 'sequence' ? track.clips : []).entries()) {
        const path = [...pathOfFile(name), 'tracks', index, 'clips', row, 'src'];
        const shot = find(clip.src, srcFrom(src, clip.src), path);
        if (!shot) continue;
        shots.set(clip.src, shot.file);
        shot.file.needsLength ||= (clip.duration ?? clip.to) === undefined;
        const { tracks, items, depth } = shot.size;
        size = { tracks: size.tracks + tracks + 1, items: size.items + items, depth: Math.max(size.depth, depth + 1) };
        checkSize(size, path, clip.src);
        if ((copies += items) > MOST_SHOT_COPIES) {
          const excess = `the shots have more than ${MOST_SHOT_COPIES} items, counting each once for every shot around it`;
          throw tooLarge(path, clip.src, excess);
        }
      }
    }
    return { file, size };
  }

  function find(written: string, src: string, path: DocumentPath): Gathered | undefined {
    if (known.has(src)) return known.get(src);
    const refuse = (fix: string): Gathered | undefined => {
      errors.push(invalidValue(path, written, fix));
      return undefined;
    };
    const name = [src, written].find((key) => Object.hasOwn(documents, key));
    const input = name === undefined ? undefined : documents[name];
    const first = open.findIndex((shot) => shot.input === input);
    if (first >= 0) {
      const names = [...open.slice(first), open[first]!].map((shot) => `"${shot.name}"`);
      return refuse(
        `These shots contain one another in a circle: ${names.join(' contains ')}. Remove one of those clips.`,
      );
    }
    checkSize({ tracks: 0, items: 0, depth: open.length + 1 }, path, written);
    if (known.size + open.length >= MOST_SHOT_FILES)
      throw tooLarge(path, written, `the cinematic has more than ${MOST_SHOT_FILES} documents`);
    known.set(src, undefined);
    if (name === undefined) {
      const hint = errors.length < 20 ? suggest(written, Object.keys(documents), true) : '';
      return refuse(`There is no such shot. Pass it in the option "documents", or use loadTimeline.${hint}`);
    }
    if (input instanceof Error && !(input instanceof DocumentError)) return refuse(reasonOf(input));
    let document: CinematicDocument;
    try {
      if (input instanceof DocumentError) throw input;
      document = validateDocument(input, trackTypes);
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      errors.push(...error.problems.map((problem) => ({ ...problem, file: name })));
      return undefined;
    }
    // The shot is not known while its own shots are gathered, so that a cycle is found above.
    known.delete(src);
    open.push({ name, input });
    known.set(src, gather(document, src, name));
    open.pop();
    return known.get(src);
  }

  gather(main);
  if (errors.length > 0) throw new DocumentError(errors.slice(0, MOST_DIAGNOSTICS));
  return files;
}

function checkSize({ tracks, items, depth }: Size, path: DocumentPath, src: string): void {
  if (depth > DEEPEST_SHOTS) throw tooLarge(path, src, `shots are nested more than ${DEEPEST_SHOTS} deep`);
  if (tracks > MOST_TRACKS) throw tooLarge(path, src, `the shots have more than ${MOST_TRACKS} tracks in all`);
  if (items > MOST_SHOT_ITEMS)
    throw tooLarge(path, src, `the shots have more than ${MOST_SHOT_ITEMS} keys, clips and other items in all`);
}

function tooLarge(path: DocumentPath, src: string, excess: string): DocumentError {
  const fix = `With this shot, ${excess}, which is the limit. A shot counts each time that it is used. Use fewer shots, or split the cinematic.`;
  return new ShotLimitError([invalidValue(path, src, fix)]);
}

/** The number of items in all the lists in a document. A cue's `data` is the game's own, and keys hold no lists of items. */
function countItems(value: unknown, depth = 0): number {
  if (depth > DEEPEST_FIELD) return 0;
  if (Array.isArray(value))
    return value.reduce<number>((count, item) => count + countItems(item, depth + 1), value.length);
  if (!isRecord(value)) return 0;
  let count = 0;
  for (const [key, field] of Object.entries(value)) {
    if (key === 'keys' && Array.isArray(field)) count += field.length;
    else if (key !== 'data') count += countItems(field, depth + 1);
  }
  return count;
}
