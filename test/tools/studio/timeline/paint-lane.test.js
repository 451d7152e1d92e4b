import { expect, test } from 'vitest';
import { paintLane } from '../../../../lib/tools/studio/timeline/paint-lane.ts';
import { editorOf } from '../support.js';

/** The left edge of each box that is drawn for the first track, at 100 pixels a second. */
async function boxesOf(clips) {
  const state = (await editorOf({ duration: 8, tracks: [{ type: 'animation', clips }] })).state.value;
  const boxes = [];
  const own = { roundRect: (x) => boxes.push(Math.floor(x)), measureText: () => ({ width: 1 }) };
  const ctx = new Proxy(own, { get: (_, name) => own[name] ?? (() => undefined) });
  const painting = { ctx, state, view: { x: (time) => 100 * time }, width: 1000, selection: new Set() };
  paintLane(painting, { lane: state.lanes[1], top: 0, height: 28 });
  return boxes;
}

test('a clip that lies within another is drawn, and one that would add no pixel is not', async () => {
  const clip = (at, fields) => ({ clip: 'Run', at, ...fields });
  const loop = { loop: true };
  expect(await boxesOf([clip(0, loop), clip(0.001, loop), clip(2, { duration: 1 }), clip(4, loop)])).toEqual([
    0, 200, 400,
  ]);
});
