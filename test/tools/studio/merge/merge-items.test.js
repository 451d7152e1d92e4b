import { parse } from 'jsonc-parser';
import { describe, expect, test, vi } from 'vitest';
import { DocumentState } from '../../../../lib/tools/studio/document/document-state.ts';
import { merge } from '../../../../lib/tools/studio/merge/merge-without-new-errors.ts';
import { revise, reviseAt } from '../../../../lib/compiler/json/immutable-json.ts';
import { DocumentSource } from '../../../../lib/formats/json/document-source.ts';
import { documentIn, editorOf } from '../support.js';

const textOf = (tracks) => JSON.stringify({ version: 1, duration: 9000, tracks }, undefined, 1);
const cue = (name, at, more) => ({ at, name, ...more });
const cues = (...list) => ({ type: 'cue', cues: list });
const named = (name, ...list) => ({ ...cues(...list), name });
const key = (at, value, more) => ({ at, value, ...more });
const keys = (...list) => ({ type: 'property', target: 'Door.position.x', keys: list });
const DATA = { data: 1 };
const EASE = { ease: 'linear' };
const [a, b, c] = [cue('a', 1), cue('b', 2), cue('c', 3)];

/** Each version is a list of tracks, and is read from its text. It gives the tracks that are kept, and the other answer. */
async function merged(base, own, other) {
  const editor = await editorOf(textOf(base));
  const open = (tracks) => DocumentSource.open(textOf(tracks), 'a.json', editor.source.value);
  const sources = { base: editor.source.value, own: open(own), other: open(other) };
  const { kept, alternative } = merge(sources, editor.state.value, 'other');
  return [kept, alternative].map((source) => source && parse(source.text).tracks);
}

describe('an edit stays with its item, and there is no question, when the other side has', () => {
  const line = (id, at, text, more) => ({ id, at, duration: 1, text, ...more });
  const lines = (...list) => ({ type: 'dialogue', lines: list });
  test.each([
    [
      'given one key the value that another had',
      [keys(key(0, 1), key(4, 2))],
      [keys(key(0, 1), key(4, 2, EASE))],
      [keys(key(0, 2), key(4, 3))],
      [keys(key(0, 2), key(4, 3, EASE))],
    ],
    [
      'changed one of two equal keys and moved the other',
      [keys(key(0, 0), key(4, 0))],
      [keys(key(0, 0, EASE), key(4, 0))],
      [keys(key(0, 7), key(5, 0))],
      [keys(key(0, 7, EASE), key(5, 0))],
    ],
    [
      'numbered the lines again',
      [lines(line('l1', 2, 'A'), line('l2', 4, 'B'))],
      [lines(line('l1', 2, 'A', { speaker: 'Ann' }), line('l2', 4, 'B'))],
      [lines(line('l1', 0, 'New'), line('l2', 2, 'A'), line('l3', 4, 'B'))],
      [lines(line('l1', 0, 'New'), line('l2', 2, 'A', { speaker: 'Ann' }), line('l3', 4, 'B'))],
    ],
    [
      'renamed a track and changed an item of it',
      [named('x', a, b)],
      [named('x', a, b, c)],
      [named('y', a, cue('b', 2.5))],
      [named('y', a, cue('b', 2.5), c)],
    ],
    [
      'moved the first item of a track to the start of another',
      [cues(a, b), cues(c)],
      [cues(a, cue('b', 2, DATA)), cues(c)],
      [cues(b), cues(a, c)],
      [cues(cue('b', 2, DATA)), cues(a, c)],
    ],
    [
      'moved that item to another track',
      [named('x', a, b), named('y', c)],
      [named('x', a, cue('b', 2, DATA)), named('y', c)],
      [named('x', a), named('y', cue('b', 2.5), c)],
      [named('x', a), named('y', cue('b', 2.5, DATA), c)],
    ],
    [
      'moved that item to a new track',
      [named('x', a, b)],
      [named('x', a, cue('b', 2, DATA))],
      [named('x', a), named('y', b)],
      [named('x', a), named('y', cue('b', 2, DATA))],
    ],
    [
      'moved an item that is removed to another track',
      [named('x', a, b), named('y', c)],
      [named('x', a), named('y', c)],
      [named('x', a), named('y', b, c)],
      [named('x', a), named('y', c)],
    ],
    ['put the fields in another order', [cues(a, b)], [cues(a)], [cues(a, { name: 'b', at: 2 })], [cues(a)]],
    [
      'edited a list that holds something which is no item',
      [null, cues(a, 'note', b)],
      [null, cues(cue('a', 1, DATA), 'note', b)],
      [null, cues(a, 'note', cue('b', 4))],
      [null, cues(cue('a', 1, DATA), 'note', cue('b', 4))],
    ],
    ['removed such a thing too', [cues(a, null, b)], [cues(a, b)], [cues(a, cue('b', 4))], [cues(a, cue('b', 4))]],
    [
      'changed a field beside one called __proto__',
      [cues(cue('a', 1, { data: { ['__proto__']: 1, n: 1 } }))],
      [cues(cue('a', 1, { data: { ['__proto__']: 1, n: 2 } }))],
      [cues(cue('a', 2, { data: { n: 1 } }))],
      [cues(cue('a', 2, { data: { n: 2 } }))],
    ],
  ])('%s', async (_, base, own, other, both) => {
    expect(await merged(base, own, other)).toEqual([both, undefined]);
    expect(await merged(base, other, own)).toEqual([both, undefined]);
  });
});

test('two new tracks with different settings stay two, even if neither has a name', async () => {
  const audio = (at, more) => ({ type: 'audio', ...more, clips: [{ src: 'm.ogg', at, duration: 1 }] });
  const [tracks, alternative] = await merged([], [audio(0)], [audio(5, { mode: 'realtime' })]);
  expect([tracks, alternative]).toEqual([[audio(5, { mode: 'realtime' }), audio(0)], undefined]);
});

test('an item that the two sides have moved to different tracks is asked about, and is in each answer once', async () => {
  const inTrack = (index) => ['x', 'y', 'z'].map((name, each) => (each === index ? named(name, a) : named(name)));
  expect(await merged(inTrack(0), inTrack(1), inTrack(2))).toEqual([inTrack(1), inTrack(2)]);
});

test('a key that comes to hide another is asked about, although the track already had such a pair', async () => {
  const hidden = [key(0, 0), key(0, 1)];
  const sides = [[keys(...hidden, key(2, 5))], [keys(...hidden, key(2, 6), key(4, 5))]];
  expect(await merged([keys(...hidden, key(4, 5))], ...sides)).toEqual(sides);
});

test('hundreds of changes that do not go together are found without compiling the document for each', async () => {
  const many = (make) => Array.from({ length: 200 }, (_, index) => make(index));
  const base = many((index) => key(2 * index, index));
  const rest = cues(...Array(1000).fill(a));
  const own = [keys(...many((index) => key(2 * index + 1, index))), rest];
  const other = [keys(...base.flatMap((each) => [each, key(each.at + 1, -1)])), rest];
  const compile = vi.spyOn(DocumentState.prototype, 'with');
  expect(await merged([keys(...base), rest], own, other)).toEqual([own, other]);
  expect(compile.mock.calls.length).toBeLessThan(200);
  compile.mockRestore();
});

describe('undo of a move to another track', () => {
  async function undoAfter(...tracks) {
    const editor = await editorOf(textOf([named('x', a), named('y', c)]));
    editor.edit('', ({ document }) => {
      const [x, y] = document.tracks;
      return reviseAt(document, ['tracks'], [revise(x, { cues: [] }), revise(y, { cues: [...x.cues, ...y.cues] })]);
    });
    editor.receive(DocumentSource.open(textOf(tracks), 'a.json', editor.source.value));
    return [editor.undo().extent, documentIn(editor).tracks];
  }

  test("takes the item back with another page's edit of it", async () => {
    const edited = cue('a', 1, DATA);
    expect(await undoAfter(named('x'), named('y', edited, c))).toEqual(['all', [named('x', edited), named('y', c)]]);
  });

  test('does not bring back an item that another page has removed', async () => {
    expect(await undoAfter(named('x'), named('y', c))).toEqual(['none', [named('x'), named('y', c)]]);
  });

  test('leaves the item where it is if another page has removed its old track', async () => {
    expect(await undoAfter(named('y', a, c))).toEqual(['none', [named('y', a, c)]]);
  });
});
