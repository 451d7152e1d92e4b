import { compileTimeline } from 'twopop';
import { expect, test } from 'vitest';
import { adaptImport } from '../../../lib/formats/merge/apply-import-options.js';
import { Remarks } from '../../../lib/formats/remarks.js';

const startingAt = (at) => ({
  version: 1,
  duration: at + 10,
  tracks: [
    { type: 'audio', clips: [{ src: 'a.wav', at, offset: 1, loop: { from: 1, to: 2 } }] },
    {
      type: 'marker',
      name: 'beats',
      markers: [
        { name: 'a', at },
        { name: 'b', at, to: at + 2 },
        { name: 'c', at, duration: 3 },
      ],
    },
    { type: 'dialogue', lines: [{ at, duration: 1, text: 'Run!' }] },
    { type: 'mouth', target: 'a.b', keys: [{ at, viseme: 'A' }] },
    { type: 'property', target: 'a.c', keys: [{ at, value: 1 }] },
  ],
});
const adapt = (document, options) => adaptImport(document, options, new Remarks());

test('every story time moves, no length or time in a file does, and the original is left alone', () => {
  const original = startingAt(3600.1);
  expect(adapt(original, { at: -3600 })).toEqual(startingAt(0.1));
  expect(adapt(original, { at: -3600.1 })).toEqual(startingAt(0));
  expect(adapt(original, {})).toEqual(startingAt(3600.1));
});

test.each([
  [{ at: -2.5 }, 'Set the option "at" to -2 or more'],
  [{ at: 360000 }, '360000 s at most'],
  [{ at: NaN }, 'a number of seconds'],
  [{ language: '__proto__' }, 'the option "language"'],
])('%j is refused with the fix', (options, words) => expect(() => adapt(startingAt(2), options)).toThrow(words));

test('markers become cues, and a range keeps its length', () => {
  const document = adapt(startingAt(0), { at: 1, markersAs: 'cues', language: 'pt-BR' });
  expect(document.tracks[1]).toEqual({
    type: 'cue',
    name: 'beats',
    cues: [
      { at: 1, name: 'a' },
      { at: 1, name: 'b', data: { duration: 2 } },
      { at: 1, name: 'c', data: { duration: 3 } },
    ],
  });
  expect(compileTimeline(document).lines[0].language).toBe('pt-BR');
});

test('asking for cues where there are no markers is remarked on', () => {
  const remarks = new Remarks();
  adaptImport({ version: 1 }, { markersAs: 'cues' }, remarks);
  expect(remarks.list[0].message).toContain('no markers');
});
