/** A new cut of an edit replaces its sequence track. An edit has no casts, so those that the user has added are kept. */
import { type Fields, recordsAt, textAt } from '../../compiler/index.js';
import { groupBy } from '../../core/index.js';
import { fingerprint, inOrder, pairItems, type Signature } from '../json/pair-items.js';
import { quoteList } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';

const sourceOf: Signature = (shot) => textAt(shot, 'src');

/** Returns the imported sequence with the casts of the `old` one, and remarks on what the user should check. */
export function withOldCasts(imported: Fields, old: Fields, remarks: Remarks): Fields {
  const [shots, oldShots] = [recordsAt(imported, ['clips']), recordsAt(old, ['clips'])];
  // Ids cannot be compared, because the uses of one document are numbered again in each cut.
  const pairs = pairItems(shots, oldShots, [
    inOrder(({ src, offset, duration }) => fingerprint([src, offset, duration])),
    inOrder(({ src, offset }) => fingerprint([src, offset])),
    inOrder(sourceOf),
  ]);
  const uses = groupBy(oldShots, sourceOf);
  const clips = shots.map((shot) => {
    const cast = (pairs.get(shot) ?? uses.get(sourceOf(shot))?.[0])?.cast;
    return cast === undefined ? shot : { ...shot, cast };
  });

  const remarkOn = (listed: readonly Fields[], describe: (sources: string) => string): void => {
    const sources = [...new Set(listed.flatMap((shot) => sourceOf(shot) ?? []))];
    if (sources.length > 0) remarks.add(describe(quoteList(sources)), undefined, { severity: 'warning' });
  };
  const kept = new Set(shots.map(sourceOf));
  remarkOn(
    oldShots.filter((shot) => 'cast' in shot && !kept.has(sourceOf(shot))),
    (sources) => `The edit no longer has ${sources}, so the "cast" that each had is removed too.`,
  );
  remarkOn(
    [...uses].flatMap(([src, own]) =>
      kept.has(src) && new Set(own.map(({ cast }) => fingerprint(cast))).size > 1 ? own : [],
    ),
    (sources) => `The uses of ${sources} had different casts. Check that each "cast" is still on the right shot.`,
  );
  remarkOn(
    [...pairs.values()].filter((shot) => !('duration' in shot || 'to' in shot)),
    (sources) =>
      `The edit gives ${sources} a "duration" again. Remove it again where a shot is to last as long as its document.`,
  );
  return { ...imported, clips };
}
