import type { Edition } from '../edition/edition.js';
import type { Item, Lane } from '../edition/lane.js';
import { type Fields, revise } from '../text/fields.js';
import { addItems, type Change, namesIn, Refusal, unusedName } from './items.js';
import { nameOf } from './references.js';

/**
 * Puts copies of items so that the first starts at a time. Those of one lane go into the current lane if that is of
 * their type; all others go back to their own. A copy of a line or a marker gets a new name.
 */
export function pasteItems(edition: Edition, copied: readonly Item[], at: number, current: Lane | undefined): Change {
  const shift = at - copied.reduce((first, item) => Math.min(first, item.at), Infinity);
  const origins = new Map(copied.map(({ lane }) => [lane.id, lane]));
  const taken = namesIn(edition);
  const selects: Fields[] = [];
  let { document } = edition;

  for (const origin of origins.values()) {
    const fits = origins.size === 1 && current?.type === origin.type && current.listName === origin.listName;
    const lane = fits ? current : edition.lane(origin.id);
    if (!lane?.hasList) throw new Refusal(`Choose a track of the type "${origin.type}" to paste into.`);
    const added = copied
      .filter((item) => item.lane.id === origin.id)
      .map((item) => {
        const value = structuredClone(item.value);
        const moved = (key: string, storyTime: number): unknown =>
          value[key] === undefined ? undefined : lane.write(value[key], storyTime + shift);
        const name = nameOf(item);
        const renamed =
          name === undefined ? {} : { [lane.type === 'dialogue' ? 'id' : 'name']: unusedName(name, taken) };
        const times = { at: moved('at', item.at), from: moved('from', item.at), to: moved('to', item.end) };
        return [revise(value, { ...times, ...renamed }), item.at + shift] as const;
      });
    for (const [value] of added) selects.push(value);
    document = addItems(document, lane, added);
  }
  return { document, selects };
}
