/** What the commands do that takes more than a line. Each says what came of it. */
import { EPSILON } from '../../core/index.js';
import type { DocumentState } from './document/document-state.js';
import type { Item, Lane } from './document/lane.js';
import type { Edit } from './editor.js';
import { addItem, addOfType, itemInPlaceOfNew, laneOfType } from './edits/add.js';
import { type Anchor, tieItems } from './edits/anchors.js';
import { pasteItems } from './edits/clipboard.js';
import { addSpan, addSpeedKey } from './edits/dilation.js';
import type { Change } from './edits/items.js';
import { type Edge, nudgeItems, trimItemsTo } from './edits/move.js';
import { countFollowers, removeItems } from './edits/references.js';
import { editTime } from './edit-time.js';
import type { Session } from './session.js';
import type { Spot } from './timeline/pointer.js';
import { whileInPlace } from './sheet/while-in-place.js';
import { countOf, labelOf, nounOf, placeText, replacedText } from './timeline/labels.js';
import { idOf } from './text/fields.js';

/** In seconds: the length of new slow motion with no range, and the distance of a point from its duplicate. */
const SHORT_STEP = 0.5;

/** Adds the current lane's kind of item: at the playhead, or at a place on the sheet. */
export function addTo(session: Session, place: Spot | number = editTime(session)): void {
  const { at, anchor }: Spot = typeof place === 'number' ? { at: place } : place;
  const lane = session.editor.lane.value;
  if (!lane) session.say('Choose a lane first, with the up and down arrows.');
  else if (!selectsExisting(session, lane, at))
    session.do(`Add a ${nounOf(lane.type)}`, (edition) =>
      tied(edition, addItem(edition, lane, at, session.scene.value), anchor),
    );
}

/** Adds a key of the dilation at a place on the sheet. */
export function addSpeed(session: Session, { at, anchor }: Spot, speed: number): void {
  if (!selectsExisting(session, session.editor.edition.value.dilation, at))
    session.do('Add a key', (edition) => tied(edition, addSpeedKey(edition, at, speed), anchor));
}

/** What is added on an edge of a line or a marker is timed from that. */
function tied(edition: DocumentState, change: Change, anchor: Anchor | undefined): Change {
  if (!anchor) return change;
  return { ...change, document: tieItems(edition.with(change.document), new Set(change.selects?.map(idOf)), anchor) };
}

/** Selects the item that a new one would hide or repeat, and gives whether there is one. */
function selectsExisting(session: Session, lane: Lane | undefined, at: number): boolean {
  const item = lane?.hasList ? itemInPlaceOfNew(lane, at) : undefined;
  if (!item) return false;
  session.editor.select([item]);
  session.say(`Nothing was added, because there is a ${countOf([item])} here already. It is selected.`);
  return true;
}

export function play(session: Session, rate: number): void {
  if (session.editor.edition.value.timeline.duration > 0) session.player.play(rate);
  else
    session.refuse('There is nothing to play yet. Add something that has a length, or give the document a duration.');
}

export function step({ player, editor }: Session, frames: number): void {
  const { times } = editor.edition.value;
  if (player.rate.value !== 0) player.stop();
  player.seek(times.onFrame(times.frameStart(player.time.value) + frames * times.frame), true);
}

/** The frame at the playhead is in the range, whichever end it makes. */
export function mark({ player, editor }: Session, edge: Edge): void {
  const { times, timeline } = editor.edition.value;
  const start = times.frameStart(player.time.value);
  const end = start + times.frame;
  const { from = 0, to = timeline.duration } = player.range.value ?? {};
  if (edge === 'start') player.setRange({ from: start, to: to > start ? to : Math.max(end, timeline.duration) });
  else player.setRange({ from: from <= start ? from : 0, to: end });
}

export function changeLane(session: Session, steps: number): void {
  const { editor } = session;
  const { lanes } = editor.edition.value;
  const lane = lanes[Math.max(0, Math.min(lanes.length - 1, lanes.indexOf(editor.lane.value!) + steps))]!;
  editor.select([], lane);
  session.say(`${lane.label}: ${lane.type}, ${lane.items.length} in it.`);
}

export function changeItem(session: Session, steps: number, adds: boolean): void {
  const { editor, player, view } = session;
  const edition = editor.edition.value;
  const items = [...(editor.lane.value?.items ?? [])];
  if (steps < 0) items.reverse();
  const last = items.filter(({ id }) => editor.selection.value.has(id)).at(-1);
  const item = last
    ? items[items.indexOf(last) + 1]
    : (items.find(({ at }) => (at - player.time.value) * steps > -EPSILON) ?? items.at(-1));
  if (!item) return;
  editor.select([...(adds ? editor.selected.value : []), item]);
  if (player.rate.value === 0) player.seek(item.at);
  session.say(
    `The ${countOf([item])} at ${placeText({ ...item, isRange: false }, view.unit.value)}: ${labelOf(item, edition)}`,
    whileInPlace(session, item),
  );
}

export function selectAll({ editor }: Session): void {
  const own = editor.lane.value?.items ?? [];
  const isWhole = own.every(({ id }) => editor.selection.value.has(id));
  editor.select(isWhole ? editor.edition.value.lanes.flatMap(({ items }) => items) : own, editor.lane.value);
}

export function addNamed(session: Session, type: string): void {
  const { editor, player, scene } = session;
  const at = editTime(session);
  const isMoving = player.rate.value !== 0;
  if (selectsExisting(session, laneOfType(editor.edition.value, type, editor.lane.value), at)) return;
  const isAdded = session.do(`Add a ${type}`, (edition) =>
    addOfType(edition, type, editor.lane.value, at, scene.value),
  );
  // During play, the next key is more likely another mark than a name.
  if (isAdded && !isMoving) session.focus('inspector', 'name');
}

export function slowDown(session: Session): void {
  const { player, editor } = session;
  const start = editTime(session);
  const { from, to } = player.range.value ?? {
    from: start,
    to: start + editor.edition.value.times.onFrame(SHORT_STEP),
  };
  if (session.do('Add slow motion', (edition) => addSpan(edition, from, to))) session.focus('inspector', 'speed');
}

/** Gives whether the document has changed. */
function onSelection(
  session: Session,
  verb: string,
  edit: (items: readonly Item[]) => Edit,
  unchanged?: string,
): boolean {
  const items = session.editor.selected.value;
  if (items.length > 0) return session.do(`${verb} ${countOf(items)}`, edit(items), { unchanged });
  session.say('Select something first.');
  return false;
}

export function nudge(session: Session, frames: number): void {
  onSelection(session, 'Move', (items) => (edition) => nudgeItems(edition, items, frames));
}

export function trimToPlayhead(session: Session, edge: Edge): void {
  const at = editTime(session);
  onSelection(
    session,
    'Trim',
    (items) => (edition) => trimItemsTo(edition, items, edge, at),
    `The ${edge} is at the playhead, or as near to it as the file allows.`,
  );
}

export function remove(session: Session): void {
  const followers = countFollowers(session.editor.edition.value, session.editor.selected.value);
  const isRemoved = onSelection(session, 'Delete', (items) => (edition) => ({
    document: removeItems(edition, items),
    selects: [],
  }));
  if (isRemoved && followers > 0)
    session.notices.add(
      `What was timed from that (${followers} in all) now has times of its own. To move it with them, undo and drag it.`,
      { holds: session.untilNextChange() },
    );
}

export function copy(session: Session): boolean {
  const items = session.editor.selected.value;
  if (items.length > 0) session.clipboard = items;
  session.say(items.length > 0 ? `Copy ${countOf(items)}.` : 'Select something first.');
  return items.length > 0;
}

export function paste(session: Session, items: readonly Item[], at: number): void {
  const { editor } = session;
  const [before, current] = [editor.edition.value, editor.lane.value];
  const label = `Paste ${countOf(items)}`;
  if (items.length === 0) session.say('Copy or select something first.');
  else if (session.do(label, (edition) => pasteItems(edition, items, at, current))) {
    const pasted = editor.selected.value;
    const [lane, ...others] = new Set(pasted.map((item) => item.lane));
    const where = lane && others.length === 0 && lane.id !== current?.id ? ` into ${lane.label}` : '';
    session.say(`Done: ${label}${where}${replacedText(before, pasted)}.`);
  }
}

/** The copy starts where the selection ends, or on the frame half a second after a last point. */
export function duplicate(session: Session): void {
  const { times } = session.editor.edition.value;
  const items = session.editor.selected.value;
  const endOf = ({ isRange, at, end }: Item): number => (isRange ? end : times.onFrame(at + times.onFrame(SHORT_STEP)));
  paste(
    session,
    items,
    items.reduce((last, item) => Math.max(last, endOf(item)), 0),
  );
}

export function onTrack(session: Session, verb: string, edit: (edition: DocumentState, lane: Lane) => Change): void {
  const lane = session.editor.lane.value;
  if (lane?.track) session.do(`${verb} the track ${lane.label}`, (edition) => edit(edition, lane));
  else session.say('Choose a track first.');
}

export function zoom({ view, player }: Session, factor: number): void {
  const place = player.time.value - view.start.value;
  view.zoom(factor, view.start.value + (place >= 0 && place <= view.span ? place : view.span / 2));
}

export function fit({ view, editor }: Session): void {
  const items = editor.selected.value;
  const from = items.reduce((first, { at }) => Math.min(first, at), Infinity);
  const to = items.reduce((last, { end }) => Math.max(last, end), 0);
  if (to > from) view.fit(from - (to - from) / 2, to + (to - from) / 2);
  else view.fit(0, editor.edition.value.timeline.duration || 10);
}
