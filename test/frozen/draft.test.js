/** The drafts here were written by the first release. Never change or remake one: a new version gets files of its own. */
import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openSaving, placeOf, textIn } from '../tools/studio/support.js';

/** The file that the work started from. */
const FILE = '// Szene 1: die Tür 🚪\r\n{\r\n\t"version": 1,\r\n\t"tracks": []\r\n}\r\n';

/** Work on that file; the note that it has been saved; and later work on a document that has no file yet. */
const [WORK, SAVED, NEW] = ['draft-1.txt', 'draft-1-saved.txt', 'draft-1-new.txt'].map((file) =>
  readFileSync(new URL(file, import.meta.url), 'utf8'),
);

const textOf = (draft) => draft.slice(draft.indexOf('\n') + 1);
const open = (text, ...drafts) => openSaving({ text, places: drafts.map(placeOf) });

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test.each([
  ['a file', FILE, WORK],
  ['no file', null, NEW],
])('work that started from %s comes back to the letter, and is saved with no conflict', async (_, file, draft) => {
  const { disk, editor, saving } = await open(file, draft);
  expect([textIn(editor), saving.isRecovered.value]).toEqual([textOf(draft), true]);
  expect(editor.state.value.timeline.cues).toMatchObject([{ at: 3, name: 'klopf' }]);
  expect([await saving.save(), disk.text]).toEqual([true, textOf(draft)]);
});

test('its base tells that the file has changed since, by one letter', async () => {
  const theirs = FILE.replace('ü', 'u');
  const { editor, saving } = await open(theirs, WORK);
  expect([textIn(editor), saving.conflict.value.text]).toEqual([textOf(WORK), theirs]);
});

test('its date decides between two places, and a note that all is saved outdates the work before it', async () => {
  expect(textIn((await open(FILE, WORK, NEW)).editor)).toBe(textOf(NEW));
  expect(textIn((await open(FILE, WORK, SAVED)).editor)).toBe(FILE);
  expect(textIn((await open(FILE, SAVED, NEW)).editor)).toBe(textOf(NEW));
});

test('it is read after an editor has changed the end of its first line', async () => {
  expect(textIn((await open(FILE, WORK.replace('\n', '\r\n'))).editor)).toBe(textOf(WORK));
});

test.each([
  ['of a later version', WORK.replace('"version":1', '"version":1000'), /newer twopop\. Update the package/],
  ['whose document is of a later version', WORK.replace('"version": 1', '"version": 1000'), /newer version/],
])('one %s is reported, and outlasts an edit, a save and a reload', async (_, draft, message) => {
  const first = await open(FILE, draft, undefined);
  expect([textIn(first.editor), first.saving.error.value]).toEqual([FILE, expect.stringMatching(message)]);
  await first.rename('mine');
  first.saving.dispose();

  const { disk, saving } = await openSaving(first.disk);
  expect([await saving.save(), disk.text]).toEqual([true, expect.stringContaining('mine')]);
  expect(disk.places.map((place) => place.draft)).toEqual([draft, undefined]);
});
