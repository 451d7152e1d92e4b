import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { differencesOf } from '../../../../lib/tools/studio/merge/three-way-merge.ts';
import { describePlace } from '../../../../lib/tools/studio/merge/describe-difference.ts';
import { merge, versionsOf } from '../../../../lib/tools/studio/merge/merge-without-new-errors.ts';
import { DocumentSource } from '../../../../lib/formats/json/document-source.ts';
import { editorOf, WRITTEN } from '../support.js';

const BASE = `{
  "version": 1,
  "tracks": [
    { "type": "dialogue", "lines": [{ "id": "hi", "at": 1, "duration": 1, "text": "Hi" }] },
    { "type": "cue", "cues": [
      { "at": 1, "name": "a" }, // first
      { "at": 5, "name": "b" }
    ] },
    { "type": "property", "target": "Door.position.x", "keys": [{ "at": 0, "value": 0 }, { "at": 4, "value": 1 }] }
  ]
}`;

/** Each side is a list of replacements in the text, so that nothing but the content says which item is which. */
async function merged(own, other, text = BASE) {
  const edited = (changes) =>
    changes.reduce((result, [from, to]) => (expect(result).toContain(from), result.replace(from, to)), text);
  const editor = await editorOf(text);
  const [base, state] = [editor.source.value, editor.state.value];
  const open = (changes) => DocumentSource.open(edited(changes), 'a.json', base);
  const { kept, alternative } = merge({ base, own: open(own), other: open(other) }, state, 'other');
  for (const source of [kept, alternative ?? kept]) {
    expect(parse(source.text)).toEqual(source.document);
    expect(state.with(source.document).errors.length).toBe(state.errors.length);
  }
  const asked = alternative && differencesOf(versionsOf({ base: kept, own: kept, other: alternative }, state));
  return { kept, alternative, asked: asked?.map(describePlace) ?? [], both: () => edited([...own, ...other]) };
}

const cuesOf = ({ document }) => document.tracks[1].cues;
const addCue = (cue) => ['{ "at": 5, "name": "b" }', `${cue},\n      { "at": 5, "name": "b" }`];
const addTrack = (track) => ['"value": 1 }] }', `"value": 1 }] },\n    ${track}`];

describe('changes to different things merge with no question', () => {
  test.each([
    ['two fields of one item', ['"at": 5', '"at": 6'], ['"b"', '"c"']],
    ['two fields on one line of text', ['"Hi"', '"Hello"'], ['"duration": 1', '"duration": 2']],
    ['a value and a comment', ['"at": 5', '"at": 6'], ['// first', '// the first']],
    ['a key and the target of its track', ['"value": 1', '"value": 2'], ['position.x', 'position.y']],
    ['a move and a new value of one key', ['"at": 4', '"at": 3'], ['"value": 1', '"value": 2']],
    ['a removal and an edit beside it', [', { "at": 4, "value": 1 }', ''], ['"value": 0', '"value": 7']],
  ])('%s', async (_, own, other) => {
    const { kept, asked, both } = await merged([own], [other]);
    expect([kept.text, asked]).toEqual([both(), []]);
  });

  test('items that both sides add stay in order of time, and one that both add is there once', async () => {
    const same = addCue('{ "at": 4, "name": "same" }');
    const { kept, asked } = await merged(
      [addCue('{ "at": 2, "name": "x" }'), same],
      [addCue('{ "at": 3, "name": "y" }'), same],
    );
    expect([cuesOf(kept).map(({ name }) => name), asked]).toEqual([['a', 'x', 'y', 'same', 'b'], []]);
  });

  test('a track that both sides add for one property is one track', async () => {
    const track = (at) =>
      addTrack(`{ "type": "property", "target": "Door.scale.x", "keys": [{ "at": ${at}, "value": 2 }] }`);
    const { kept } = await merged([track(2)], [track(1)]);
    expect(kept.document.tracks.slice(3)).toMatchObject([{ keys: [{ at: 1 }, { at: 2 }] }]);
  });

  test('a new time follows a line that the other side has renamed', async () => {
    const sides = [[['"hi"', '"hello"']], [addCue('{ "at": "hi.end", "name": "x" }')]];
    for (const { kept, asked } of [await merged(...sides), await merged(...sides.toReversed())])
      expect([cuesOf(kept)[1], asked]).toEqual([{ at: 'hello.end', name: 'x' }, []]);
  });

  test('two markers that were given one name both stay, each with the times that hang on it', async () => {
    const marker = (at) => addTrack(`{ "type": "marker", "markers": [{ "name": "m", "at": ${at} }] }`);
    const { kept, asked } = await merged([marker(2), ['"at": 5', '"at": "m+1"']], [marker(3)]);
    expect([kept.document.tracks[3].markers, cuesOf(kept)[1].at, asked]).toEqual([
      [
        { name: 'm_2', at: 2 },
        { name: 'm', at: 3 },
      ],
      'm_2+1',
      [],
    ]);
  });

  test('a new frame keeps its moment if the other side has converted the frame rate, and its number if not', async () => {
    const text = BASE.replace('"version": 1,', '"version": 1, "fps": 60,').replace(
      '"at": 1, "name"',
      '"at": "60f", "name"',
    );
    const added = [addCue('{ "at": "120f", "name": "x" }')];
    const timesAfter = async (...changes) => cuesOf((await merged(added, changes, text)).kept).map(({ at }) => at);
    expect(await timesAfter(['60,', '30,'], ['60f', '30f'])).toEqual(['30f', '60f', 5]);
    expect(await timesAfter(['60,', '30,'])).toEqual(['60f', '120f', 5]);
  });

  test('a file that has been formatted keeps its new layout and the unsaved edit', async () => {
    const formatted = JSON.stringify(parse(BASE), undefined, '\t').replaceAll('\n', '\r\n');
    const { kept } = await merged([['"Hi"', '"Hello"']], [[BASE, formatted]]);
    expect(kept.text).toBe(formatted.replace('"Hi"', '"Hello"'));
  });

  test('any two different numbers of a full document', async () => {
    const places = [
      '"offset": 1',
      '"duration": 3',
      '"speed": 2',
      '"blend": 1',
      '"at": 10',
      '"count": 1e2',
      '"at": 2.5',
    ];
    const change = (place) => [place, place.replace(/[\d.e]+$/, (number) => Number(number) + 0.25)];
    const property = fc.asyncProperty(fc.shuffledSubarray(places, { minLength: 2 }), async ([first, ...rest]) => {
      const { kept, asked, both } = await merged([change(first)], rest.map(change), WRITTEN);
      expect([kept.text, asked]).toEqual([both(), []]);
    });
    await fc.assert(property, { seed: 18, numRuns: 30 });
  });
});

describe('changes that do not go together are asked about, and all else is in both answers', () => {
  test.each([
    ['one field', ['"Hi"', '"Hello"'], ['"Hi"', '"Hey"'], ['dialogue › hi at 1 s › text']],
    [
      'a removal and an edit of one item',
      [', { "at": 4, "value": 1 }', ''],
      ['"value": 1', '"value": 2'],
      ['Door.position.x › at 4 s'],
    ],
    [
      'two new keys at one time',
      ['{ "at": 4,', '{ "at": 2, "value": 5 }, { "at": 4,'],
      ['{ "at": 4,', '{ "at": 2, "value": 6 }, { "at": 4,'],
      ['Door.position.x › at 2 s › value'],
    ],
    [
      'a key that is moved to where the other side has added one',
      ['"at": 4', '"at": 2'],
      ['{ "at": 4,', '{ "at": 2, "value": 6 }, { "at": 4,'],
      ['Door.position.x › at 2 s › at', 'Door.position.x › at 2 s'],
    ],
    [
      'a line that is removed, and a new cue that hangs on it',
      ['{ "id": "hi", "at": 1, "duration": 1, "text": "Hi" }', ''],
      addCue('{ "at": "hi.end", "name": "x" }'),
      ['dialogue › hi at 1 s', 'cue › x at hi.end'],
    ],
  ])('%s', async (_, own, other, places) => {
    const { kept, alternative, asked } = await merged([own, ['"a"', '"own"']], [other, ['"b"', '"other"']]);
    expect(asked).toEqual(places);
    for (const { text } of [kept, alternative]) expect(text).toMatch(/"own"[^]*"other"/);
  });
});

test('another text of a document keeps the objects that have not changed, so they are not compiled again', async () => {
  const first = DocumentSource.open(BASE, 'a.json');
  const { document } = DocumentSource.open(BASE.replace('"at": 5', '"at": 6'), 'a.json', first);
  const isSame = (read) => read(document) === read(first.document);
  const parts = [(d) => d.tracks[0], (d) => d.tracks[1].cues[0], (d) => d.tracks[1].cues[1]];
  expect(parts.map(isSame)).toEqual([true, true, false]);
});
