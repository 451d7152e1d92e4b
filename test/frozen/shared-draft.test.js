/** A draft of version 2, and a page's unsent edits of version 1. Never change or remake either. */
import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openSaving, placeOf, textIn } from '../tools/studio/support.js';

/** The file, which has been given another name than the unsaved work has. */
const FILE =
  '// Szene 2: das Tor 🚪\r\n{\r\n\t"version": 1,\r\n\t"name": "Pforte",\r\n\t"fps": 30,\r\n\t"tracks": []\r\n}\r\n';

/** The draft has taken the page's second cue, but the page got no answer, and has since moved that cue. */
const [DRAFT, UNSENT] = ['draft-2.txt', 'unsent-1.json'].map((file) =>
  readFileSync(new URL(file, import.meta.url), 'utf8'),
);
const TEXT = DRAFT.slice(DRAFT.indexOf('\n') + 1);

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('the work and its question come back to the letter, and merge with a later change to the file', async () => {
  const { editor, saving } = await openSaving({ text: FILE.replace('Szene', 'Bild'), places: [placeOf(DRAFT)] });
  expect(textIn(editor)).toBe(TEXT.replace('Szene', 'Bild'));
  expect(saving.questions.asked.value).toMatchObject([{ differences: [{ own: 'Tür', other: 'Pforte' }] }]);
});

test("a page's unsent edits are added to the draft, and those that it had sent count once", async () => {
  const browser = { ...placeOf(), unsent: new Map(Object.entries(JSON.parse(UNSENT))) };
  const { editor } = await openSaving({ text: FILE, places: [browser, placeOf(DRAFT)] });
  expect([textIn(editor), browser.unsent.size]).toEqual([TEXT.replace('120f', '150f'), 0]);
});
