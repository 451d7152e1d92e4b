import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { keys } from '../../support/actors.js';
import { timelineOf } from '../../support/play.js';
import { expectSeeksToMatchPlay, named } from '../../support/scene.js';
import { character, listening, voice } from './characters.js';
import { hero, slide } from './hero-scene.js';

const near = (...numbers) => numbers.map((value) => expect.closeTo(value, 4));
const shot = (duration, ...tracks) => ({ version: 1, duration, tracks });
const sequence = (...clips) => ({ type: 'sequence', clips });
const clips = (...list) => ({ type: 'animation', target: 'Hero', clips: list });
const cuts = (...list) => ({ type: 'camera', cuts: list });
const jump = (at, goTo) => ({ type: 'jump', jumps: [{ at, goTo }] });

/** The arm rests at x = -1. In two seconds, `Walk` moves it from 0 to 2, and `Run` from 10 to 20. */
const SHOTS = {
  walk: shot(1, clips({ clip: 'Walk', at: 0 })),
  run: shot(1, clips({ clip: 'Run', at: 0 })),
  lateRun: shot(2, clips({ clip: 'Run', at: 1, fadeIn: 1 })),
  nudge: shot(1, clips({ clip: 'Walk', at: 0, additive: true })),
  keyed: shot(1, keys('Arm.position.x', 6, 7)),
};

function playing(tracks, { documents = SHOTS, revert } = {}) {
  const { root, arm, options } = hero();
  const play = listening(root, timelineOf({ duration: 10, tracks }, { documents }), options, { revert });
  return Object.assign(play, { root, arm, xAt: (time) => (play.at(time), arm.position.x) });
}

/** The arm's x at some times, which must be the same when they are visited backwards, or each by itself. */
function armAt(times, tracks) {
  const play = playing(tracks);
  const forwards = times.map(play.xAt);
  expect([...times].reverse().map(play.xAt).reverse()).toEqual(near(...forwards));
  expect(times.map((time) => playing(tracks).xAt(time))).toEqual(near(...forwards));
  expect(play.warnings).toEqual([]);
  return forwards;
}

describe('the clips of a shot', () => {
  test('write nothing before the shot starts or after it ends, so the game may move the object', () => {
    const play = playing([sequence({ src: 'walk', at: 2 })], { revert: true });
    play.arm.position.x = 50;
    expect([1, 2.5, 4].map(play.xAt)).toEqual(near(50, 0.5, 1));
    play.arm.position.x = 60;
    expect(play.xAt(5)).toBe(60);
    play.director.stop();
    expect(play.arm.position.x).toBe(50);
  });

  test('leave a pose that a later shot keeps until its clip fades in from it, wherever that shot is written', () => {
    const shots = [sequence({ src: 'walk', at: 0 }), sequence({ src: 'lateRun', at: 2 })];
    for (const tracks of [shots, [...shots].reverse()])
      expect(armAt([1.5, 2.5, 3.5, 9], tracks)).toEqual(near(1, 1, (1 + 12.5) / 2, 15));
  });

  test("give way to a parent's clip that still moves or starts later, but not to one that has stopped", () => {
    const walk = sequence({ src: 'walk', at: 3 });
    expect(armAt([3.5, 5], [clips({ clip: 'Run', at: 0, loop: true }), walk])).toEqual(near(0.5, 15));
    const parent = clips({ clip: 'Run', at: 0 }, { clip: 'Run', at: 6, fadeIn: 2 });
    expect(armAt([2.5, 3.5, 5, 7], [parent, walk])).toEqual(near(20, 0.5, 1, (1 + 15) / 2));
  });

  test('add up from shot to shot if they are additive', () => {
    const shots = sequence(...[0, 1, 2].map((at) => ({ src: 'nudge', at })));
    expect(armAt([0.5, 1.5, 2.5, 5], [shots])).toEqual(near(-0.5, 0.5, 1.5, 2));
  });

  test('are trimmed with the shot', () => {
    const trimmed = sequence({ src: 'run', at: 1, offset: 0.2, duration: 0.4 });
    expect(armAt([1, 1.2, 5], [trimmed])).toEqual(near(11, 12, 13));
  });

  test("and of its parent keep what a shot's keys have left, and fade in from it", () => {
    const shots = sequence({ src: 'keyed', at: 3 }, { src: 'lateRun', at: 5 });
    expect(armAt([2.5, 4.5, 5.5, 6.5], [clips({ clip: 'Run', at: 0 }), shots])).toEqual(near(20, 7, 7, (7 + 12.5) / 2));
  });

  test("move the nodes that the shot's cast names, also through the stage's cast", () => {
    const scene = new THREE.Scene();
    const [ada, bo] = ['Ada', 'Bo'].map((name) => character(name, scene));
    const animations = [slide('Step', 0, 2, 2, 'Speaker'), slide('Crouch', 0, 4, 2, 'Hips')];
    const talk = shot(1, { type: 'animation', clips: ['Step', 'Crouch'].map((clip) => ({ clip, at: 0, fadeIn: 0 })) });
    const first = { src: 'talk', at: 0, cast: { Speaker: 'Guest' } };
    const tracks = [sequence(first, { src: 'talk', at: 1, cast: { Speaker: 'Ada' } })];
    const play = listening(scene, timelineOf({ tracks }, { documents: { talk } }), {
      animations,
      cast: { Guest: 'Bo' },
    });
    play.at(1.5);
    expect([bo.root, bo.hips, ada.root, ada.hips].map(({ position }) => position.x)).toEqual(near(1, 2, 0.5, 1));
    expect(play.warnings).toEqual([]);
  });
});

describe('along a path', () => {
  test('a clip that is jumped over has no effect, and one that a jump interrupts goes on where it lands', () => {
    const skipped = clips({ clip: 'Walk', at: 0, duration: 0.5 }, { clip: 'Run', at: 2 });
    expect(armAt([0.25, 6], [skipped, jump(1, 5)])).toEqual(near(0.25, 0.5));
    const additive = clips({ clip: 'Walk', at: 0, additive: true });
    expect(armAt([0.25, 1.75], [additive, jump(0.5, 1.5)])).toEqual(near(-0.75, 0.75));
  });

  test("a jump does not bring a parent's stopped clip back over the pose that a shot has left", () => {
    const tracks = [clips({ clip: 'Run', at: 0, duration: 1.3 }), sequence({ src: 'walk', at: 3 }), jump(5, 7.1)];
    expect(armAt([4.5, 8], tracks)).toEqual(near(1, 1));
  });

  test('only the shot of the chosen branch moves the actor', () => {
    const choices = [
      { name: 'walk', goTo: 1 },
      { name: 'run', goTo: 2 },
    ];
    const shots = sequence({ src: 'walk', at: 1 }, { src: 'run', at: 2 });
    const tracks = [{ type: 'wait', waits: [{ name: 'how', at: 1, choices }] }, shots, jump(2, 3)];
    const endOf = (choice) => {
      const play = playing(tracks).start();
      play.run(1.5);
      play.director.choose(choice);
      play.finish();
      return play.arm.position.x;
    };
    expect(['walk', 'run'].map(endOf)).toEqual(near(1, 15));
  });

  test('after several choices, each property has the value that the last shot to key it has left', () => {
    const documents = { ...SHOTS, both: shot(1, keys('Arm.position.x', 0, 3), keys('Arm.position.y', 0, 4)) };
    const waits = [3, 4, 5].map((at) => ({ name: `w${at}`, at, choices: [{ name: 'on', goTo: at }] }));
    const shots = sequence({ src: 'both', at: 0 }, { src: 'keyed', at: 1 });
    const play = playing([keys('Arm.position.x', 0, 0), shots, { type: 'wait', waits }], { documents }).start();
    for (let question = 0; question < 3; question++) {
      play.run(3.5, 10);
      play.director.choose('on');
      play.step();
      expect([...play.arm.position]).toEqual(near(7, 4, 0));
    }
  });

  test('the targets that a play has found stay the same after a choice, and the next play looks again', () => {
    const wait = { type: 'wait', waits: [{ name: 'w', at: 1, choices: [{ name: 'on', goTo: 1 }] }] };
    const play = playing([clips({ clip: 'Walk', at: 0 }), wait]).start();
    play.run(1.5);
    named(new THREE.Group(), 'Hero', play.root);
    play.director.choose('on');
    play.finish();
    expect([play.arm.position.x, play.codes]).toEqual([2, []]);
    expect(play.start().codes).toEqual(['ambiguous-target']);
  });

  test('a cut to a missing camera is reported once, by name', () => {
    const documents = { lost: shot(1, cuts({ at: 0, camera: 'Wde' })) };
    const play = playing([sequence({ src: 'lost', at: 0 }, { src: 'lost', at: 3 }), jump(1, 2)], { documents });
    play.at(5);
    expect(play.warnings.map(({ message }) => message)).toEqual([expect.stringMatching(/^The cut to "Wde" is left/)]);
  });
});

describe('at a wait', () => {
  test.each([
    [true, 1.5],
    [false, 1],
  ])('a clip with idle %s is at %s after half a second, and goes on from there', (idle, x) => {
    const documents = { idle: shot(5, clips({ clip: 'Walk', at: 0, loop: true, idle })) };
    const tracks = [sequence({ src: 'idle', at: 0 }), { type: 'wait', waits: [{ name: 'w', at: 1 }] }];
    const play = playing(tracks, { documents }).start();
    play.run(1.5, 100);
    expect(play.arm.position.x).toBeCloseTo(x, 1);
    const before = play.arm.position.x;
    play.director.release();
    play.run(0.2, 100);
    expect(play.arm.position.x - before).toBeCloseTo(0.2, 1);
  });

  test.each([
    ['the next shot', [{ src: 'run', at: 1 }], 15],
    ['the last pose of its own shot', [], 1],
  ])('that is left with a crossfade, the pose moves gradually to %s', (_, later, last) => {
    const wait = { type: 'wait', waits: [{ name: 'w', at: 0, to: 1, crossfade: 0.5 }] };
    const play = playing([sequence({ src: 'walk', at: 0 }, ...later), wait]).start();
    play.run(1.2, 100);
    const xs = [play.arm.position.x];
    play.director.release();
    for (let frame = 0; frame < 150; frame++) xs.push((play.step(10), play.arm.position.x));
    expect([xs[0], xs.at(-1)]).toEqual([expect.closeTo(0.2, 1), ...near(last)]);
    expect(Math.max(...xs.slice(1).map((x, index) => Math.abs(x - xs[index])))).toBeLessThan(last / 30);
  });
});

test('with shots that overlap, nest and blend their cameras, seeking gives what playing gives', () => {
  const documents = {
    ...SHOTS,
    half: shot(2, clips({ clip: 'Turn', at: 0, weight: 0.5 }, { clip: 'Run', at: 0.5, fadeOut: 0.5, duration: 1 })),
    zoom: shot(1, keys('Wide.fov', 30, 60), cuts({ at: 0, camera: 'Wide', lookAt: 'Arm', blend: 0.5 })),
    act: shot(3, sequence({ src: 'nudge', at: 0 }, { src: 'keyed', at: 1 }, { src: 'zoom', at: 1.5 })),
  };
  const tracks = [
    clips({ clip: 'Nod', at: 0.3, weight: 0.7 }, { clip: 'Walk', at: 2, additive: true }),
    sequence({ src: 'act', at: 0.5, offset: 0.25 }, { src: 'lateRun', at: 3 }),
    sequence({ src: 'half', at: 1 }, { src: 'half', at: 4, offset: 1 }),
    cuts({ at: 0, camera: 'Shot' }, { at: 4, camera: 'Shot', blend: 1 }),
  ];
  const timeline = timelineOf({ duration: 6, tracks }, { documents });
  expect(expectSeeksToMatchPlay([hero(), hero()], timeline, 5)).toBeGreaterThan(80);
});

test("a shot's lens, opacity and frozen matrix show after a seek past the shot, and are put back by revert", () => {
  const documents = {
    all: shot(1, keys('Wide.fov', 30, 90), keys('Box.material.opacity', 1, 0.5), keys('Box.position.x', 0, 3)),
  };
  const play = playing([sequence({ src: 'all', at: 2 })], { documents, revert: true });
  const box = Object.assign(named(new THREE.Mesh(), 'Box', play.root), { matrixAutoUpdate: false });
  const { projectionMatrix } = play.root.getObjectByName('Wide');
  const state = () => [projectionMatrix.elements[5], box.matrixWorld.elements[12], Number(box.material.transparent)];
  const before = state();
  play.at(9);
  expect(state()).toEqual(near(1, 3, 1));
  play.director.stop();
  expect(state()).toEqual(before);
});

test('at an origin, an actor stays where the game has it before its shot and after it', () => {
  const scene = new THREE.Scene();
  const { root } = character('Bo', scene);
  const origin = named(new THREE.Object3D(), '', scene);
  origin.position.x = 10;
  root.position.x = 50;
  const documents = { step: shot(1, keys('Speaker.position.x', 0, 2)) };
  const tracks = [sequence({ src: 'step', at: 2, cast: { Speaker: 'Guest' } })];
  const play = listening(scene, timelineOf({ duration: 9, tracks }, { documents }), { cast: { Guest: root }, origin });
  const xAt = (time) => (play.at(time), root.position.x);
  expect([1, 2.5, 1, 4].map(xAt)).toEqual(near(50, 11, 50, 12));
  root.position.x = 60;
  expect(xAt(5)).toBe(60);
});

test("a shared stem takes each shot's place shortly before its clip, and a shot's reverb zone exists only in it", () => {
  const scene = new THREE.Scene();
  character('Ada', scene).root.position.x = 4;
  const sound = (source) => ({
    type: 'audio',
    name: 'fx',
    space: source && { source },
    clips: [{ src: 'a', at: 0, duration: 1 }],
  });
  const documents = {
    head: shot(2, sound('Ada/Head')),
    point: { ...shot(2, sound([7, 0, 0]), voice([0, 0, 0])), reverbZones: [{}] },
    nowhere: shot(2, sound(undefined)),
  };
  const shots = sequence(...['head', 'point', 'nowhere', 'head'].map((src, index) => ({ src, at: 2 * index })));
  const play = listening(scene, timelineOf({ tracks: [shots] }, { documents }));
  const stateAt = (time) => {
    play.at(time);
    const { sources, zones } = play.spatialScene;
    return [sources[0].isKnown && sources[0].values[0], zones[0].isPresent];
  };
  expect([0.5, 1.9, 2.5, 4.5, 6.5, 2.5].map(stateAt)).toEqual([
    [4, false],
    [7, false],
    [7, true],
    [false, false],
    [4, false],
    [7, true],
  ]);
});

test.each(['walk', 'keyed'])('a choice does not undo what the game has moved since the shot %s ended', (src) => {
  const question = { type: 'wait', waits: [{ name: 'ask', at: 2, choices: [{ name: 'on', goTo: 3 }] }] };
  const { director, arm, at } = playing([sequence({ src, at: 0 }), question], { revert: true });
  director.play();
  at(2);
  arm.position.x = 42;
  director.choose('on');
  director.update(0);
  expect([director.storyTime, arm.position.x]).toEqual([3, 42]);
  director.stop();
  expect(arm.position.x).toBe(-1);
});

test('a wait at 0 shows the first shot at the origin, through its own lens', () => {
  const root = new THREE.Scene();
  const camera = named(new THREE.PerspectiveCamera(50), 'Cam', root);
  const [ada, origin] = ['Ada', ''].map((name) => named(new THREE.Object3D(), name, root));
  origin.position.x = 10;
  const documents = { first: shot(2, keys('Cam.fov', 90, 90), keys('Ada.position.x', 1, 1)) };
  const tracks = [sequence({ src: 'first', at: 0 }), { type: 'wait', waits: [{ name: 'go', at: 0 }] }];
  const play = listening(root, timelineOf({ tracks }, { documents }), { origin, cast: { Speaker: ada } });
  play.start();
  play.step();
  expect(play.director.state).toBe('waiting');
  expect([ada.position.x, camera.projectionMatrix.elements[5]]).toEqual(near(11, 1));
});
