/** What the keyboard shortcuts and the buttons do. Each handler reports its result in the status bar. */
import { idOf } from '../../../compiler/index.js';
import { EPSILON } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Edge, Item, Lane } from '../document/lane.js';
import { editTime } from '../playback/playhead-edit-time.js';
import type { Edit } from '../editor.js';
import { addItem, addOfType, addTrack, itemInPlaceOfNew, laneOfType } from '../edits/add-track-or-item.js';
import { type Anchor, tieItems } from '../edits/relative-times/tie-to-anchor.js';
import { pasteItems } from '../edits/paste.js';
import { addSpan, addSpeedKey } from '../edits/dilation.js';
import type { Change } from '../edits/basic-edits.js';
import { nudgeItems, trimItemsTo } from '../edits/move-and-trim.js';
import { countFollowers, removeItems } from '../edits/relative-times/follow-anchors.js';
import { shiftTrack } from '../edits/tracks.js';
import type { Session } from '../session.js';
import { describeItems, labelOf, placeText, replacedText, untiedText, untilItemMoves } from '../timeline/labels.js';
import { styleOf } from '../timeline/lane-styles.js';
import { clamp } from '../timeline/layout.js';
import type { SnappedTime } from '../timeline/snapping.js';

/** In seconds: the length of new slow motion if no range is marked, and the distance from a key to its duplicate. */
const SHORT_STEP = 0.5;
const NO_SELECTION = 'Select something first.';

/** Adds an item to the current lane, by default at the playhead. */
export function addToLane(session: Session, { at, anchor }: SnappedTime = { at: editTime(session) }): void {
  const lane = session.editor.lane.value;
  if (!lane) session.say('Choose a lane first, with the up and down arrows.');
  else if (!selectExisting(session, lane, at))
    session.do(`Add a ${styleOf(lane.type).noun}`, (state) =>
      tieNewItems(state, addItem(state, lane, at, session.scene.value), anchor),
    );
}

export function addDilationKey(session: Session, { at, anchor }: SnappedTime, speed: number): void {
  if (!selectExisting(session, session.editor.state.value.dilation, at))
    session.do('Add a key', (state) => tieNewItems(state, addSpeedKey(state, at, speed), anchor));
}

/** Adds a cue or a marker at the playhead, and lets the designer type its name. */
export function addCueOrMarker(session: Session, type: string): void {
  const { editor, player, scene } = session;
  const [at, lane] = [editTime(session), editor.lane.value];
  if (selectExisting(session, laneOfType(editor.state.value, type, lane), at)) return;
  const isAdded = session.do(`Add a ${type}`, (state) => addOfType(state, type, lane, at, scene.value));
  // During play, the next key press is more likely another cue than a name.
  if (isAdded && player.isStopped) session.focus('inspector', 'name');
}

export function addTrackOfType(session: Session, type: string): void {
  session.dialog.value = undefined;
  session.do(`Add a track of the type ${type}`, (state) => addTrack(state, type, session.scene.value));
}

/** Makes the time of a new item relative to the line or marker that it has snapped to. */
function tieNewItems(state: DocumentState, change: Change, anchor: Anchor | undefined): Change {
  if (!anchor) return change;
  return { ...change, document: tieItems(state.with(change.document), new Set(change.selects?.map(idOf)), anchor) };
}

/** Selects the item that a new item would hide or repeat. Returns whether there is one. */
function selectExisting(session: Session, lane: Lane | undefined, at: number): boolean {
  const item = lane?.hasList ? itemInPlaceOfNew(lane, at) : undefined;
  if (!item) return false;
  session.editor.select([item]);
  session.say(`Nothing was added, because there is a ${describeItems([item])} here already. It is selected.`);
  return true;
}

export function play(session: Session, rate: number): void {
  if (session.editor.state.value.timeline.duration > 0) session.player.play(rate);
  else
    session.reject('There is nothing to play yet. Add something that has a length, or give the document a duration.');
}

export function stepFrames({ player, editor }: Session, frames: number): void {
  const { times } = editor.state.value;
  if (!player.isStopped) player.stop();
  player.seek(times.onFrame(times.frameStart(player.time.value) + frames * times.frame), true);
}

/** Sets the in point or the out point. The frame at the playhead is inside the range in both cases. */
export function markRange({ player, editor }: Session, edge: Edge): void {
  const { times, timeline } = editor.state.value;
  const start = times.frameStart(player.time.value);
  const end = start + times.frame;
  const { from = 0, to = timeline.duration } = player.range.value ?? {};
  if (edge === 'start') player.setRange({ from: start, to: to > start ? to : Math.max(end, timeline.duration) });
  else player.setRange({ from: from <= start ? from : 0, to: end });
}

/** Changes the current lane to the one below it (1) or above it (-1). */
export function selectNextLane(session: Session, steps: number): void {
  const { editor } = session;
  const { lanes } = editor.state.value;
  const lane = lanes[clamp(lanes.indexOf(editor.lane.value!) + steps, 0, lanes.length - 1)]!;
  editor.select([], lane);
  session.say(`${lane.label}: ${lane.type}, ${lane.items.length} in it.`);
}

/** Selects the next item (1) or the previous item (-1) of the current lane. */
export function selectNextItem(session: Session, direction: number, keepsSelection = false): void {
  const { editor, player, view } = session;
  const items = [...(editor.lane.value?.items ?? [])];
  if (direction < 0) items.reverse();
  const last = items.filter(({ id }) => editor.selection.value.has(id)).at(-1);
  const item = last
    ? items[items.indexOf(last) + 1]
    : (items.find(({ at }) => (at - player.time.value) * direction > -EPSILON) ?? items.at(-1));
  if (!item) return;
  editor.select([...(keepsSelection ? editor.selected.value : []), item]);
  if (player.isStopped) player.seek(item.at);
  const [place, label] = [placeText({ ...item, isRange: false }, view.ruler), labelOf(item, editor.state.value)];
  session.say(`The ${describeItems([item])} at ${place}: ${label}`, untilItemMoves(session, item));
}

/** Selects all items of the current lane or, if those are selected already, of the document. */
export function selectAll({ editor }: Session): void {
  const inLane = editor.lane.value?.items ?? [];
  const isLaneSelected = inLane.every(({ id }) => editor.selection.value.has(id));
  editor.select(isLaneSelected ? editor.state.value.lanes.flatMap(({ items }) => items) : inLane, editor.lane.value);
}

export function slowDown(session: Session): void {
  const start = editTime(session);
  const length = session.editor.state.value.times.onFrame(SHORT_STEP);
  const { from = start, to = start + length } = session.player.range.value ?? {};
  if (session.do('Add slow motion', (state) => addSpan(state, from, to))) session.focus('inspector', 'speed');
}

/** Applies an edit to the selected items, or asks for a selection. Returns whether the document has changed. */
function editSelection(
  session: Session,
  verb: string,
  edit: (state: DocumentState, items: readonly Item[]) => ReturnType<Edit>,
  unchanged?: string,
): boolean {
  const items = session.editor.selected.value;
  if (items.length > 0)
    return session.do(`${verb} ${describeItems(items)}`, (state) => edit(state, items), { unchanged });
  session.say(NO_SELECTION);
  return false;
}

export function nudge(session: Session, frames: number): void {
  editSelection(session, 'Move', (state, items) => nudgeItems(state, items, frames));
}

export function trimToPlayhead(session: Session, edge: Edge): void {
  const at = editTime(session);
  const unchanged = `The ${edge} is at the playhead, or as near to it as the file allows.`;
  editSelection(session, 'Trim', (state, items) => trimItemsTo(state, items, edge, at), unchanged);
}

export function deleteSelection(session: Session): void {
  const followers = countFollowers(session.editor.state.value, session.editor.selected.value);
  const isRemoved = editSelection(session, 'Delete', (state, items) => ({
    document: removeItems(state, items),
    selects: [],
  }));
  if (isRemoved && followers > 0)
    session.explainEdit(`${untiedText(followers)} To keep the ties, undo, and drag it instead of deleting it.`);
}

export function copy(session: Session): boolean {
  const items = session.editor.selected.value;
  if (items.length > 0) session.clipboard = items;
  session.say(items.length > 0 ? `Copy ${describeItems(items)}.` : NO_SELECTION);
  return items.length > 0;
}

export function paste(session: Session, items = session.clipboard, at = editTime(session)): void {
  const { editor } = session;
  const [before, current] = [editor.state.value, editor.lane.value];
  const label = `Paste ${describeItems(items)}`;
  if (items.length === 0) session.say('Copy or select something first.');
  else if (session.do(label, (state) => pasteItems(state, items, at, current))) {
    const pasted = editor.selected.value;
    const [lane, ...others] = new Set(pasted.map((item) => item.lane));
    const where = lane && others.length === 0 && lane.id !== current?.id ? ` into ${lane.label}` : '';
    session.say(`Done: ${label}${where}${replacedText(before, pasted)}.`);
  }
}

/** Pastes a copy of the selection at its end. An item with no length counts as {@link SHORT_STEP} long. */
export function duplicate(session: Session): void {
  const { times } = session.editor.state.value;
  const items = session.editor.selected.value;
  const endOf = ({ isRange, at, end }: Item): number => (isRange ? end : times.onFrame(at + times.onFrame(SHORT_STEP)));
  const end = items.reduce((last, item) => Math.max(last, endOf(item)), 0);
  paste(session, items, end);
}

export function editTrack(session: Session, verb: string, edit: (state: DocumentState, lane: Lane) => Change): void {
  const lane = session.editor.lane.value;
  if (lane?.track) session.do(`${verb} the track ${lane.label}`, (state) => edit(state, lane));
  else session.say('Choose a track first.');
}

export function moveTrack(session: Session, steps: number): void {
  editTrack(session, 'Move', (state, lane) => shiftTrack(state, lane, steps));
}

export async function save(session: Session): Promise<void> {
  if ((await session.saving.save()) && session.typing.hasText.value)
    session.say(`${session.status.value} The text under "Not entered" was left out.`);
}

/** Zooms around the playhead if that is in view, and otherwise around the middle. */
export function zoom({ view, player }: Session, factor: number): void {
  const offset = player.time.value - view.start.value;
  view.zoom(factor, view.start.value + (offset >= 0 && offset <= view.span ? offset : view.span / 2));
}

/** Shows the selected items, or else the whole timeline. */
export function zoomToFit({ view, editor }: Session): void {
  const items = editor.selected.value;
  const from = items.reduce((first, { at }) => Math.min(first, at), Infinity);
  const to = items.reduce((last, { end }) => Math.max(last, end), 0);
  if (to > from) view.fit(from - (to - from) / 2, to + (to - from) / 2);
  else view.fit(0, editor.state.value.timeline.duration || 10);
}
