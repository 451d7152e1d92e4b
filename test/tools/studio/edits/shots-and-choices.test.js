import { expect, test } from 'vitest';
import { addOfType } from '../../../../lib/tools/studio/edits/add-track-or-item.ts';
import { addKeyOnCurve } from '../../../../lib/tools/studio/edits/dilation.ts';
import { cutAt } from '../../../../lib/tools/studio/edits/keys/set-keys.ts';
import { renameLanguage } from '../../../../lib/tools/studio/edits/languages.ts';
import { moveItems, trimItems } from '../../../../lib/tools/studio/edits/move-and-trim.ts';
import { pasteItems } from '../../../../lib/tools/studio/edits/paste.ts';
import { removeItems } from '../../../../lib/tools/studio/edits/relative-times/follow-anchors.ts';
import { setOnItems } from '../../../../lib/tools/studio/edits/set-field.ts';
import { CONVERSATION, SHOT } from '../conversation.js';
import { documentIn, editorOf, itemsOf, SCENE_CONTENTS, textIn } from '../support.js';

const [SHOTS, WAITS, JUMPS, MARKERS, CUES] = [1, 2, 3, 4, 5];

const open = ({ shot = SHOT, tracks = [], ...options } = {}) =>
  editorOf({ tracks: [...CONVERSATION.tracks, ...tracks] }, { documents: { 'shots/talk.json': shot }, ...options });
const spansOf = (editor, lane) => itemsOf(editor, lane).map(({ at, end }) => [at, end]);
const valueOf = (editor, lane, index = 0) => itemsOf(editor, lane)[index].value;
const set = (editor, lane, index, path, value) =>
  editor.edit('Set', (state) => setOnItems(state, [state.lanes[lane].items[index]], path, value));

test('shots have their own lengths, and times inside them can be read', async () => {
  const editor = await open();
  expect(editor.state.value.errors).toEqual([]);
  expect([SHOTS, JUMPS, CUES].map((lane) => spansOf(editor, lane).flat())).toEqual([
    [0, 2, 2, 4],
    [4, 4],
    [3.75, 3.75],
  ]);
});

test("a line of the document is not confused with a shot's line of the same id", async () => {
  const lines = [{ id: 'warn', at: 0.25, duration: 0.5, text: 'Mine' }];
  const editor = await open({ tracks: [{ type: 'dialogue', lines }] });
  expect(['warn.end', 's1/warn.end', 's2/flinch'].map((time) => editor.state.value.times.read(time))).toEqual([
    0.75, 1.5, 3,
  ]);
});

test('trimming a shot sets its offset and its duration, within its length, and the later shots follow', async () => {
  const editor = await open();
  const trim = (edge, seconds) =>
    editor.edit('Trim', (state) => trimItems(state, [state.lanes[SHOTS].items[0]], edge, seconds));
  trim('start', 0.5);
  expect(valueOf(editor, SHOTS)).toEqual({ ...CONVERSATION.tracks[0].clips[0], at: 0.5, offset: 0.5 });
  trim('end', -0.5);
  expect(spansOf(editor, SHOTS).flat()).toEqual([0.5, 1.5, 1.5, 3.5]);
  trim('end', 9);
  expect(valueOf(editor, SHOTS).duration).toBe(1.5);
});

test('an item that is moved with the shot that it is timed from moves only once', async () => {
  const editor = await open();
  editor.edit('Move', (state) => moveItems(state, [...state.lanes[SHOTS].items, ...state.lanes[CUES].items], 1));
  expect([valueOf(editor, CUES).at, itemsOf(editor, CUES)[0].at]).toEqual(['s2/warn.end+0.25', 4.75]);
});

test.each([
  ['a shot', SHOTS, 1, 'id', 's2', 4],
  ['a marker', MARKERS, 0, 'name', 'refuse', 5],
  ['a wait', WAITS, 0, 'name', 'answer', 2],
])('renaming %s changes every reference to it, and nothing else', async (_, lane, index, field, old, count) => {
  const editor = await open();
  const before = textIn(editor);
  expect(set(editor, lane, index, [field], 'renamed')).toBeUndefined();
  expect(textIn(editor)).toBe(before.replaceAll(`"${old}`, '"renamed'));
  expect(textIn(editor).split('renamed').length - 1).toBe(count);
});

test('a name that would send a goTo elsewhere is refused, and so is removing its wait', async () => {
  const editor = await open({ tracks: [{ type: 'jump', jumps: [{ at: 4.5, goTo: 'answer' }] }] });
  expect(set(editor, MARKERS, 1, ['name'], 'answer')).toMatch(/could not tell the wait "answer"/);
  expect(set(editor, WAITS, 0, ['name'], 'after')).toMatch(/could not tell the wait "after"/);
  expect(editor.edit('Remove', (state) => removeItems(state, state.lanes[WAITS].items))).toMatch(
    /goes to the wait "answer"/,
  );
});

test('removing a shot leaves the times that were tied to it where they are', async () => {
  const editor = await open();
  expect(editor.edit('Remove', (state) => removeItems(state, [state.lanes[SHOTS].items[1]]))).toBeUndefined();
  expect([valueOf(editor, CUES).at, valueOf(editor, WAITS).choices[0].goTo]).toEqual([3.75, 2]);
});

test('a pasted shot gets a new id, which the items pasted with it refer to', async () => {
  const editor = await open();
  editor.edit('Paste', (state) => pasteItems(state, [state.lanes[SHOTS].items[1], ...state.lanes[CUES].items], 6));
  expect([valueOf(editor, SHOTS, 2).id, valueOf(editor, CUES, 1).at]).toEqual(['s2_2', 's2_2/warn.end+0.25']);
});

test("a wait's default follows its choice, and the last choice can be removed", async () => {
  const editor = await open();
  set(editor, WAITS, 0, ['choices', 1, 'name'], 'never');
  expect(valueOf(editor, WAITS).default).toBe('never');
  for (const row of [2, 1, 0]) expect(set(editor, WAITS, 0, ['choices', row], undefined)).toBeUndefined();
  expect(valueOf(editor, WAITS)).toEqual({ name: 'answer', at: 's1.end' });
});

test('a choice that is typed in another language is a translation, which follows a rename of that language', async () => {
  const editor = await editorOf(
    { ...CONVERSATION, language: 'en' },
    { documents: { 'shots/talk.json': SHOT }, language: 'de' },
  );
  set(editor, WAITS, 0, ['choices', 1, 'text'], 'Nie.');
  editor.edit('Rename', ({ document }) => renameLanguage(document, 'de', 'de-AT'));
  expect(valueOf(editor, WAITS).choices[1].text).toEqual({ en: 'Never.', 'de-AT': 'Nie.' });
});

test('a marker that is timed from a shot is no error in a document with two languages', async () => {
  const lines = [{ at: 's1/flinch', duration: 1, text: 'Hi', audio: { en: 'en.wav', de: 'de.wav' } }];
  expect((await open({ tracks: [{ type: 'dialogue', lines }] })).state.value.errors).toEqual([]);
});

test('a shot and a jump can be added, and a shot that does not exist yet is an error at its clip', async () => {
  const editor = await editorOf({});
  for (const type of ['sequence', 'jump'])
    expect(editor.edit('Add', (state) => addOfType(state, type, undefined, 1, SCENE_CONTENTS))).toBeUndefined();
  expect(documentIn(editor).tracks.map(({ clips, jumps }) => clips ?? jumps)).toEqual([
    [{ id: 'shot', src: 'shot.json', at: 1 }],
    [{ at: 1, goTo: 2 }],
  ]);
  expect(editor.state.value.errors).toMatchObject([{ path: ['tracks', 0, 'clips', 0, 'src'] }]);
});

test("a new speed key does not repeat a shot's slow motion", async () => {
  const editor = await open({ shot: { ...SHOT, dilation: [{ from: 0, to: 2, speed: 0.5 }] } });
  editor.edit('Add', (state) => addKeyOnCurve(state, 1));
  expect(documentIn(editor).dilation).toMatchObject([{ at: 1, speed: 1 }]);
});

test('a clip that carries on is drawn in running time, as it plays', async () => {
  const tracks = [{ type: 'audio', carryOn: true, clips: [{ src: 'music.wav', at: 0 }] }];
  const editor = await editorOf({ duration: 9, dilation: [{ at: 0, speed: 0.5 }], tracks });
  expect(spansOf(editor, 1)).toEqual([[0, 2]]);
});

test('the cut that holds at a time is never that of another branch', async () => {
  const cuts = [
    { at: 0, camera: 'Wide' },
    { at: 3, camera: 'Close' },
  ];
  const { state } = await open({ tracks: [{ type: 'camera', cuts }] });
  expect([1, 3.5, 4.5].map((time) => cutAt(state.value, time).camera)).toEqual(['Wide', 'Close', 'Wide']);
});
