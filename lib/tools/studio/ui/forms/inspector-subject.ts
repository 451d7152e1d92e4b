/** What the inspector shows and edits: the selected items, or else the current track, or else the document. */
import { type Fields, idOf } from '../../../../compiler/index.js';
import { type Diagnostic, type DocumentPath, type EaseName, isHexColor } from '../../../../core/index.js';
import type { DocumentState } from '../../document/document-state.js';
import { idsOf, type Item, type Lane, textIn } from '../../document/lane.js';
import { headShape, type Shape, trackShape } from '../../document/schema-shapes.js';
import { changeFrameRate } from '../../edits/frame-rate.js';
import { EditError } from '../../edits/basic-edits.js';
import { countFollowers } from '../../edits/relative-times/follow-anchors.js';
import { setOnDocument, setOnItems, setOnTrack } from '../../edits/set-field.js';
import { DEGREES_PER_RADIAN, degreesPerUnit } from '../../scene/angle-conversions.js';
import type { Session } from '../../session.js';
import { describeItems, untiedText } from '../../timeline/labels.js';
import { type FieldOwner, laneOfTrack } from '../../text-fields/field-owner.js';
import { notANumber, numberOfText } from './value-text.js';

export interface InspectorSubject {
  readonly owner: FieldOwner;
  readonly heading: string;
  readonly detail?: string;
  /** The type of the lane. */
  readonly type: string;
  /** Undefined if there is no form. */
  readonly shape: Shape | undefined;
  readonly hidden: readonly string[];
  /** The ease that applies if the document names none. The default is `linear`. */
  readonly ease?: EaseName;
  /** The objects that the form edits together. The paths of its fields start at each of them. */
  objectsIn(state: DocumentState): readonly Fields[];
  set(state: DocumentState, path: DocumentPath, value: unknown): Fields;
  /** Whether an error lies in the edited objects themselves, after an edit of the field at `path`. */
  contains(error: Diagnostic, path: DocumentPath): boolean;
  /** A message about a side effect of an edit. */
  explain?(before: DocumentState, path: DocumentPath, value: unknown): string | undefined;
  /** For a field that holds an angle, the factor that turns its numbers into degrees. */
  degreesPerUnit?(path: DocumentPath): number | undefined;
}

/** A larger selection can be moved, copied and deleted, but has no form. */
const MOST_IN_FORM = 2000;
/** The fields of a key of the dilation and of a span, in the order in which they are shown. */
const DILATION_FIELDS = ['at', 'from', 'to', 'speed', 'dilation', 'ramp', 'ease'];

export function inspectorSubject(session: Session): InspectorSubject {
  const { editor } = session;
  const [state, items, lane] = [editor.state.value, editor.selected.value, editor.lane.value];
  if (items.length > 0) return itemsSubject(session, items);
  if (lane?.track) return trackSubject(state, lane);
  return {
    owner: { kind: 'document', ids: [], title: 'document' },
    heading: 'document',
    type: '',
    shape: headShape(),
    hidden: ['$schema', 'version', 'tracks', 'dilation'],
    objectsIn: ({ document }) => [document],
    set: (now, path, value) => (String(path) === 'fps' ? changeFrameRate(now, value) : setOnDocument(now, path, value)),
    contains: (error, path) => isWithin(error.path, path.slice(0, 2)),
  };
}

/** Whether a path leads to `outer`, or to something inside it. */
export function isWithin(path: DocumentPath, outer: DocumentPath): boolean {
  return outer.every((step, index) => step === path[index]);
}

function itemsSubject(session: Session, items: readonly Item[]): InspectorSubject {
  const { lane, isRange, value: first } = items[0]!;
  const hasForm = items.length <= MOST_IN_FORM && items.every((item) => item.lane.type === lane.type);
  const units = new Set(hasForm ? items.map(degreesOfKey) : []);
  const ids = idsOf(items);
  const name = items.length === 1 ? (first.id ?? first.name) : undefined;
  const title = `${describeItems(items)} ${typeof name === 'string' ? `"${name}"` : `in ${lane.label}`}`;
  return {
    owner: { kind: 'items', ids: [...ids].sort((a, b) => a - b), title },
    heading: describeItems(items),
    detail: hasForm ? lane.label : undefined,
    type: lane.type,
    shape: !hasForm ? undefined : lane.track ? lane.itemShape : dilationShape(),
    hidden: [
      ...(items.length > 1 ? ['at', 'from', 'to', 'id'] : []),
      // Markers cannot share a name, and one number cannot be both an angle and a distance.
      ...(items.length > 1 && lane.type === 'marker' ? ['name'] : []),
      ...(units.size > 1 ? ['value'] : []),
      ...(lane.track ? ['type'] : isRange ? ['at'] : ['from', 'to', 'ramp']),
    ],
    ease: lane.type === 'camera' ? 'sine-in-out' : lane.isDilation && !isRange ? 'step' : 'linear',
    objectsIn: (state) => state.itemsWith(ids).map(({ value }) => value),
    set(state, path, value) {
      const now = state.itemsWith(ids);
      return setOnItems(state, now, path, String(path) === 'value' ? keyValueFor(session, now, value) : value);
    },
    contains: (error) => items.some((item) => isWithin(error.path, item.lane.path)),
    explain(before, path, value) {
      const count = String(path) === 'id' && value === undefined ? countFollowers(before, before.itemsWith(ids)) : 0;
      return count > 0 ? untiedText(count) : undefined;
    },
    degreesPerUnit: (path) => (String(path) === 'value' ? [...units][0] : undefined),
  };
}

function trackSubject(state: DocumentState, lane: Lane): InspectorSubject {
  const id = idOf(lane.track!);
  const laneIn = (now: DocumentState): Lane => laneOfTrack(now, id) ?? lane;
  const lists = state.lanes.filter(({ track }) => track === lane.track).flatMap(({ listName }) => listName ?? []);
  const isMouth = lane.type === 'mouth';
  return {
    owner: { kind: 'track', ids: [id], title: `track "${lane.label}"` },
    heading: `${lane.type} track`,
    type: lane.type,
    shape: trackShape(lane.type, state.ownTypes),
    hidden: ['type', ...lists, ...(isMouth ? ['keys'] : [])],
    objectsIn: (now) => [laneIn(now).track!],
    set: (now, path, value) => setOnTrack(now, laneIn(now), path, value),
    contains: ({ path }) => isWithin(path, lane.trackPath) && !lists.includes(String(path[2])),
    degreesPerUnit: (path) =>
      isMouth && ['closed', 'open'].includes(String(path)) ? degreesPerUnit(textIn(lane.track!.target)) : undefined,
  };
}

function dilationShape(): Shape {
  const shape = headShape().fields.get('dilation')!.each!;
  return { ...shape, fields: new Map(DILATION_FIELDS.map((name) => [name, shape.fields.get(name)!])) };
}

function degreesOfKey({ lane: { type, track } }: Item): number | undefined {
  if (type !== 'property') return undefined;
  const target = textIn(track!.target);
  return track!.valueType === 'quaternion' || /quaternion$/i.test(target) ? DEGREES_PER_RADIAN : degreesPerUnit(target);
}

/**
 * The value to store in the keys. Typed text is parsed as a number if the scene has a number at the target. This lets
 * the user repair a key that wrongly holds text.
 */
function keyValueFor({ scene }: Session, items: readonly Item[], value: unknown): unknown {
  const isNumeric = ({ lane: { type, track }, value: key }: Item): boolean =>
    type === 'property' && !isHexColor(key.value) && typeof scene.peek().read(textIn(track!.target)) === 'number';
  if (typeof value !== 'string' || !items.some(isNumeric)) return value;
  const number = numberOfText(value, degreesOfKey(items[0]!));
  if (number === undefined) throw new EditError(notANumber(value));
  return number;
}
