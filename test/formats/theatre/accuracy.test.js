import { expect, test } from 'vitest';
import { errorsAgainstTheatre, keyframe, randomState, read, stateOf, VALUES } from './states.js';

const worstOf = (state, instants) => Math.max(...errorsAgainstTheatre(state, instants));

test.each([
  ['numbers', { value: VALUES.number }],
  ['numbers out of order', { value: VALUES.number, sorted: false }],
  ['colours and their alpha', { value: VALUES.color }],
  ['booleans', { value: VALUES.boolean, sorted: false }],
  ['strings', { value: VALUES.string }],
])('random %s match Theatre.js within 0.1 percent of their range', (_, kind) => {
  expect(worstOf(randomState({ seed: 6, count: 12, ...kind }))).toBeLessThan(0.001);
});

test.each([[[1, 0, 0, 1]], [[0, 1, 1, 0]], [[0, 2, 0, -1]], [[-0.2, 0, 0.6, 1]], [[0.4, 0, 1.2, 1]]])(
  'the curve %j, which is vertical or doubles back, matches',
  ([x1, y1, x2, y2]) => {
    const x = [keyframe(1, 0, { handles: [0, 0, x1, y1] }), keyframe(9, 5, { handles: [x2, y2, 0, 0] })];
    expect(worstOf(stateOf({ Box: { x } }))).toBeLessThan(0.001);
  },
);

test('a curve on which Theatre.js jumps about takes a bounded number of keys, and a remark', () => {
  const x = [keyframe(0, 0, { handles: [0, 0, 4, 0] }), keyframe(9, 5, { handles: [-3, 1, 0, 0] })];
  const { tracks, said } = read(stateOf({ Box: { x } }));
  expect(tracks[0].keys.length).toBeLessThan(260);
  expect(said).toContain('"Box.x", but cannot follow every jump');
});

test('a fade that the end of the sequence cuts short matches within the range that is played', () => {
  const tint = [keyframe(9.5, { r: 0.2, g: 1, b: 0.7, a: 1 }), keyframe(14, { r: 0, g: 1, b: 0, a: 1 })];
  expect(worstOf(stateOf({ Box: { tint } }))).toBeLessThan(0.001);
});

test('static values, images and a static value under an empty track match', () => {
  const image = (id) => ({ type: 'image', id });
  const state = stateOf(
    {
      Box: {
        'size/w': [],
        'size/h': [keyframe(2, 1), keyframe(3, 2)],
        map: [keyframe(1, image('a')), keyframe(4, image('b'))],
      },
    },
    { Box: { size: { w: 7, h: 8 }, on: true, tint: { r: 0.1, g: 0.2, b: 0.3, a: 0.5 }, skin: image('c') } },
  );
  expect(worstOf(state, 100)).toBeLessThan(0.001);
});
