import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { revise } from '../../lib/studio/text/fields.ts';
import { openSaving, placeOf, textIn } from './support.js';

const named = (name) => `{ "version": 1, "name": "${name}" }`;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const open = (disk = { text: named('a'), places: [placeOf()] }) => openSaving(disk);

test('work is soon in its draft, comes back after a crash, and leaves none once it is saved or undone', async () => {
  const first = await open();
  await first.rename('b');
  const { disk, editor, saving, rename } = await open(first.disk);
  expect([textIn(editor), saving.isDirty.value, saving.isRecovered.value, disk.text]).toEqual([
    named('b'),
    true,
    true,
    named('a'),
  ]);
  await saving.save();
  expect([disk.text, disk.places[0].draft, saving.isDirty.value]).toEqual([named('b'), undefined, false]);
  await rename('c');
  editor.undo();
  await vi.advanceTimersByTimeAsync(60);
  expect([disk.places[0].draft, saving.isDirty.value]).toEqual([undefined, false]);
});

test('a drag that is never let go is in the draft too', async () => {
  const { disk, editor } = await open();
  editor.begin('').update(({ document }) => revise(document, { name: 'b' }));
  await vi.advanceTimersByTimeAsync(300);
  expect(textIn((await open(disk)).editor)).toBe(named('b'));
});

test('a file that changes under no unsaved work is reloaded, and that can be undone', async () => {
  const { disk, editor, saving, poll } = await open();
  disk.text = named('theirs');
  await poll();
  await poll();
  expect([textIn(editor), saving.isDirty.value]).toEqual([named('theirs'), false]);
  expect((editor.undo(), textIn(editor))).toBe(named('a'));
});

test.each(['poll', 'save', 'crash'])(
  'one that changes under unsaved work is a conflict, found by a %s',
  async (way) => {
    let studio = await open();
    await studio.rename('mine');
    studio.disk.text = named('theirs');
    if (way === 'crash') studio = await open(studio.disk);
    else await (way === 'poll' ? studio.poll() : studio.saving.save());
    const { disk, editor, saving } = studio;
    expect([await saving.save(), disk.text, textIn(editor)]).toEqual([false, named('theirs'), named('mine')]);
    saving.takeTheirs();
    expect(textIn(editor)).toBe(named('theirs'));
    editor.undo();
    expect([await saving.save(), disk.text]).toEqual([true, named('mine')]);
  },
);

test.each([
  ['broken', '{ "version": 1, <<<<<<<'],
  ['deleted', null],
])('one that is %s is written over only when the user says so', async (_, text) => {
  const { disk, saving, poll } = await open();
  disk.text = text;
  await poll();
  expect([await saving.save(), disk.text, saving.conflict.value.source]).toEqual([false, text, undefined]);
  expect([await saving.overwrite(), disk.text]).toEqual([true, named('a')]);
});

test.each(['before', 'after'])(
  'a server that dies %s it has written loses nothing, and causes no conflict',
  async (fails) => {
    const { disk, saving, rename, poll } = await open();
    await rename('b');
    disk.fails = fails;
    expect([await saving.save(), saving.fault.value, saving.isDirty.value]).toEqual([
      false,
      'a.json was not saved. Gone.',
      true,
    ]);
    await rename('c');
    disk.fails = undefined;
    await poll();
    expect([await saving.save(), disk.text, saving.fault.value]).toEqual([true, named('c'), undefined]);
  },
);

test('of two places the newer draft wins, and with neither working the user is told', async () => {
  const { disk, rename, saving } = await open({ text: named('a'), places: [placeOf(), placeOf()] });
  await rename('b');
  disk.places[0].write = () => Promise.reject(new Error());
  await vi.advanceTimersByTimeAsync(5);
  await rename('c');
  expect([saving.drafts.state.value, textIn((await open(disk)).editor)]).toEqual(['kept', named('c')]);
  disk.places[1].write = disk.places[0].write;
  await rename('d');
  expect(saving.drafts.state.value).toBe('failed');
});

test('a page that is left open spares a draft that a newer twopop has written since, and says so', async () => {
  const { disk, saving, rename } = await open();
  const newer = '// twopop-draft {"version":2}\n';
  disk.places[0].draft = newer;
  await saving.recover();
  await rename('b');
  expect([disk.places[0].draft, saving.fault.value]).toEqual([newer, expect.stringContaining('newer twopop')]);
});

test('a page that is left open removes no draft of another, and takes that up when it is used again', async () => {
  const idle = await open();
  const other = await open(idle.disk);
  await other.rename('b');
  other.saving.dispose();
  await idle.saving.save();
  idle.disk.text = named('theirs');
  await idle.poll();
  await idle.poll();
  expect([textIn(idle.editor), idle.disk.places[0].draft]).toEqual([
    named('theirs'),
    expect.stringContaining(named('b')),
  ]);
  await idle.saving.recover();
  expect([textIn(idle.editor), idle.saving.conflict.value.text]).toEqual([named('b'), named('theirs')]);
});

test('a file that breaks under no unsaved work leaves no draft', async () => {
  const { disk, poll } = await open();
  disk.text = '<<<<<<<';
  await poll();
  expect(disk.places[0].draft).toBeUndefined();
});

test('a file that goes back to a text that was once saved is a change like any other', async () => {
  const { disk, editor, saving, rename, poll } = await open();
  await rename('b');
  await saving.save();
  editor.undo();
  for (const name of ['a', 'b']) {
    disk.text = named(name);
    await poll();
    expect(textIn(editor)).toBe(named(name));
  }
});
