/** Edits that give lines and audio clips another recording. */
import { LanguageChoice } from '../../../compiler/index.js';
import { fileNameOf, FormatError, planTake, remarksOnSwap, sourcesIn, type Take } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item } from '../document/lane.js';
import { type Fields, revise, reviseAt } from '../text/fields.js';
import { type Change, Refusal, reviseItems } from './items.js';

/** In seconds: a clip whose `duration` is this close to the length of its file plays all of it. */
const WHOLE_FILE = 0.001;

/** A change, with what the user should know about it. */
export interface Imported extends Change {
  readonly remarks: readonly string[];
  /** The `src` that is no longer played there. */
  readonly replaced?: string;
}

interface Swap extends Pick<Imported, 'remarks' | 'replaced'> {
  readonly value: Fields;
  readonly documentLanguage?: string;
}

/** Each item is a line or an audio clip. */
export function giveTake(edition: DocumentState, items: readonly Item[], take: Take): Imported {
  const swaps = items.map((item) => ({ item, ...(isLine(item) ? inLine : inClip)(edition, item, take) }));
  const revised = reviseItems(
    edition.document,
    swaps.filter(({ item, value }) => value !== item.value),
  );
  const language = swaps.find((swap) => swap.documentLanguage)?.documentLanguage ?? revised.language;
  return {
    document: revise(revised, { language }),
    selects: swaps.map(({ value }) => value),
    remarks: swaps.flatMap(({ remarks }) => remarks),
    replaced: swaps.find(({ replaced }) => replaced !== undefined && replaced !== take.src)?.replaced,
  };
}

/**
 * Gives a take to the lines and clips that play an earlier export of its file, which is one of the same name. Undefined
 * if there are none.
 */
export function giveTakeByName(edition: DocumentState, take: Take): Imported | undefined {
  const { language } = edition.document;
  const voice = new LanguageChoice('audio', take.language, typeof language === 'string' ? language : undefined);
  const name = take.name.normalize();
  // A file whose name is taken is stored with a number, and so may the earlier export have been.
  const isNumbered = fileNameOf(take.src) !== name;
  const isEarlier = (src: string): boolean =>
    fileNameOf(src) === name || (isNumbered && fileNameOf(src).replace(/-\d+(\.[^.]*)$/, '$1') === name);
  const uses = edition.lanes
    .filter(({ type }) => type === 'audio' || type === 'dialogue')
    .flatMap(({ items }) => items)
    .flatMap((item) =>
      sourcesIn(isLine(item) ? voice.pick(item.value.audio).value : item.value.src)
        .filter(isEarlier)
        .map((src) => ({ item, src })),
    );
  const sources = [...new Set(uses.map(({ src }) => src))];
  const earlier = sources.includes(take.src) ? take.src : sources[0];
  if (earlier === undefined) return undefined;
  if (earlier !== take.src && sources.length > 1)
    throw new Refusal(`It could replace "${sources.join('" or "')}". Drop it on its line or its clip.`);
  const items = new Set(uses.filter(({ src }) => src === earlier).map(({ item }) => item));
  return giveTake(edition, [...items], { ...take, name: fileNameOf(earlier) });
}

function isLine({ lane }: Item): boolean {
  return lane.type === 'dialogue';
}

function inLine({ document }: DocumentState, { value: line }: Item, take: Take): Swap {
  try {
    const plan = planTake(document, line, take);
    const kept = plan.keptAs === undefined ? line : revise(line, { audio: { [plan.keptAs]: line.audio } });
    const removals = Object.fromEntries(plan.removed.map((field) => [field, undefined]));
    return { ...plan, value: revise(reviseAt(kept, plan.path, plan.value), removals) };
  } catch (error) {
    throw error instanceof FormatError ? new Refusal(error.message) : error;
  }
}

function inClip(edition: DocumentState, { value: clip, lane }: Item, { src }: Take): Swap {
  if (clip.src === src) return { value: clip, remarks: [] };
  const [duration = NaN, whole = NaN] = [edition.times.read(clip.duration), edition.lengthOfClip(clip, lane)];
  const playsWholeFile = !clip.loop && !clip.offset && Math.abs(duration - whole) < WHOLE_FILE;
  const value = revise(clip, { src, ...(playsWholeFile && { duration: undefined }) });
  return { value, replaced: sourcesIn(clip.src)[0], remarks: remarksOnSwap(value) };
}
