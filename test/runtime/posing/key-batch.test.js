import fc from 'fast-check';
import { Object3D, Quaternion } from 'three';
import { expect, test } from 'vitest';
import * as v from 'valibot';
import { createEase, EASE_NAMES } from '../../../lib/core/time/ease.ts';
import { isPlainKey, propertyTrack } from '../../../lib/compiler/tracks/property.ts';
import { ramp, rig } from '../../support/play.js';

const time = fc.integer({ min: 0, max: 40 }).map((quarters) => quarters / 4);
const number = fc.integer({ min: -100, max: 100 });
const KINDS = {
  number: { value: number, unset: () => 0 },
  boolean: { value: fc.boolean(), unset: () => false },
  vector: { value: fc.tuple(number, number), unset: () => [0, 0] },
  quaternion: { value: fc.tuple(number, number, number, fc.constantFrom(-90, 90)), unset: () => [0, 0, 0, 1] },
};
const track = fc.constantFrom(...Object.keys(KINDS)).chain((valueType) => {
  const ease = fc.constantFrom(undefined, ...EASE_NAMES);
  const keys = fc.array(fc.record({ at: time, value: KINDS[valueType].value, ease }), { minLength: 1, maxLength: 9 });
  return fc.record({ valueType: fc.constant(valueType), keys });
});

/** Straight from the document's rules, with nothing kept from one time to the next. */
function valueAt({ valueType, keys: written }, now) {
  const keys = written.toSorted((a, b) => a.at - b.at);
  const from = keys.findLast(({ at }) => at <= now) ?? keys[0];
  const to = now < from.at ? from : (keys[keys.indexOf(from) + 1] ?? from);
  const blend = to === from ? 0 : createEase(from.ease ?? 'linear')((now - from.at) / (to.at - from.at));
  if (valueType === 'boolean') return [Number(from.value)];
  if (valueType !== 'quaternion')
    return [from.value].flat().map((first, i) => first + ([to.value].flat()[i] - first) * blend);
  const [first, last] = [from, to].map(({ value }) => new Quaternion(...value).normalize());
  const turn = first.clone().invert().multiply(last);
  const [sine, side] = [Math.hypot(turn.x, turn.y, turn.z), Math.sign(turn.w) || 1];
  const angle = blend * Math.atan2(sine, Math.abs(turn.w));
  const part = [turn.x, turn.y, turn.z].map((axis) => (sine < 1e-9 ? 0 : (side * axis * Math.sin(angle)) / sine));
  return first.multiply(new Quaternion(...part, Math.cos(angle))).toArray();
}

test('tracks of every kind side by side have the right values, in whatever order times are visited', () => {
  const visit = fc.integer({ min: 0, max: 88 }).map((eighths) => eighths / 8);
  const isRightAngle = ({ valueType, keys }) =>
    valueType === 'quaternion' &&
    keys.some((a) => keys.some((b) => a.value.reduce((sum, part, i) => sum + part * b.value[i], 0) === 0));
  const tracks = fc.array(
    track.filter((made) => !isRightAngle(made)),
    { minLength: 1, maxLength: 6 },
  );
  fc.assert(
    fc.property(tracks, fc.array(visit, { minLength: 8 }), (made, visits) => {
      const things = made.map(({ valueType }) => ({ size: KINDS[valueType].unset() }));
      const tracks = made.map((fields, index) => ({ type: 'property', target: `${index}.size`, ...fields }));
      const play = rig({ duration: 11, tracks }, { bind: things });
      for (const now of [...visits, ...visits.toSorted((a, b) => a - b)]) {
        play.director.seek(now);
        play.step();
        const expected = made.flatMap((fields) => valueAt(fields, now)).map((value) => expect.closeTo(value, 6));
        expect(things.flatMap(({ size }) => size).map(Number)).toEqual(expected);
      }
    }),
    { seed: 9, numRuns: 150 },
  );
});

test('a track that throws in mid-play is left out alone, and its neighbours miss no frame', () => {
  const touchy = {
    get x() {
      return 0;
    },
    set x(value) {
      if (value > 0.5) throw new Error('too far');
    },
  };
  const bind = { before: { x: 0 }, touchy, after: { x: 0 } };
  const play = rig({ tracks: Object.keys(bind).map((name) => ramp(`${name}.x`, 2)) }, { bind }).start();
  for (let frame = 0; frame < 60; frame++) {
    const { storyTime } = play.step();
    expect([bind.before.x, bind.after.x]).toEqual([storyTime, storyTime]);
  }
  expect(play.warnings).toMatchObject([{ message: expect.stringMatching(/"touchy.x" is left out.*too far/) }]);
});

test('a setter that throws only when its value changes is blamed too, and no neighbour is written twice', () => {
  let [x, writes] = [0, 0];
  const count = () => writes++;
  const change = (value) => {
    if (x !== (x = value)) throw new Error('a listener failed');
  };
  const bind = {
    before: Object.defineProperty({}, 'x', { get: () => 0, set: count }),
    touchy: Object.defineProperty({}, 'x', { get: () => x, set: change }),
  };
  const play = rig({ tracks: Object.keys(bind).map((name) => ramp(`${name}.x`, 2)) }, { bind }).start();
  writes = 0;
  for (let frame = 0; frame < 10; frame++) play.step();
  expect([writes, play.warnings]).toMatchObject([10, [{ message: expect.stringMatching(/"touchy.x".*listener/) }]]);
});

test('each of many names gets its own value', () => {
  const names = Array.from({ length: 40 }, (_, index) => `field${index}`);
  const bind = Object.fromEntries(names.map((name) => [name, -1]));
  const tracks = names.map((target, value) => ({ type: 'property', target, keys: [{ at: 0, value }] }));
  rig({ duration: 1, tracks }, { bind }).start().step();
  expect(Object.values(bind)).toEqual([...names.keys()]);
});

test("a three.js object's angles follow its quaternion, and are worked out once a frame", () => {
  const object = new Object3D();
  const keys = [0, 1].map((at) => ({ at, value: [0, at, 0, 1] }));
  const play = rig({ tracks: [{ type: 'property', target: 'quaternion', keys }] }, { bind: object });
  let updates = 0;
  const { setFromQuaternion } = object.rotation;
  object.rotation.setFromQuaternion = (...given) => (updates++, setFromQuaternion.apply(object.rotation, given));
  play.director.seek(0.5);
  play.step();
  expect([object.rotation.y, updates]).toEqual([expect.closeTo(Math.PI / 4, 9), 1]);
});

test('the quick check of keys passes none that the schema refuses', () => {
  const part = fc.constantFrom(0, 0.5, 1, 1.5, -1, NaN, Infinity, '1', null, undefined);
  const field = fc.oneof(part, fc.array(part, { maxLength: 5 }), fc.constantFrom('linear', 'cubic-in', 'cubic', {}));
  const fits = (key) => v.is(propertyTrack.schema, { type: 'property', target: 'a.b', keys: [key] });
  const bezier = fc.array(fc.constantFrom(0, 1, 2, -1), { minLength: 4, maxLength: 4 });
  const change = fc.tuple(fc.constantFrom('at', 'value', 'ease', 'eas'), fc.oneof(field, bezier));
  const keys = fc
    .sample(change, { seed: 3, numRuns: 4000 })
    .map(([name, value]) => ({ at: 1, value: 1, [name]: value }));
  const passed = [...keys, null, 1, [], {}, { at: 1, value: new Array(2) }].filter(isPlainKey);
  expect(passed.length).toBeGreaterThan(300);
  expect(passed.filter((key) => !fits(key))).toEqual([]);
});
