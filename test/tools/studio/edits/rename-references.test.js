import { expect, test } from 'vitest';
import { languagesOf, renameLanguage } from '../../../../lib/tools/studio/edits/languages.ts';
import { renameSpeaker } from '../../../../lib/tools/studio/edits/rename-references.ts';
import { removeItems } from '../../../../lib/tools/studio/edits/relative-times/follow-anchors.ts';
import { fieldsLost, setOnDocument, setOnItems, setOnTrack } from '../../../../lib/tools/studio/edits/set-field.ts';
import { renameTimeName } from '../../../../lib/tools/studio/edits/relative-times/rewrite-times.ts';
import { removeTrack, shiftTrack } from '../../../../lib/tools/studio/edits/tracks.ts';
import { documentIn, editorOf, textIn } from '../support.js';

const curve = [{ x: 0, y: 0 }];
const clips = [{ src: 'a.ogg', at: 0 }];
const keys = [{ at: 0, value: 1 }];
/** Every way in which one part of a document can name another. */
const LINKED = {
  language: 'en',
  speakers: { Ada: { en: 'Doctor', DE: 'Doktor' } },
  rtpcs: [
    { name: 'fear', controls: ['music.gainDb', 'Ada.gainDb', 'track 1.gainDb'].map((target) => ({ target, curve })) },
  ],
  tracks: [
    { type: 'audio', name: 'music', space: { source: 'Radio' }, duck: { under: ['Ada'] }, clips },
    { type: 'audio', clips },
    {
      type: 'dialogue',
      speaker: 'Ada',
      lines: [{ id: 'hi', at: 1, text: { en: 'Hi', de: 'Tag' }, audio: { de: 'a.ogg' } }],
    },
    { type: 'dialogue', name: 'others', lines: [{ at: 6, speaker: 'Bo', text: 'Yes' }] },
    { type: 'mouth', speaker: 'Ada', target: 'Ada.open' },
    { type: 'mouth', speaker: 'Bo', target: 'Bo.open' },
    { type: 'mouth', stem: 'music', target: 'Radio.open' },
    { type: 'rtpc', rtpc: 'fear', keys },
    { type: 'rtpc', rtpc: 'music.occlusion', keys },
    { type: 'marker', markers: [{ name: 'word', at: { en: 'hi+0.1', de: 'hi+0.2' } }] },
  ],
};

const laneOf = ({ lanes }, track) => lanes.find(({ path }) => path[1] === track);
const onTrack = (track, field, value) => (state) => setOnTrack(state, laneOf(state, track), [field], value);
const onItem = (track, field, value) => (state) => setOnItems(state, laneOf(state, track).items, [field], value);

test.each([
  ['an RTPC', (state) => setOnDocument(state, ['rtpcs', 0, 'name'], 'dread'), /"fear"/g, '"dread"'],
  ['a stem', onTrack(0, 'name', 'score.v2'), /"music/g, '"score.v2'],
  ["a track's speaker, by which its stem is known", onTrack(2, 'speaker', 'Eve'), /"Ada(?!\.open)/g, '"Eve'],
  ['a speaker everywhere', ({ document }) => renameSpeaker(document, 'Ada', 'Eve'), /"Ada(?!\.open)/g, '"Eve'],
  ["the speaker of a speaker's only line", onItem(3, 'speaker', 'Cy'), /"Bo"/g, '"Cy"'],
  ['a line', onItem(2, 'id', 'hello'), /"hi/g, '"hello'],
  ['a language', ({ document }) => renameLanguage(document, 'de', 'de_ch'), /"de"/gi, '"de-CH"'],
  ["the document's own language", ({ document }) => renameLanguage(document, 'en', 'EN-gb'), /"en"/g, '"en-GB"'],
])('to rename %s changes every reference to it and nothing else, in one step of undo', async (_, edit, old, name) => {
  const editor = await editorOf(LINKED);
  const before = textIn(editor);
  expect([editor.edit('', edit), editor.state.value.errors]).toEqual([undefined, []]);
  expect(JSON.parse(textIn(editor))).toEqual(JSON.parse(before.replace(old, name)));
  editor.undo();
  expect(textIn(editor)).toBe(before);
});

test.each([
  ['an RTPC', (state) => setOnDocument(state, ['rtpcs', 0], undefined), 'A track keys the RTPC "fear"'],
  ['a stem', (state) => removeTrack(state, laneOf(state, 0)), 'A mouth track follows the track "music"'],
  ['a track with no name', (state) => removeTrack(state, laneOf(state, 1)), 'The RTPC "fear" controls'],
  ["a speaker's last line", (state) => removeItems(state, laneOf(state, 3).items), 'follows the speaker "Bo"'],
  ['a speaker, by giving the line to another', onItem(3, 'speaker', 'Ada'), 'follows the speaker "Bo"'],
])('to remove %s that is referred to is refused, and the reason names what refers to it', async (_, edit, reason) => {
  const editor = await editorOf(LINKED);
  expect([editor.edit('', edit), editor.past.value]).toEqual([expect.stringContaining(reason), []]);
});

test('a reference to a track with no name stays with that track when tracks are moved or deleted', async () => {
  const audio = () => ({ type: 'audio', clips });
  const editor = await editorOf({
    rtpcs: [{ name: 'fear', controls: [{ target: 'track 1.gainDb', curve }] }],
    tracks: [audio(), audio(), audio()],
  });
  const target = () => documentIn(editor).rtpcs[0].controls[0].target;
  editor.edit('', (state) => shiftTrack(state, laneOf(state, 1), 1));
  expect(target()).toBe('track 2.gainDb');
  editor.edit('', (state) => removeTrack(state, laneOf(state, 0)));
  expect(target()).toBe('track 1.gainDb');
});

test('references stay with a name that another track or line still has', async () => {
  const line = (at) => ({ at, speaker: 'Bo', text: 'Yes' });
  const editor = await editorOf({
    rtpcs: [{ name: 'fear', controls: [{ target: 'music.gainDb', curve }] }],
    tracks: [
      { type: 'audio', name: 'music', clips },
      { type: 'audio', name: 'music', clips },
      { type: 'dialogue', lines: [line(0)] },
      { type: 'dialogue', lines: [line(3)] },
      { type: 'mouth', speaker: 'Bo', target: 'Bo.open' },
    ],
  });
  const refusals = [editor.edit('', onTrack(0, 'name', 'drums')), editor.edit('', onItem(2, 'speaker', 'Cy'))];
  const { rtpcs, tracks } = documentIn(editor);
  expect([...refusals, rtpcs[0].controls[0].target, tracks[4].speaker]).toEqual([
    undefined,
    undefined,
    'music.gainDb',
    'Bo',
  ]);
});

test("a line's new id reaches every time that is given from it, and no text that only looks like one", () => {
  const documentWith = (name) => ({
    version: 1,
    duration: `${name}.end+1`,
    dilation: [{ from: name, to: `${name}+50%`, speed: 0.5 }],
    tracks: [
      { type: 'dialogue', lines: [{ id: name, at: 1, text: 'hi' }] },
      { type: 'wait', waits: [{ name: 'hi', at: `${name}.end` }] },
      { type: 'cue', cues: [{ at: `${name}-4f`, name: 'hi', data: { at: 'hi' } }] },
      { type: 'sparks', target: 'hi.end', label: 'hi', until: `${name}.end`, waves: [{ bursts: [{ at: name }] }] },
    ],
  });
  expect(renameTimeName(documentWith('hi'), 'hi', 'hello')).toEqual(documentWith('hello'));
});

test.each([
  ['take-2', ['take-2', 'take.start-3']],
  ['10f', ['10f.start', 'take-3']],
])('times keep their meaning when the new name %s would change how they are read', (name, times) => {
  const markers = ['a', 'take'].map((each) => ({ name: each, at: 5 }));
  const cues = ['a', 'take-3'].map((at) => ({ at, name: 'cue' }));
  const document = {
    version: 1,
    tracks: [
      { type: 'marker', markers },
      { type: 'cue', cues },
    ],
  };
  expect(renameTimeName(document, 'a', name).tracks[1].cues.map(({ at }) => at)).toEqual(times);
});

test('a mouth keeps its keys, and has a list for them again when it follows nothing', async () => {
  const editor = await editorOf({
    tracks: [
      { type: 'dialogue', lines: [{ at: 0, speaker: 'Bo', text: 'Yes' }] },
      { type: 'mouth', keys: [{ at: 0, viseme: 'D' }], shapes: { D: 'Bo.wide' } },
      { type: 'mouth', speaker: 'Bo', shapes: { D: 'Bo.wide' } },
    ],
  });
  for (const field of ['speaker', 'stem'])
    expect(editor.edit('', onTrack(1, field, 'Bo'))).toContain('Delete its key first');
  editor.edit('', onTrack(2, 'speaker', undefined));
  expect(documentIn(editor).tracks[2]).toEqual({ type: 'mouth', keys: [], shapes: { D: 'Bo.wide' } });
});

test.each([40, [0, 1, 2], '#ff8800'])('a lone key that holds %j takes no text', async (value) => {
  const editor = await editorOf({ tracks: [{ type: 'property', target: 'Thing.part', keys: [{ at: 0, value }] }] });
  expect(editor.edit('', onItem(0, 'value', 'wide'))).toMatch(/^Write /);
});

test('tags that differ only in spelling are one language', async () => {
  const editor = await editorOf(LINKED);
  expect(languagesOf(documentIn(editor))).toEqual(['en', 'de']);
  expect(editor.edit('', ({ document }) => renameLanguage(document, 'en', 'DE'))).toContain('already has "de"');
  editor.edit('', (state) => setOnDocument(state, ['language'], 'PT_br'));
  expect(documentIn(editor).language).toBe('pt-BR');
});

test('a line whose first recording is typed in takes its length from it', async () => {
  const editor = await editorOf({ tracks: [{ type: 'dialogue', lines: [{ at: 1, duration: 2, text: 'Yes' }] }] });
  editor.edit('', onItem(0, 'audio', 'a.ogg'));
  expect(editor.state.value.timeline.lines[0].end).toBe(5);
});

test('fields that depend on one another change together, and what one removes can be reported', async () => {
  const editor = await editorOf({
    reverbZones: [{}],
    tracks: [{ type: 'camera', cuts: [{ at: 0, camera: 'Wide', lookAt: 'Door' }] }],
  });
  const setZone = (field, value) => {
    const [before, path] = [documentIn(editor), ['reverbZones', 0, field]];
    editor.edit('', (state) => setOnDocument(state, path, value));
    return [documentIn(editor).reverbZones[0], fieldsLost(before, documentIn(editor), path)];
  };
  expect(setZone('centre', 'Hall')).toEqual([{ centre: 'Hall', radiusMetres: 5 }, []]);
  expect(setZone('sizeMetres', [1, 2, 3])).toEqual([{ centre: 'Hall', sizeMetres: [1, 2, 3] }, [['radiusMetres', 5]]]);
  expect(setZone('centre', undefined)).toEqual([{}, [['sizeMetres', [1, 2, 3]]]]);
  editor.edit('', onItem(0, 'camera', null));
  expect(documentIn(editor).tracks[0].cuts).toEqual([{ at: 0, camera: null }]);
});
