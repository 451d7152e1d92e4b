import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { moveDraft } from '../../../../lib/tools/studio/storage/move-draft-to-server-id.ts';
import { revise, reviseAt } from '../../../../lib/compiler/json/immutable-json.ts';
import { memoryBrowser, memoryServer, noServer, openPage } from './memory-pages.js';
import { documentIn, editorOf, textIn } from '../support.js';

const FILE = `{
  "version": 1, "name": "a", "duration": 20,
  "tracks": [
    { "type": "cue", "cues": [
      { "at": 1, "name": "one" }, // first
      { "at": 9, "name": "nine" }
    ] }
  ]
}`;
const named = (name) => FILE.replace('"a"', `"${name}"`);
const CUES = ['tracks', 0, 'cues'];
const addCue =
  (name, at = 15) =>
  (document) =>
    reviseAt(document, CUES, [...document.tracks[0].cues, { at, name }]);
const setCue = (index, field, value) => (document) => reviseAt(document, [...CUES, index, field], value);
const removeCue = (index) => (document) => reviseAt(document, [...CUES, index], undefined);
const cuesIn = ({ editor }) => documentIn(editor).tracks[0].cues.map(({ name, at }) => `${name} ${at}`);
const askedIn = ({ saving }) =>
  saving.questions.asked.value.flatMap(({ differences }) => differences.map(({ own, other }) => [own, other]));
const poll = () => vi.advanceTimersByTimeAsync(1000);

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp(makeServer = memoryServer, text = FILE) {
  const disk = { text };
  const [server, browser] = [makeServer(disk), memoryBrowser()];
  return { disk, server, browser, open: (profile = browser) => openPage(server, profile, editorOf) };
}

describe.each([
  ['a server', memoryServer],
  ['the browser alone', noServer],
])('pages that share a document through %s', (_, makeServer) => {
  async function twoPages() {
    const all = setUp(makeServer);
    return { ...all, first: await all.open(), second: await all.open() };
  }

  test("see each other's edits at once, and each undoes and redoes only its own", async () => {
    const { first, second } = await twoPages();
    await first.edit(removeCue(0));
    await second.saving.sync();
    await second.rename('b');
    await first.saving.sync();
    expect([cuesIn(second), documentIn(first.editor).name]).toEqual([['nine 9'], 'b']);
    expect([first.editor.undo().extent, first.editor.undo()]).toEqual(['all', undefined]);
    await poll();
    expect([textIn(first.editor), textIn(second.editor)]).toEqual([named('b'), named('b')]);
    first.editor.redo();
    await poll();
    second.editor.undo();
    await poll();
    expect([cuesIn(first), documentIn(first.editor).name]).toEqual([['nine 9'], 'a']);
  });

  test('undo leaves what another page has changed since', async () => {
    const { first, second } = await twoPages();
    await first.edit((document) => revise(setCue(1, 'at', 8)(document), { name: 'b' }));
    await first.edit(setCue(0, 'at', 2));
    await poll();
    await second.edit((document) => revise(setCue(0, 'at', 3)(document), { name: 'c' }));
    await poll();
    expect([first.editor.undo().extent, first.editor.undo().extent]).toEqual(['none', 'part']);
    expect([cuesIn(first), documentIn(first.editor).name]).toEqual([['one 3', 'nine 9'], 'c']);
  });

  test("undo of a new track takes out its own item, and leaves another page's", async () => {
    const { first, second } = await twoPages();
    const marker = (name) => ({ name, at: 1 });
    await first.edit((d) => revise(d, { tracks: [...d.tracks, { type: 'marker', markers: [marker('x')] }] }));
    await poll();
    await second.edit((d) => reviseAt(d, ['tracks', 1, 'markers'], [...d.tracks[1].markers, marker('y')]));
    await poll();
    first.editor.undo();
    expect(documentIn(first.editor).tracks[1].markers).toEqual([marker('y')]);
  });

  test("a drag is not disturbed, and merges with another page's edit when it ends", async () => {
    const { first, second } = await twoPages();
    const drag = first.editor.begin('');
    drag.update(({ document }) => setCue(0, 'at', 2)(document));
    await poll();
    expect(cuesIn(second)).toEqual(['one 2', 'nine 9']);
    await second.edit(setCue(0, 'name', 'uno'));
    drag.update(({ document }) => setCue(0, 'at', 3)(document));
    await poll();
    drag.finish();
    await poll();
    expect([first, second].map(cuesIn)).toEqual(Array(2).fill(['uno 3', 'nine 9']));
  });

  test('two edits of one field at one moment are asked about in both pages, until either answers', async () => {
    const { first, second } = await twoPages();
    await Promise.all([first.rename('b'), second.rename('c')]);
    await poll();
    expect([askedIn(first)[0].toSorted(), askedIn(second)]).toEqual([['b', 'c'], askedIn(first)]);
    const [[, other]] = askedIn(first);
    second.saving.questions.take(second.saving.questions.asked.value[0]);
    await poll();
    expect([textIn(first.editor), askedIn(first), await first.saving.save()]).toEqual([named(other), [], true]);
  });

  test('work is called recovered, and can be dropped, only where no other page is open', async () => {
    const { open } = setUp(makeServer);
    const first = await open();
    await first.rename('b');
    first.leave();
    const second = await open();
    expect([textIn(second.editor), second.saving.isRecovered.value, second.editor.undo()]).toEqual([
      named('b'),
      true,
      undefined,
    ]);
    const third = await open();
    await third.edit(addCue('new'));
    await second.saving.revert();
    await poll();
    expect([second, third].map(({ saving }) => saving.isRecovered.value)).toEqual([false, false]);
    expect([documentIn(third.editor).name, cuesIn(third).length]).toEqual(['b', 3]);
  });

  test('an edit in the last moment of a page comes back, and going back to the file can be undone', async () => {
    const { open } = setUp(makeServer);
    const first = await open();
    first.editor.edit('', ({ document }) => revise(document, { name: 'b' }));
    first.leave();
    const { editor, saving } = await open();
    await saving.revert();
    await poll();
    expect([textIn(editor), saving.isDirty.value]).toEqual([FILE, false]);
    expect((editor.undo(), textIn(editor))).toBe(named('b'));
  });
});

describe('the draft', () => {
  test('is gone once the work is saved or undone', async () => {
    const { disk, server, open } = setUp();
    const { editor, saving, rename } = await open();
    await rename('b');
    expect([server.place.draft.endsWith(named('b')), saving.isDirty.value, disk.text]).toEqual([true, true, FILE]);
    await saving.save();
    expect([disk.text, server.place.draft, saving.isDirty.value]).toEqual([named('b'), undefined, false]);
    await rename('c');
    editor.undo();
    await poll();
    expect([server.place.draft, saving.isDirty.value]).toEqual([undefined, false]);
  });

  test('of another page is read once, and receiving it starts no further poll', async () => {
    const { open } = setUp();
    const [first, second] = [await open(), await open(memoryBrowser())];
    await vi.advanceTimersByTimeAsync(20);
    await first.rename('b');
    const read = vi.spyOn(second.store, 'read');
    await second.saving.sync();
    await vi.advanceTimersByTimeAsync(100);
    expect([textIn(second.editor), read.mock.calls.length]).toEqual([named('b'), 1]);
  });

  test('has a drag that is never let go', async () => {
    const { open } = setUp();
    const { editor, crash } = await open();
    editor.begin('').update(({ document }) => revise(document, { name: 'b' }));
    await vi.advanceTimersByTimeAsync(200);
    crash();
    expect(textIn((await open(memoryBrowser())).editor)).toBe(named('b'));
  });

  test('comes back from the browser if the server has lost it, and merges with a file that has changed', async () => {
    const { disk, server, open } = setUp();
    const first = await open();
    await first.edit(addCue('new'));
    first.crash();
    [server.place.draft, disk.text] = [undefined, named('b')];
    server.restart();
    await open(memoryBrowser());
    const page = await open();
    expect([cuesIn(page).at(-1), documentIn(page.editor).name, askedIn(page)]).toEqual(['new 15', 'b', []]);
  });

  test('of a browser that was away does not bring back, unasked, what was saved and then removed', async () => {
    const { server, open } = setUp();
    const away = await open();
    await away.edit((document) => revise(addCue('new')(document), { name: 'b' }));
    away.crash();
    const other = await open(memoryBrowser());
    await other.edit(removeCue(2));
    await other.saving.save();
    await vi.advanceTimersByTimeAsync(4000);
    server.restart();
    const page = await open();
    expect([textIn(page.editor), askedIn(page)]).toEqual([named('b'), [[undefined, { at: 15, name: 'new' }]]]);
  });

  test('of a browser that was away does not double, unasked, an item that was moved and then saved', async () => {
    const { server, open } = setUp();
    const away = await open();
    await away.edit(addCue('new'));
    away.crash();
    const other = await open(memoryBrowser());
    await other.edit(setCue(2, 'at', 16));
    await other.saving.save();
    await vi.advanceTimersByTimeAsync(4000);
    server.restart();
    const page = await open();
    expect([cuesIn(page), askedIn(page)]).toEqual([['one 1', 'nine 9', 'new 16'], [[16, 15]]]);
  });

  test('is followed when someone edits its text by hand', async () => {
    const { server, open } = setUp();
    const { editor, rename } = await open();
    await rename('b');
    server.place.draft = server.place.draft.replace('"b"', '"c"');
    await poll();
    expect(textIn(editor)).toBe(named('c'));
  });

  test('that the server keeps refusing is stored in the browser once, and not once for each attempt', async () => {
    const { browser, open } = setUp();
    const { store, rename } = await open();
    store.replaceDraft = () => Promise.reject(new Error('Too large.'));
    await rename('b');
    await poll();
    expect([...browser.place.unsent.values()].map(({ sent }) => sent.length)).toEqual([1]);
  });

  test("works on, and says so, if a closed page's edits cannot be opened", async () => {
    const { disk, browser, open } = setUp();
    const [base, work] = [FILE, '{ "version": 1000 }'].map((text) => ({ text, questions: [] }));
    browser.place.unsent.set('closed', { base, work, sent: [] });
    const { saving, rename } = await open();
    await rename('b');
    expect([await saving.save(), disk.text, browser.place.unsent.has('closed')]).toEqual([true, named('b'), true]);
    expect(saving.error.value).toMatch(/cannot be opened, and is left as it is.*newer version/s);
  });

  test('is kept by the browser or the server, and the user is told if neither can', async () => {
    const { server, browser, open } = setUp();
    const { saving, rename } = await open();
    server.place.isReadOnly = true;
    await rename('b');
    expect(saving.draftState.value).toBe('kept');
    browser.place.isBroken = true;
    await rename('c');
    expect(saving.draftState.value).toBe('failed');
    server.place.isReadOnly = false;
    await rename('d');
    expect(saving.draftState.value).toBe('kept');
    server.kill();
    await rename('e');
    expect(saving.draftState.value).toBe('failed');
  });

  test('that a newer twopop has written is spared by a page that is left open, which says so', async () => {
    const { server, open } = setUp();
    const { saving, rename, leave } = await open();
    const newer = (server.place.draft = '// twopop-draft {"version":3}\n');
    await rename('b');
    expect([server.place.draft, saving.error.value]).toEqual([newer, expect.stringContaining('newer twopop')]);
    leave();
    expect(textIn((await open()).editor)).toBe(named('b'));
  });
});

describe('a server that dies', () => {
  test.each(['before', 'after'])('%s it has stored an edit leaves that edit in the document once', async (fails) => {
    const { server, open } = setUp();
    const first = await open();
    server.fails = fails;
    await first.edit(addCue('new'));
    await first.edit(setCue(2, 'at', 16));
    expect([first.saving.error.value, first.saving.draftState.value]).toEqual(['Gone.', 'kept']);
    first.leave();
    server.restart();
    const page = await open();
    expect([cuesIn(page), askedIn(page)]).toEqual([['one 1', 'nine 9', 'new 16'], []]);
  });

  test.each(['before', 'after'])('%s it has written the file loses nothing, and causes no question', async (fails) => {
    const { disk, server, open } = setUp();
    const page = await open();
    const { saving, store } = page;
    await page.edit(addCue('new'));
    const { save } = store;
    store.save = (given) => ((server.fails = fails), (store.save = save)(given));
    expect([await saving.save(), saving.error.value]).toEqual([false, 'a.json was not saved. Gone.']);
    await page.edit(setCue(2, 'at', 16));
    disk.text = disk.text.replace('"a"', '"b"');
    server.restart();
    await poll();
    expect([saving.error.value, await saving.save()]).toEqual([undefined, true]);
    expect([cuesIn(page), disk.text]).toEqual([['one 1', 'nine 9', 'new 16'], expect.stringMatching(/"b"[^]*16/)]);
  });
});

describe('a change to the file', () => {
  test('is reloaded in every page. Undo leaves it, and a button takes it back', async () => {
    const { disk, open } = setUp();
    const pages = [await open(), await open(memoryBrowser())];
    disk.text = named('b');
    await poll();
    for (const { editor, saving, said } of pages)
      expect([textIn(editor), saving.isDirty.value, editor.undo(), said]).toEqual([
        named('b'),
        false,
        undefined,
        ['a.json changed on disk, and was reloaded.'],
      ]);
    pages[0].saving.disk.undoLastChange();
    await poll();
    expect([textIn(pages[1].editor), pages[1].saving.isDirty.value]).toEqual([FILE, true]);
  });

  test.each(['poll', 'save', 'crash'])('merges with unsaved work, when it is found by a %s', async (way) => {
    const { disk, open } = setUp();
    let page = await open();
    await page.rename('b');
    disk.text = FILE.replace('// first', '// theirs').replace('9,', '8,');
    const expected = disk.text.replace('"a"', '"b"');
    if (way === 'crash') page = (page.crash(), await open());
    else if (way === 'poll') await poll();
    expect([await page.saving.save(), disk.text, textIn(page.editor)]).toEqual([true, expected, expected]);
  });

  test('of the same things is asked about one by one, through a reload and a further change', async () => {
    const { disk, open } = setUp();
    const first = await open();
    await first.edit((document) => revise(setCue(1, 'at', 8)(document), { name: 'mine' }));
    disk.text = named('theirs').replace('9,', '7,').replace('20', '30');
    expect([await first.saving.save(), documentIn(first.editor).duration]).toEqual([false, 30]);
    first.crash();
    disk.text = disk.text.replace('7,', '6,');
    const page = await open(memoryBrowser());
    const { questions } = page.saving;
    expect(askedIn(page)).toEqual([
      ['mine', 'theirs'],
      [8, 6],
    ]);
    questions.keep(questions.asked.value[0], 0);
    questions.take(questions.asked.value[0], 0);
    expect([await page.saving.save(), disk.text]).toEqual([
      true,
      named('mine').replace('9,', '6,').replace('20', '30'),
    ]);
  });

  test.each([
    ['breaks', '{ "version": 1, <<<<<<<'],
    ['deletes', null],
  ])('that %s it is written over only when the user says so, and the studio still opens', async (_, text) => {
    const { disk, server, open } = setUp();
    const first = await open();
    await first.rename('b');
    disk.text = text;
    await poll();
    first.crash();
    server.restart();
    const { saving } = await open(memoryBrowser());
    expect([await saving.save(), disk.text, saving.conflict.value.source]).toEqual([false, text, undefined]);
    expect([await saving.overwrite(), disk.text, saving.conflict.value]).toEqual([true, named('b'), undefined]);
  });

  test('that breaks it for a while leaves no draft, and merges once it is fixed', async () => {
    const { disk, server, open } = setUp();
    const page = await open();
    disk.text = '<<<<<<<';
    await poll();
    expect(server.place.draft).toBeUndefined();
    await page.edit(addCue('new'));
    disk.text = named('b');
    await poll();
    expect([page.saving.conflict.value, documentIn(page.editor).name, cuesIn(page).length]).toEqual([
      undefined,
      'b',
      3,
    ]);
  });

  test('back to a text that was once saved is a change like any other', async () => {
    const { disk, open } = setUp();
    const { editor, saving, rename } = await open();
    await rename('b');
    await saving.save();
    for (const name of ['a', 'b']) {
      disk.text = named(name);
      await poll();
      expect(textIn(editor)).toBe(named(name));
    }
  });
});

test.each([
  ['as it is', (text) => text],
  ['formatted and edited', (text) => text.replace('20', '30').replaceAll('  ', '\t')],
])("with no server, a download that takes the file's place %s merges with later edits", async (_, change) => {
  const { disk, server, open } = setUp(noServer);
  const first = await open();
  await first.edit(addCue('new'));
  expect([await first.saving.save(), first.saving.isDirty.value]).toEqual([true, false]);
  await first.edit(setCue(2, 'at', 16));
  disk.text = change(server.downloads[0]);
  const second = await open();
  await poll();
  for (const { editor } of [first, second]) expect(textIn(editor)).toBe(disk.text.replace('15', '16'));
});

test.each([
  ['moved', (text) => text.replace('15', '16'), ['one 1', 'nine 9', 'new 16']],
  ['removed', (text) => text.replace(/,\s*\{ "at": 15.*?\}/, ''), ['one 1', 'nine 9']],
])('with no server, a new item that was downloaded and then %s in the file is asked about', async (_, change, cues) => {
  const { disk, server, open } = setUp(noServer);
  const first = await open();
  await first.edit((document) => revise(addCue('new')(document), { name: 'b' }));
  await first.saving.save();
  first.crash();
  disk.text = change(server.downloads[0]);
  const page = await open();
  expect(askedIn(page)).toEqual([[{ at: 15, name: 'new' }, undefined]]);
  page.saving.questions.take(page.saving.questions.asked.value[0]);
  expect(cuesIn(page)).toEqual(cues);
});

test('going back to the file is offered only until the first new edit', async () => {
  const { open } = setUp();
  const first = await open();
  await first.rename('b');
  first.crash();
  const { saving, edit } = await open();
  expect(saving.isRecovered.value).toBe(true);
  await edit(addCue('new'));
  expect(saving.isRecovered.value).toBe(false);
});

test.each([
  ['comes along', FILE, named('c')],
  ["comes along after a download has taken the file's place", named('b'), named('c')],
  ['stays where it is if the file is another', named('other'), named('other')],
])('when a game gets the plug-in, the work that was done without it %s', async (_, file, expected) => {
  const { disk, browser, open } = setUp(noServer);
  const first = await open();
  await first.rename('b');
  await first.saving.save();
  await first.rename('c');
  first.crash();
  disk.text = file;
  const places = { address: browser.place, id: {} };
  await moveDraft(
    'address',
    { id: 'id', opened: file },
    {
      readDraft: async (id) => places[id].draft,
      replaceDraft: async (id, old, draft) => places[id].draft === old && ((places[id].draft = draft), true),
    },
  );
  const page = await openPage(memoryServer(disk), memoryBrowser(places.id), editorOf);
  expect([textIn(page.editor), askedIn(page), places.address.draft === '']).toEqual([expected, [], expected !== file]);
});

test('a document that a game could not play is saved only when the user insists', async () => {
  const invalid = FILE.replace('"at": 9', '"at": "gone.end"');
  const { disk, open } = setUp(memoryServer, invalid);
  const { saving, rename, edit } = await open();
  await rename('b');
  expect([await saving.save(), saving.isSaveHeld.value, disk.text]).toEqual([false, true, invalid]);
  expect([await saving.saveAnyway(), saving.isSaveHeld.value, disk.text]).toEqual([
    true,
    false,
    invalid.replace('"a"', '"b"'),
  ]);
  await rename('c');
  await saving.save();
  await edit(setCue(1, 'at', 9));
  expect([saving.isSaveHeld.value, await saving.save(), disk.text]).toEqual([false, true, named('c')]);
});
