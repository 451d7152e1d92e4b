import { type Fields, isSameInAnyOrder, revise, valueAt } from '../../../compiler/index.js';
import { isHexColor, isRecord } from '../../../core/index.js';
import { namedListOf } from '../../../formats/index.js';
import { splitPath } from '../../../runtime/index.js';
import type { DocumentState } from '../document/document-state.js';
import { type Item, type Lane, textIn } from '../document/lane.js';
import { shotIdsIn } from '../document/time-names.js';
import { copyAtFrameRate } from './frame-rate.js';
import {
  addItems,
  type Change,
  isKeyOrCut,
  itemsAt,
  keysUnder,
  namesIn,
  EditError,
  unusedName,
} from './basic-edits.js';
import { placeOf } from './move-and-trim.js';
import { nameOf } from './relative-times/follow-anchors.js';
import { mapValues, reviseMatches, without } from './walk-document.js';

const ALREADY_THERE = 'The same item is at that time already. Move the playhead, or choose another track.';

/**
 * Pastes copies of items, with the first at `at`. Items from a single lane go into the current lane if they fit it, and
 * all others go into their own lanes. A pasted line or marker gets a new name, and pasted times that referred to the
 * original refer to the new name. A key or a cut replaces any that it lands on.
 */
export function pasteItems(
  state: DocumentState,
  copied: readonly Item[],
  at: number,
  current: Lane | undefined,
): Change {
  const shift = at - copied.reduce((first, item) => Math.min(first, item.at), Infinity);
  const origins = new Map(copied.map(({ lane }) => [lane.id, lane]));
  const taken = namesIn(state);
  const names = new Map(copied.flatMap((item) => nameOf(item) ?? []).map((name) => [name, unusedName(name, taken)]));
  const selects: Fields[] = [];
  let { document } = state;
  let repeats = 0;

  for (const origin of origins.values()) {
    const choices = [origins.size === 1 ? current : undefined, state.lane(origin.id)];
    const lane = choices.find((each) => each?.hasList && takesItemsOf(each, origin));
    if (!lane) throw new EditError(`Choose a track ${describe(origin)} to paste into.`);
    const added = copied
      .filter((item) => item.lane.id === origin.id)
      .map((item) => {
        const place = placeOf(item, item.at + shift, lane);
        const value = copyOf(item, lane, place, names);
        const isRepeat = itemsAt(lane, place.at).some((other) => isAlike(other, value));
        if (isRepeat && !isKeyOrCut(lane, value)) throw new EditError(ALREADY_THERE);
        if (isRepeat) repeats++;
        return [value, place.at] as const;
      });
    for (const [value] of added) selects.push(value);
    document = addItems(document, lane, added, keysUnder);
  }
  if (repeats > 0 && repeats === copied.length) throw new EditError(ALREADY_THERE);
  return { document, selects };
}

/** Copies an item to `place` in a lane. `names` maps the name of each copied line and marker to its new name. */
function copyOf(item: Item, lane: Lane, place: Pick<Item, 'at' | 'end'>, names: ReadonlyMap<string, string>): Fields {
  const [{ times }, origin] = [lane.state, item.lane.state];
  const value = copyAtFrameRate(item, lane);
  /** Undefined for a time that is not relative to a copied item. */
  const renamed = (written: unknown): string | undefined => {
    const anchor = isRecord(written) ? undefined : origin.times.anchorOf(written);
    const old = anchor && [anchor.name, ...shotIdsIn(anchor.name)].find((each) => names.has(each));
    if (old === undefined) return undefined;
    const edge = anchor!.reference.slice(old.length);
    return names.get(old)! + (edge || (anchor!.offset.startsWith('-') ? '.start' : '')) + anchor!.offset;
  };
  const moved = (written: unknown, storyTime: number): unknown => {
    if (written === undefined) return undefined;
    const tied = renamed(written);
    if (tied !== undefined) return tied;
    if (!isRecord(written)) return lane.write(written, storyTime);
    // A time that is given by language moves by the same amount in each language.
    const played = times.read(lane.activeTime(written));
    const distance = (time: unknown): number => (times.read(time) ?? NaN) - (played ?? NaN) || 0;
    return mapValues(written, (time) => moved(time, Math.max(0, storyTime + distance(time))));
  };
  const name = names.get(nameOf(item) ?? '');
  const pattern = lane.type === 'wait' ? 'choices.*.goTo' : 'goTo';
  return revise(
    reviseMatches(value, pattern, (goTo) => renamed(goTo) ?? goTo),
    {
      at: moved(value.at, place.at),
      from: moved(value.from, place.at),
      to: moved(value.to, place.end),
      ...(name !== undefined && { [namedListOf(lane.type)!.field]: name }),
    },
  );
}

/** Whether two items are equal, apart from their times and from the name that a copy has to change. */
function isAlike(item: Item, value: Fields): boolean {
  const ignored = ['at', 'from', 'to', namedListOf(item.lane.type)?.field ?? 'id'];
  return isSameInAnyOrder(without(item.value, ignored), without(value, ignored));
}

/**
 * Whether items from `origin` can be pasted into `lane`. Keys need the same property and type of value, but may go to
 * another object.
 */
function takesItemsOf(lane: Lane, origin: Lane): boolean {
  if (lane.type !== origin.type || lane.listName !== origin.listName) return false;
  if (lane.type === 'rtpc') return lane.id === origin.id || lane.track!.rtpc === origin.track!.rtpc;
  if (lane.type !== 'property') return true;
  const valueType = valueTypeOf(lane);
  return propertyOf(lane) === propertyOf(origin) && (valueType === undefined || valueType === valueTypeOf(origin));
}

/** The property that a lane keys, such as `position` or `position.x`. An object's name may contain dots, so the target is read from its end. */
function propertyOf({ track }: Lane): string {
  const steps = splitPath(textIn(track!.target));
  const isPart = steps.length > 2 && /^([xyzwrgba]|\d+)$/.test(steps.at(-1)!);
  return steps.slice(isPart ? -2 : -1).join('.');
}

/** The type of a lane's values, or undefined if it has no keys. */
function valueTypeOf({ track }: Lane): string | undefined {
  const value = valueAt(track, ['keys', 0, 'value']);
  if (value === undefined) return undefined;
  if (Array.isArray(value)) return `${value.length} numbers`;
  return isHexColor(value) && track!.valueType !== 'string' ? 'color' : typeof value;
}

function describe(lane: Lane): string {
  if (lane.type === 'property') return `that keys "${propertyOf(lane)}" with the same type of value`;
  return lane.type === 'rtpc' ? `of the RTPC "${textIn(lane.track!.rtpc)}"` : `of the type "${lane.type}"`;
}
