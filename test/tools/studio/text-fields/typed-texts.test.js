import { beforeEach, expect, test, vi } from 'vitest';
import { keyOfField, TypedTexts } from '../../../../lib/tools/studio/text-fields/typed-texts.ts';
import { editorOf, itemsOf } from '../support.js';

const DOCUMENT = { tracks: [{ type: 'cue', cues: [{ at: 1, name: 'door' }] }] };
/** The key and the record of a page that has crashed. Every release has to read both as they are here. */
const KEY = 'twopop-typing-1 "a" k3x9';
const RECORD = String.raw`{"isClosed":false,"texts":[{"field":"field-at","label":"At","text":"soon","reason":"No.","kind":"items","title":"cue","parts":[{"content":"[\"cue\",\"cue\",{\"at\":1,\"name\":\"door\"}]","path":"tracks,0,cues,0"}]}]}`;

let entries;
beforeEach(() => {
  entries = Object.create({
    getItem: (key) => entries[key],
    setItem: (key, text) => (entries[key] = text),
    removeItem: (key) => delete entries[key],
  });
  vi.stubGlobal('localStorage', entries);
});

async function openPage(page, otherPages = []) {
  const editor = await editorOf(DOCUMENT);
  const typing = new TypedTexts(editor, { id: 'a', page, otherPages: async () => otherPages });
  await typing.restore();
  return { editor, typing, texts: () => [...typing.texts.value.values()].map(({ text }) => text) };
}

test("a crashed page's text comes back in its field, and moves to the new page's record", async () => {
  entries[KEY] = RECORD;
  const { editor, typing } = await openPage('new');
  const [cue] = itemsOf(editor, 1);
  const key = keyOfField({ kind: 'items', ids: [cue.id] }, 'field-at');
  expect([typing.texts.value.get(key), editor.selected.value]).toMatchObject([{ text: 'soon', reason: 'No.' }, [cue]]);
  expect({ ...entries }).toEqual({ 'twopop-typing-1 "a" new': RECORD });
});

test('the text of an open page stays with it until it closes, even if its lock is released late', async () => {
  entries[KEY] = RECORD;
  const first = await openPage('first');
  expect((await openPage('second', ['first'])).texts()).toEqual([]);
  first.typing.close();
  expect((await openPage('third', ['first'])).texts()).toEqual(['soon']);
});

test('records that cannot be read are left alone, and do not hide the others', async () => {
  const unreadable = { 'twopop-typing-1 "a" cut': '{"isClo', 'twopop-typing-2 "a" newer': RECORD };
  Object.assign(entries, unreadable, { [KEY]: RECORD });
  expect((await openPage('new')).texts()).toEqual(['soon']);
  expect(entries).toMatchObject(unreadable);
});
