import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { addItem, addTrack, trackTypesOf } from '../../../../lib/tools/studio/edits/add-track-or-item.ts';
import { pasteItems } from '../../../../lib/tools/studio/edits/paste.ts';
import { addSpan, setRamp } from '../../../../lib/tools/studio/edits/dilation.ts';
import { setKeys } from '../../../../lib/tools/studio/edits/keys/set-keys.ts';
import { fitsLane, moveItems, transferItems, trimItems } from '../../../../lib/tools/studio/edits/move-and-trim.ts';
import { removeItems } from '../../../../lib/tools/studio/edits/relative-times/follow-anchors.ts';
import { setOnItems } from '../../../../lib/tools/studio/edits/set-field.ts';
import { removeTrack, shiftTrack } from '../../../../lib/tools/studio/edits/tracks.ts';
import { SCENE_CONTENTS, documentIn, editorOf, textIn, WRITTEN } from '../support.js';

const EDITS = [
  (state, { items, seconds }) => moveItems(state, items, seconds),
  (state, { items, seconds }) => moveItems(state, items, state.times.onFrame(seconds)),
  (state, { items, seconds }) => trimItems(state, items, 'start', seconds),
  (state, { items, seconds }) => trimItems(state, items, 'end', seconds),
  (state, { items }) => removeItems(state, items),
  (state, { items: [item] }) => {
    const lane = item && state.lanes.find((each) => fitsLane([item], each));
    return lane ? transferItems(state, [item], lane) : state.document;
  },
  (state, { items, at, lane }) => pasteItems(state, items, at, lane),
  (state, { lane, at }) => addItem(state, lane, at, SCENE_CONTENTS),
  (state, { pick }) => addTrack(state, pick(trackTypesOf(state)), SCENE_CONTENTS),
  (state, { lane }) => (lane.track ? removeTrack(state, lane) : state.document),
  (state, { lane, seconds }) => (lane.track ? shiftTrack(state, lane, Math.sign(seconds)) : state.document),
  (state, { at, seconds }) => addSpan(state, at, Math.max(0, at + seconds)),
  (state, { pick, seconds }) => {
    const span = pick(state.dilation.items.filter(({ isRange }) => isRange));
    return span ? setRamp(state, span, pick(['start', 'end']), seconds) : state.document;
  },
  (state, { at, seconds }) => setKeys(state, at, [['Lamp.intensity', seconds]]),
  (state, { items, pick, at }) => setOnItems(state, items.slice(0, 1), [pick(['name', 'id', 'text'])], `"é" // ${at}`),
];

test.each([
  ['as a person wrote it', WRITTEN],
  ['with tabs and CRLF', WRITTEN.replaceAll('  ', '\t').replaceAll('\n', '\r\n')],
  ['on one line', JSON.stringify(parse(WRITTEN))],
])('seeded random edits of a document %s add no error, and all undone give back the same bytes', async (_, text) => {
  const step = fc.tuple(fc.constantFrom(...EDITS), fc.nat(), fc.integer({ min: -3000, max: 3000 }), fc.nat(12_000));
  let made = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 25 }), async (steps) => {
      const editor = await editorOf(text);
      const texts = [text];
      for (const [edit, choice, ms, atMs] of steps) {
        const { lanes } = editor.state.value;
        const pick = (list) => list[choice % list.length];
        const all = lanes.flatMap((lane) => lane.items);
        const items = [...new Set([pick(all), ...all.filter((_, index) => (choice >> (index % 24)) % 8 === 1)])];
        const given = { items: items.filter(Boolean), pick, lane: pick(lanes), seconds: ms / 1000, at: atMs / 1000 };
        editor.edit('', (state) => edit(state, given));
        if (editor.past.value.length < texts.length) continue;
        texts.push(textIn(editor));
        expect(parse(texts.at(-1))).toEqual(documentIn(editor));
        expect(editor.state.value.errors.filter(({ message }) => !/no such field|"sparks"/.test(message))).toEqual([]);
      }
      if (text.startsWith('//'))
        expect(texts.at(-1)).toMatch(/The opening[^]*\[1\.0, 2e3\] }, \/\/ some[^]*Picture[^]*The end/);
      made += texts.length - 1;
      for (const before of texts.slice(0, -1).toReversed()) expect((editor.undo(), textIn(editor))).toBe(before);
      for (const after of texts.slice(1)) expect((editor.redo(), textIn(editor))).toBe(after);
    }),
    { seed: 8, numRuns: Number(process.env.TWOPOP_FUZZ ?? 1) * 20 },
  );
  expect(made).toBeGreaterThan(200);
});
