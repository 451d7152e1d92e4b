/** What the commands do that takes more than a line. Each says what came of it. */
import type { Edition } from './edition/edition.js';
import type { Item, Lane } from './edition/lane.js';
import type { Edit } from './editor.js';
import { addItem, addOfType } from './edits/add.js';
import { pasteItems } from './edits/clipboard.js';
import { addSpan } from './edits/dilation.js';
import type { Change } from './edits/items.js';
import { type Edge, moveItems, trimItems } from './edits/move.js';
import { countFollowers, removeItems } from './edits/references.js';
import type { Session } from './session.js';
import { countOf, labelOf, nounOf, timeText } from './sheet/wording.js';

/** Adds the current lane's kind of item. */
export function addTo(session: Session, at: number): void {
  const lane = session.editor.lane.value;
  if (lane) session.do(`Add a ${nounOf(lane.type)}`, (edition) => addItem(edition, lane, at, session.scene.value));
  else session.say('Choose a lane first, with the up and down arrows.');
}

export function step({ player, editor }: Session, frames: number): void {
  const { times } = editor.edition.value;
  if (player.rate.value !== 0) player.stop();
  player.seek((times.frameAt(player.time.value) + frames) * times.frame, true);
}

/** The frame at the playhead is in the range, whichever end it makes. */
export function mark({ player, editor }: Session, edge: Edge): void {
  const { times, timeline } = editor.edition.value;
  const start = times.frameAt(player.time.value) * times.frame;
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
    : (items.find(({ at }) => (at - player.time.value) * steps >= 0) ?? items.at(-1));
  if (!item) return;
  editor.select([...(adds ? editor.selected.value : []), item]);
  if (player.rate.value === 0) player.seek(item.at);
  session.say(
    `The ${countOf([item])} at ${timeText(item.at, view.unit.value, edition.times)}: ${labelOf(item, edition)}`,
  );
}

export function selectAll({ editor }: Session): void {
  const own = editor.lane.value?.items ?? [];
  const isWhole = own.every(({ id }) => editor.selection.value.has(id));
  editor.select(isWhole ? editor.edition.value.lanes.flatMap(({ items }) => items) : own, editor.lane.value);
}

export function addNamed(session: Session, type: string): void {
  const { editor, player, scene } = session;
  const at = editor.edition.value.times.onFrame(player.time.value);
  const isMoving = player.rate.value !== 0;
  const isAdded = session.do(`Add a ${type}`, (edition) =>
    addOfType(edition, type, editor.lane.value, isMoving ? at : player.time.value, scene.value),
  );
  // During play, the next key is more likely another mark than a name.
  if (isAdded && !isMoving) session.focus('inspector', 'name');
}

export function slowDown(session: Session): void {
  const { player, editor } = session;
  const start = editor.edition.value.times.onFrame(player.time.value);
  const { from, to } = player.range.value ?? { from: start, to: start + 0.5 };
  if (session.do('Add slow motion', (edition) => addSpan(edition, from, to))) session.focus('inspector', 'speed');
}

function onSelection(session: Session, verb: string, edit: (items: readonly Item[]) => Edit): void {
  const items = session.editor.selected.value;
  if (items.length > 0) session.do(`${verb} ${countOf(items)}`, edit(items));
  else session.say('Select something first.');
}

export function nudge(session: Session, frames: number): void {
  onSelection(session, 'Move', (items) => (edition) => moveItems(edition, items, frames * edition.times.frame));
}

export function trimToPlayhead(session: Session, edge: Edge): void {
  onSelection(session, 'Trim', (items) => (edition) => {
    const { at, end } = items.find(({ isRange }) => isRange) ?? items[0]!;
    return trimItems(edition, items, edge, session.player.time.value - (edge === 'start' ? at : end));
  });
}

export function remove(session: Session): void {
  const followers = countFollowers(session.editor.edition.value, session.editor.selected.value);
  if (followers > 0)
    session.notices.add(
      `What was timed from that (${followers} in all) now has times of its own. To move it with them, undo and drag it.`,
    );
  onSelection(session, 'Delete', (items) => (edition) => ({ document: removeItems(edition, items), selects: [] }));
}

export function copy(session: Session): boolean {
  const items = session.editor.selected.value;
  if (items.length > 0) session.clipboard = items;
  session.say(items.length > 0 ? `Copy ${countOf(items)}.` : 'Select something first.');
  return items.length > 0;
}

export function paste(session: Session, items: readonly Item[], at: number): void {
  if (items.length > 0)
    session.do(`Paste ${countOf(items)}`, (edition) => pasteItems(edition, items, at, session.editor.lane.value));
  else session.say('Copy or select something first.');
}

/** The copy starts where the selection ends, or half a second after a lone point. */
export function duplicate(session: Session): void {
  const items = session.editor.selected.value;
  const end = items.reduce((last, item) => Math.max(last, item.isRange ? item.end : item.at + 0.5), 0);
  paste(session, items, end);
}

export function onTrack(session: Session, verb: string, edit: (edition: Edition, lane: Lane) => Change): void {
  const lane = session.editor.lane.value;
  if (lane?.track) session.do(`${verb} the track ${lane.label}`, (edition) => edit(edition, lane));
  else session.say('Choose a track first.');
}

export function travel(session: Session, way: 'undo' | 'redo'): void {
  const label = session.editor[way]();
  session.say(
    label === undefined ? `There is nothing to ${way}.` : `${way === 'undo' ? 'Undone' : 'Redone'}: ${label}.`,
  );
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
