/** Times that are given from a line or a marker, when that is renamed, removed or moved. */
import { isRecord } from '../../timeline/fields.js';
import type { Edition } from '../edition/edition.js';
import { idsOf, type Item } from '../edition/lane.js';
import { type Fields, revise } from '../text/fields.js';
import { namesIn, Refusal, reviseItems } from './items.js';

const TIME_FIELDS = ['at', 'from', 'to'];

/** What other times call an item by. */
export function nameOf({ lane, value }: Item): string | undefined {
  const name = lane.type === 'dialogue' ? value.id : lane.type === 'marker' ? value.name : undefined;
  return typeof name === 'string' ? name.normalize() : undefined;
}

/** Removes items. Whatever was timed from one of them stays where it is, on a time of its own. */
export function removeItems(edition: Edition, items: readonly Item[]): Fields {
  const gone = idsOf(items);
  const names = new Set(items.flatMap((item) => nameOf(item) ?? []));
  const others = rewriteTimes(edition, names, (time, item) => absolute(edition, time, item));
  return reviseItems(others.head, [
    ...others.revisions.filter(({ item }) => !gone.has(item.id)),
    ...items.map((item) => ({ item, value: undefined })),
  ]);
}

/** Gives an item new fields. The times that are given from it follow a new name, and stay in place if it loses its name. */
export function reviseNamed(edition: Edition, item: Item, value: Fields): Fields {
  const [old, name] = [nameOf(item), nameOf({ ...item, value })];
  const at = item.lane.read(value.at ?? value.from);
  const own = { item, value, at: at === item.at ? undefined : at };
  if (name !== undefined && name !== old && namesIn(edition).has(name))
    throw new Refusal(`Another line or marker is named "${name}". Choose a name of its own.`);
  if (old === undefined || name === old) return reviseItems(edition.document, [own]);
  const { head, revisions } = rewriteTimes(edition, new Set([old]), (time, other) => {
    if (name === undefined) return absolute(edition, time, other);
    const { reference, offset } = edition.times.anchorOf(time)!;
    return name + reference.slice(old.length) + offset;
  });
  const self = revisions.find((revision) => revision.item === item)?.value;
  const renamed = self ? { ...own, value: revise(self, { id: value.id, name: value.name }) } : own;
  return reviseItems(head, [...revisions.filter((revision) => revision.item !== item), renamed]);
}

/** Whether a time will move by itself when some items are moved, because it hangs on one of them. */
export function followerTest(edition: Edition, moved: readonly Item[]): (time: unknown) => boolean {
  const ids = idsOf(moved);
  if (!moved.some((item) => nameOf(item) !== undefined)) return () => false;
  const named = edition.lanes
    .filter(({ type }) => type === 'dialogue' || type === 'marker')
    .flatMap(({ items }) => items);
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

/** How many other items have a time that is given from one of these. */
export function countFollowers(edition: Edition, items: readonly Item[]): number {
  const { revisions } = rewriteTimes(edition, new Set(items.flatMap((item) => nameOf(item) ?? [])), () => 0);
  const own = new Set(items);
  return revisions.filter(({ item }) => !own.has(item)).length;
}

function absolute({ times }: Edition, time: string, item: Item | undefined): unknown {
  const seconds = times.read(time) ?? 0;
  return item ? item.lane.write(undefined, seconds) : times.fresh(seconds);
}

function rewriteTimes(
  edition: Edition,
  names: ReadonlySet<string>,
  rewrite: (time: string, item: Item | undefined) => unknown,
): { readonly head: Fields; readonly revisions: { item: Item; value: Fields }[] } {
  if (names.size === 0) return { head: edition.document, revisions: [] };
  const visit = (holder: Fields, keys: readonly string[], item?: Item): Fields => {
    const changes = keys.map((key): [string, unknown] => {
      const time = holder[key];
      if (isRecord(time)) return [key, visit(time, Object.keys(time), item)];
      const isAffected = typeof time === 'string' && names.has(edition.times.anchorOf(time)?.name ?? '');
      return [key, isAffected ? rewrite(time, item) : time];
    });
    return revise(holder, Object.fromEntries(changes));
  };
  const all = edition.lanes.flatMap(({ items }) =>
    items.map((item) => ({ item, value: visit(item.value, TIME_FIELDS, item) })),
  );
  return {
    head: visit(edition.document, ['duration']),
    revisions: all.filter(({ item, value }) => value !== item.value),
  };
}
