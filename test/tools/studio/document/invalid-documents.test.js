import { openSession } from '../open-session.js';
import { compileTimeline, DocumentError } from 'twopop';
import { expect, test } from 'vitest';
import { removeInvalidPart, replaceInvalidValue } from '../../../../lib/tools/studio/commands/fix-error.ts';
import { filmSet, keyed } from '../film-set.js';
import { playsInGame } from './plays-in-game.js';

test('a track that names no RTPC is listed, the rest plays, and typing the right name fixes it', async () => {
  const tracks = [{ type: 'rtpc', rtpc: 'fear', keys: [{ at: 1, value: 1 }] }, keyed('Lamp.decay', [2, 7])];
  const set = filmSet();
  const { session, text } = await openSession({ rtpcs: [{ name: 'dread' }], tracks }, set);
  const [{ path }] = session.problems.value;
  expect([path, set.find('Lamp').decay]).toEqual([['tracks', 0, 'rtpc'], 7]);
  expect(replaceInvalidValue(session, path, 'panic')).toContain('Declare it');
  expect([replaceInvalidValue(session, path, 'dread'), session.problems.value]).toEqual([undefined, []]);
  expect(JSON.parse(text()).tracks[0]).toEqual({ ...tracks[0], rtpc: 'dread' });
});

test('an error that only another language has is listed with that language', async () => {
  const markers = [{ name: 'beat', at: { en: 1, de: 'nobody' } }];
  const { session } = await openSession({ language: 'en', tracks: [{ type: 'marker', markers }] });
  expect(session.editor.state.value.errors).toMatchObject([
    { message: expect.stringMatching(/"nobody".*language "de"/) },
  ]);
  expect(() => compileTimeline(session.editor.state.value.document, { language: 'de' })).toThrow(DocumentError);
});

test('Remove takes the least that it can: a field, or the one item that cannot do without it', async () => {
  const cues = [
    { at: 1, name: 'a', colour: 'red' },
    { at: 'nobody', name: 'b' },
    { at: 'nobody', name: 'c' },
    { at: 2, name: 'd' },
  ];
  const { session, text } = await openSession({ tracks: [{ type: 'cue', cues }] });
  for (let count = 0; count < 3; count++) removeInvalidPart(session, session.editor.state.value.errors[0].path);
  expect(JSON.parse(text()).tracks[0].cues).toEqual([{ at: 1, name: 'a' }, cues[3]]);
});

test('with one track of sound more than the limit, the others play', async () => {
  const tracks = Array.from({ length: 33 }, () => ({ type: 'audio', clips: [{ src: 'a-1.wav', at: 0 }] }));
  const { timeline, errors } = (await openSession({ tracks })).session.editor.state.value;
  expect([timeline.audio.length, errors.length]).toEqual([32, 1]);
});

test('over a game that compiles without its animations, a clip that does not say how long it plays is an error', async () => {
  const document = { version: 1, tracks: [{ type: 'animation', clips: [{ clip: 'Roll', at: 0 }] }] };
  const { session } = await openSession(document, filmSet(), { gameLacksAnimations: true });
  const { errors, timeline } = session.editor.state.value;
  expect([errors.map(({ path }) => path), timeline.duration]).toEqual([[['tracks', 0, 'clips', 0, 'clip']], 1]);
  expect(() => compileTimeline(document)).toThrow(DocumentError);
});

test.each([
  '"tracks": 7',
  '"tracks": [null, 7, [], {}], "dilation": {}',
  '"tracks": [{ "type": "cue", "cues": [{ "at": 1e999, "name": "a" }] }]',
  '"tracks": [{ "type": "cue", "cues": [{ "at": 1, "name": "a", "at": "never" }] }]',
  '"tracks": [{ "type": "cue", "cues": [], "__proto__": 1 }], "__proto__": { "fps": 0 }',
  '"tracks": [{ "type": "marker", "markers": [{ "name": "a", "at": "b" }, { "name": "b", "at": "a" }] }]',
  '"fps": "fast", "duration": "1f", "language": 7, "speakers": [7], "rtpcs": { "a": 1 }',
])('a document with %s opens, and its errors can be removed', async (fields) => {
  const { session, text } = await openSession(`{ "version": 1, ${fields} }`);
  const errors = () => session.editor.state.value.errors;
  expect(errors().length).toBeGreaterThan(0);
  for (let left = 12; left > 0 && errors().length > 0; left--) removeInvalidPart(session, errors()[0].path);
  expect([errors(), playsInGame(JSON.parse(text()))]).toEqual([[], true]);
});
