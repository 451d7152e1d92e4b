/** Everything that a key can do. The list in the page is made of this. */
import type { Item } from './cut/lane.js';
import { addItem, addOfType } from './edits/add.js';
import { pasteItems } from './edits/clipboard.js';
import { addSpan } from './edits/dilation.js';
import { type Edge, moveItems, trimItems } from './edits/move.js';
import { removeItems } from './edits/references.js';
import { removeTrack, shiftTrack } from './edits/tracks.js';
import type { Session } from './session.js';
import { countOf, labelOf, nounOf, timeText } from './sheet/wording.js';

export interface Command {
  readonly group: 'Play' | 'Select' | 'Edit' | 'View';
  readonly label: string;
  /** As `KeyboardEvent.key` has them, with letters as capitals. `Ctrl` is Command on a Mac. */
  readonly keys: readonly string[];
  run(session: Session): void;
}

const ZOOM_STEP = 1.5;
const command = (group: Command['group'], label: string, keys: string, run: Command['run']): Command => ({
  group,
  label,
  keys: keys.split(' '),
  run,
});

export const COMMANDS = {
  play: command('Play', 'Play or stop', 'Space', ({ player }) =>
    player.rate.value === 0 ? player.play() : player.stop(),
  ),
  back: command('Play', 'Backwards; again for faster', 'J', ({ player }) =>
    player.play(Math.min(-1, 2 * player.rate.value)),
  ),
  stop: command('Play', 'Stop', 'K', ({ player }) => player.stop()),
  forward: command('Play', 'Forwards; again for faster', 'L', ({ player }) =>
    player.play(Math.max(1, 2 * player.rate.value)),
  ),
  frameBack: command('Play', 'A frame back', 'ArrowLeft', (session) => step(session, -1)),
  frameOn: command('Play', 'A frame on', 'ArrowRight', (session) => step(session, 1)),
  framesBack: command('Play', 'Ten frames back', 'Shift+ArrowLeft', (session) => step(session, -10)),
  framesOn: command('Play', 'Ten frames on', 'Shift+ArrowRight', (session) => step(session, 10)),
  start: command('Play', 'To the start', 'Home', ({ player }) => player.seek(0)),
  end: command('Play', 'To the end', 'End', ({ player, editor }) => player.seek(editor.cut.value.timeline.duration)),
  goTo: command('Play', 'Type a time to go to', 'G', ({ focus }) => focus('time')),
  markIn: command('Play', 'In point', 'I', (session) => mark(session, 'start')),
  markOut: command('Play', 'Out point, after this frame', 'O', (session) => mark(session, 'end')),
  unmark: command('Play', 'Clear in and out', 'X', ({ player }) => player.setRange(undefined)),
  loop: command('Play', 'Loop', 'R', ({ player }) => player.setRange(player.range.value, !player.loops.value)),
  release: command('Play', 'Release a wait', 'E', ({ player }) => player.director.release()),

  laneUp: command('Select', 'The lane above', 'ArrowUp', (session) => changeLane(session, -1)),
  laneDown: command('Select', 'The lane below', 'ArrowDown', (session) => changeLane(session, 1)),
  previous: command('Select', 'The item before', 'PageUp [', (session) => changeItem(session, -1, false)),
  next: command('Select', 'The next item', 'PageDown ]', (session) => changeItem(session, 1, false)),
  alsoPrevious: command('Select', 'Add the one before', 'Shift+PageUp {', (session) => changeItem(session, -1, true)),
  alsoNext: command('Select', 'Add the next', 'Shift+PageDown }', (session) => changeItem(session, 1, true)),
  all: command('Select', 'All in the lane; again for all', 'Ctrl+A', selectAll),
  none: command('Select', 'Nothing; again for the document', 'Escape', ({ editor }) =>
    editor.select([], editor.selection.value.size > 0 ? editor.lane.value : null),
  ),
  inspect: command('Select', 'To the inspector; Esc returns', 'Enter', ({ focus }) => focus('inspector')),
  scene: command('Select', 'To the scene', 'P', ({ focus }) => focus('scene')),

  add: command('Edit', 'Add to the lane', 'A', (session) => addTo(session, session.player.time.value)),
  slow: command('Edit', 'Slow motion from in to out', 'S', slowDown),
  cue: command('Edit', 'Add a cue', 'C', (session) => addNamed(session, 'cue')),
  marker: command('Edit', 'Add a marker', 'M', (session) => addNamed(session, 'marker')),
  track: command('Edit', 'Add a track', 'T', ({ dialog }) => (dialog.value = 'tracks')),
  import: command('Edit', 'Import files', 'Ctrl+I', ({ focus }) => focus('files')),
  earlier: command('Edit', 'Move a frame earlier', ',', (session) => nudge(session, -1)),
  later: command('Edit', 'Move a frame later', '.', (session) => nudge(session, 1)),
  trimStart: command('Edit', 'Trim the start to the playhead', 'Q', (session) => trimToPlayhead(session, 'start')),
  trimEnd: command('Edit', 'Trim the end to the playhead', 'W', (session) => trimToPlayhead(session, 'end')),
  copy: command('Edit', 'Copy', 'Ctrl+C', copy),
  cut: command('Edit', 'Cut', 'Ctrl+X', (session) => copy(session) && remove(session)),
  paste: command('Edit', 'Paste at the playhead', 'Ctrl+V', (session) =>
    paste(session, session.clipboard, session.player.time.value),
  ),
  duplicate: command('Edit', 'Duplicate', 'Ctrl+D', duplicate),
  remove: command('Edit', 'Delete', 'Delete Backspace', remove),
  removeTrack: command('Edit', 'Delete the track', 'Shift+Delete Shift+Backspace', (session) =>
    onTrack(session, 'Delete', removeTrack),
  ),
  trackUp: command('Edit', 'Move the track up', 'Alt+ArrowUp', (session) =>
    onTrack(session, 'Move', (cut, lane) => shiftTrack(cut, lane, -1)),
  ),
  trackDown: command('Edit', 'Move the track down', 'Alt+ArrowDown', (session) =>
    onTrack(session, 'Move', (cut, lane) => shiftTrack(cut, lane, 1)),
  ),
  undo: command('Edit', 'Undo', 'Ctrl+Z', (session) => travel(session, 'undo')),
  redo: command('Edit', 'Redo', 'Ctrl+Shift+Z Ctrl+Y', (session) => travel(session, 'redo')),
  save: command('Edit', 'Save', 'Ctrl+S', ({ saving }) => void saving.save()),

  zoomIn: command('View', 'Zoom in', '+ =', (session) => zoom(session, ZOOM_STEP)),
  zoomOut: command('View', 'Zoom out', '-', (session) => zoom(session, 1 / ZOOM_STEP)),
  fit: command('View', 'Fit the selection, or all', 'F', fit),
  snap: command('View', 'Snapping', 'N', ({ view }) => (view.isSnapping.value = !view.isSnapping.value)),
  help: command('View', 'These shortcuts', '?', ({ dialog }) => (dialog.value = 'help')),
};

/** The command that a key stands for. */
export function commandFor({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): Command | undefined {
  // Where the keyboard's letters are not Latin, its keys go by their places.
  const letter = /^\p{L}$/u.test(key)
    ? /^[a-z]$/i.test(key)
      ? key.toUpperCase()
      : code.replace('Key', '')
    : undefined;
  // Whatever it takes to type a sign is part of that.
  const isSign = letter === undefined && key.length === 1 && key !== ' ';
  const isControl = (ctrlKey || metaKey) && !(isSign && altKey);
  const held = [isControl && 'Ctrl', altKey && !isSign && 'Alt', shiftKey && !isSign && 'Shift'].filter(Boolean);
  const name = [...held, letter ?? (key === ' ' ? 'Space' : key)].join('+');
  return Object.values(COMMANDS).find(({ keys }) => keys.includes(name));
}

/** Adds the current lane's kind of item. */
export function addTo(session: Session, at: number): void {
  const lane = session.editor.lane.value;
  if (lane) session.do(`Add a ${nounOf(lane.type)}`, (cut) => addItem(cut, lane, at, session.scene.value));
  else session.say('Choose a lane first, with the up and down arrows.');
}

function step({ player, editor }: Session, frames: number): void {
  const { times } = editor.cut.value;
  if (player.rate.value !== 0) player.stop();
  player.seek((times.frameAt(player.time.value) + frames) * times.frame, true);
}

/** The frame at the playhead is in the range, whichever end it makes. */
function mark({ player, editor }: Session, edge: Edge): void {
  const { times, timeline } = editor.cut.value;
  const start = times.frameAt(player.time.value) * times.frame;
  const end = start + times.frame;
  const { from = 0, to = timeline.duration } = player.range.value ?? {};
  if (edge === 'start') player.setRange({ from: start, to: to > start ? to : Math.max(end, timeline.duration) });
  else player.setRange({ from: from <= start ? from : 0, to: end });
}

function changeLane(session: Session, steps: number): void {
  const { editor } = session;
  const { lanes } = editor.cut.value;
  const lane = lanes[Math.max(0, Math.min(lanes.length - 1, lanes.indexOf(editor.lane.value!) + steps))]!;
  editor.select([], lane);
  session.say(`${lane.label}: ${lane.type}, ${lane.items.length} in it.`);
}

function changeItem(session: Session, steps: number, adds: boolean): void {
  const { editor, player, view } = session;
  const cut = editor.cut.value;
  const items = steps > 0 ? [...(editor.lane.value?.items ?? [])] : [...(editor.lane.value?.items ?? [])].reverse();
  const last = items.filter(({ id }) => editor.selection.value.has(id)).at(-1);
  const item = last
    ? items[items.indexOf(last) + 1]
    : (items.find(({ at }) => (at - player.time.value) * steps >= 0) ?? items.at(-1));
  if (!item) return;
  editor.select([...(adds ? editor.selected.value : []), item]);
  if (player.rate.value === 0) player.seek(item.at);
  session.say(`${labelOf(item, cut)}: ${countOf([item])} at ${timeText(item.at, view.unit.value, cut.times)}.`);
}

function selectAll({ editor }: Session): void {
  const own = editor.lane.value?.items ?? [];
  const isWhole = own.every(({ id }) => editor.selection.value.has(id));
  editor.select(isWhole ? editor.cut.value.lanes.flatMap(({ items }) => items) : own, editor.lane.value);
}

function addNamed(session: Session, type: string): void {
  const { editor, player, scene } = session;
  const at = editor.cut.value.times.onFrame(player.time.value);
  const isMoving = player.rate.value !== 0;
  const isAdded = session.do(`Add a ${type}`, (cut) =>
    addOfType(cut, type, editor.lane.value, isMoving ? at : player.time.value, scene.value),
  );
  // During play, the next key is more likely another mark than a name.
  if (isAdded && !isMoving) session.focus('inspector', 'name');
}

function slowDown(session: Session): void {
  const { player, editor } = session;
  const start = editor.cut.value.times.onFrame(player.time.value);
  const { from, to } = player.range.value ?? { from: start, to: start + 0.5 };
  if (session.do('Add slow motion', (cut) => addSpan(cut, from, to))) session.focus('inspector', 'speed');
}

function onSelection(
  session: Session,
  verb: string,
  edit: (items: readonly Item[]) => Parameters<Session['do']>[1],
): void {
  const items = session.editor.selected.value;
  if (items.length > 0) session.do(`${verb} ${countOf(items)}`, edit(items));
  else session.say('Select something first.');
}

function nudge(session: Session, frames: number): void {
  onSelection(session, 'Move', (items) => (cut) => moveItems(cut, items, frames * cut.times.frame));
}

function trimToPlayhead(session: Session, edge: Edge): void {
  onSelection(session, 'Trim', (items) => (cut) => {
    const { at, end } = items.find(({ isRange }) => isRange) ?? items[0]!;
    return trimItems(cut, items, edge, session.player.time.value - (edge === 'start' ? at : end));
  });
}

function remove(session: Session): void {
  onSelection(session, 'Delete', (items) => (cut) => ({ document: removeItems(cut, items), selects: [] }));
}

function copy(session: Session): boolean {
  const items = session.editor.selected.value;
  if (items.length > 0) session.clipboard = items;
  session.say(items.length > 0 ? `Copy ${countOf(items)}.` : 'Select something first.');
  return items.length > 0;
}

function paste(session: Session, items: readonly Item[], at: number): void {
  if (items.length > 0)
    session.do(`Paste ${countOf(items)}`, (cut) => pasteItems(cut, items, at, session.editor.lane.value));
  else session.say('Copy or select something first.');
}

/** The copy starts where the selection ends, or half a second after a lone point. */
function duplicate(session: Session): void {
  const items = session.editor.selected.value;
  const end = items.reduce((last, item) => Math.max(last, item.isRange ? item.end : item.at + 0.5), 0);
  paste(session, items, end);
}

function onTrack(session: Session, verb: string, edit: typeof removeTrack): void {
  const lane = session.editor.lane.value;
  if (lane?.track) session.do(`${verb} the track ${lane.label}`, (cut) => edit(cut, lane));
  else session.say('Choose a track first.');
}

function travel(session: Session, way: 'undo' | 'redo'): void {
  const label = session.editor[way]();
  session.say(
    label === undefined ? `There is nothing to ${way}.` : `${way === 'undo' ? 'Undone' : 'Redone'}: ${label}.`,
  );
}

function zoom({ view, player }: Session, factor: number): void {
  const place = player.time.value - view.start.value;
  view.zoom(factor, view.start.value + (place >= 0 && place <= view.span ? place : view.span / 2));
}

function fit({ view, editor }: Session): void {
  const items = editor.selected.value;
  const from = items.reduce((first, { at }) => Math.min(first, at), Infinity);
  const to = items.reduce((last, { end }) => Math.max(last, end), 0);
  if (to > from) view.fit(from - (to - from) / 2, to + (to - from) / 2);
  else view.fit(0, editor.cut.value.timeline.duration || 10);
}
