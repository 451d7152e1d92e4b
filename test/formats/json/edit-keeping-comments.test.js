import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { revise, reviseAt, valueAt } from '../../../lib/compiler/json/immutable-json.ts';
import { DocumentSource } from '../../../lib/formats/json/document-source.ts';
import { WRITTEN } from '../../tools/studio/support.js';

const KEYS = ['tracks', 4, 'keys'];
const changed = async (text, path, change) => {
  const source = DocumentSource.open(text, 'a.json');
  return source.with(reviseAt(source.document, path, change(valueAt(source.document, path)))).text;
};

test.each([
  ['a value', [...KEYS, 1, 'value', 0], () => 7, '[0, 3.0, 0]', '[7, 3.0, 0]'],
  ['a new field', [...KEYS, 0, 'ease'], () => 'step', '[0, 0, 0] },', '[0, 0, 0], "ease": "step" },'],
  ['a field removed', ['dilation', 0, 'ramp'], () => undefined, ', "ramp": ["3f", 0.2]', ''],
  ["a track's new field", ['tracks', 4, 'name'], () => 'x', '"Door.position", ', '"Door.position", "name": "x", '],
  [
    'a field on a line of its own',
    ['tracks', 2, 'mute'],
    () => true,
    '"dialogue",',
    '"dialogue",\n      "mute": true,',
  ],
  [
    'a new row after a comment',
    ['tracks', 2, 'lines'],
    (lines) => [...lines, { at: 9, text: '"</script>' }],
    '"sad" } // quietly',
    '"sad" }, // quietly\n        { "at": 9, "text": "\\"</script>" }',
  ],
  ['a first row', ['tracks', 7, 'cues'], () => [{ at: 1 }], '"cues": []', '"cues": [\n      { "at": 1 }\n    ]'],
  ['a row removed', KEYS, (keys) => keys.slice(1), '\n      { "at": 0,   "value": [0, 0, 0] },   // shut', ''],
  [
    'a row removed from under a comment',
    ['tracks', 2, 'lines'],
    (lines) => lines.slice(0, 1),
    /,(\n +\/\/ The answer\.)\n.*quietly/,
    '$1',
  ],
  ['two rows swapped', KEYS, ([a, b, c]) => [b, revise(a, {}), c], /(\n.*\/\/ shut)(\n.*)/, '$2$1'],
])('%s changes only its own text', async (_, path, change, before, after) => {
  expect(await changed(WRITTEN, path, change)).toBe(WRITTEN.replace(before, after));
});

test('an object that goes to another list is written as it was, with the comment on its line', async () => {
  const source = DocumentSource.open(WRITTEN, 'a.json');
  const [key, ...rest] = valueAt(source.document, KEYS);
  const { text } = source.with(
    reviseAt(reviseAt(source.document, KEYS, rest), ['tracks', 7, 'cues'], [revise(key, { at: 1 })]),
  );
  expect(text).toContain('"cues": [\n      { "at": 1,   "value": [0, 0, 0] }   // shut\n    ]');
});

test("new lines have the file's own line ends and indentation", async () => {
  const text = '{\r\n\t"version": 1,\r\n\t"tracks": []\r\n}';
  expect(await changed(text, ['tracks'], () => [{ type: 'cue', cues: [] }])).toBe(
    '{\r\n\t"version": 1,\r\n\t"tracks": [\r\n\t\t{ "type": "cue", "cues": [] }\r\n\t]\r\n}',
  );
});

test('of a field that is written twice the last is changed, and both are removed', async () => {
  const text = '{ "fps": 1, "version": 1, "fps": 2 }';
  expect(await changed(text, ['fps'], () => 3)).toBe('{ "fps": 1, "version": 1, "fps": 3 }');
  expect(await changed(text, ['fps'], () => undefined)).toBe('{ "version": 1 }');
});

test.each([
  ['{ "version": 1,, }', /line 1, column 16/],
  ['{ "version": 2 }', /a\.json[^]*newer version/],
  ['{ "name": "a-package" }', /"version": 1/],
  ['[]', /A document is an object/],
])('%s is not opened', async (text, message) => {
  expect(() => DocumentSource.open(text, 'a.json')).toThrow(message);
});

test('with comments and white space anywhere, the text of any change reads as the changed data', async () => {
  const space = fc.constantFrom('', '', ' ', '\n  ', '\r\n\t', ' // a, ] "b\n', '/* } */', ' /* //\n */ ', '\n// c\n');
  const { node } = fc.letrec((tie) => {
    const members = (label) =>
      fc
        .tuple(fc.array(fc.tuple(space, label, tie('node'), space), { maxLength: 3 }), fc.boolean(), space)
        .map(([all, comma, tail]) => all.map((each) => each.join('')).join(',') + (comma && all[0] ? ',' : '') + tail);
    const label = fc.tuple(fc.constantFrom('"a"', '"b"', '"c/"'), space, fc.constant(':'), space);
    return {
      node: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('1.0', '"//"', 'null', '"]"'),
        members(fc.constant('')).map((inside) => `[${inside}]`),
        members(label.map((parts) => parts.join(''))).map((inside) => `{${inside}}`),
      ),
    };
  });
  const pathsIn = (value, path) => [
    path,
    ...Object.keys(typeof value === 'object' ? (value ?? {}) : {}).flatMap((key) =>
      pathsIn(value[key], [...path, Array.isArray(value) ? Number(key) : key]),
    ),
  ];
  const changes = [
    () => 5,
    (old) => (Array.isArray(old) ? old.toReversed() : [{ n: 1 }, { n: 2 }]),
    (old) => (Array.isArray(old) ? [{ n: 1 }, ...old, 2] : {}),
    (old) =>
      Array.isArray(old) ? old.slice(1) : old?.constructor === Object ? revise(old, { a: undefined, d: 1 }) : [],
    (old) => (Array.isArray(old) ? old.slice(0, -1) : old?.constructor === Object ? revise(old, { b: undefined }) : 0),
  ];
  const steps = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...changes)), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(space, node, steps, async (around, value, edits) => {
      const text = `${around}{ "version": 1, "v": ${value}}${around}`;
      let source = DocumentSource.open(text, 'a.json');
      expect(source.with(revise(revise(source.document, { w: 1 }), { w: undefined })).text).toBe(text);
      for (const [pick, change] of edits) {
        const paths = pathsIn(source.document.v, ['v']);
        const path = paths[pick % paths.length];
        source = source.with(reviseAt(source.document, path, change(valueAt(source.document, path))));
        const errors = [];
        expect([parse(source.text, errors, { allowTrailingComma: true }), errors]).toEqual([source.document, []]);
      }
    }),
    { seed: 8, numRuns: 1500 },
  );
});

test('thousands of comments on one line are kept', async () => {
  const text = `{"version":1,${'/* a */ '.repeat(5000)}"duration":5}`;
  expect(await changed(text, ['fps'], () => 30)).toMatch(text.slice(0, -1));
});
