/** The names of lines and markers, which times refer to, when two versions of a document are merged. */
import { namedListOf } from '../../../formats/index.js';
import { unusedName } from '../edits/items.js';
import { renameTimeName } from '../edits/time-names.js';
import { type Fields, idOf, isSame, recordsAt } from '../text/fields.js';
import type { Versions } from './combine.js';

interface Named {
  readonly name: string;
  readonly item: Fields;
}

/**
 * Makes a rename on one side in the other versions too, so that times which were written meanwhile follow it. If both
 * sides have added something under one name but at different times, that of `own` gets another name.
 */
export function withNamesAgreed(versions: Versions): Versions {
  let { base, own, other } = versions;
  const [baseNames, ownNames, otherNames] = [namedIn(base), namedIn(own), namedIn(other)];
  const namesOf = (...sides: ReadonlyMap<number, Named>[]): Set<string> =>
    new Set(sides.flatMap((side) => [...side.values()].map(({ name }) => name)));
  const [usedBesideOwn, usedBesideOther] = [namesOf(baseNames, otherNames), namesOf(baseNames, ownNames)];

  for (const [id, { name }] of baseNames) {
    const [ownName, otherName] = [ownNames.get(id)?.name, otherNames.get(id)?.name];
    if (ownName !== undefined && otherName === name && !usedBesideOwn.has(ownName))
      [base, other] = [renameTimeName(base, name, ownName), renameTimeName(other, name, ownName)];
    else if (otherName !== undefined && ownName === name && !usedBesideOther.has(otherName))
      [base, own] = [renameTimeName(base, name, otherName), renameTimeName(own, name, otherName)];
  }

  const addedIn = (side: ReadonlyMap<number, Named>, opposite: ReadonlyMap<number, Named>): Named[] =>
    [...side].filter(([id]) => !baseNames.has(id) && !opposite.has(id)).map(([, named]) => named);
  const addedByOther = new Map(addedIn(otherNames, ownNames).map(({ name, item }) => [name, item]));
  const used = namesOf(baseNames, ownNames, otherNames);
  for (const { name, item } of addedIn(ownNames, otherNames))
    if (addedByOther.has(name) && !isSame(addedByOther.get(name)!.at, item.at))
      own = renameTimeName(own, name, unusedName(name, used));
  return { ...versions, base, own, other };
}

/** The lines and markers that have a name, by their ids. */
function namedIn(document: Fields): Map<number, Named> {
  const all = recordsAt(document, ['tracks']).flatMap((track) => {
    const named = namedListOf(track.type);
    return named ? recordsAt(track, [named.list]).map((item) => ({ item, name: item[named.field] })) : [];
  });
  return new Map(all.flatMap(({ item, name }) => (typeof name === 'string' ? [[idOf(item), { item, name }]] : [])));
}
