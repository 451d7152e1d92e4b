import { openSession } from '../open-session.js';
import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { COMMANDS } from '../../../../lib/tools/studio/commands/keyboard-shortcuts.ts';
import { casesOf } from '../../../support/fuzz.js';
import { filmSet } from '../film-set.js';
import { ITEM_COMMANDS, POINTER_EDITS } from './item-edits.js';
import { FIELD_EDITS, SCENE_AND_FILE_EDITS, TRACK_COMMANDS } from './other-edits.js';
import { eventsOf, listOf, played, SPARKS } from './played.js';
import { RICH } from './rich-document.js';

const EDITS = { ...ITEM_COMMANDS, ...TRACK_COMMANDS, ...POINTER_EDITS, ...FIELD_EDITS, ...SCENE_AND_FILE_EDITS };
const DICE = fc.array(fc.noBias(fc.nat(9999)), { minLength: 6, maxLength: 6 });

const games = new Map();
/** Most edits start from the same text, or from the result of the edit before, so each text is compiled once. */
const playedOnce = (text) => games.get(text) ?? games.set(text, played(text)).get(text);
afterEach(() => games.clear());

/** Thrown where the document has nothing that an edit applies to. */
class Skip extends Error {}

/** What an edit uses to choose what it does, and to do it. */
function turnOf({ session, stage }, before, dice) {
  const { editor, player } = session;
  const frame = 1 / before.timeline.fps;
  let rolled = 0;
  const turn = {
    session,
    stage,
    before,
    frame,
    roll: (count) => dice[rolled++ % dice.length] % count,
    skip() {
      throw new Skip();
    },
    pick: (list) => (list.length > 0 ? list[turn.roll(list.length)] : turn.skip()),
    isOnFrame: (time) => Math.abs(time / frame - Math.round(time / frame)) < 1e-4,
    /** A frame's start. One in three is where something else is, if that is on a frame. */
    time: () =>
      frame *
      (turn.roll(3) === 0 ? Math.round(turn.pick(before.events).at / frame) : turn.roll(Math.round(12 / frame))),
    timeNear: (time) => frame * Math.max(0, Math.round(time / frame) + turn.pick([-20, -7, -2, 2, 7, 20])),
    /** Stops the playhead within the frame that starts at a time, as a play does. */
    seek(time) {
      player.seek(time + 0.37 * frame);
      return time;
    },
    run: (command) => COMMANDS[command].run(session),
    chooseLane(filter = () => true) {
      const lane = turn.pick(editor.state.value.lanes.slice(1).filter(filter));
      editor.select([], lane);
      return lane;
    },
    /** Selects the item of one of the events that a game plays, and gives that event. */
    select(filter = () => true) {
      const isAlone = (event) =>
        !before.events.some(
          (other) => other !== event && other.track === event.track && Math.abs(other.at - event.at) < 1e-4,
        );
      const event = turn.pick(before.events.filter(filter).filter(isAlone));
      const index = before.events.filter(({ track }) => track === event.track).indexOf(event);
      editor.select([editor.state.value.lanes.find(({ path }) => path[1] === event.track).items[index]]);
      return event;
    },
  };
  return turn;
}

/** Makes one edit and checks it. Gives whether it was made, refused or skipped. */
async function attempt(studio, name, dice) {
  const { session, text } = studio;
  const { editor, view, player, notices } = session;
  view.scale.value = 600;
  view.height.value = 5000;
  view.snaps.value = new Set(['frames']);
  player.setRange(undefined);
  player.seek(100);
  editor.select([], null);
  session.say('');
  for (const notice of notices.list.value) notices.dismiss(notice);

  const [textBefore, steps] = [text(), editor.past.value.length];
  const turn = turnOf(studio, playedOnce(textBefore), dice);
  let check;
  try {
    check = await EDITS[name](turn);
  } catch (error) {
    if (error instanceof Skip) return 'skipped';
    throw error;
  }
  const said = [turn.refusal, session.status.value, ...notices.list.value].filter(Boolean).join(' ');
  const textAfter = text();
  if (textAfter === textBefore) {
    expect(said, `${name} changed nothing, and has to say why`).toMatch(/^(?!Done)\S+ .*[a-z]{3}/);
    expect(editor.past.value.length).toBe(steps);
    return 'refused';
  }

  // It throws if a game cannot load the result, in either language.
  const after = playedOnce(textAfter);
  after.inLanguage('de');
  check(after);
  expect(turn.refusal).toBeUndefined();
  player.updater.flush();
  expect(listOf(eventsOf(player.director.timeline, after.document))).toEqual(listOf(after.events));
  COMMANDS.undo.run(session);
  expect(text()).toBe(textBefore);
  COMMANDS.redo.run(session);
  expect(text()).toBe(textAfter);
  return 'made';
}

test.each(Object.keys(EDITS))(
  '%s changes what is played as it says or is refused with a reason, and undo restores the text',
  async (name) => {
    const outcomes = [];
    const earlier = fc.array(fc.tuple(fc.constantFrom(...Object.keys(EDITS)), DICE), { maxLength: 2 });
    const property = fc.asyncProperty(earlier, DICE, async (edits, dice) => {
      const studio = await openSession(RICH, filmSet(), { trackTypes: [SPARKS] });
      const original = studio.text();
      for (const edit of edits) await attempt(studio, ...edit);
      outcomes.push(await attempt(studio, name, dice));
      while (studio.session.editor.past.value.length > 0) COMMANDS.undo.run(studio.session);
      expect(studio.text()).toBe(original);
      studio.close();
    });
    await fc.assert(property, { seed: Object.keys(EDITS).indexOf(name), numRuns: casesOf(8), endOnFailure: true });
    // An edit that is always refused would pass all of the above.
    expect(outcomes).toContain('made');
  },
);

test('every command that edits is among the edits above', () => {
  const others = Object.keys(COMMANDS).filter((name) => COMMANDS[name].group === 'Edit' && !(name in EDITS));
  expect(others).toEqual(['copy', 'undo', 'redo', 'save']);
});
