import { signal } from '@preact/signals';
import { Director } from 'twopop';
import { onTestFinished } from 'vitest';
import { COMMANDS } from '../../../lib/tools/studio/commands/keyboard-shortcuts.ts';
import { speedOf } from '../../../lib/tools/studio/edits/dilation.ts';
import { setOnItems } from '../../../lib/tools/studio/edits/set-field.ts';
import { Player } from '../../../lib/tools/studio/playback/player.ts';
import { startDrag } from '../../../lib/tools/studio/timeline/start-drag.ts';
import { yOfSpeed } from '../../../lib/tools/studio/timeline/layout.ts';
import { View } from '../../../lib/tools/studio/timeline/zoom-and-scroll.ts';
import { SCENE_CONTENTS, editorOf } from './support.js';

/** Works the studio's own commands, drags and player with no page. `said` has each status and each reason for a rejection. */
export async function timelineUser(document, options) {
  const editor = await editorOf(document, options);
  const director = new Director(editor.state.value.timeline, { displayLead: 0 });
  const player = new Player(director);
  onTestFinished(() => director.dispose());
  const view = new View(editor.state);
  view.scale.value = 300;
  view.height.value = 1000;
  const said = [];
  const say = (text) => void said.push(text);
  const session = {
    editor,
    player,
    view,
    say,
    reject: say,
    explainEdit: say,
    focus: () => undefined,
    untilNextChange: () => () => true,
    scene: signal(SCENE_CONTENTS),
    recordings: { get: () => ({ attacks: [0.004] }) },
    clipboard: [],
    do(label, edit) {
      const before = editor.source.value;
      const reason = editor.edit(label, edit);
      if (reason !== undefined) say(reason);
      return editor.source.value !== before;
    },
  };
  const laneAt = (index) => editor.state.value.lanes.at(index);
  const yOf = (lane, item) =>
    lane.isDilation
      ? yOfSpeed(item ? speedOf(item.value) : 1) + (item?.isRange ? 12 : 0)
      : view.trackRows().find((row) => row.lane.id === lane.id).top + 10;
  let nowMs = 0;
  return {
    session,
    editor,
    player,
    view,
    said,
    laneAt,
    run: (...names) => names.forEach((name) => COMMANDS[name].run(session)),
    select: (...items) => editor.select(items),
    set: (field, value) => session.do('', (state) => setOnItems(state, editor.selected.value, [field], value)),
    /** Plays from the playhead for some real milliseconds, and stays playing. */
    playFor(ms) {
      player.play();
      director.update(nowMs);
      director.update((nowMs += ms));
    },
    /** Drags an item, or a lane's background, from one story time to another. */
    drag(grabbed, from, to, { into, noSnap = false } = {}) {
      const y = grabbed.lane ? yOf(grabbed.lane, grabbed) : yOf(grabbed);
      const drag = startDrag(session, { x: view.x(from), y, adds: false, noSnap });
      drag.move({ x: view.x(from) + 40, y, adds: false, noSnap });
      drag.move({ x: view.x(to), y: into ? yOf(into) : y, adds: false, noSnap });
      drag.end(true);
    },
  };
}
