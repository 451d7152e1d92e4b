import { type Fields, revise } from '../../../../compiler/index.js';
import {
  type Cut,
  EPSILON,
  formatColor,
  type PropertyTrack,
  type Section,
  startsIn,
  type StoryRange,
  type Timeline,
} from '../../../../core/index.js';
import { choicesTo, inAdvance, TrackSampler, walk } from '../../../../runtime/index.js';
import type { CompiledDocument } from '../../document/compiled-document.js';
import type { DocumentState } from '../../document/document-state.js';
import type { Item, Lane } from '../../document/lane.js';
import { newConflicts } from '../../document/new-diagnostics.js';
import { roundValue } from '../../scene/keyable-properties.js';
import { addItems, addTracks, type Change, isSameTime, keysUnder, EditError, reviseItems } from '../basic-edits.js';
import { planKeys, type TargetValue, writersOfTarget } from './plan-keys.js';

/** The part of a three.js object that is needed to find the camera in it. */
interface CameraHolder {
  getObjectByProperty(name: 'isCamera', value: true): object | undefined;
}

/**
 * Sets a key for each target, in place of any key that is drawn at that time. A value goes to the tracks that already
 * write it, or else to a new track. A key that would have no effect, or would cancel other keys or a clip, is rejected.
 */
export function setKeys(original: DocumentState, at: number, values: readonly TargetValue[]): Change {
  for (const [target] of values) checkAim(original, at, target);
  const state = withNearKeysAt(original, at, values);
  let { document } = state;
  const selects = values
    .flatMap((each) => planKeys(state, at, each))
    .map(({ target, lane, value }): Fields => {
      const item = lane && keysInShotUnder(lane, at).at(-1);
      const key = item ? revise(item.value, { value }) : { at: state.times.write(at), value };
      if (item) document = reviseItems(document, [{ item, value: key }]);
      else if (lane) document = addItems(document, lane, [[key, at]]);
      else document = addTracks(document, [{ type: 'property', target, keys: [key] }]);
      return key;
    });
  checkKeysShow(state, state.with(document), at, values);
  return { document, selects };
}

/**
 * If the keys that `values` will replace lie a fraction of a frame from `at`, moves them to `at`, so that the frame
 * shows the new values. A key on a cut stays, because it starts that shot.
 */
export function withNearKeysAt(state: DocumentState, at: number, values: readonly TargetValue[]): DocumentState {
  const lanes = new Set(values.flatMap((each) => planKeys(state, at, each)).flatMap(({ lane }) => lane ?? []));
  const cutTime = cutAt(state, at)?.at ?? NaN;
  const moves = [...lanes]
    .flatMap((lane) => keysInShotUnder(lane, at))
    .filter((item) => !isSameTime(item.at, at) && !isSameTime(item.at, cutTime))
    .map((item) => ({ item, at, value: revise(item.value, { at: item.lane.write(item.value.at, at) }) }));
  return state.with(reviseItems(state.document, moves));
}

/** The keys that are drawn at `at`, except those on the other side of a camera cut. */
function keysInShotUnder(lane: Lane, at: number): Item[] {
  const shot = cutAt(lane.state, at);
  return keysUnder(lane, at).filter((key) => isSameTime(key.at, at) || cutAt(lane.state, key.at) === shot);
}

/** Rejects new keys that the picture would not show, or that would cancel something else. */
export function checkKeysShow(
  before: DocumentState,
  after: DocumentState,
  at: number,
  values: readonly TargetValue[],
): void {
  const warning = values.map(([target]) => before.targets.find(target).warning).find(Boolean);
  const reason = warning ?? newConflicts(before, after)[0]?.message;
  if (reason !== undefined) throw new EditError(`Nothing was keyed. ${reason}`);
  const [unplayed] = values.find(([target]) => writersOfTarget(after, target).length === 0) ?? [];
  if (unplayed !== undefined)
    throw new EditError(`The track "${unplayed}" has an error, so its keys do not play. Fix it first, under Problems.`);
  if (before.document.duration !== undefined && at > after.timeline.duration + EPSILON)
    throw new EditError(
      'The playhead is past the end, where no key is played. Move it, or raise the document\'s "duration".',
    );
}

/** The cut that starts the shot at a time. With branches, it is the last cut on a shortest path to that time. */
export function cutAt({ timeline }: CompiledDocument, storyTime: number): Cut | undefined {
  const [own, ...earlier] = legsTo(timeline, storyTime).reverse();
  const ranges = [{ from: own?.from ?? 0, to: storyTime + 2 * EPSILON }, ...earlier];
  return ranges.map((range) => timeline.cuts.filter(({ at }) => startsIn(at, range)).at(-1)).find(Boolean);
}

/** The ranges that play on the way to a time. The list is empty if nothing leads there. */
function legsTo(timeline: Timeline, storyTime: number): StoryRange[] {
  const holds = ({ start, fork }: Section): boolean =>
    startsIn(storyTime, { from: start.at, to: fork?.at ?? Infinity });
  let { legs } = walk(timeline, []);
  const { fork } = legs.at(-1)!;
  if (fork && !legs.some(holds))
    ({ legs } = walk(timeline, inAdvance(choicesTo(timeline.branches!.forks, fork, holds) ?? [])));
  return legs.slice(0, legs.findIndex(holds) + 1);
}

/** Rejects a key on the rotation of a camera that the cut's `lookAt` aims. */
function checkAim(state: DocumentState, at: number, target: string): void {
  const { camera, lookAt } = cutAt(state, at) ?? {};
  const turned = state.targets.find(target).properties[0]!.rotation?.object;
  if (!turned || !camera || lookAt === undefined) return;
  const holder = state.targets.findObject(camera) as CameraHolder | undefined;
  if (holder?.getObjectByProperty('isCamera', true) === turned)
    throw new EditError(
      `The cut's "lookAt" aims "${camera}" in this shot, so a key on its rotation would not show. Key its position, or clear the cut's "lookAt" first.`,
    );
}

/** The value of a property lane at a time, in the form of a key's value. */
export function keyedValue(lane: Lane, storyTime: number): unknown {
  const track = lane.compiled as PropertyTrack | undefined;
  if (!track) return undefined;
  const sampler = new TrackSampler(track);
  if (track.width === 0) return track.states[sampler.keyAt(storyTime)];
  const numbers = sampler.sample(storyTime);
  if (track.valueType === 'color') return formatColor(numbers);
  return track.valueType === 'number' ? roundValue(numbers[0]!) : Array.from(numbers, roundValue);
}
