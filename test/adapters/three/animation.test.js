import * as THREE from 'three';
import { expect, test } from 'vitest';
import { named, staged } from '../../support/scene.js';
import { hero, slide } from './hero-scene.js';

function animate(...clips) {
  const { root, arm, options } = hero();
  const play = staged(root, { tracks: [{ type: 'animation', target: 'Hero', clips }] }, options);
  return Object.assign(play, {
    arm,
    options,
    x: (...times) => times.map((time) => (play.at(time), Number(arm.position.x.toFixed(5)))),
  });
}

test('a clip plays once, holds its last pose from its very end, and rewinds after it has finished', () => {
  expect(animate({ clip: 'Walk', at: 1 }).x(2, 3, 9, 1.5, 0.5, 1)).toEqual([1, 2, 2, 0.5, -1, 0]);
});

test('offset, speed and duration place a clip', () => {
  expect(animate({ clip: 'Walk', at: 1, offset: 0.5, speed: 0.5, duration: 2 }).x(1, 2, 3, 8)).toEqual([
    0.5, 1, 1.5, 1.5,
  ]);
});

test('a loop wraps, but ends on its last pose', () => {
  expect(animate({ clip: 'Walk', at: 0, loop: true, duration: 4 }).x(1.5, 2, 2.5, 4, 9)).toEqual([1.5, 0, 0.5, 2, 2]);
});

test('clips that overlap crossfade, as often as the overlap is played, and the second reaches full weight', () => {
  const play = animate({ clip: 'Walk', at: 0 }, { clip: 'Run', at: 1 });
  expect(play.x(1, 1.5, 2, 9, 1.5, 0.5)).toEqual([1, (1.5 + 12.5) / 2, 15, 20, (1.5 + 12.5) / 2, 0.5]);
});

test('fadeIn blends from the pose beneath, and fadeOut gives it back', () => {
  const play = animate({ clip: 'Walk', at: 0, loop: true }, { clip: 'Run', at: 3, fadeIn: 0.5, fadeOut: 1 });
  expect(play.x(3.25, 3.75, 4.5, 5.5)).toEqual([(1.25 + 11.25) / 2, 13.75, (0.5 + 17.5) / 2, 1.5]);
});

test('a clip crossfades into itself', () => {
  expect(animate({ clip: 'Walk', at: 0 }, { clip: 'Walk', at: 1 }).x(1.5, 2.5)).toEqual([(1.5 + 0.5) / 2, 1.5]);
});

test('a write from outside does not survive the next pose, even of the same time', () => {
  const play = animate({ clip: 'Walk', at: 0 });
  play.at(1);
  play.arm.position.x = 99;
  play.step();
  expect(play.arm.position.x).toBe(1);
});

test('a partial weight blends with the rest pose, not with whatever the property held', () => {
  const play = animate({ clip: 'Walk', at: 0, weight: 0.5 });
  play.arm.position.x = 99;
  expect(play.x(2, 2)).toEqual([0.5, 0.5]);
  play.director.stop();
  expect(play.x(2)).toEqual([0.5]);
});

test('an additive clip adds its change, and is not altered by that', () => {
  const play = animate(
    { clip: 'Walk', at: 0 },
    { clip: 'Run', at: 0, additive: true, weight: 0.5 },
    { clip: 'Turn', at: 0 },
    { clip: 'Nod', at: 0, additive: true },
  );
  const before = JSON.stringify(play.options.animations);
  expect(play.x(1)).toEqual([1 + 2.5]);
  expect(play.arm.rotation.y).toBeCloseTo(0.5 + 0.25, 5);
  expect(JSON.stringify(play.options.animations)).toBe(before);
});

test('a looping clip of no length is its one pose', () => {
  expect(animate({ clip: 'Still', at: 0, loop: true }).x(0, 3)).toEqual([5, 5]);
});

test('of two clips with one name, each character gets its own', () => {
  const { root, arm } = hero();
  const tail = named(new THREE.Object3D(), 'Tail', named(new THREE.Group(), 'Fox', root));
  const tracks = ['Hero', 'Fox'].map((target) => ({ type: 'animation', target, clips: [{ clip: 'Idle', at: 0 }] }));
  const play = staged(root, { tracks }, { animations: [slide('Idle', 0, 2), slide('Idle', 0, 8, 2, 'Tail')] });
  play.at(1);
  expect([arm.position.x, tail.position.x, play.warnings]).toEqual([1, 4, []]);
});

test('a missing clip, or one for another rig, is a warning, and the rest plays', () => {
  const { root, arm, options } = hero();
  const clips = ['Wlak', 'Wag', 'Run'].map((clip) => ({ clip, at: 0 }));
  const play = staged(
    root,
    { tracks: [{ type: 'animation', target: 'Hero', clips }] },
    { animations: [...options.animations, slide('Wag', 0, 1, 1, 'Tail')] },
  );
  play.at(1);
  expect(play.warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('Did you mean "Walk"?'),
    expect.stringContaining('"Tail.position", which is not under "Hero"'),
  ]);
  expect(arm.position.x).toBe(15);
});

test('revert puts the bones back', () => {
  const { root, arm, options } = hero();
  staged(root, { duration: 1, tracks: [{ type: 'animation', clips: [{ clip: 'Run', at: 0 }] }] }, options, {
    revert: true,
  })
    .start()
    .finish();
  expect(arm.position.x).toBe(-1);
});

test("a fadeOut under the next clip's fadeIn is one crossfade, with no dip to the rest pose", () => {
  const play = animate({ clip: 'Walk', at: 0, fadeOut: 1 }, { clip: 'Run', at: 1, fadeIn: 1, fadeOut: 0.5 });
  expect(play.x(1.5, 2, 4)).toEqual([(1.5 + 12.5) / 2, 15, -1]);
});
