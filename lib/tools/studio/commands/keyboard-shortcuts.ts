/** The keyboard shortcuts. The toolbar's buttons and the list of shortcuts are made from this table too. */
import * as handlers from './handlers.js';
import { removeTrack } from '../edits/tracks.js';
import type { Session } from '../session.js';
import { undoOrRedo } from './undo.js';

export interface Command {
  readonly group: 'Play' | 'Select' | 'Edit' | 'View';
  readonly label: string;
  /** Values of `KeyboardEvent.key`, with letters as capitals. `Ctrl` stands for Command on a Mac. */
  readonly keys: readonly string[];
  readonly run: (session: Session) => void;
}

/** Makes the commands of one group. A command calls its handler with the session and any further arguments. */
const commandIn =
  (group: Command['group']) =>
  <Rest extends unknown[]>(
    label: string,
    keys: string,
    handler: (session: Session, ...rest: Rest) => unknown,
    ...rest: NoInfer<Rest>
  ): Command => ({ group, label, keys: keys.split(' '), run: (session) => handler(session, ...rest) });

const play = commandIn('Play');
const select = commandIn('Select');
const edit = commandIn('Edit');
const view = commandIn('View');
const ZOOM_STEP = 1.5;

export const COMMANDS = {
  play: play('Play or stop', 'Space', (session) =>
    session.player.isStopped ? handlers.play(session, 1) : session.player.stop(),
  ),
  back: play('Play backwards, or faster', 'J', ({ player }) => player.play(Math.min(-1, 2 * player.rate.value))),
  stop: play('Stop', 'K', ({ player }) => player.stop()),
  forward: play('Play forwards, or faster', 'L', (session) =>
    handlers.play(session, Math.max(1, 2 * session.player.rate.value)),
  ),
  frameBack: play('One frame back', 'ArrowLeft', handlers.stepFrames, -1),
  frameForward: play('One frame forward', 'ArrowRight', handlers.stepFrames, 1),
  framesBack: play('Ten frames back', 'Shift+ArrowLeft', handlers.stepFrames, -10),
  framesForward: play('Ten frames forward', 'Shift+ArrowRight', handlers.stepFrames, 10),
  start: play('To the start', 'Home', ({ player }) => player.seek(0)),
  end: play('To the end', 'End', ({ player, editor }) => player.seek(editor.state.value.timeline.duration)),
  goTo: play('Type a time to go to', 'G', ({ focus }) => focus('time')),
  markIn: play('In point', 'I', handlers.markRange, 'start'),
  markOut: play('Out point, after this frame', 'O', handlers.markRange, 'end'),
  unmark: play('Clear in and out', 'X', ({ player }) => player.setRange(undefined)),
  loop: play('Loop', 'R', ({ player }) => player.setRange(player.range.value, !player.loops.value)),
  release: play('Release a wait, or take its default', 'E', ({ player }) => player.release()),

  laneUp: select('The lane above', 'ArrowUp', handlers.selectNextLane, -1),
  laneDown: select('The lane below', 'ArrowDown', handlers.selectNextLane, 1),
  previous: select('The previous item', 'PageUp [', handlers.selectNextItem, -1),
  next: select('The next item', 'PageDown ]', handlers.selectNextItem, 1),
  alsoPrevious: select('Also the previous', 'Shift+PageUp {', handlers.selectNextItem, -1, true),
  alsoNext: select('Also the next', 'Shift+PageDown }', handlers.selectNextItem, 1, true),
  all: select('All in the lane, then everything', 'Ctrl+A', handlers.selectAll),
  none: select('No items, then the document', 'Escape', ({ editor }) =>
    editor.select([], editor.selection.value.size > 0 ? editor.lane.value : null),
  ),
  inspect: select('The inspector (Esc returns)', 'Enter', ({ focus }) => focus('inspector')),
  scene: select('The Scene panel', 'P', ({ focus }) => focus('scene')),

  add: edit('Add to the lane', 'A', handlers.addToLane),
  slow: edit('Slow motion from in to out', 'S', handlers.slowDown),
  cue: edit('Add a cue', 'C', handlers.addCueOrMarker, 'cue'),
  marker: edit('Add a marker', 'M', handlers.addCueOrMarker, 'marker'),
  track: edit('Add a track', 'T', ({ dialog }) => (dialog.value = 'tracks')),
  import: edit('Import files', 'Ctrl+I', ({ focus }) => focus('files')),
  earlier: edit('Move a frame earlier', ',', handlers.nudge, -1),
  later: edit('Move a frame later', '.', handlers.nudge, 1),
  trimStart: edit('Trim the start to the playhead', 'Q', handlers.trimToPlayhead, 'start'),
  trimEnd: edit('Trim the end to the playhead', 'W', handlers.trimToPlayhead, 'end'),
  copy: edit('Copy', 'Ctrl+C', handlers.copy),
  cut: edit('Cut', 'Ctrl+X', (session) => handlers.copy(session) && handlers.deleteSelection(session)),
  paste: edit('Paste at the playhead', 'Ctrl+V', handlers.paste),
  duplicate: edit('Duplicate', 'Ctrl+D', handlers.duplicate),
  remove: edit('Delete', 'Delete Backspace', handlers.deleteSelection),
  removeTrack: edit('Delete the track', 'Shift+Delete Shift+Backspace', handlers.editTrack, 'Delete', removeTrack),
  trackUp: edit('Move the track up', 'Alt+ArrowUp', handlers.moveTrack, -1),
  trackDown: edit('Move the track down', 'Alt+ArrowDown', handlers.moveTrack, 1),
  undo: edit('Undo', 'Ctrl+Z', undoOrRedo, 'undo'),
  redo: edit('Redo', 'Ctrl+Shift+Z Ctrl+Y', undoOrRedo, 'redo'),
  save: edit('Save', 'Ctrl+S', handlers.save),

  zoomIn: view('Zoom in', '+ =', handlers.zoom, ZOOM_STEP),
  zoomOut: view('Zoom out', '-', handlers.zoom, 1 / ZOOM_STEP),
  fit: view('Fit the selection, or all', 'F', handlers.zoomToFit),
  snap: view('Snapping', 'N', ({ view: { isSnapping } }) => (isSnapping.value = !isSnapping.value)),
  help: view('These shortcuts', '?', ({ dialog }) => (dialog.value = 'help')),
};

export function commandFor(event: Partial<KeyboardEvent>): Command | undefined {
  // Picking one of a field's suggestions sends an event with no key.
  const { key = '', code = '', ctrlKey, metaKey, altKey, shiftKey } = event;
  const letter = letterOf(key, code);
  // Some keyboards need Shift or AltGr to type a symbol, so those do not count as modifiers of a symbol.
  const isSymbol = letter === undefined && key.length === 1 && key !== ' ';
  const isControl = (ctrlKey || metaKey) && !(isSymbol && altKey);
  const held = [isControl && 'Ctrl', altKey && !isSymbol && 'Alt', shiftKey && !isSymbol && 'Shift'].filter(Boolean);
  const name = [...held, letter ?? (key === ' ' ? 'Space' : key)].join('+');
  return Object.values(COMMANDS).find(({ keys }) => keys.includes(name));
}

/** The pressed letter, as a capital. A non-Latin letter becomes the letter of the same key on a US keyboard. */
function letterOf(key: string, code: string): string | undefined {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  return /^\p{L}$/u.test(key) ? code.replace('Key', '') : undefined;
}
