/** Keeps relative times valid when the line, the marker or the shot that they refer to is renamed, removed or moved. */
import { type Fields, textAt } from '../../../../compiler/index.js';
import type { DocumentPath } from '../../../../core/index.js';
import { namedListOf, namesInTracks } from '../../../../formats/index.js';
import type { DocumentState } from '../../document/document-state.js';
import { idsOf, type Item } from '../../document/lane.js';
import { shotIdsIn } from '../../document/time-names.js';
import { checkNoGoToNames } from '../choices.js';
import { EditError, removalsOf, reviseItems } from '../basic-edits.js';
import { followNames } from '../rename-references.js';
import { followTimeName, rewriteTimes } from './rewrite-times.js';

/** The name by which times refer to a line, a marker or a shot. */
export function nameOf({ lane, value }: Item): string | undefined {
  const named = namedListOf(lane.type);
  return named && textAt(value, named.field)?.normalize();
}

/** Removes items. Times that were relative to them become absolute. */
export function removeItems(state: DocumentState, items: readonly Item[]): Fields {
  return followNames(state.document, reviseItems(untie(state, state.document, items), removalsOf(items)));
}

/** Replaces an item's value. Times relative to the item get its new name, or become absolute if it loses its name. */
export function reviseNamed(state: DocumentState, item: Item, value: Fields): Fields {
  const [old, name] = [nameOf(item), nameOf({ ...item, value })];
  const at = item.lane.read(value.at ?? value.from);
  const revised = reviseItems(state.document, [{ item, value, at: at === item.at ? undefined : at }]);
  if (name === old) return revised;
  if (name === undefined) return untie(state, revised, [item]);
  const names = namesInTracks(state.document.tracks);
  if (names.includes(name)) throw new EditError(`Another line or marker is named "${name}". Choose a name of its own.`);
  if (name !== name.trim() || /\.(start|end)$/.test(name))
    throw new EditError(
      'A time could not refer to this name. Remove the ".start", the ".end" or the spaces around it.',
    );
  checkNoGoToNames(state.document, name);
  // If two items had the old name, the times keep referring to the other item.
  const isShared = old === undefined || names.indexOf(old) !== names.lastIndexOf(old);
  return followTimeName(revised, names, isShared ? name : old, name);
}

/** Makes a test for whether a time is relative to one of the `moved` items, directly or through other items. */
export function followerTest(state: DocumentState, moved: readonly Item[]): (time: unknown) => boolean {
  const ids = idsOf(moved);
  if (!moved.some((item) => nameOf(item) !== undefined)) return () => false;
  const byName = new Map(state.itemsOfType('dialogue', 'marker', 'sequence').map((item) => [nameOf(item), item]));
  return (written) => {
    let time = written;
    // The number of steps is limited, because an invalid document may have a circle of references.
    for (let steps = byName.size; steps > 0; steps--) {
      const anchor = state.times.anchorOf(time);
      const name = anchor && [anchor.name, ...shotIdsIn(anchor.name)].find((each) => byName.has(each));
      const owner = name === undefined ? undefined : byName.get(name);
      if (!owner) return false;
      if (ids.has(owner.id)) return true;
      time = (anchor!.reference === `${name!}.end` ? owner.value.to : undefined) ?? owner.value.at;
    }
    return false;
  };
}

/** How many other items have a time relative to one of `items`. The document's `duration` counts as an item. */
export function countFollowers({ document }: DocumentState, items: readonly Item[]): number {
  const names = new Set(items.flatMap((item) => nameOf(item) ?? []));
  if (names.size === 0) return 0;
  const followers = new Set<string>();
  rewriteTimes(document, namesInTracks(document.tracks), (time, { name }, path) => {
    if (names.has(name)) followers.add(String(path.slice(0, path[0] === 'tracks' ? 4 : 2)));
    return time;
  });
  for (const { path } of items) followers.delete(String(path));
  return followers.size;
}

/** Turns the times that are relative to `items` into absolute times, unless another item has the same name. */
export function untie(state: DocumentState, document: Fields, items: readonly Item[]): Fields {
  const lost = items.flatMap((item) => nameOf(item) ?? []);
  if (lost.length === 0) return document;
  const names = namesInTracks(state.document.tracks);
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const name of lost) counts.set(name, counts.get(name)! - 1);
  return rewriteTimes(document, names, (time, { name }, path) =>
    counts.get(name) === 0 ? absolute(state, time, name, path) : time,
  );
}

function absolute({ times, lanes }: DocumentState, time: string, name: string, path: DocumentPath): unknown {
  // A time inside a shot that is missing cannot be read, and becomes the start of that shot.
  const seconds = times.read(time) ?? times.read(name) ?? 0;
  const lane = lanes.find((each) => each.path.every((step, index) => step === path[index]));
  return lane ? lane.write(undefined, seconds) : times.write(seconds);
}
