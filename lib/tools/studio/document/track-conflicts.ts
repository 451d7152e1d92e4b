/** Finds valid tracks that have no effect: a later track overwrites them, or their keys do not fit the target. */
import { idOf } from '../../../compiler/index.js';
import type { AnimationTrack, Diagnostic, MouthTrack, PropertyTrack } from '../../../core/index.js';
import { createWriter } from '../../../runtime/index.js';
import type { FoundProperty, TargetFinder } from '../scene/target-finder.js';
import type { Lane } from './lane.js';

export interface TrackConflict extends Diagnostic {
  /** Stays the same for as long as the same tracks conflict. */
  readonly id: string;
  readonly lanes: readonly Lane[];
  /** The lane of keys that replace only a part of a clip's motion, which the author may intend. */
  readonly keysOverPart?: Lane;
}

/** One track that writes one property. `keys` is undefined for a mouth track. */
export interface Writer {
  readonly lane: Lane;
  readonly target: string;
  readonly property: FoundProperty;
  readonly keys: PropertyTrack | undefined;
}

/** The last writer of each component of each property. See `FoundProperty` for groups and slots. */
type Winners = Map<unknown, Map<string, Writer>>;

/** The properties that the property tracks and the mouth tracks write, in the order in which they are written. */
export function writersOf(lanes: readonly Lane[], targets: TargetFinder): Writer[] {
  return lanes.flatMap((lane) => {
    if ((lane.type !== 'property' && lane.type !== 'mouth') || !lane.compiled) return [];
    const keys = lane.type === 'property' ? (lane.compiled as PropertyTrack) : undefined;
    const { target, shapes = {} } = lane.compiled as Partial<MouthTrack>;
    return [...new Set([target ?? [], Object.values(shapes)].flat())].flatMap((each) =>
      targets.find(each).properties.map((property) => ({ lane, target: each, property, keys })),
    );
  });
}

export function findConflicts(lanes: readonly Lane[], targets: TargetFinder): TrackConflict[] {
  const winners: Winners = new Map();
  const conflicts = writersOf(lanes, targets)
    .reverse()
    .flatMap((writer) => checkTarget(targets, writer) ?? checkOverwritten(writer, winners) ?? []);
  const all = [...conflicts.reverse(), ...lanes.flatMap((lane) => checkClips(targets, lane, winners))];
  return [...new Map(all.map((conflict) => [conflict.id, conflict])).values()];
}

/** Reports a track that does not fit its target. A missing target is allowed, as the game's scene may have it. */
function checkTarget(targets: TargetFinder, { lane, target, property, keys }: Writer): TrackConflict | undefined {
  if (!property.place) return undefined;
  const fits = !keys || createWriter(keys, property.place.parent, property.place.name) !== undefined;
  const kind =
    keys?.valueType === 'vector' ? `lists of ${keys.width} numbers` : `keys of the type ${keys?.valueType ?? ''}`;
  const message = fits
    ? targets.find(target).warning
    : `"${target}" does not take ${kind}. Change the value or the target.`;
  return message === undefined ? undefined : conflictOf([lane], message);
}

/**
 * Adds a writer to `winners`, which already holds the later tracks. Returns a conflict if later tracks overwrite all of
 * the writer's components, or any component that the writer animates.
 */
function checkOverwritten(writer: Writer, winners: Winners): TrackConflict | undefined {
  const { group, slots } = writer.property;
  const later = winners.get(group) ?? new Map<string, Writer>();
  const lost = slots.filter((slot) => later.has(slot));
  winners.set(group, later);
  for (const slot of slots) if (!later.has(slot)) later.set(slot, writer);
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

/**
 * Reports keys that override the motion of a lane's animation clips. Clips are posed first, so keys win in any order of
 * tracks. A mouth track is meant to override clips, so it is not reported.
 */
function checkClips(targets: TargetFinder, lane: Lane, winners: Winners): TrackConflict[] {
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

function conflictOf(lanes: readonly Lane[], message: string): TrackConflict {
  const id = lanes
    .map(({ track }) => idOf(track!))
    .sort()
    .join(' ');
  return { severity: 'warning', code: 'track-conflict', id, lanes, message, path: lanes[0]!.trackPath };
}
