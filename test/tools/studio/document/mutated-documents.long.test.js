import { openSession } from '../open-session.js';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { removeInvalidPart } from '../../../../lib/tools/studio/commands/fix-error.ts';
import { paintLane } from '../../../../lib/tools/studio/timeline/paint-lane.ts';
import { describeItems, labelOf } from '../../../../lib/tools/studio/timeline/labels.ts';
import { casesOf } from '../../../support/fuzz.js';
import { filmSet } from '../film-set.js';
import { mutatedDocument } from '../edits/rich-document.js';
import { playsInGame, sparks } from './plays-in-game.js';

const ctx = new Proxy({}, { get: (_, name) => () => (name === 'measureText' ? { width: 1 } : undefined) });

function draw({ editor, view, recordings }) {
  const state = editor.state.value;
  for (const lane of state.lanes) {
    if (!lane.isDilation)
      paintLane({ ctx, state, view, recordings, width: 300, selection: new Set() }, { lane, top: 0, height: 28 });
    for (const item of lane.items) expect(lane.label + labelOf(item, state) + describeItems([item])).not.toBe('');
  }
}

test('the studio opens any mutation of a document, has errors exactly if a game fails, plays the rest, and can remove them', async () => {
  vi.stubGlobal('devicePixelRatio', 1).stubGlobal(
    'OffscreenCanvas',
    class {
      getContext = () => ctx;
    },
  );
  onTestFinished(() => vi.unstubAllGlobals());
  const seen = { invalid: 0, valid: 0 };
  const property = fc.asyncProperty(mutatedDocument, async (document) => {
    const set = filmSet();
    const { session, close, text } = await openSession(document, set, { trackTypes: [sparks] });
    const errors = () => session.editor.state.value.errors;
    expect(errors().length === 0, errors()[0]?.message).toBe(playsInGame(document));
    expect(session.problems.value.filter(({ severity }) => severity === 'error').length).toBe(errors().length);
    if (Array.isArray(document.tracks)) expect(set.find('Lamp').decay).toBe(7);
    draw(session);
    seen[errors().length > 0 ? 'invalid' : 'valid']++;

    for (let left = 60; left > 0 && errors().length > 0; left--) removeInvalidPart(session, errors()[0].path);
    expect([errors(), playsInGame(JSON.parse(text()))]).toEqual([[], true]);
    close();
  });
  await fc.assert(property, { seed: 11, numRuns: casesOf(60) });
  expect(Math.min(seen.invalid, seen.valid)).toBeGreaterThan(5);
});
