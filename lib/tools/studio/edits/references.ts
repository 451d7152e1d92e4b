/** Times that are given from a line or a marker, when that is renamed, removed or moved. */
import type { DocumentPath } from '../../../core/index.js';
import { namedListOf, namesInTracks } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import { idsOf, type Item } from '../document/lane.js';
import type { Fields } from '../text/fields.js';
import { Refusal, reviseItems } from './items.js';
import { followNames } from './names.js';
import { followTimeName, rewriteTimes } from './time-names.js';

/** What other times call an item by. */
export function nameOf({ lane, value }: Item): string | undefined {
  const named = namedListOf(lane.type);
  const name = named && value[named.field];
  return typeof name === 'string' ? name.normalize() : undefined;
}

/** Removes items. Whatever was timed from one of them stays where it is, on a time of its own. */
export function removeItems(edition: DocumentState, items: readonly Item[]): Fields {
  const removals = items.map((item) => ({ item, value: undefined }));
  return followNames(edition.document, reviseItems(untie(edition, edition.document, items), removals));
}

/** Gives an item new fields. The times that are given from it follow a new name, and stay in place if it loses its name. */
export function reviseNamed(edition: DocumentState, item: Item, value: Fields): Fields {
  const [old, name] = [nameOf(item), nameOf({ ...item, value })];
  const at = item.lane.read(value.at ?? value.from);
  const own = { item, value, at: at === item.at ? undefined : at };
  const revised = reviseItems(edition.document, [own]);
  if (name === old) return revised;
  if (name === undefined) return untie(edition, revised, [item]);
  const names = namesInTracks(edition.document.tracks);
  if (names.includes(name)) throw new Refusal(`Another line or marker is named "${name}". Choose a name of its own.`);
  if (name !== name.trim() || /\.(start|end)$/.test(name))
    throw new Refusal('A time could not refer to this name. Remove the ".start", the ".end" or the spaces around it.');
  // Where two had the old name, the times go on naming the other.
  const isShared = old === undefined || names.indexOf(old) !== names.lastIndexOf(old);
  return followTimeName(revised, names, isShared ? name : old, name);
}

/** Whether a time will move by itself when some items are moved, because it hangs on one of them. */
export function followerTest(edition: DocumentState, moved: readonly Item[]): (time: unknown) => boolean {
  const ids = idsOf(moved);
  if (!moved.some((item) => nameOf(item) !== undefined)) return () => false;
  const named = edition.lanes.filter(({ type }) => namedListOf(type)).flatMap(({ items }) => items);
  const byName = new Map(named.map((item) => [nameOf(item), item]));
  return (written) => {
    let time = written;
    // Each step leads to another name, unless the document has a circle.
    for (let steps = byName.size; steps > 0; steps--) {
      const anchor = edition.times.anchorOf(time);
      const owner = anchor && byName.get(anchor.name);
      if (!owner) return false;
      if (ids.has(owner.id)) return true;
      time = (anchor.reference.endsWith('.end') ? owner.value.to : undefined) ?? owner.value.at;
    }
    return false;
  };
}

/** How many other items have a time that is given from one of these. The document's `duration` counts as one. */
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

/** Makes absolute the times in `document` that are given from some items of an edition, unless others have their names. */
export function untie(edition: DocumentState, document: Fields, items: readonly Item[]): Fields {
  const lost = items.flatMap((item) => nameOf(item) ?? []);
  if (lost.length === 0) return document;
  const names = namesInTracks(edition.document.tracks);
  const holders = new Map<string, number>();
  for (const name of names) holders.set(name, (holders.get(name) ?? 0) + 1);
  for (const name of lost) holders.set(name, holders.get(name)! - 1);
  return rewriteTimes(document, names, (time, { name }, path) =>
    holders.get(name) === 0 ? absolute(edition, time, path) : time,
  );
}

function absolute({ times, lanes }: DocumentState, time: string, path: DocumentPath): unknown {
  const seconds = times.read(time) ?? 0;
  const lane = lanes.find((each) => each.path.every((step, index) => step === path[index]));
  return lane ? lane.write(undefined, seconds) : times.fresh(seconds);
}
