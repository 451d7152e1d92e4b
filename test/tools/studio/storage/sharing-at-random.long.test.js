import { parse } from 'jsonc-parser';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { revise, reviseAt } from '../../../../lib/compiler/json/immutable-json.ts';
import { DocumentSource } from '../../../../lib/formats/json/document-source.ts';
import { random as seeded } from '../../../support/signals.js';
import { memoryBrowser, memoryServer, openPage } from './memory-pages.js';
import { documentIn, editorOf, textIn } from '../support.js';

const AUTHORS = ['p0', 'p1', 'p2', 'disk'];
const FILE = `// A scene.
{
  "version": 1, "name": "start", "duration": 5000,
  "tracks": [
    { "type": "cue", "cues": [{ "at": 0, "name": "shared", "data": {} }] },
    { "type": "property", "target": "Door.position.x", "keys": [{ "at": 0, "value": -1 }] }
  ]
}
`;
const LISTS = [
  ['tracks', 0, 'cues'],
  ['tracks', 1, 'keys'],
];

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** An author owns the items whose time leaves its number as the remainder, and one field of the first cue. */
const owns = (author, { at }) => at > 0 && at % 4 === AUTHORS.indexOf(author);
function shareOf(author, { tracks: [{ cues }, { keys }] }) {
  const byTime = (items) => items.filter((item) => owns(author, item)).sort((a, b) => a.at - b.at);
  return { cues: byTime(cues), keys: byTime(keys), field: cues[0].data[author] };
}

/** Adds, moves, changes or removes something of an author's. `serial` is different for each edit. */
function editAtRandom(document, author, serial, pick) {
  const path = pick(LISTS);
  const list = document.tracks[path[1]][path[2]];
  const mine = list.filter((item) => owns(author, item));
  const item = pick(mine);
  const at = 4 * serial + AUTHORS.indexOf(author);
  const content = path[2] === 'cues' ? { name: `cue${serial}` } : { value: serial };
  const withList = (items) =>
    reviseAt(
      document,
      path,
      items.toSorted((a, b) => a.at - b.at),
    );
  const change = (fields) => withList(list.map((each) => (each === item ? revise(item, fields) : each)));
  const add = () => withList([...list, { at, ...content }]);
  const remove = () => withList(list.filter((each) => each !== item));
  if (!item) return add();
  const setField = () => reviseAt(document, [...LISTS[0], 0, 'data', author], serial);
  return pick([mine.length < 6 ? add : remove, add, remove, () => change({ at }), () => change(content), setField])();
}

const SEEDS = Array.from({ length: Number(process.env.TWOPOP_SHARING_SEEDS ?? 2) }, (_, index) => index + 1);

test.each(SEEDS)(
  'three pages end with one document that has every edit, through every mishap (seed %i)',
  async (seed) => {
    const signed = seeded(seed);
    const random = () => (signed() + 1) / 2;
    const pick = (list) => list[Math.floor(random() * list.length)];
    const disk = { text: FILE };
    const server = memoryServer(disk);
    // Each message takes up to 40 ms, so that edits, saves and deaths fall between any two steps of another page.
    server.delay = () => new Promise((resolve) => setTimeout(resolve, random() * 40));
    const settled = async (promise) => {
      let isDone = false;
      void promise.finally(() => (isDone = true));
      while (!isDone) await vi.advanceTimersByTimeAsync(10);
      return promise;
    };
    const shared = memoryBrowser();
    const browsers = [shared, shared, memoryBrowser()];
    const open = async (index) => ({
      ...(await settled(openPage(server, browsers[index], editorOf))),
      past: [],
      future: [],
    });
    const pages = [await open(0), await open(1), await open(2)];
    /** What each author has been shown as done. */
    const expected = Object.fromEntries(AUTHORS.map((author) => [author, shareOf(author, parse(FILE))]));
    /** All pages also set the document's name. A name may go only after a page has shown it. */
    const unseenNames = new Set();
    const counts = {};

    const actions = {
      edit({ editor, past, future }, author, serial) {
        expect(editor.edit('', ({ document }) => editAtRandom(document, author, serial, pick))).toBeUndefined();
        past.push(expected[author]);
        future.length = 0;
        expected[author] = shareOf(author, documentIn(editor));
      },
      undo: (page, author) => undoOrRedo(page, author, 'undo', page.past, page.future),
      redo: (page, author) => undoOrRedo(page, author, 'redo', page.future, page.past),
      rename({ editor, past, future }, author, serial) {
        unseenNames.delete(documentIn(editor).name);
        editor.edit('', ({ document }) => revise(document, { name: `name${serial}` }));
        unseenNames.add(`name${serial}`);
        past.push('name');
        future.length = 0;
      },
      save: ({ saving }) => void saving.save(),
      async reload(page, author) {
        page.leave();
        if (server.isDown()) server.restart();
        server.fails = undefined;
        pages[AUTHORS.indexOf(author)] = await open(AUTHORS.indexOf(author));
      },
      kill() {
        server.fails = pick(['before', 'after', undefined]);
        if (!server.fails) server.kill();
      },
      restart: () => server.isDown() && server.restart(),
      changeFile(_, __, serial) {
        const source = DocumentSource.open(disk.text, 'a.json');
        const next = source.with(editAtRandom(source.document, 'disk', serial, pick));
        disk.text = next.text.replace(/^\/\/.*/, `// Written ${serial}.`);
        expected.disk = shareOf('disk', next.document);
      },
      answer({ saving }) {
        for (const asked of saving.questions.asked.value) {
          // Nothing but the name has two authors.
          expect(asked.differences.map(({ path }) => path)).toEqual([['name']]);
          unseenNames.delete(asked.differences[0].other);
          saving.questions.keep(asked);
          counts.question = (counts.question ?? 0) + 1;
        }
      },
    };
    function undoOrRedo({ editor }, author, way, from, to) {
      const step = from.at(-1);
      // An undo of a name is left out, as it rightly does nothing once another page has set one.
      if (step === undefined || step === 'name') return;
      expect(editor[way]().extent).toBe('all');
      to.push(expected[author]);
      expected[author] = from.pop();
    }
    const weights = {
      edit: 50,
      undo: 12,
      redo: 5,
      rename: 4,
      save: 6,
      reload: 3,
      kill: 3,
      restart: 8,
      changeFile: 4,
      answer: 8,
    };
    const deck = Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name));

    for (let serial = 1; serial <= 1000; serial++) {
      const [name, index] = [pick(deck), pick([0, 1, 2])];
      counts[name] = (counts[name] ?? 0) + 1;
      await actions[name](pages[index], AUTHORS[index], serial);
      await vi.advanceTimersByTimeAsync(pick([0, 0, 10, 50, 300]));
      for (const [each, { editor }] of pages.entries())
        expect(shareOf(AUTHORS[each], documentIn(editor)), `step ${serial}, ${name}`).toEqual(expected[AUTHORS[each]]);
    }

    server.fails = undefined;
    actions.restart();
    await vi.advanceTimersByTimeAsync(5000);
    actions.answer(pages[0]);
    expect(await settled(pages[0].saving.save())).toBe(true);
    await vi.advanceTimersByTimeAsync(5000);

    const saved = parse(disk.text);
    expect(pages.map(({ editor }) => textIn(editor))).toEqual(Array(3).fill(disk.text));
    expect(pages.map(({ editor, saving }) => [editor.state.value.errors, saving.isDirty.value])).toEqual(
      Array(3).fill([[], false]),
    );
    expect(Object.fromEntries(AUTHORS.map((author) => [author, shareOf(author, saved)]))).toEqual(expected);
    expect([...unseenNames].filter((name) => name !== saved.name)).toEqual([]);
    expect([Object.keys(counts).length, server.place.draft]).toEqual([Object.keys(weights).length + 1, undefined]);
  },
);
