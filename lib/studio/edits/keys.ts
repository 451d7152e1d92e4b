import { packColor } from '../../timeline/color.js';
import type { PropertyTrack } from '../../timeline/property-track.js';
import { Sampler } from '../../timeline/sampler.js';
import type { Edition } from '../edition/edition.js';
import type { Lane } from '../edition/lane.js';
import { type Fields, revise } from '../text/fields.js';
import { addItems, addTracks, type Change, keyAt, reviseItems } from './items.js';

export function laneOfTarget(edition: Edition, target: string): Lane | undefined {
  return edition.lanes.filter(({ type, track }) => type === 'property' && track!.target === target).at(-1);
}

/** Keys each target at a time, in place of any key that it has there. One with no track gets a track. */
export function setKeys(
  edition: Edition,
  at: number,
  values: readonly (readonly [target: string, value: unknown])[],
): Change {
  let { document } = edition;
  const selects = values.map(([target, value]): Fields => {
    const lane = laneOfTarget(edition, target);
    const item = lane && keyAt(lane, at);
    const key = item ? revise(item.value, { value }) : { at: edition.times.fresh(at), value };
    if (item) document = reviseItems(document, [{ item, value: key }]);
    else if (lane) document = addItems(document, lane, [[key, at]]);
    else document = addTracks(document, [{ type: 'property', target, keys: [key] }]);
    return key;
  });
  return { document, selects };
}

/** What a property lane's keys give at a time, as a key would have it. */
export function keyedValue(lane: Lane, storyTime: number): unknown {
  const track = lane.compiled as PropertyTrack | undefined;
  if (!track) return undefined;
  const sampler = new Sampler(track);
  if (track.width === 0) return track.states[sampler.keyAt(storyTime)];
  const numbers = sampler.sample(storyTime);
  if (track.valueType === 'color') return `#${packColor(numbers).toString(16).padStart(6, '0')}`;
  return track.valueType === 'number' ? roundValue(numbers[0]!) : Array.from(numbers, roundValue);
}

/** Five decimals are a hundredth of a millimetre, or a thousandth of a degree in a quaternion. */
export function roundValue(value: number): number {
  return Number(value.toFixed(5)) || 0;
}
