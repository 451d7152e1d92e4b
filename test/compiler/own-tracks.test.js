import { Group } from 'three';
import { compileTimeline, defineTrack } from 'twopop';
import { loadTimeline } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { ramp, rig, timelineOf } from '../support/play.js';
import { named } from '../support/scene.js';
import { dialogue } from '../support/scripts.js';

const age = defineTrack({
  type: 'age',
  schema: v.object({ target: v.string('Name it.'), at: v.union([v.number(), v.string()]) }),
  compile({ target, at }, context) {
    const born = context.time(at, ['at']);
    if (born > 99) context.refuse(['at'], at, 'Be born sooner.');
    context.reach(born + 3);
    return { target, born };
  },
  bind: ({ target, born }, context) => context.bindNumber(target, (time) => Math.max(0, time - born)),
});
const line = dialogue([{ id: 'hi', at: 1, duration: 1, text: 'Hi' }]);
const compile = (track, type = age, ...others) =>
  timelineOf({ tracks: [{ type: type.type, ...track }, line, ...others] }, { trackTypes: [type] });
const binding = (bind) => ({ ...age, bind });

test("a game's own track follows the dialogue, lengthens the timeline, and is posed and put back", () => {
  const bind = { x: -1 };
  const play = rig(compile({ target: 'x', at: 'hi.end' }), { bind, revert: true }).start();
  expect(play.director.timeline.duration).toBe(5);
  play.run(3);
  expect(bind.x).toBeCloseTo(1, 9);
  play.finish();
  expect(bind.x).toBe(-1);
});

test("it is posed in the document's order among the built-in tracks", () => {
  const bind = { x: 0 };
  rig(compile({ target: 'x', at: 1 }, age, ramp('x', 4)), { bind })
    .start()
    .run(2);
  expect(bind.x).toBeCloseTo(2, 9);
});

test('it finds objects in a scene, among its other targets and in a plain object, and is warned of the rest', () => {
  const root = new Group();
  const [door, hud] = [named(new Group(), 'Door', root), {}];
  const found = [];
  const finder = binding((_, context) => void found.push(...['Door', 'hud', 'Dor'].map((name) => context.find(name))));
  for (const bind of [bindScene(root, { targets: { hud } }), { Door: door, hud }]) {
    const play = rig(compile({ target: '', at: 0 }, finder), { bind }).start();
    expect(found.splice(0).map((object) => [door, hud, undefined].indexOf(object))).toEqual([0, 1, 2]);
    expect(play.warnings).toMatchObject([
      { severity: 'warning', code: 'missing-target', message: expect.stringContaining('Did you mean "Door"?') },
    ]);
  }
});

test('it is posed with no scene, and told when the play is over', () => {
  const calls = [];
  const type = binding(() => ({ pose: (time) => calls.push(time), release: (revert) => calls.push(revert) }));
  rig(compile({ target: '', at: 0 }, type))
    .start()
    .director.skip();
  expect(calls).toEqual([0, 3, false]);
});

test.each([
  ['binding', () => [][0].x],
  ['posing', () => ({ pose: () => [][0].x })],
])('one that throws in %s is left out by name, and the rest plays', (_, fails) => {
  const bind = { y: 0 };
  const play = rig(compile({ target: '', at: 0 }, binding(fails), ramp('y', 3)), { bind }).start();
  play.finish();
  expect(bind.y).toBe(3);
  expect(play.warnings).toEqual([
    expect.objectContaining({ message: expect.stringContaining('The track "age" is left out') }),
  ]);
});

test("it cannot be made to write through an object's prototype", () => {
  const play = rig(compile({ target: '__proto__.toString.length', at: 0 }), { bind: {} }).start();
  expect(play.codes).toEqual(['missing-target']);
});

test('its faults are reported as any others are, with their line and column from a file', async () => {
  expect(() => compile({ target: 7, at: 0 })).toThrow('tracks[0].target is 7. Name it.');
  expect(() => compile({ target: 'x', at: 100 })).toThrow('tracks[0].at is 100. Be born sooner.');
  const text = '{ "version": 1, "tracks": [\n  { "type": "age", "target": "x", "at": "nobody.end" }\n] }';
  await expect(loadTimeline(`data:,${encodeURIComponent(text)}`, { trackTypes: [age] })).rejects.toThrow(
    /line 2, column 41: tracks\[0\]\.at is "nobody.end"/,
  );
});

test('a type that was not passed, that is malformed or that has a name in use is refused clearly', () => {
  const document = { version: 1, tracks: [{ type: 'age' }] };
  expect(() => compileTimeline(document)).toThrow(/tracks\[0\]\.type is "age".*"trackTypes"/);
  expect(() => compileTimeline(document, { trackTypes: [{ type: 'age' }] })).toThrow(/Standard Schema/);
  expect(() => compileTimeline(document, { trackTypes: [{ ...age, type: 'cue' }] })).toThrow(/"cue" already/);
  expect(() => compileTimeline(document, { trackTypes: [{ ...age, schema: v.objectAsync({}) }] })).toThrow(
    /synchronous/,
  );
});

test('its context can be taken apart, refuses a time below 0, and a binding that has thrown is still released', () => {
  let releases = 0;
  const type = {
    ...age,
    compile: ({ at }, { time }) => time(at, ['at']),
    bind: () => ({ pose: () => [][0].x, release: () => releases++ }),
  };
  expect(() => compile({ target: '', at: -1 }, type)).toThrow('tracks[0].at is -1. Write a time of 0 or more');
  rig(compile({ target: '', at: 'hi' }, type))
    .start()
    .finish();
  expect(releases).toBe(1);
});
