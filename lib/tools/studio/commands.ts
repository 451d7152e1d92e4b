/** Everything that a key can do. The list in the page is made of this. */
import {
  addNamed,
  addTo,
  changeItem,
  changeLane,
  copy,
  duplicate,
  fit,
  mark,
  nudge,
  onTrack,
  paste,
  play,
  remove,
  selectAll,
  slowDown,
  step,
  trimToPlayhead,
  zoom,
} from './actions.js';
import { removeTrack, shiftTrack } from './edits/tracks.js';
import { editTime } from './edit-time.js';
import type { Session } from './session.js';
import { travel } from './undo.js';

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
  play: command('Play', 'Play or stop', 'Space', (session) =>
    session.player.rate.value === 0 ? play(session, 1) : session.player.stop(),
  ),
  back: command('Play', 'Backwards; again for faster', 'J', ({ player }) =>
    player.play(Math.min(-1, 2 * player.rate.value)),
  ),
  stop: command('Play', 'Stop', 'K', ({ player }) => player.stop()),
  forward: command('Play', 'Forwards; again for faster', 'L', (session) =>
    play(session, Math.max(1, 2 * session.player.rate.value)),
  ),
  frameBack: command('Play', 'A frame back', 'ArrowLeft', (session) => step(session, -1)),
  frameOn: command('Play', 'A frame on', 'ArrowRight', (session) => step(session, 1)),
  framesBack: command('Play', 'Ten frames back', 'Shift+ArrowLeft', (session) => step(session, -10)),
  framesOn: command('Play', 'Ten frames on', 'Shift+ArrowRight', (session) => step(session, 10)),
  start: command('Play', 'To the start', 'Home', ({ player }) => player.seek(0)),
  end: command('Play', 'To the end', 'End', ({ player, editor }) =>
    player.seek(editor.edition.value.timeline.duration),
  ),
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

  add: command('Edit', 'Add to the lane', 'A', (session) => addTo(session)),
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
    paste(session, session.clipboard, editTime(session)),
  ),
  duplicate: command('Edit', 'Duplicate', 'Ctrl+D', duplicate),
  remove: command('Edit', 'Delete', 'Delete Backspace', remove),
  removeTrack: command('Edit', 'Delete the track', 'Shift+Delete Shift+Backspace', (session) =>
    onTrack(session, 'Delete', removeTrack),
  ),
  trackUp: command('Edit', 'Move the track up', 'Alt+ArrowUp', (session) =>
    onTrack(session, 'Move', (edition, lane) => shiftTrack(edition, lane, -1)),
  ),
  trackDown: command('Edit', 'Move the track down', 'Alt+ArrowDown', (session) =>
    onTrack(session, 'Move', (edition, lane) => shiftTrack(edition, lane, 1)),
  ),
  undo: command('Edit', 'Undo', 'Ctrl+Z', (session) => travel(session, 'undo')),
  redo: command('Edit', 'Redo', 'Ctrl+Shift+Z Ctrl+Y', (session) => travel(session, 'redo')),
  save: command('Edit', 'Save', 'Ctrl+S', (session) => void save(session)),

  zoomIn: command('View', 'Zoom in', '+ =', (session) => zoom(session, ZOOM_STEP)),
  zoomOut: command('View', 'Zoom out', '-', (session) => zoom(session, 1 / ZOOM_STEP)),
  fit: command('View', 'Fit the selection, or all', 'F', fit),
  snap: command('View', 'Snapping', 'N', ({ view }) => (view.isSnapping.value = !view.isSnapping.value)),
  help: command('View', 'These shortcuts', '?', ({ dialog }) => (dialog.value = 'help')),
};

async function save(session: Session): Promise<void> {
  const isSaved = await session.saving.save();
  if (isSaved && session.isTyping.peek())
    session.say(`${session.status.peek()} The text that is listed as not entered is not in it.`);
}

/** The command that a key stands for. */
export function commandFor(event: Partial<KeyboardEvent>): Command | undefined {
  // To pick one of a field's suggestions sends an event with no key.
  const { key = '', code = '', ctrlKey, metaKey, altKey, shiftKey } = event;
  const letter = letterOf(key, code);
  // Whatever it takes to type a sign is part of that.
  const isSign = letter === undefined && key.length === 1 && key !== ' ';
  const isControl = (ctrlKey || metaKey) && !(isSign && altKey);
  const held = [isControl && 'Ctrl', altKey && !isSign && 'Alt', shiftKey && !isSign && 'Shift'].filter(Boolean);
  const name = [...held, letter ?? (key === ' ' ? 'Space' : key)].join('+');
  return Object.values(COMMANDS).find(({ keys }) => keys.includes(name));
}

/** Where the keyboard's letters are not Latin, its keys go by their places. */
function letterOf(key: string, code: string): string | undefined {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  return /^\p{L}$/u.test(key) ? code.replace('Key', '') : undefined;
}
