import { defineTrack } from 'twopop';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { addToLane } from '../../../../../lib/tools/studio/commands/handlers.ts';
import { timeUnder } from '../../../../../lib/tools/studio/timeline/snapping.ts';
import { cueTrack, timelineOf } from '../../../../support/play.js';
import { timelineUser } from '../../timeline-user.js';
import { documentIn, textIn } from '../../support.js';

/** In the editor every file lasts 4 s, so this line ends at 5.01 s, between two frames. */
const LINE = { id: 'warn', at: 1.01, text: 'Run!', audio: { en: 'en.wav', de: 'de.wav' } };
const userWith = (tracks, lines = [LINE], options = undefined) =>
  timelineUser({ fps: 30, duration: 20, language: 'en', tracks: [{ type: 'dialogue', lines }, ...tracks] }, options);
/** Drags an item by its middle until its start is a few pixels from a time. */
const dragStart = (user, item, time, options) =>
  user.drag(item, (item.at + item.end) / 2, (item.end - item.at) / 2 + time + 0.01, options);
const lastValue = (user) => user.laneAt(-1).items.at(-1).value;

test.each([
  [{ type: 'cue', cues: [{ at: 8, name: 'a' }] }],
  [{ type: 'property', target: 'a.b', keys: [{ at: '240f', value: 1 }] }],
  [{ type: 'camera', cuts: [{ at: 8, camera: 'Wide' }] }],
  [{ type: 'wait', waits: [{ at: 8, name: 'a' }] }],
  [{ type: 'marker', markers: [{ at: 8, name: 'a' }] }],
  [{ type: 'mouth', target: 'a.b', keys: [{ at: 8, viseme: 'D' }] }],
  [{ type: 'note', instrument: 'a', notes: [{ at: 8, duration: 1 }] }],
  [{ type: 'animation', clips: [{ at: 8, clip: 'Run' }] }],
  [{ type: 'audio', mode: 'realtime', clips: [{ at: 8, src: 'a', duration: 1 }] }],
  [{ type: 'dialogue', lines: [{ at: 'warn+7', text: 'Why?' }] }],
])("%j, dragged to a line's end and then to its start, is timed from each", async (track) => {
  const user = await userWith([track]);
  dragStart(user, user.laneAt(-1).items[0], 5.01);
  expect(lastValue(user).at).toBe('warn.end');
  dragStart(user, user.laneAt(-1).items[0], 0.99);
  expect(lastValue(user).at).toBe('warn');
});

test("a cue that is tied to a line's end follows the take of each language", async () => {
  const user = await userWith([cueTrack(8)]);
  dragStart(user, user.laneAt(-1).items[0], 5.01);
  const audioLengths = { 'en.wav': 4, 'de.wav': 6 };
  const times = ['en', 'de'].map(
    (language) => timelineOf(documentIn(user.editor), { language, audioLengths }).cues[0].at,
  );
  expect([times, user.said.at(-1)]).toEqual([[5.01, 7.01], '150.3f (warn.end)']);
});

test('a line with no id gets one in the same step of undo', async () => {
  const user = await userWith(
    [cueTrack(8)],
    [
      { id: 'line', at: 0, text: '' },
      { at: 2, duration: 1, text: 'Run!' },
    ],
  );
  const before = textIn(user.editor);
  dragStart(user, user.laneAt(-1).items[0], 3);
  expect([user.laneAt(1).items[1].value.id, lastValue(user).at]).toEqual(['line_2', 'line_2.end']);
  user.editor.undo();
  expect(textIn(user.editor)).toBe(before);
});

test.each([
  ['the end of its subtitle, if it has a duration', [{ ...LINE, duration: 2 }], 3.01, 'warn.end'],
  ['the end of one line, where the next starts', [LINE, { id: 'b', at: 5.01, text: '' }], 5.01, 'warn.end'],
  ['an end that misses a frame by rounding', [{ ...LINE, at: 1.166667 }], 5.166667, 'warn.end'],
  ['a line whose id looks like frames', [{ ...LINE, id: '12f' }], 1.01, '12f.start'],
  ['no line, at the start of the timeline', [{ ...LINE, at: 0 }], 0, 0],
  ['no line, if two have its id', [LINE, { ...LINE, at: 12 }], 5.01, 5.01],
])('a cue is tied to %s', async (_, lines, time, at) => {
  const user = await userWith([cueTrack(8)], lines);
  dragStart(user, user.laneAt(-1).items[0], time);
  expect([lastValue(user).at, user.editor.state.value.errors]).toEqual([at, []]);
});

test('with Alt, a drag ties nothing', async () => {
  const user = await userWith([cueTrack(8)]);
  dragStart(user, user.laneAt(-1).items[0], 5, { noSnap: true });
  expect(lastValue(user).at).toBe(5.01);
});

test('a range whose end snaps is tied by both ends, and an end that is trimmed becomes a "to"', async () => {
  const clips = [{ src: 'a', at: 8, to: 9 }];
  const user = await userWith([
    { type: 'audio', clips },
    { type: 'audio', clips: [{ src: 'a', at: 3, duration: 1 }] },
  ]);
  dragStart(user, user.laneAt(2).items[0], 4.01);
  user.drag(user.laneAt(3).items[0], 4, 5.02);
  expect([2, 3].map((lane) => user.laneAt(lane).items[0].value)).toEqual([
    { src: 'a', at: 'warn.end-1', to: 'warn.end' },
    { src: 'a', at: 3, to: 'warn.end' },
  ]);
});

test('a span that is drawn or dragged to a line is timed from it, and a line with no id gets one', async () => {
  const user = await userWith([], [{ at: 2, duration: 3, text: '' }]);
  user.drag(user.laneAt(0), 5.01, 6);
  expect(user.laneAt(0).items[0].value).toMatchObject({ from: 'line.end', to: 'line.end+1' });
  dragStart(user, user.laneAt(0).items[0], 2);
  expect(user.laneAt(0).items[0].value).toMatchObject({ from: 'line', to: 'line+1' });
});

test('items that are dragged together follow the line together', async () => {
  const user = await userWith([cueTrack(8, 8.5)]);
  user.select(...user.laneAt(-1).items);
  dragStart(user, user.laneAt(-1).items[0], 5.01);
  expect(user.laneAt(-1).items.map(({ value }) => value.at)).toEqual(['warn.end', 'warn.end+0.5']);
});

test('a line does not snap to what follows it, which would make a circle', async () => {
  const user = await userWith([{ type: 'marker', markers: [{ name: 'hit', at: 'warn.end+2' }] }]);
  dragStart(user, user.laneAt(1).items[0], 7);
  expect([user.laneAt(1).items[0].value.at, user.editor.state.value.errors]).toEqual([7, []]);
});

test("a cue that is added by a double-click on a line's end is tied to it", async () => {
  const user = await userWith([cueTrack()]);
  user.editor.select([], user.laneAt(-1));
  addToLane(user.session, timeUnder(user.session, { x: user.view.x(5.02), noSnap: false }));
  expect(lastValue(user).at).toBe('warn.end');
});

test.each([
  ['its own entry', { en: 8, de: 9 }, LINE, { en: 8, de: 'warn.end' }],
  ['a new entry', { en: 8 }, LINE, { en: 8, de: 'warn.end' }],
  [
    'the entry of the recording that is heard',
    { en: 'warn+7', de: 'warn+9' },
    { ...LINE, audio: { en: 'a' } },
    { en: 'warn.end', de: 'warn+9' },
  ],
])('with "de" chosen, a marker with a time for each language is tied in %s', async (_, at, line, tied) => {
  const user = await userWith([{ type: 'marker', markers: [{ name: 'word', at }] }], [line], { language: 'de' });
  dragStart(user, user.laneAt(-1).items[0], 5.01);
  expect([lastValue(user).at, user.editor.state.value.timeline.markers[0].at]).toEqual([tied, 5.01]);
});

test("a game's own track that takes only seconds gets exact seconds", async () => {
  const schema = v.object({ type: v.literal('shake'), hits: v.array(v.object({ at: v.number() })) });
  const trackTypes = [defineTrack({ type: 'shake', schema, compile: () => undefined })];
  const user = await userWith([{ type: 'shake', hits: [{ at: 8 }] }], [LINE], { trackTypes });
  dragStart(user, user.laneAt(-1).items[0], 5.01);
  expect(lastValue(user).at).toBe(5.01);
  user.run('later');
  expect(lastValue(user).at).toBe(5.066666666667);
});

test('a nudge adds whole frames to a tie, and a nudge back restores it', async () => {
  const user = await userWith([cueTrack('warn.end')]);
  user.select(...user.laneAt(-1).items);
  user.run('later', 'later');
  expect(lastValue(user).at).toBe('warn.end+2f');
  user.run('earlier', 'earlier');
  expect(lastValue(user).at).toBe('warn.end');
});

test('the copy of a cue is tied to the copy of its line', async () => {
  const user = await userWith([cueTrack('warn.end+0.5')]);
  user.select(...user.laneAt(1).items, ...user.laneAt(2).items);
  user.run('copy');
  user.player.seek(10);
  user.run('paste');
  expect(user.laneAt(-1).items.at(-1)).toMatchObject({ at: 14.5, value: { at: 'warn_2.end+0.5' } });
});

test('a recorded line whose start is trimmed still ends with its recording', async () => {
  const user = await userWith([], [{ id: 'warn', at: 1, text: '', audio: 'a' }]);
  user.drag(user.laneAt(1).items[0], 1, 2);
  expect(lastValue(user)).toEqual({ id: 'warn', at: 2, text: '', audio: { src: 'a', offset: '30f' } });
});
