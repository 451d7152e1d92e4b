/** Adds tracks and items. Each is valid from the start, and uses names from the scene where it needs any. */
import { BUILT_IN_TRACKS, type Fields, listAt, recordsAt, revise } from '../../../compiler/index.js';
import type { DocumentState } from '../document/document-state.js';
import { type Item, type Lane, textIn } from '../document/lane.js';
import { exampleOf, trackShape } from '../document/schema-shapes.js';
import { addKeyOnCurve } from './dilation.js';
import {
  addItems,
  addTracks,
  type Change,
  isKeyOrCut,
  itemsAt,
  keysUnder,
  namesIn,
  EditError,
  unusedName,
} from './basic-edits.js';
import { keyedValue } from './keys/set-keys.js';

/** The names in the scene that a new track or item can use. */
export interface SceneContents {
  readonly cameras: readonly string[];
  readonly objects: readonly string[];
  readonly clips: readonly string[];
  /** The present value of a property, in the form of a key's value. */
  read(target: string): unknown;
}

export function trackTypesOf(state: DocumentState): string[] {
  return [...BUILT_IN_TRACKS, ...state.ownTypes].map(({ type }) => type);
}

export function addTrack(state: DocumentState, type: string, scene: SceneContents): Change {
  const object = scene.objects[0] ?? 'Object';
  const declared = recordsAt(state.document, ['rtpcs']).map(({ name }) => name);
  const rtpc = unusedName('intensity', new Set(declared as string[]));
  const defaults = new Map<string, Fields>([
    ['property', { target: `${object}.position` }],
    ['mouth', { target: `${object}.morphTargetInfluences.open`, keys: [] }],
    ['note', { instrument: 'synth' }],
    ['rtpc', { rtpc }],
  ]);
  const track = { type, ...(exampleOf(trackShape(type, state.ownTypes), type) as Fields), ...defaults.get(type) };
  const rtpcs = [...listAt(state.document, ['rtpcs']), { name: rtpc, min: 0, max: 1, default: 0 }];
  const withRtpc = type === 'rtpc' ? revise(state.document, { rtpcs }) : state.document;
  return { document: addTracks(withRtpc, [track]), selects: [], track };
}

/** Adds a default item at `at`. If it would hide or repeat an existing item, selects that one instead. */
export function addItem(state: DocumentState, lane: Lane, at: number, scene: SceneContents): Change {
  if (!lane.hasList) throw new EditError('This track has no list to add to. Change its fields in the inspector.');
  const there = itemInPlaceOfNew(lane, at);
  if (there) return { document: state.document, selects: [there.value] };
  if (lane.isDilation) return addKeyOnCurve(state, at);
  const example = exampleOf(lane.itemShape, '') as Fields;
  const value = revise({ ...example, ...defaultsOf(state, lane, at, scene) }, { at: lane.write(undefined, at) });
  return { document: addItems(state.document, lane, [[value, at]]), selects: [value] };
}

/** The item that a new item would hide or repeat. A cue, marker or wait counts only while it has its default name. */
export function itemInPlaceOfNew(lane: Lane, at: number): Item | undefined {
  const isNamed = ['cue', 'marker', 'wait'].includes(lane.type);
  const isInPlace = ({ value }: Item): boolean =>
    isNamed ? textIn(value.name).replace(/_\d+$/, '') === lane.type : !lane.isDilation || isKeyOrCut(lane, value);
  return itemsAt(lane, at).filter(isInPlace).at(-1) ?? keysUnder(lane, at).at(-1);
}

/** The current lane if it is of this type, or else the first lane of this type. */
export function laneOfType(state: DocumentState, type: string, current: Lane | undefined): Lane | undefined {
  return [current, ...state.lanes].find((each) => each?.type === type);
}

/** Adds an item to the lane that {@link laneOfType} finds, or to a new track. */
export function addOfType(
  state: DocumentState,
  type: string,
  current: Lane | undefined,
  at: number,
  scene: SceneContents,
): Change {
  const lane = laneOfType(state, type, current);
  if (lane) return addItem(state, lane, at, scene);
  const next = state.with(addTrack(state, type, scene).document);
  return addItem(next, next.lanes.at(-1)!, at, scene);
}

function defaultsOf(state: DocumentState, lane: Lane, at: number, scene: SceneContents): Fields {
  const before = (lane.items.filter((item) => item.at <= at).at(-1) ?? lane.items[0])?.value;
  switch (lane.type) {
    case 'property':
      return { value: keyedValue(lane, at) ?? scene.read(textIn(lane.track!.target)) ?? 0 };
    case 'rtpc':
      return { value: before?.value ?? 0 };
    case 'audio':
      if (!before) throw new EditError('Drop an audio file on this track, or use Import.');
      return { src: before.src };
    case 'animation': {
      const clip = before?.clip ?? scene.clips[0];
      if (clip === undefined) throw new EditError('The scene has no animation clips. Use a glTF file that has some.');
      const length = state.lengthOfClip({ clip }, lane.track);
      const needsDuration = length === undefined || state.compiler.needsClipDurations(state.document);
      return { clip, ...(needsDuration && { duration: length ?? 1 }) };
    }
    case 'sequence':
      return { id: unusedName('shot', namesIn(state)), src: before?.src ?? 'shot.json' };
    case 'jump':
      return { goTo: lane.write(undefined, at + 1) };
    case 'camera':
      return { camera: scene.cameras.find((name) => name !== before?.camera) ?? before?.camera ?? null };
    case 'dialogue':
      return { id: unusedName('line', namesIn(state)), duration: 2, text: 'New line' };
    case 'marker':
      return { name: unusedName('marker', namesIn(state)) };
    case 'cue':
    case 'wait':
      return { name: unusedName(lane.type, new Set(lane.items.map(({ value }) => textIn(value.name)))) };
    case 'mouth':
      return { viseme: before?.viseme === 'D' ? 'X' : 'D' };
    case 'note':
      return { duration: 0.5, note: before?.note ?? 'C4' };
    default:
      return structuredClone(before ?? {});
  }
}
