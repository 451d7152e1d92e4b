import { type Cut, EPSILON, formatColor, type PropertyTrack } from '../../../core/index.js';
import { TrackSampler } from '../../../runtime/index.js';
import { addedConflicts } from '../document/conflicts.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item, Lane } from '../document/lane.js';
import { roundValue } from '../scene/properties.js';
import { type Fields, revise } from '../text/fields.js';
import { addItems, addTracks, type Change, isSameTime, keysUnder, Refusal, reviseItems } from './items.js';
import { planKeys, type TargetValue, writersOfTarget } from './plan-keys.js';

export { roundValue };

/** As much of a three.js object as finds the camera in it. */
interface CameraHolder {
  getObjectByProperty(name: 'isCamera', value: true): object | undefined;
}

/**
 * Keys each target at a time, in place of any key that is drawn there. Each value goes to the tracks that already write
 * it, and else to a new track. A key that would not show, or would cancel other keys or a clip, is refused.
 */
export function setKeys(original: DocumentState, at: number, values: readonly TargetValue[]): Change {
  for (const [target] of values) checkAim(original, at, target);
  const edition = withNearKeysAt(original, at, values);
  let { document } = edition;
  const selects = values
    .flatMap((each) => planKeys(edition, at, each))
    .map(({ target, lane, value }): Fields => {
      const item = lane && keysInShotUnder(lane, at).at(-1);
      const key = item ? revise(item.value, { value }) : { at: edition.times.fresh(at), value };
      if (item) document = reviseItems(document, [{ item, value: key }]);
      else if (lane) document = addItems(document, lane, [[key, at]]);
      else document = addTracks(document, [{ type: 'property', target, keys: [key] }]);
      return key;
    });
  checkKeysShow(edition, edition.with(document), at, values);
  return { document, selects };
}

/**
 * Moves the keys that some values are about to replace exactly onto their frame, if they lie a fraction of a frame from
 * it. The frame then shows the new values. A key on a cut stays there, since it starts that shot.
 */
export function withNearKeysAt(edition: DocumentState, at: number, values: readonly TargetValue[]): DocumentState {
  const lanes = new Set(values.flatMap((each) => planKeys(edition, at, each)).flatMap(({ lane }) => lane ?? []));
  const cutTime = cutAt(edition, at)?.at ?? NaN;
  const moves = [...lanes]
    .flatMap((lane) => keysInShotUnder(lane, at))
    .filter((item) => !isSameTime(item.at, at) && !isSameTime(item.at, cutTime))
    .map((item) => ({ item, at, value: revise(item.value, { at: item.lane.write(item.value.at, at) }) }));
  return edition.with(reviseItems(edition.document, moves));
}

/** The keys that are drawn at a time, unless a cut lies between them and that time. */
function keysInShotUnder(lane: Lane, at: number): Item[] {
  const shot = cutAt(lane.edition, at);
  return keysUnder(lane, at).filter((key) => isSameTime(key.at, at) || cutAt(lane.edition, key.at) === shot);
}

/** Refuses keys on some targets at a time if the picture would not show them, or would lose something else. */
export function checkKeysShow(
  before: DocumentState,
  after: DocumentState,
  at: number,
  values: readonly TargetValue[],
): void {
  const warning = values.map(([target]) => before.targets.find(target).warning).find(Boolean);
  const reason = warning ?? addedConflicts(before, after)[0]?.message;
  if (reason !== undefined) throw new Refusal(`Nothing was keyed. ${reason}`);
  const [unplayed] = values.find(([target]) => writersOfTarget(after, target).length === 0) ?? [];
  if (unplayed !== undefined)
    throw new Refusal(`The track "${unplayed}" has an error, so its keys do not play. Mend it first, under Problems.`);
  if (before.document.duration !== undefined && at > after.timeline.duration + EPSILON)
    throw new Refusal(
      'The playhead is past the end, where no key is played. Move it, or raise the document\'s "duration".',
    );
}

/** The cut whose shot has the picture at a time. */
export function cutAt({ timeline }: DocumentState, storyTime: number): Cut | undefined {
  return timeline.cuts.filter(({ at }) => at <= storyTime + EPSILON).at(-1);
}

function checkAim(edition: DocumentState, at: number, target: string): void {
  const { camera, lookAt } = cutAt(edition, at) ?? {};
  const turned = edition.targets.find(target).properties[0]!.rotation?.object;
  if (!turned || !camera || lookAt === undefined) return;
  if (
    (edition.targets.findObject(camera) as CameraHolder | undefined)?.getObjectByProperty('isCamera', true) === turned
  )
    throw new Refusal(
      `The cut's "lookAt" aims "${camera}" in this shot, so a key on its rotation would not show. Key its position, or clear the cut's "lookAt" first.`,
    );
}

/** What a property lane's keys give at a time, as a key would have it. */
export function keyedValue(lane: Lane, storyTime: number): unknown {
  const track = lane.compiled as PropertyTrack | undefined;
  if (!track) return undefined;
  const sampler = new TrackSampler(track);
  if (track.width === 0) return track.states[sampler.keyAt(storyTime)];
  const numbers = sampler.sample(storyTime);
  if (track.valueType === 'color') return formatColor(numbers);
  return track.valueType === 'number' ? roundValue(numbers[0]!) : Array.from(numbers, roundValue);
}
