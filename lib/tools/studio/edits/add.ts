/** New tracks and items. Each is valid as it comes, with the scene's own names where it needs any. */
import { BUILT_IN_TRACKS } from '../../../compiler/index.js';
import type { DocumentState } from '../document/document-state.js';
import { type Item, type Lane, textIn } from '../document/lane.js';
import { ANY_SHAPE, exampleOf, type Shape, trackShape } from '../document/schemas.js';
import { type Fields, listAt, recordsAt, revise, reviseAt } from '../text/fields.js';
import { addKeyOnCurve } from './dilation.js';
import {
  addItems,
  addTracks,
  type Change,
  isKeyOrCut,
  itemsAt,
  keysUnder,
  namesIn,
  Refusal,
  unusedName,
} from './items.js';
import { keyedValue } from './keys.js';

/** What the scene has to offer. */
export interface Cast {
  readonly cameras: readonly string[];
  readonly objects: readonly string[];
  readonly clips: readonly string[];
  /** A property's present value, as a key would have it. */
  read(target: string): unknown;
}

export function trackTypesOf(edition: DocumentState): string[] {
  return [...BUILT_IN_TRACKS, ...edition.ownTypes].map(({ type }) => type);
}

export function shapeOfTrack(edition: DocumentState, type: unknown): Shape {
  return trackShape(type, edition.ownTypes);
}

/** The shape of a lane's items. */
export function shapeOfItems(edition: DocumentState, lane: Lane): Shape {
  const shape = shapeOfTrack(edition, lane.type);
  return lane.listName === undefined ? shape : (shape.fields.get(lane.listName)?.each ?? ANY_SHAPE);
}

export function addTrack(edition: DocumentState, type: string, cast: Cast): Change {
  const object = cast.objects[0] ?? 'Object';
  const declared = recordsAt(edition.document, ['rtpcs']).map(({ name }) => name);
  const rtpc = unusedName('intensity', new Set(declared as string[]));
  const particulars = new Map<string, Fields>([
    ['property', { target: `${object}.position` }],
    ['mouth', { target: `${object}.morphTargetInfluences.open`, keys: [] }],
    ['note', { instrument: 'synth' }],
    ['rtpc', { rtpc }],
  ]);
  const track = { type, ...(exampleOf(shapeOfTrack(edition, type), type) as Fields), ...particulars.get(type) };
  const rtpcs = [...listAt(edition.document, ['rtpcs']), { name: rtpc, min: 0, max: 1, default: 0 }];
  const document = addTracks(type === 'rtpc' ? reviseAt(edition.document, ['rtpcs'], rtpcs) : edition.document, [
    track,
  ]);
  return { document, selects: [], track };
}

/** If the lane has such an item at that time already, that is selected, and the document stays as it is. */
export function addItem(edition: DocumentState, lane: Lane, at: number, cast: Cast): Change {
  if (!lane.hasList) throw new Refusal('This track has no list to add to. Change its fields in the inspector.');
  const there = itemInPlaceOfNew(lane, at);
  if (there) return { document: edition.document, selects: [there.value] };
  if (lane.isDilation) return addKeyOnCurve(edition, at);
  const example = exampleOf(shapeOfItems(edition, lane), '') as Fields;
  const value = revise({ ...example, ...particularsOf(edition, lane, at, cast) }, { at: lane.write(undefined, at) });
  return { document: addItems(edition.document, lane, [[value, at]]), selects: [value] };
}

/** The item that a new one would hide or repeat. Cues, markers and waits may share a time once they have been named. */
export function itemInPlaceOfNew(lane: Lane, at: number): Item | undefined {
  const isNamed = ['cue', 'marker', 'wait'].includes(lane.type);
  const isInPlace = ({ value }: Item): boolean =>
    isNamed ? textIn(value.name).replace(/_\d+$/, '') === lane.type : !lane.isDilation || isKeyOrCut(lane, value);
  return itemsAt(lane, at).filter(isInPlace).at(-1) ?? keysUnder(lane, at).at(-1);
}

/** The current lane if that is of the type, else the first that is. */
export function laneOfType(edition: DocumentState, type: string, current: Lane | undefined): Lane | undefined {
  return [current, ...edition.lanes].find((each) => each?.type === type);
}

/** Adds to the current lane if that is of the type, else to the first that is, else to a new track. */
export function addOfType(
  edition: DocumentState,
  type: string,
  current: Lane | undefined,
  at: number,
  cast: Cast,
): Change {
  const lane = laneOfType(edition, type, current);
  if (lane) return addItem(edition, lane, at, cast);
  const next = edition.with(addTrack(edition, type, cast).document);
  return addItem(next, next.lanes.at(-1)!, at, cast);
}

function particularsOf(edition: DocumentState, lane: Lane, at: number, cast: Cast): Fields {
  const before = (lane.items.filter((item) => item.at <= at).at(-1) ?? lane.items[0])?.value;
  const unused = (stem: string, field: string): string =>
    unusedName(stem, new Set(lane.items.map(({ value }) => textIn(value[field]))));
  switch (lane.type) {
    case 'property':
      return { value: keyedValue(lane, at) ?? cast.read(textIn(lane.track!.target)) ?? 0 };
    case 'rtpc':
      return { value: before?.value ?? 0 };
    case 'audio':
      if (!before) throw new Refusal('Drop an audio file on this track, or use Import.');
      return { src: before.src };
    case 'animation': {
      const clip = before?.clip ?? cast.clips[0];
      if (clip === undefined) throw new Refusal('The scene has no animation clips. Use a glTF file that has some.');
      const length = edition.lengthOfClip({ clip }, lane);
      const needsDuration = length === undefined || edition.compiler.needsClipDurations(edition.document);
      return { clip, ...(needsDuration && { duration: length ?? 1 }) };
    }
    case 'camera':
      return { camera: cast.cameras.find((name) => name !== before?.camera) ?? before?.camera ?? null };
    case 'dialogue':
      return { id: unusedName('line', namesIn(edition)), duration: 2, text: 'New line' };
    case 'marker':
      return { name: unusedName('marker', namesIn(edition)) };
    case 'cue':
    case 'wait':
      return { name: unused(lane.type, 'name') };
    case 'mouth':
      return { viseme: before?.viseme === 'D' ? 'X' : 'D' };
    case 'note':
      return { duration: 0.5, note: before?.note ?? 'C4' };
    default:
      return structuredClone(before ?? {});
  }
}
