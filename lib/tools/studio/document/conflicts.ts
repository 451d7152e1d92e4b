/** Finds the tracks that are valid but do not show: another track overwrites them, or they cannot move their target. */
import type { AnimationTrack, Diagnostic, MouthTrack, PropertyTrack } from '../../../core/index.js';
import { createWriter } from '../../../runtime/index.js';
import type { FoundProperty } from '../scene/target-finder.js';
import { idOf } from '../text/fields.js';
import type { DocumentState } from './document-state.js';
import type { Lane } from './lane.js';

export interface Conflict extends Diagnostic {
  /** The same for as long as the same tracks are at odds. */
  readonly id: string;
  readonly lanes: readonly Lane[];
  /** Set where keys replace only a part of a clip, which may be meant. It is the lane of those keys. */
  readonly keysOverPart?: Lane;
}

/** A track's hold on one property. A mouth has no keys. */
export interface Writer {
  readonly lane: Lane;
  readonly target: string;
  readonly property: FoundProperty;
  readonly keys: PropertyTrack | undefined;
}

/** The last writer of each slot, by group. */
type Winners = Map<unknown, Map<string, Writer>>;

/** What the tracks with keys and the mouths write, in the order in which they are posed. */
export function writersOf({ lanes, targets }: DocumentState): Writer[] {
  return lanes.flatMap((lane) => {
    if ((lane.type !== 'property' && lane.type !== 'mouth') || !lane.compiled) return [];
    const keys = lane.type === 'property' ? (lane.compiled as PropertyTrack) : undefined;
    const { target, shapes = {} } = lane.compiled as Partial<MouthTrack>;
    return [...new Set([target ?? [], Object.values(shapes)].flat())].flatMap((each) =>
      targets.find(each).properties.map((property) => ({ lane, target: each, property, keys })),
    );
  });
}

export function findConflicts(edition: DocumentState): Conflict[] {
  const winners: Winners = new Map();
  const conflicts = writersOf(edition)
    .reverse()
    .flatMap((writer): Conflict | [] => {
      const unusable = checkTarget(edition, writer);
      if (unusable) return unusable;
      const { group, slots } = writer.property;
      const later = winners.get(group) ?? new Map<string, Writer>();
      winners.set(group, later);
      const conflict = checkOverwritten(writer, later);
      for (const slot of slots) if (!later.has(slot)) later.set(slot, writer);
      return conflict ?? [];
    });
  const all = [...conflicts.reverse(), ...edition.lanes.flatMap((lane) => checkClips(edition, lane, winners))];
  return [...new Map(all.map((conflict) => [conflict.id, conflict])).values()];
}

/** The conflicts that an edit adds. */
export function addedConflicts(before: DocumentState, after: DocumentState): Conflict[] {
  if (after.conflicts.length === 0) return [];
  const known = new Set(before.conflicts.map(({ id }) => id));
  return after.conflicts.filter(({ id }) => !known.has(id));
}

/**
 * The conflicts for which an edit is refused. Those of a track that is imported or mended are only listed, and so is a
 * clip that comes to lie under keys which replace a part of it.
 */
export function newConflicts(before: DocumentState, after: DocumentState): Conflict[] {
  const wasValid = ({ id }: Lane): boolean => {
    const index = before.lane(id)?.path[1];
    return index !== undefined && !before.faults.some(({ path }) => path[0] === 'tracks' && path[1] === index);
  };
  return addedConflicts(before, after).filter(
    ({ lanes, keysOverPart }) => lanes.every(wasValid) && !(keysOverPart && before.lane(keysOverPart.id)?.compiled),
  );
}

/** A target that the scene lacks is no conflict: the game may have it. */
function checkTarget({ targets }: DocumentState, { lane, target, property, keys }: Writer): Conflict | undefined {
  if (!property.place) return undefined;
  const fits = !keys || createWriter(keys, property.place.parent, property.place.name) !== undefined;
  const kind =
    keys?.valueType === 'vector' ? `lists of ${keys.width} numbers` : `keys of the type ${keys?.valueType ?? ''}`;
  const message = fits
    ? targets.find(target).warning
    : `"${target}" does not take ${kind}. Change the value or the target.`;
  return message === undefined ? undefined : conflictOf([lane], message);
}

/** A track is meant to lie under another only if it keeps some slots and does not animate those that it loses. */
function checkOverwritten(writer: Writer, later: ReadonlyMap<string, Writer>): Conflict | undefined {
  const { slots } = writer.property;
  const lost = slots.filter((slot) => later.has(slot));
  const slot = lost.length === slots.length ? lost[0] : lost.find((each) => isAnimated(writer, each));
  if (slot === undefined) return undefined;
  const winner = later.get(slot)!;
  const part = lost.length === slots.length ? '' : `the ${slot} of `;
  const message = `The ${describe(winner)} cancels ${part}the ${describe(writer)}, because the later track wins. Put the keys on one of them, or delete the other.`;
  return conflictOf([writer.lane, winner.lane], message);
}

function isAnimated({ keys, property }: Writer, slot: string): boolean {
  if (!keys) return true;
  const { numbers, width } = keys;
  const isPart = (index: number): boolean =>
    property.rotation?.form === 'quaternion' || property.components[index % width] === slot;
  return numbers.some((number, index) => isPart(index) && number !== numbers[index % width]);
}

/** Clips are posed first, so keys replace a clip's motion wherever their track stands. A mouth is meant to. */
function checkClips({ targets }: DocumentState, lane: Lane, winners: Winners): Conflict[] {
  if (lane.type !== 'animation' || !lane.compiled || winners.size === 0) return [];
  const { target, placements } = lane.compiled as AnimationTrack;
  return [...new Set(placements.map(({ clip }) => clip))].flatMap((clip) => {
    const over = targets
      .findAnimated(clip, target)
      .flatMap(({ group, slots }) => slots.map((slot) => winners.get(group)?.get(slot)));
    return [...new Set(over)].flatMap((writer) => {
      if (!writer?.keys) return [];
      const message = `The clip "${clip}" moves "${writer.target}", and keys on that cancel the clip's motion for the whole cinematic. Key an object that holds it and that the clip does not move, or remove the clip or the keys.`;
      const isPartial = over.includes(undefined);
      const conflict = conflictOf([writer.lane, lane], message);
      return isPartial ? { ...conflict, keysOverPart: writer.lane } : { ...conflict, id: `${conflict.id} ${clip}` };
    });
  });
}

function describe({ target, keys }: Writer): string {
  return keys ? `track "${target}"` : `mouth on "${target}"`;
}

function conflictOf(lanes: readonly Lane[], message: string): Conflict {
  const id = lanes
    .map(({ track }) => idOf(track!))
    .sort()
    .join(' ');
  return { severity: 'warning', code: 'track-conflict', id, lanes, message, path: lanes[0]!.trackPath };
}
