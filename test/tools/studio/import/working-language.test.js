import { openSession, recordingOf } from '../open-session.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { selectNextItem } from '../../../../lib/tools/studio/commands/handlers.ts';
import { importFiles } from '../../../../lib/tools/studio/import/import-files.ts';
import { canonicalLanguage } from '../../../../lib/tools/studio/edits/languages.ts';
import { setOnItems } from '../../../../lib/tools/studio/edits/set-field.ts';
import { labelOf } from '../../../../lib/tools/studio/timeline/labels.ts';

const withLine = (line) => ({
  language: 'en',
  tracks: [{ type: 'dialogue', lines: [{ id: 'a', at: 1, text: 'Run!', ...line }] }],
});
const lineIn = ({ editor }) => editor.state.value.lanes[1].items[0];
const dropOnLine = (session, name, bytes = recordingOf(name)) =>
  importFiles(session, [new File([bytes], name)], { at: 0, laneId: undefined, itemId: lineIn(session).id });

test('a tab keeps its language through a reload, so the next take is still German', async () => {
  const kept = new Map();
  const sessionStorage = {
    getItem: (key) => kept.get(key) ?? null,
    setItem: (key, value) => kept.set(key, value),
    removeItem: (key) => kept.delete(key),
  };
  vi.stubGlobal('window', { sessionStorage });
  onTestFinished(() => vi.unstubAllGlobals());
  const document = withLine({ audio: 'en-1.wav' });
  (await openSession(document)).session.language.value = 'de';

  const { session } = await openSession(document);
  await dropOnLine(session, 'de-2.wav');
  expect(lineIn(session).value.audio).toEqual({ en: 'en-1.wav', de: 'de-2.wav' });
  expect((await openSession(document, undefined, { language: 'fr' })).session.language.value).toBe('fr');
});

test('a line that has only a German take says so in English, until it has an English one', async () => {
  const { session } = await openSession(withLine({ duration: 3 }));
  const labelIn = (language) => {
    session.language.value = language;
    session.editor.refresh();
    return labelOf(lineIn(session), session.editor.state.value);
  };
  expect(labelIn('de')).toBe('Run!');
  await dropOnLine(session, 'de-2.wav');
  expect(session.notices.list.value).toEqual([expect.stringContaining('"en" plays the "de" take')]);
  expect(['de', 'de-AT', undefined].map(labelIn)).toEqual(['Run!', 'Run!', 'No "en" take: Run!']);
  expect(session.problems.value.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/no audio in "en"/),
  );
  await dropOnLine(session, 'en-1.wav');
  expect(labelIn('en')).toBe('Run!');
});

test('a damaged take is refused as audio, and the line stays as it is', async () => {
  const { session, text } = await openSession(withLine({ duration: 3 }));
  const before = text();
  await dropOnLine(session, 'bad.wav', 'This is no recording.');
  expect(session.notices.list.value).toEqual([expect.stringMatching(/bad\.wav.*(audio|decode)/)]);
  expect(text()).toBe(before);
});

test('a typed language gets its usual spelling, and stays the tag that a game asks for', () => {
  const typed = ['DE', ' pt_br', 'zh-hant-tw', 'es-419', 'tl', 'iw'];
  expect(typed.map(canonicalLanguage)).toEqual(['de', 'pt-BR', 'zh-Hant-TW', 'es-419', 'tl', 'iw']);
});

test('the status stops telling where a tied cue is once another take has moved it', async () => {
  const document = withLine({ audio: { en: 'en-2.wav', de: 'de-3.wav' } });
  document.tracks.push({ type: 'cue', cues: [{ name: 'boom', at: 'a.end' }] });
  const { session } = await openSession(document);
  session.editor.select([], session.editor.state.value.lanes[2]);
  selectNextItem(session, 1, false);
  session.editor.refresh();
  expect(session.status.value).toContain('180f (a.end)');
  session.language.value = 'de';
  session.editor.refresh();
  expect(session.status.value).toBe('');
});

test.each([
  ['de', 'text', 'Lauf!', { en: 'Run!', de: 'Lauf!' }],
  ['de', 'audio', 'de-2.wav', { en: 'en-1.wav', de: 'de-2.wav' }],
  ['en', 'text', 'Go!', 'Go!'],
])('with "%s" chosen, typing the %s of a line changes only that language', async (language, field, typed, stored) => {
  const { session } = await openSession(withLine({ audio: 'en-1.wav' }), undefined, { language });
  session.do('Set', (state) => setOnItems(state, [lineIn(session)], [field], typed));
  expect(lineIn(session).value[field]).toEqual(stored);
});

test('a notice says that two files which are dropped on a line are not its takes', async () => {
  const { session } = await openSession(withLine({ duration: 3 }));
  const files = ['a-1.wav', 'b-2.wav'].map((name) => new File([recordingOf(name)], name));
  await importFiles(session, files, { at: 0, laneId: undefined, itemId: lineIn(session).id });
  expect(lineIn(session).value.audio).toBeUndefined();
  expect(session.notices.list.value).toEqual([expect.stringContaining('takes one file at a time')]);
});
