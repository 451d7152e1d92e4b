import { parse } from 'jsonc-parser';
import { compileTimeline, defineTrack } from 'twopop';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { addItem, addTrack, trackTypesOf } from '../../../../lib/tools/studio/edits/add-track-or-item.ts';
import { pasteItems } from '../../../../lib/tools/studio/edits/paste.ts';
import { addSpan, setRamp } from '../../../../lib/tools/studio/edits/dilation.ts';
import { moveItems, transferItems, trimItems } from '../../../../lib/tools/studio/edits/move-and-trim.ts';
import { removeItems } from '../../../../lib/tools/studio/edits/relative-times/follow-anchors.ts';
import { setOnItems } from '../../../../lib/tools/studio/edits/set-field.ts';
import { removeTrack } from '../../../../lib/tools/studio/edits/tracks.ts';
import { createSnapper } from '../../../../lib/tools/studio/timeline/snapping.ts';
import { View } from '../../../../lib/tools/studio/timeline/zoom-and-scroll.ts';
import { cueTrack } from '../../../support/play.js';
import { SCENE_CONTENTS, documentIn, editorOf, itemsOf, textIn, WRITTEN } from '../support.js';

const LINES = {
  type: 'dialogue',
  lines: [
    { id: 'a', at: 1, duration: 2, text: '' },
    { id: 'b', at: 'a.end+1', duration: 2, text: '' },
  ],
};
const timesIn = (editor, lane) => itemsOf(editor, lane).map(({ value }) => value.at);

describe('a move', () => {
  test.each([
    [30, 1.5, 0.25, 1.75],
    [30, '45f', 0.1, '48f'],
    [30, '45f', 0.05, '46.5f'],
    [30, '00:00:01:15', 1, '00:00:02:15'],
    [29.97, '00:00:59;29', 1.001 / 30, '00:01:00;02'],
    [29.97, '00:00:59:29', 1.001 / 30, '00:01:00:00'],
    [30, 'a.end+0.5', 0.25, 'a.end+0.75'],
    [30, 'a.end+0.5', -1, 'a.end-0.5'],
    [30, 'a.end+0.5', -0.5, 'a.end'],
    [30, 'a', 0.5, 'a+0.5'],
    [30, 'b-4f', 0.2, 'b+2f'],
    [30, 'a+50%', 0.5, 'a+75%'],
    [30, 1, -5, 0],
  ])('at %s fps, of %s by %s s, keeps its form: %s', async (fps, at, seconds, moved) => {
    const editor = await editorOf({ fps, tracks: [cueTrack(at), LINES] });
    editor.edit('', (state) => moveItems(state, itemsOf(editor, 1), seconds));
    expect(timesIn(editor, 1)).toEqual([moved]);
  });

  test('of a line with what is timed from it changes the line alone', async () => {
    const editor = await editorOf({ tracks: [cueTrack(0.5, 'b.end+1'), LINES] });
    editor.edit('', (state) => moveItems(state, [...itemsOf(editor, 1), itemsOf(editor, 2)[0]], 2));
    expect([timesIn(editor, 1), timesIn(editor, 2)]).toEqual([
      [2.5, 'b.end+1'],
      [3, 'a.end+1'],
    ]);
  });

  test("on a real-time track is written in running time, and of a marker's time only in the language heard", async () => {
    const tracks = [
      { type: 'audio', mode: 'realtime', clips: [{ src: 'a', at: 0 }] },
      { type: 'marker', markers: [{ name: 'm', at: { en: 1, de: 2 } }] },
    ];
    const editor = await editorOf({ dilation: [{ from: 0, to: 1, speed: 0.5 }], tracks }, { language: 'de' });
    editor.edit('', (state) => moveItems(state, [...itemsOf(editor, 1), ...itemsOf(editor, 2)], 3));
    expect([timesIn(editor, 1), timesIn(editor, 2)]).toEqual([[4], [{ en: 1, de: 5 }]]);
  });

  test('that would put one span over another is not made, and says why', async () => {
    const editor = await editorOf({ dilation: [1, 3].map((from) => ({ from, to: from + 1, speed: 0.5 })) });
    const before = textIn(editor);
    expect(editor.edit('', (state) => moveItems(state, [itemsOf(editor, 0)[0]], 1.5))).toMatch(/overlaps/);
    expect([textIn(editor), editor.past.value.length]).toEqual([before, 0]);
  });
});

test.each([
  ['start', 1, { at: 3, offset: 2 }],
  ['start', -5, { at: 1 }],
  ['end', -1, { at: 2, offset: 1, duration: 2 }],
  ['end', 9, { at: 2, offset: 1 }],
])("to trim a clip's %s by %s s leaves its sound in place, and stays within its file", async (edge, seconds, clip) => {
  const editor = await editorOf({ tracks: [{ type: 'audio', clips: [{ src: 'a', at: 2, offset: 1 }] }] });
  editor.edit('', (state) => trimItems(state, itemsOf(editor, 1), edge, seconds));
  expect(itemsOf(editor, 1)[0].value).toEqual({ src: 'a', ...clip });
});

test.each([
  [2, 2.5, 'hit', 'hit+0.5'],
  [2.5, 3, 'a.end-0.5', 'a.end'],
  [2, 3, 'hit', 'hit+1'],
  [2.1, 2.2, 2.1, 2.2],
])('a span that is drawn from %s to %s is written from %s to %s', async (start, end, from, to) => {
  const editor = await editorOf({ tracks: [LINES, { type: 'marker', markers: [{ name: 'hit', at: 2 }] }] });
  editor.edit('', (state) => addSpan(state, start, end, { follows: true }));
  expect(itemsOf(editor, 0)[0].value).toEqual({ from, to, speed: 0.25 });
});

test('a span stops at its neighbours, and its ramps stay inside it', async () => {
  const editor = await editorOf({ fps: 60, dilation: [{ from: 3, to: 4, speed: 2 }] });
  const span = () => itemsOf(editor, 0)[0];
  editor.edit('', (state) => addSpan(state, 1, 9));
  editor.edit('', (state) => setRamp(state, span(), 'start', 0.5));
  editor.edit('', (state) => setRamp(state, span(), 'end', 7));
  expect(span().value).toEqual({ from: '60f', to: '180f', speed: 0.25, ramp: ['30f', '90f'] });
  editor.edit('', (state) => trimItems(state, [span()], 'end', -1));
  editor.edit('', (state) => setOnItems(state, [span()], ['dilation'], 10));
  expect(span().value).toEqual({ from: '60f', to: '120f', dilation: 10, ramp: ['15f', '45f'] });
});

test('times follow a line that is renamed, and stay in place when it is deleted', async () => {
  const editor = await editorOf({ duration: 'a.end+9', tracks: [cueTrack('a+50%', 'b'), LINES] });
  editor.edit('', (state) => setOnItems(state, [itemsOf(editor, 2)[0]], ['id'], 'hello'));
  const times = () => [documentIn(editor).duration, ...timesIn(editor, 1), ...timesIn(editor, 2)];
  expect(times()).toEqual(['hello.end+9', 'hello+50%', 'b', 1, 'hello.end+1']);
  editor.edit('', (state) => removeItems(state, [itemsOf(editor, 2)[0]]));
  expect(times()).toEqual([12, 2, 'b', 4]);
  editor.edit('', (state) => removeTrack(state, state.lanes[2]));
  expect(documentIn(editor).tracks).toEqual([cueTrack(2, 4)]);
});

test('a line cannot take the name of another, and times stay in place when it loses its own', async () => {
  const editor = await editorOf({ tracks: [cueTrack('a+1'), LINES] });
  const rename = (name) =>
    editor.edit(
      '',
      (state) => setOnItems(state, [itemsOf(editor, 2)[0]], ['id'], name),
      () => false,
    );
  expect([rename('b'), rename(undefined)]).toEqual([expect.stringContaining('is named "b"'), undefined]);
  expect([timesIn(editor, 1), timesIn(editor, 2), editor.state.value.errors]).toEqual([[2], [1, 4], []]);
});

test("to trim a line's start leaves its recording in place, and its end leaves that whole", async () => {
  const editor = await editorOf({
    duration: 9,
    tracks: [{ type: 'dialogue', lines: [{ at: 1, text: 'x', audio: 'a' }] }],
  });
  const trim = (edge, seconds) => editor.edit('', (state) => trimItems(state, itemsOf(editor, 1), edge, seconds));
  expect([trim('start', 1), trim('end', -1), trim('start', -1.5)]).toEqual([
    undefined,
    undefined,
    expect.stringContaining('starts there'),
  ]);
  expect(itemsOf(editor, 1)[0]).toMatchObject({ at: 2, end: 4, sounds: [{ at: 2, end: 5, offset: 1 }] });
});

test('a clip that is taken to a real-time track stays at its story time', async () => {
  const tracks = [undefined, 'realtime'].map((mode) => ({
    type: 'audio',
    mode,
    clips: mode ? [] : [{ src: 'a', at: 3 }],
  }));
  const editor = await editorOf({ dilation: [{ from: 0, to: 1, speed: 0.5 }], tracks });
  editor.edit('', (state) => transferItems(state, itemsOf(editor, 1), state.lanes[2]));
  expect([timesIn(editor, 1), timesIn(editor, 2), itemsOf(editor, 2)[0].at]).toEqual([[], [4], 3]);
});

test.each([0.5, 1.5, 4.5, 9])('a key that is added to the dilation at %s s changes nothing', async (at) => {
  const dilation = [
    { at: 1, speed: 1, ease: 'linear' },
    { at: 2, speed: 0.5 },
    { from: 4, to: 5, speed: 0.1 },
  ];
  const editor = await editorOf({ dilation });
  const before = editor.state.value.timeline.runningTime(10);
  editor.edit('', (state) => addItem(state, state.dilation, at, SCENE_CONTENTS));
  expect([itemsOf(editor, 0).length, editor.state.value.timeline.runningTime(10)]).toEqual([
    4,
    expect.closeTo(before, 3),
  ]);
});

test('a key that is pasted or added where one is does not lie on top of it', async () => {
  const keys = [1, 2].map((at) => ({ at, value: at }));
  const editor = await editorOf({ tracks: [{ type: 'property', target: 'a.b', keys }] });
  editor.edit('', (state) => addItem(state, state.lanes[1], 1, SCENE_CONTENTS));
  editor.edit('', (state) => pasteItems(state, [itemsOf(editor, 1)[0]], 2, undefined));
  expect(documentIn(editor).tracks[0].keys).toEqual([keys[0], { at: 2, value: 1 }]);
});

test('copies of lines get names of their own, and are selected', async () => {
  const editor = await editorOf({ tracks: [LINES] });
  editor.edit('', (state) => pasteItems(state, itemsOf(editor, 1), 10, undefined));
  expect(editor.selected.value.map(({ value, at }) => [value.id, at])).toEqual([
    ['a_2', 10],
    ['b_2', 13],
  ]);
});

test("every type of track can be added, and added to, with no error: the game's own too", async () => {
  const schema = v.strictObject({
    type: v.literal('shake'),
    target: v.string(),
    hits: v.array(v.strictObject({ at: v.union([v.number(), v.string()]), size: v.pipe(v.number(), v.minValue(2)) })),
  });
  const trackTypes = [defineTrack({ type: 'shake', schema, compile: () => undefined })];
  const editor = await editorOf({ duration: 5 }, { trackTypes });
  const refusals = trackTypesOf(editor.state.value).flatMap((type) => [
    editor.edit('', (state) => addTrack(state, type, SCENE_CONTENTS)),
    editor.edit('', (state) => addItem(state, editor.lane.value, 1, SCENE_CONTENTS)),
  ]);
  expect(refusals.filter(Boolean)).toEqual([expect.stringContaining('Drop an audio file')]);
  expect(editor.state.value.lanes.map(({ items }) => items.length).join('')).toBe('001111111111111');
  expect(documentIn(editor).tracks.at(-1).hits).toEqual([{ at: 1, size: 2 }]);
  expect(
    compileTimeline(parse(textIn(editor)), { trackTypes, documents: { 'shot.json': { version: 1 } } }).cues,
  ).toHaveLength(1);
});

test('a document with errors plays as far as it can, lists them, and can still be edited', async () => {
  const editor = await editorOf(WRITTEN);
  const { errors, timeline, lanes } = editor.state.value;
  expect(errors.map(({ path }) => path.join('.'))).toEqual(['x-studio', 'tracks.2.lines.1.mood', 'tracks.10.type']);
  expect([timeline.lines[1].at, lanes.at(-1).items[0].at]).toEqual([5.5, 4]);
  expect(editor.edit('', (state) => pasteItems(state, [lanes[3].items[1]], 20, undefined))).toBeUndefined();
  expect(editor.selected.value[0].value.mood).toBe('sad');
});

test('a drag is one step of undo, and one that is given up is none', async () => {
  const editor = await editorOf({ tracks: [cueTrack(1)] });
  const items = itemsOf(editor, 1);
  for (const end of ['finish', 'cancel']) {
    const gesture = editor.begin('Move');
    for (const seconds of [1, 2, end === 'finish' ? 3 : 4]) gesture.update((state) => moveItems(state, items, seconds));
    gesture[end]();
    expect([timesIn(editor, 1), editor.past.value.length]).toEqual([[4], 1]);
  }
  expect([editor.undo().label, timesIn(editor, 1), editor.undo()]).toEqual(['Move', [1], undefined]);
});

test.each([
  ['a frame', 0.51, [], 15 / 30],
  ['a marker', 7.03, [], 7.01],
  ["a line's end", 2.98, [], 3],
  ['an attack, where its clip puts it', 10.2, [], 10.234],
  ['a frame, with attacks turned off', 10.21, ['attacks'], 306 / 30],
  ['a millisecond, with frames turned off', 0.5123, ['frames'], 0.512],
])('a time snaps to %s', async (_, time, off, expected) => {
  const audio = { type: 'audio', clips: [{ src: 'a', at: 10, offset: 1 }] };
  const editor = await editorOf({
    fps: 30,
    tracks: [LINES, audio, { type: 'marker', markers: [{ name: 'm', at: 7.01 }] }],
  });
  const view = new View(editor.state);
  view.snaps.value = new Set([...view.snaps.value].filter((kind) => !off.includes(kind)));
  const snap = createSnapper({ editor, view, recordings: { get: () => ({ attacks: [1.234] }) } }, [], false);
  expect(time + snap([time], false).shift).toBeCloseTo(expected, 9);
});
