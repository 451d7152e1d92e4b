import { expect, test } from 'vitest';
import { ramp, rig } from '../../support/play.js';

/** Poses `value` from `first` at 0 s to `last` at 2 s, and gives what it has become. */
function posed(value, first, last, time, { ease, ...track } = {}) {
  const thing = { value };
  const keys = [
    { at: 0, value: first, ease },
    { at: 2, value: last },
  ];
  const play = rig(
    { duration: 3, tracks: [{ type: 'property', target: 'thing.value', keys, ...track }] },
    { bind: { thing } },
  );
  play.director.seek(time);
  play.step();
  expect(play.warnings).toEqual([]);
  return thing.value;
}

test('a number is linear unless its key names an ease, and holds after the last key', () => {
  expect(posed(0, 10, 20, 0.5)).toBe(12.5);
  expect(posed(0, 10, 20, 3)).toBe(20);
  expect(posed(0, 10, 20, 1.99, { ease: 'step' })).toBe(10);
  expect(posed(0, 10, 20, 1, { ease: 'quad-in' })).toBe(12.5);
  expect(posed(0, 10, 20, 1, { ease: [0.25, 0.1, 0.25, 1] })).toBeCloseTo(18.024, 3);
});

test('a vector goes into x, y and z, an array or a typed array', () => {
  expect(posed({ x: 0, y: 0, z: 0 }, [0, 2, 4], [2, 4, 8], 1)).toEqual({ x: 1, y: 3, z: 6 });
  expect(posed([0, 0], [0, 2], [2, 4], 1)).toEqual([1, 3]);
  expect([...posed(new Float32Array(2), [0, 2], [2, 4], 1)]).toEqual([1, 3]);
});

test('a colour blends in linear light, and is written in the form that the property has', () => {
  expect(posed('', '#000', '#ffffff', 1)).toBe('#bcbcbc');
  expect(posed('', '#0a8040', '#ffffff', 0)).toBe('#0a8040');
  expect(posed(0, '#000', '#f00', 1)).toBe(0xbc0000);
  expect(posed({ r: 0, g: 0, b: 0 }, '#000', '#f00', 1).r).toBeCloseTo(0.735, 3);
});

test('a quaternion turns at an even rate, the short way', () => {
  const { y, w } = posed({ x: 0, y: 0, z: 0, w: 1 }, [0, 0, 0, 1], [0, -2, 0, -2], 0.5, { valueType: 'quaternion' });
  expect([y, w]).toEqual([expect.closeTo(Math.sin(Math.PI / 16), 12), expect.closeTo(Math.cos(Math.PI / 16), 12)]);
});

test('booleans and strings switch on their keys', () => {
  expect([1.99, 2].map((time) => posed(false, true, false, time))).toEqual([true, false]);
  expect([1.99, 2].map((time) => posed('', 'shut', 'open', time))).toEqual(['shut', 'open']);
  expect(posed('', '#123', '#456', 1, { valueType: 'string' })).toBe('#123');
});

test('keys may be written in any order, and two at one time make a jump', () => {
  const thing = { x: 0 };
  const keys = [
    { at: 3, value: 0 },
    { at: 2, value: 1 },
    { at: 2, value: 10 },
    { at: 1, value: 0 },
  ];
  const play = rig({ tracks: [{ type: 'property', target: 'x', keys }] }, { bind: thing });
  const at = (time) => (play.director.seek(time), play.step(), thing.x);
  expect([2.5, 0, 2, 1.5].map(at)).toEqual([5, 0, 10, 0.5]);
});

test('a target that is missing, of the wrong kind or throws gets a warning, and the rest plays', () => {
  const hud = {
    opacity: 0,
    title: 'x',
    get size() {
      return 1;
    },
  };
  const tracks = ['hdu.opacity', 'hud.opacty', 'hud.title', 'hud.size', 'hud.opacity'].map((target) => ramp(target, 1));
  const play = rig({ tracks }, { bind: { hud } }).start();
  play.finish();
  expect(play.warnings.map((warning) => warning.message)).toEqual([
    expect.stringContaining('there is no "hdu". Did you mean "hud"?'),
    expect.stringContaining('there is no "opacty". Did you mean "opacity"?'),
    expect.stringContaining('its keys are of type number, but the property is of type string'),
    expect.stringContaining('"hud.size" is left out, because it threw'),
  ]);
  expect(hud.opacity).toBe(1);
});

test('the scene is untouched before play, keeps its last pose after, and is restored only on request', () => {
  for (const revert of [false, true]) {
    const thing = { x: 7 };
    const play = rig({ tracks: [ramp('x', 1)] }, { bind: thing, revert });
    play.run(0.1);
    expect(thing.x).toBe(7);
    play.start().finish();
    expect(thing.x).toBe(revert ? 7 : 1);
    thing.x = 5;
    play.run(0.1);
    expect(thing.x).toBe(5);
  }
});
