/** Edits that give lines and audio clips another recording. */
import { LanguageChoice, revise, textAt } from '../../../compiler/index.js';
import {
  fileNameOf,
  type LineWithTake,
  remarksOnSwap,
  sourcesIn,
  type Take,
  withTake,
} from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item } from '../document/lane.js';
import { type Change, EditError, reviseItems } from '../edits/basic-edits.js';

/** A clip plays its whole file if its `duration` is within this many seconds of the file's length. */
const WHOLE_FILE = 0.001;

/** The result of an import, with notes for the user. */
export interface Imported extends Change {
  readonly remarks: readonly string[];
  /** The `src` that the import has replaced. */
  readonly replaced?: string;
}

/** Makes a take the recording of each item, which is a line or an audio clip. */
export function giveTake(state: DocumentState, items: readonly Item[], take: Take): Imported {
  const swaps = items.map((item) => ({ item, ...withNewTake(state, item, take) }));
  const revised = reviseItems(state.document, swaps);
  const language = swaps.find((swap) => swap.documentLanguage)?.documentLanguage ?? revised.language;
  return {
    document: revise(revised, { language }),
    selects: swaps.map(({ value }) => value),
    remarks: swaps.flatMap(({ remarks }) => remarks),
    replaced: swaps.find(({ replaced }) => replaced !== undefined && replaced !== take.src)?.replaced,
  };
}

/** Gives a take to the lines and clips that play a file of the same name. Returns undefined if there are none. */
export function giveTakeByName(state: DocumentState, take: Take): Imported | undefined {
  const voice = new LanguageChoice('audio', take.language, textAt(state.document, 'language'));
  const name = take.name.normalize();
  // If its name is taken, a file is stored with a number, as in "a-2.wav". The earlier file may have a number too.
  const isNumbered = fileNameOf(take.src) !== name;
  const isEarlier = (src: string): boolean =>
    fileNameOf(src) === name || (isNumbered && fileNameOf(src).replace(/-\d+(\.[^.]*)$/, '$1') === name);
  const uses = state.itemsOfType('audio', 'dialogue').flatMap((item) =>
    sourcesIn(isLine(item) ? voice.pick(item.value.audio).value : item.value.src)
      .filter(isEarlier)
      .map((src) => ({ item, src })),
  );
  const sources = [...new Set(uses.map(({ src }) => src))];
  const earlier = sources.includes(take.src) ? take.src : sources[0];
  if (earlier === undefined) return undefined;
  if (earlier !== take.src && sources.length > 1)
    throw new EditError(`It could replace "${sources.join('" or "')}". Drop it on its line or its clip.`);
  const items = new Set(uses.filter(({ src }) => src === earlier).map(({ item }) => item));
  return giveTake(state, [...items], { ...take, name: fileNameOf(earlier) });
}

function isLine({ lane }: Item): boolean {
  return lane.type === 'dialogue';
}

function withNewTake(state: DocumentState, item: Item, take: Take): LineWithTake {
  if (isLine(item)) return withTake(state.document, item.value, take);
  const [{ value: clip, lane }, { src }] = [item, take];
  if (clip.src === src) return { value: clip, remarks: [] };
  const [duration = NaN, whole = NaN] = [state.times.read(clip.duration), state.lengthOfClip(clip, lane.track)];
  const playsWholeFile = !clip.loop && !clip.offset && Math.abs(duration - whole) < WHOLE_FILE;
  const value = revise(clip, { src, ...(playsWholeFile && { duration: undefined }) });
  return { value, replaced: sourcesIn(clip.src)[0], remarks: remarksOnSwap(value) };
}
