/** Sets one field of some items, of a track or of the document, and makes the other changes that this needs. */
import { fieldOf, type Fields, isByLanguage, listAt, revise, reviseAt, valueAt } from '../../../compiler/index.js';
import { type DocumentPath, isHexColor, isRecord } from '../../../core/index.js';
import { fixedEndOf, isVarietyOf, originalLanguageOf, sourcesIn } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import { type Item, type Lane, textIn } from '../document/lane.js';
import { EditError, reviseItems } from './basic-edits.js';
import { followChoiceNames } from './choices.js';
import { canonicalLanguage } from './languages.js';
import { followNames } from './rename-references.js';
import { checkFieldOfView } from './keys/plan-keys.js';
import { reviseNamed } from './relative-times/follow-anchors.js';
import { without } from './walk-document.js';

/** Sets of fields that say the same thing in different ways. An object can have only one field of a set. */
const ALTERNATIVES = {
  extent: ['duration', 'to'],
  dilation: ['speed', 'dilation'],
  mouth: ['speaker', 'stem', 'keys'],
  zone: ['radiusMetres', 'sizeMetres'],
};
/** The radius of a reverb zone that has just been given a centre. It is about the size of a large room. */
const NEW_ZONE_METRES = 5;
const WITH_EXTENTS = ['audio', 'animation', 'dialogue', 'marker', 'wait', 'note', 'sequence'];

export function setOnItems(state: DocumentState, items: readonly Item[], path: DocumentPath, value: unknown): Fields {
  const changes = items.map((item) => {
    if (item.lane.type === 'property' && String(path) === 'value') checkKeyValue(item, value);
    const { track, type } = item.lane;
    const alternatives = track ? (WITH_EXTENTS.includes(type) ? ALTERNATIVES.extent : []) : ALTERNATIVES.dilation;
    const revised = setField(item.value, path, inChosenLanguage(item, path, value), alternatives);
    if (type === 'wait' && path[0] === 'choices') return { item, value: followChoiceNames(item.value, revised) };
    // A line that gets its first recording takes its length from the recording.
    const isRecorded = type === 'dialogue' && path[0] === 'audio' && sourcesIn(revised.audio).length > 0;
    const isAimedByGame = type === 'camera' && path[0] === 'camera' && value === null;
    if (isAimedByGame) return { item, value: without(revised, ['lookAt']) };
    return { item, value: isRecorded ? without(revised, fixedEndOf(item.value)) : revised };
  });
  const [only] = changes;
  const revised =
    changes.length === 1 ? reviseNamed(state, only!.item, only!.value) : reviseItems(state.document, changes);
  return followNames(state.document, revised);
}

export function setOnTrack({ document }: DocumentState, lane: Lane, path: DocumentPath, value: unknown): Fields {
  const track = lane.type === 'mouth' ? setOnMouth(lane.track!, path, value) : reviseAt(lane.track!, path, value);
  return followNames(document, reviseAt(document, lane.trackPath, track));
}

export function setOnDocument({ document }: DocumentState, path: DocumentPath, value: unknown): Fields {
  const zone = path[0] === 'reverbZones' && path.length === 3 ? valueAt(document, path.slice(0, 2)) : undefined;
  if (isRecord(zone)) return reviseAt(document, path.slice(0, 2), setOnZone(zone, path[2]!, value));
  const isTag = String(path) === 'language' && typeof value === 'string';
  return followNames(document, reviseAt(document, path, isTag ? canonicalLanguage(value) : value));
}

/** The other fields that an edit of the field at `path` has removed, such as `to` for a new `duration`. */
export function fieldsLost(before: unknown, after: unknown, [step, ...rest]: DocumentPath): [string, unknown][] {
  if (step === undefined) return [];
  const isLost = ([name, value]: [string, unknown]): boolean =>
    name !== step && fieldOf(after, name) === undefined && !(Array.isArray(value) && value.length === 0);
  return [
    ...(isRecord(before) ? Object.entries(before).filter(isLost) : []),
    ...fieldsLost(fieldOf(before, step), fieldOf(after, step), rest),
  ];
}

/** Whether a value contains objects, so that one typed word or number cannot replace it. */
export function hasParts(value: unknown): boolean {
  return isRecord(value) || (Array.isArray(value) && value.some(isRecord));
}

/**
 * Returns the value to store for a typed field. A line's text or audio, or a choice's text, that is typed while another
 * language is chosen is stored as a translation, like a dropped take. The old value stays, under the document's own language.
 */
function inChosenLanguage({ lane, value }: Item, path: DocumentPath, typed: unknown): unknown {
  const isOfLine = lane.type === 'dialogue' && ['text', 'audio'].includes(String(path));
  const isOfChoice = lane.type === 'wait' && path.length === 3 && path[2] === 'text';
  if (!(isOfLine || isOfChoice) || typeof typed !== 'string') return typed;
  const { language } = lane.state.compiler.settings.options();
  const original = originalLanguageOf(lane.state.document);
  const old = valueAt(value, path);
  if (language === undefined || original === undefined || isVarietyOf(language, original)) return typed;
  if (isByLanguage(old) || old === typed) return typed;
  return revise({}, { [original]: old, [language]: typed });
}

function setOnMouth(track: Fields, path: DocumentPath, value: unknown): Fields {
  const [name] = path;
  if (name !== 'speaker' && name !== 'stem') return reviseAt(track, path, value);
  const { length } = listAt(track, ['keys']);
  if (value !== undefined && length > 0) {
    const keys = length === 1 ? 'its key' : `its ${length} keys`;
    throw new EditError(
      `A mouth follows its own keys or a ${name}, and not both. Delete ${keys} first, or add another mouth track.`,
    );
  }
  const revised = setField(track, path, value, ALTERNATIVES.mouth);
  const followsNothing = ALTERNATIVES.mouth.every((source) => valueAt(revised, [source]) === undefined);
  return followsNothing ? revise(revised, { keys: [] }) : revised;
}

/**
 * Sets a field of a reverb zone. A zone needs both a centre and a size, or neither. So setting one gives the other a
 * default, and clearing one clears both.
 */
function setOnZone(zone: Fields, name: string | number, value: unknown): Fields {
  const place = ['centre', ...ALTERNATIVES.zone];
  const revised = setField(zone, [name], value, ALTERNATIVES.zone);
  if (!place.includes(String(name))) return revised;
  if (value === undefined) return without(revised, place);
  const radiusMetres = revised.radiusMetres ?? (revised.sizeMetres === undefined ? NEW_ZONE_METRES : undefined);
  return revise(revised, { centre: revised.centre ?? [0, 0, 0], radiusMetres });
}

/**
 * Rejects a key's new value if its type differs from the old value's, or if it is an invalid field of view. The
 * compiler takes a track's type of value from its first key, so it would accept a typo in a track with one key.
 */
function checkKeyValue({ value: { value: old }, lane }: Item, value: unknown): void {
  for (const property of lane.state.targets.find(textIn(lane.track!.target)).properties)
    checkFieldOfView(property, value);
  if (lane.track!.valueType !== undefined) return;
  if (typeof old === 'number' && typeof value !== 'number') throw new EditError('Write a number.');
  if (Array.isArray(old) && !Array.isArray(value))
    throw new EditError(`Write ${old.length} numbers, with commas between them.`);
  if (isHexColor(old) && !isHexColor(value)) throw new EditError('Write a colour, such as #ff8800.');
}

function setField(object: Fields, path: DocumentPath, value: unknown, alternatives: readonly string[]): Fields {
  const name = String(path[0]);
  const others =
    value !== undefined && alternatives.includes(name) ? alternatives.filter((other) => other !== name) : [];
  return without(reviseAt(object, path, value), others);
}
