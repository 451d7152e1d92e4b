import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printDocument } from '../../../lib/formats/json/print-document.js';

test('a document is printed with one key, clip or line to a line', () => {
  const keys = [
    { at: 0, value: [0, 1], ease: [0.5, 0, 0.5, 1] },
    { at: 2, value: [3, 4] },
  ];
  const tracks = [
    { type: 'property', target: 'Door.position', keys },
    { type: 'audio', name: undefined, clips: [{ src: 'a.ogg', at: 0 }] },
    { type: 'cue', cues: [] },
  ];
  expect(printDocument({ version: 1, fps: undefined, duration: 2, tracks })).toBe(`{
  "version": 1,
  "duration": 2,
  "tracks": [
    { "type": "property", "target": "Door.position", "keys": [
      { "at": 0, "value": [0, 1], "ease": [0.5, 0, 0.5, 1] },
      { "at": 2, "value": [3, 4] }
    ] },
    { "type": "audio", "clips": [{ "src": "a.ogg", "at": 0 }] },
    { "type": "cue", "cues": [] }
  ]
}
`);
});

test('what a terminal would obey is escaped, and letters of any script are not', () => {
  const printed = printDocument({ version: 1, name: '\u001b[2J\u009b\u007f\u2028\u202e Grüße 走' });
  expect(printed).toContain('"\\u001b[2J\\u009b\\u007f\\u2028\\u202e Grüße 走"');
});

test('whatever data a cue carries is read back as JSON would give it', () => {
  const readsBack = fc.property(fc.jsonValue({ stringUnit: 'binary' }), (data) => {
    const document = { version: 1, tracks: [{ type: 'cue', cues: [{ at: 0, name: 'a', data }] }] };
    expect(JSON.stringify(JSON.parse(printDocument(document)))).toBe(JSON.stringify(document));
  });
  fc.assert(readsBack, { seed: 1, numRuns: 300 });
});
