/**
 * Prepares three versions of a document for a merge. A change of "fps" or a rename rewrites many times at once, so the
 * same change is applied to the other versions. Times that were added or edited in those versions are then converted
 * too.
 */
import { type Fields, idOf, isSame, revise } from '../../../compiler/index.js';
import type { DocumentState } from '../document/document-state.js';
import { changeFrameRate } from '../edits/frame-rate.js';
import { unusedName } from '../edits/basic-edits.js';
import { renameTimeName, reviseTimeNames } from '../edits/relative-times/rewrite-times.js';
import { differencesOf, timeReader, type Versions } from './three-way-merge.js';

/**
 * If only one side has changed "fps", converts the other versions to the new rate. This is done only if that side also
 * converted its frame counts to keep their times in seconds, as the studio does.
 */
export function alignFrameRates(versions: Versions, state: DocumentState): Versions {
  const { base, own, other } = versions;
  if ((own.fps === base.fps) === (other.fps === base.fps)) return versions;
  const changed = own.fps === base.fps ? other : own;
  const convert = (document: Fields): Fields =>
    document === changed ? document : changeFrameRate(state.with(document), changed.fps);
  const distanceFrom = (start: Fields): number =>
    differencesOf({ ...versions, base: start, own: start, other: changed }).length;
  const converted = convert(base);
  if (distanceFrom(converted) > distanceFrom(revise(base, { fps: changed.fps }))) return versions;
  return { timeOf: timeReader(state.with(changed)), base: converted, own: convert(own), other: convert(other) };
}

/**
 * Applies each side's renames of lines and markers to the other versions. If both sides have added an item with the
 * same name but at different times, the item in `own` gets another name.
 */
export function alignNames(versions: Versions): Versions {
  let { base, own, other } = versions;
  const [baseNames, ownNames, otherNames] = [namedIn(base), namedIn(own), namedIn(other)];
  const namesOf = (...sides: NamedItems[]): Set<string> =>
    new Set(sides.flatMap((side) => [...side.values()].map(({ name }) => name)));
  const [usedBesideOwn, usedBesideOther] = [namesOf(baseNames, otherNames), namesOf(baseNames, ownNames)];

  for (const [id, { name }] of baseNames) {
    const [ownName, otherName] = [ownNames.get(id)?.name, otherNames.get(id)?.name];
    if (ownName !== undefined && otherName === name && !usedBesideOwn.has(ownName))
      [base, other] = [renameTimeName(base, name, ownName), renameTimeName(other, name, ownName)];
    else if (otherName !== undefined && ownName === name && !usedBesideOther.has(otherName))
      [base, own] = [renameTimeName(base, name, otherName), renameTimeName(own, name, otherName)];
  }

  const timesAddedIn = (side: NamedItems, opposite: NamedItems): Map<string, unknown> =>
    new Map([...side].filter(([id]) => !baseNames.has(id) && !opposite.has(id)).map(([, { name, at }]) => [name, at]));
  const addedByOther = timesAddedIn(otherNames, ownNames);
  const used = namesOf(baseNames, ownNames, otherNames);
  for (const [name, at] of timesAddedIn(ownNames, otherNames))
    if (addedByOther.has(name) && !isSame(addedByOther.get(name), at))
      own = renameTimeName(own, name, unusedName(name, used));
  return { ...versions, base, own, other };
}

/** The name and the `at` of each line and marker that has a name, by the item's id. */
type NamedItems = Map<number, { readonly name: string; readonly at: unknown }>;

function namedIn(document: Fields): NamedItems {
  const named: NamedItems = new Map();
  reviseTimeNames(document, (name, item) => (named.set(idOf(item), { name, at: item.at }), name));
  return named;
}
