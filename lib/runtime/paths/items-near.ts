import { JUST_BEFORE, type StoryRange } from '../../core/index.js';

/**
 * Returns a function that lists, in their order, the items that overlap or touch a range. A late answer in a long
 * conversation lays out hundreds of legs, and each has to look at only its own few items.
 */
export function itemsNear<Item>(
  items: readonly Item[],
  startOf: (item: Item) => number,
  endOf = startOf,
): (range: StoryRange) => [item: Item, index: number][] {
  const [starts, ends] = [Float64Array.from(items, startOf), Float64Array.from(items, endOf)];
  return (range) => {
    const [from, to] = [range.from - JUST_BEFORE, range.to + JUST_BEFORE];
    const found: [Item, number][] = [];
    for (let index = 0; index < starts.length; index++)
      if (starts[index]! <= to && ends[index]! >= from) found.push([items[index]!, index]);
    return found;
  };
}
