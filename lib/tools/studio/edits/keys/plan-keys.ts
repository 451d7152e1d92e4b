/**
 * Decides which tracks get the keys for a value. Tracks that already write the property are used, and the value is
 * converted to the form of each track, such as angles or a quaternion.
 */
import { EPSILON, formatColor, isHexColor, parseHexColor } from '../../../../core/index.js';
import { TrackSampler } from '../../../../runtime/index.js';
import type { DocumentState } from '../../document/document-state.js';
import type { Lane } from '../../document/lane.js';
import { type Writer, writersOf } from '../../document/track-conflicts.js';
import { keyValueOf, roundValue } from '../../scene/keyable-properties.js';
import { ANGLES, anglesOf, presentAngles, quaternionOf } from '../../scene/object-rotation.js';
import { type FoundProperty, sharedSlots } from '../../scene/target-finder.js';
import { EditError } from '../basic-edits.js';

export interface PlannedKey {
  readonly target: string;
  /** Undefined if the target needs a new track. */
  readonly lane: Lane | undefined;
  readonly value: unknown;
}

/** A target and its value. `changed` is the index of the only component that needs a key, if there is one. */
export type TargetValue = readonly [target: string, value: unknown, changed?: number];

type Components = ReadonlyMap<string, unknown>;

/** The tracks that write any part of a target. The track that wins comes first. */
export function writersOfTarget(state: DocumentState, target: string): Writer[] {
  const [wanted] = state.targets.find(target).properties;
  return writersOf(state.lanes, state.targets)
    .filter(({ property }) => sharedSlots(property, wanted!).length > 0)
    .reverse();
}

export function planKeys(state: DocumentState, at: number, [target, value, changed]: TargetValue): PlannedKey[] {
  const wanted = state.targets.find(target).properties[0]!;
  checkValue(target, wanted, value);
  checkFieldOfView(wanted, value);
  const onOwnTrack = (name: string, own: unknown): PlannedKey => {
    const lane = state.lanes.filter(({ type, track }) => type === 'property' && track!.target === name).at(-1);
    return { target: name, lane, value: own };
  };
  const writers = writersOfTarget(state, target).filter(({ keys }) => keys);
  if (writers.length === 0) return [onOwnTrack(target, value)];

  const given = componentsOf(wanted, value);
  const { angles, quaternion } = bothForms(state, wanted, given);
  const isOneSlot = changed !== undefined && wanted.rotation?.form !== 'quaternion';
  const open = new Set(isOneSlot ? [wanted.slots[changed]!] : wanted.slots);
  const planned = writers.flatMap((writer): PlannedKey | [] => {
    const { slots, rotation } = writer.property;
    const taken = slots.filter((slot) => open.has(slot));
    const source = !rotation ? given : rotation.form === 'rotation' ? angles : quaternion;
    if (taken.length === 0 || !source) return [];
    for (const slot of taken) open.delete(slot);
    const parts =
      rotation?.form === 'quaternion' ? source : new Map([...source].filter(([name]) => taken.includes(name)));
    return { target: writer.target, lane: writer.lane, value: valueFor(writer, at, parts) };
  });
  if (planned.length === 0 && !isOneSlot) return [onOwnTrack(target, value)];
  const whole = wanted.rotation ? target.replace(/quaternion$/, 'rotation') : target;
  const rest = [...open].map((slot) =>
    onOwnTrack(/^\d/.test(slot) ? `${whole}[${slot}]` : `${whole}.${slot}`, rounded((angles ?? given).get(slot))),
  );
  return [...planned, ...rest];
}

/** Rejects a field of view that would give no picture, or an upside-down one. */
export function checkFieldOfView({ place }: FoundProperty, value: unknown): void {
  if (place?.name !== 'fov' || place.parent.isPerspectiveCamera !== true || typeof value !== 'number') return;
  if (value <= 0 || value >= 180) throw new EditError('Type a field of view between 0 and 180 degrees.');
}

function checkValue(target: string, { place }: FoundProperty, value: unknown): void {
  const present = place && keyValueOf(place.parent[place.name]);
  const wrong = [value].flat().find((part) => typeof part !== 'number' || !Number.isFinite(part));
  if ((typeof present === 'number' || Array.isArray(present)) && wrong !== undefined)
    throw new EditError(`${JSON.stringify(wrong)} is not a number. Type a number for ${target}.`);
  if (isHexColor(present) && typeof place!.parent[place!.name] === 'object' && !isHexColor(value))
    throw new EditError(`${JSON.stringify(value)} is not a colour. Type one such as ${present} for ${target}.`);
}

function componentsOf({ components, isWhole }: FoundProperty, value: unknown): Components {
  const parts = !isWhole ? [value] : isHexColor(value) ? parseHexColor(value) : [value].flat();
  return new Map(components.map((name, index) => [name, parts[index]]));
}

/** A rotation both as angles and as a quaternion. If the scene lacks the object, only the given form is known. */
function bothForms(
  { targets }: DocumentState,
  { rotation }: FoundProperty,
  given: Components,
): { angles?: Components; quaternion?: Components } {
  const named = (numbers: readonly number[]): Components =>
    new Map(numbers.map((number, index) => ['xyzw'.charAt(index), number]));
  if (!rotation) return {};
  const object = rotation.object && targets.rotationOf(rotation.object);
  if (rotation.form === 'quaternion')
    return { quaternion: given, angles: object && named(anglesOf(object, [...given.values()] as number[])) };
  const angles = object && presentAngles(object).map((angle, axis) => (given.get(ANGLES[axis]!) ?? angle) as number);
  return { angles: given, quaternion: angles && named(quaternionOf(object, angles)) };
}

/** The value of a writer's new key. Components that are not in `parts` keep the track's values at that time. */
function valueFor({ target, property, keys }: Writer, at: number, parts: Components): unknown {
  if (!property.isWhole) return rounded(parts.get(property.components[0]!));
  const old = new TrackSampler(keys!).sample(at);
  const numbers = property.components.map((name, index) => (parts.get(name) ?? old[index]) as number);
  if (keys!.valueType !== 'color') return numbers.map(roundValue);
  if (numbers.some((channel) => channel < -EPSILON || channel > 1 + EPSILON))
    throw new EditError(
      `The track "${target}" holds colours, whose channels run from 0 to 1. Type a number in that range.`,
    );
  return formatColor(numbers);
}

function rounded(value: unknown): unknown {
  return typeof value === 'number' ? roundValue(value) : value;
}
