import fc from 'fast-check';
import { compileTimeline } from 'twopop';
import { describe, expect, test } from 'vitest';
import { FormatError } from '../../../lib/formats/format-error.js';
import { casesOf } from '../../support/fuzz.js';
import { merged } from './merged.js';

const markers = (name, ...times) => ({ type: 'marker', name, markers: times.map((at) => ({ name: `m${at}`, at })) });
const property = (target, value) => ({ type: 'property', target, keys: [{ at: 0, value }] });
const ONE = '{ "type": "marker", "name": "a", "markers": [{ "name": "m1", "at": 1 }] }';

describe('the text', () => {
  test('tabs, CRLF, comments and own track types stay, and the new track follows them', async () => {
    const before =
      '// intro\r\n{\r\n\t"version": 1,\r\n\t"tracks": [\r\n\t\t{"type":"shake", "at":"m1+1.0"} // mine, all mine \r\n\t\t/* end */\r\n\t]\r\n}';
    expect((await merged(before, [markers('a', 1, 2)])).text).toBe(
      '// intro\r\n{\r\n\t"version": 1,\r\n\t"tracks": [\r\n\t\t{"type":"shake", "at":"m1+1.0"}, // mine, all mine \r\n\t\t/* end */\r\n' +
        '\t\t{ "type": "marker", "name": "a", "markers": [\r\n\t\t\t{ "name": "m1", "at": 1 },\r\n\t\t\t{ "name": "m2", "at": 2 }\r\n\t\t] }\r\n\t]\r\n}',
    );
  });

  test.each([
    ['{\n    "version": 1\n}\n', `{\n    "version": 1,\n    "tracks": [\n        ${ONE}\n    ]\n}\n`],
    ['{\n  "version": 1, // why\n}', `{\n  "version": 1, // why\n  "tracks": [\n    ${ONE}\n  ],\n}`],
    ['{ "version": 1 }', `{ "version": 1, "tracks": [\n  ${ONE}\n] }`],
    ['{\n  "tracks": []\n}', `{\n  "tracks": [\n    ${ONE}\n  ]\n}`],
    ['{\n  "tracks": [ // none yet\n  ]\n}', `{\n  "tracks": [ // none yet\n    ${ONE}\n  ]\n}`],
    ['{\n  "tracks": [\n    {},\n  ],\n}', `{\n  "tracks": [\n    {},\n    ${ONE},\n  ],\n}`],
    ['{"tracks":[1],"tracks":[{}]}', `{"tracks":[1],"tracks":[\n  {},\n  ${ONE}\n]}`],
  ])('%j gets its track in its own style', async (before, after) => {
    expect((await merged(before, [markers('a', 1)])).text).toBe(after);
  });

  test('tracks that are no list, and endless nesting, are refused', async () => {
    await expect(merged('{ "tracks": {} }', [])).rejects.toThrow('not a list');
    await expect(merged(`{ "a": ${'['.repeat(1e5)}${']'.repeat(1e5)} }`, [])).rejects.toThrow('nested');
  });
});

describe('a track that is there already', () => {
  test('changes nothing, whatever the order of its fields, and says so', async () => {
    const tracks = [{ keys: [{ value: 1, at: 0 }], target: 'a.x', type: 'property' }, markers(undefined, 1)];
    const { isUnchanged, said } = await merged({ tracks }, [property('a.x', 1), markers(undefined, 1)]);
    expect(isUnchanged).toBe(true);
    expect(said).toBe('Already in the document, and left unchanged: "a.x", "marker".');
  });

  test('is refused if it differs, or replaced where it stands', async () => {
    const into = { tracks: [{ ...property('a.x', 1), name: 'mine' }, markers('a', 1), property('a.y', 1)] };
    const imported = [markers('a', 2), property('a.z', 2), property('a.x', 2)];
    await expect(merged(into, imported)).rejects.toThrow(/"a", "a.x".*the option "replace"/);
    const { document } = await merged(into, imported, { replace: true });
    expect(document.tracks).toEqual([property('a.x', 2), markers('a', 2), property('a.y', 1), property('a.z', 2)]);
  });

  test('loses the comments inside it when it is replaced, and keeps those around it', async () => {
    const around = (track) => `{\n  "tracks": [\n    // above\n    ${track}, // beside\n    {}\n  ]\n}`;
    const before = around('{ "name": "a", /* inside */ "type": "marker", "markers": [] }');
    expect((await merged(before, [markers('a', 1)], { replace: true })).text).toBe(around(ONE));
  });

  test('does not clash with one of another type, or if neither has a name', async () => {
    const into = { tracks: [{ type: 'cue', name: 'a', cues: [] }, markers(undefined, 1)] };
    expect((await merged(into, [markers('a', 2), markers(undefined, 3)])).document.tracks).toHaveLength(4);
  });

  test('with a marker of the same name is remarked on', async () => {
    expect((await merged({ tracks: [markers('a', 1)] }, [markers('b', 1, 2)])).said).toContain('called "m1" already');
  });
});

describe("the document's settings", () => {
  test('win, with a remark on each that differs', async () => {
    const imported = { fps: 30, duration: 10, language: 'de', tracks: [markers('a', 1)] };
    const { document, said } = await merged({ fps: 24, duration: 5 }, imported);
    expect(document).toEqual({ version: 1, fps: 24, duration: 5, tracks: imported.tracks });
    expect(said).toMatch(/keeps its "fps" of 24[^]*lasts 10 s[^]*"language" is left out/);
    expect((await merged({ fps: 30, duration: '300f', language: 'de' }, imported)).said).toBe('');
  });

  test('an import that reaches past the end is remarked on', async () => {
    expect((await merged({ fps: 25, duration: '00:00:02:00' }, [markers('a', 3)])).said).toContain(
      'until 3 s, but the document ends at 2 s',
    );
  });
});

test('any layout keeps every character, compiles, and is unchanged by a second merge; or is refused', async () => {
  const name = fc.constantFrom('a', 'b', '__proto__');
  const at = fc.nat(4);
  const few = (item) => fc.array(item, { maxLength: 3 });
  const localized = (item) => fc.oneof(item, fc.record({ en: item, de: item }, { requiredKeys: ['en'] }));
  const keys = few(fc.record({ at, viseme: name }));
  const clip = fc.oneof(name, fc.record({ src: name, visemes: keys }, { requiredKeys: ['src'] }));
  const line = { id: name, at, duration: at, speaker: name, text: fc.string() };
  const required = { requiredKeys: ['at', 'duration', 'text'] };
  const track = (type, fields) => fc.record({ type: fc.constant(type), name, ...fields });
  const shared = [
    track('property', { target: fc.constantFrom('a.x', 'a.y'), keys: few(fc.record({ at, value: at })) }),
    track('mouth', { target: fc.constant('a.x'), keys }),
  ];
  const spoken = fc.record(
    {
      ...line,
      text: localized(line.text),
      audio: localized(
        fc.oneof(
          clip,
          clip.map((one) => [one]),
        ),
      ),
    },
    required,
  );
  const existing = fc.record(
    {
      version: fc.constant(1),
      language: fc.constant('en'),
      tracks: few(fc.oneof(...shared, track('dialogue', { lines: few(spoken) }))),
    },
    { requiredKeys: ['version'] },
  );
  const imported = few(fc.oneof(...shared, track('dialogue', { lines: few(fc.record(line, required)) })));
  const options = fc.record(
    { replace: fc.boolean(), line: name, language: fc.constantFrom('de', 'en', 'fr', '__proto__') },
    { requiredKeys: [] },
  );
  const gaps = fc.array(fc.constantFrom('', '', ' ', '\n', '\r\n\t', '\r', '/* ], */', '// "}, /*\n'), {
    minLength: 1,
    maxLength: 23,
  });

  const holds = fc.asyncProperty(
    existing,
    gaps,
    fc.boolean(),
    imported,
    options,
    async (document, spaces, trails, tracks, settings) => {
      const tokens = JSON.stringify(document).match(/"(\\.|[^"\\])*"|\d+|./g);
      const comma = (token, index) => (trails && '}]'.includes(token) && !'{['.includes(tokens[index - 1]) ? ',' : '');
      const before = tokens.map((token, index) => comma(token, index) + spaces[index % spaces.length] + token).join('');
      const first = await merged(before, tracks, settings).catch((error) => {
        if (!(error instanceof FormatError)) throw error;
      });
      if (!first) return;
      compileTimeline(first.document);
      if (!settings.replace)
        expect([...before].reduce((from, letter) => first.text.indexOf(letter, from) + 1 || Infinity, 0)).toBeLessThan(
          Infinity,
        );
      // Subtitles that first came as a track may overlap one another, and then be matched in another way.
      if (settings.language && !before.includes('"duration"')) return;
      expect((await merged(first.text, tracks, settings)).text).toBe(first.text);
    },
  );
  await fc.assert(holds, { seed: 6, numRuns: casesOf(400) });
});
