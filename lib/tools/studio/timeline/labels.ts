/** Times and items as text, for the timeline canvas, the status bar and screen readers. */
import { isRelative, recordsAt } from '../../../compiler/index.js';
import { formatTimecode, framesOfSeconds, speedText } from '../../../core/index.js';
import { isVarietyOf } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import { idsOf, type Item, textIn } from '../document/lane.js';
import { speedOf } from '../edits/dilation.js';
import { isKeyOrCut } from '../edits/basic-edits.js';
import type { Condition } from '../notices.js';
import { anglesOfQuaternion, degreesPerUnit } from '../scene/angle-conversions.js';
import type { Session } from '../session.js';
import { styleOf } from './lane-styles.js';
import type { Ruler } from './zoom-and-scroll.js';

export function timeText(seconds: number, { unit, times }: Ruler): string {
  if (unit === 'seconds') return `${Number(seconds.toFixed(3))} s`;
  const frame = times.frameAt(seconds);
  return unit === 'frames' ? `${frame}f` : formatTimecode(frame * times.frame, times.rate);
}

/** Where an item lies, such as `90f (warn.end) to 120f`. A time between two frames is shown with decimals. */
export function placeText({ lane, value, at, end, isRange }: Item, ruler: Ruler): string {
  const textOf = (seconds: number, written: unknown): string => {
    const frames = Number(framesOfSeconds(seconds, ruler.times.rate).toFixed(2));
    const time = ruler.unit === 'frames' ? `${frames}f` : timeText(seconds, ruler);
    return isRelative(written) ? `${time} (${written.replace(/(\.\d{3})\d+(?=%?$)/, '$1')})` : time;
  };
  const start = textOf(at, lane.activeTime(value.at ?? value.from));
  return isRange ? `${start} to ${textOf(end, value.to)}` : start;
}

/** A phrase such as `, in place of a key`, if the edit that placed some items has replaced others. */
export function replacedText(before: DocumentState, placed: readonly Item[]): string {
  const ids = idsOf(placed);
  const lanes = new Set(placed.flatMap(({ lane, value }) => (isKeyOrCut(lane, value) ? lane : [])));
  const items = [...lanes].flatMap((lane) => {
    const kept = idsOf(lane.items);
    return before.lane(lane.id)?.items.filter(({ id }) => !ids.has(id) && !kept.has(id)) ?? [];
  });
  return items.length === 0 ? '' : `, in place of ${items.length === 1 ? 'a ' : ''}${describeItems(items)}`;
}

/** The message for relative times that have become absolute, because their line or marker is gone. */
export function untiedText(count: number): string {
  return `The times that were tied to it (${count} in all) are now absolute.`;
}

/** The text on an item. It starts with a warning if a line has no take in the chosen language. */
export function labelOf(item: Item, state: DocumentState): string {
  const missing = item.lane.type === 'dialogue' ? languageWithoutTake(item, state) : undefined;
  return (missing === undefined ? '' : `No "${missing}" take: `) + contentOf(item, state);
}

/** The chosen language, if a line has takes only in other languages. */
function languageWithoutTake({ value }: Item, { voice, compiler, document }: DocumentState): string | undefined {
  const wanted = compiler.settings.options().language ?? textIn(document.language);
  const { key } = voice.pick(value.audio);
  return key !== undefined && wanted !== '' && !isVarietyOf(key, wanted.split(/[-_]/)[0]!) ? wanted : undefined;
}

function contentOf({ lane, value }: Item, { voice }: DocumentState): string {
  if (lane.isDilation) return speedText(speedOf(value));
  if (lane.type === 'camera') return typeof value.camera === 'string' ? value.camera : 'gameplay camera';
  if (lane.type === 'jump') return `to ${typeof value.goTo === 'number' ? `${value.goTo} s` : textIn(value.goTo)}`;
  if (lane.type === 'sequence')
    return [textIn(value.id), textIn(value.src).replace(/^.*\//, '')].filter(Boolean).join(': ');
  const choices = lane.type === 'wait' ? recordsAt(value, ['choices']).map(({ name }) => textIn(name)) : [];
  if (choices.length > 0) return `${textIn(value.name)}: ${choices.join(' / ')}`;
  const target = lane.type === 'property' ? textIn(lane.track!.target) : '';
  const factor = degreesPerUnit(target.replace(/\.quaternion$/, '.rotation'));
  const parts = [value.value].flat();
  if (factor !== undefined && parts.every((part) => typeof part === 'number')) {
    const angles = parts.length === 4 ? anglesOfQuaternion(parts) : parts;
    return angles.map((angle) => `${Number((angle * factor).toFixed(2))}°`).join(', ');
  }
  const { name, text, clip, src, viseme, id } = value;
  const note = Array.isArray(value.note) ? value.note.join(' ') : value.note;
  const file = typeof src === 'string' ? src.replace(/^.*\//, '') : undefined;
  const said = voice.pick(text).value;
  const label: unknown = [name, said, id, clip, file, viseme, note, value.value].find(
    (each) => each !== undefined && each !== '',
  );
  return (typeof label === 'string' ? label : label === undefined ? '' : JSON.stringify(label)).replace(/\s+/g, ' ');
}

/**
 * Returns a condition that holds until the item moves, or the document or selection changes. A message about the
 * item's position lasts that long. A new take or language can move the item with no edit.
 */
export function untilItemMoves(session: Session, { id, at, end }: Item): Condition {
  const isUnchanged = session.untilNextChange();
  return () =>
    isUnchanged() && session.editor.selected.value.some((item) => item.id === id && item.at === at && item.end === end);
}

/** Names some items, such as `cue` or `3 keys`. */
export function describeItems(items: readonly Item[]): string {
  const nouns = new Set(
    items.map(({ lane, isRange }) => (lane.isDilation && isRange ? 'span' : styleOf(lane.type).noun)),
  );
  const [noun = 'item'] = nouns.size === 1 ? nouns : [];
  return items.length === 1 ? noun : `${items.length} ${noun}s`;
}
