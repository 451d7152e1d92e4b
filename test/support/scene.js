import fc from 'fast-check';
import { bindScene } from 'twopop/three';
import { expect } from 'vitest';
import { rig } from './play.js';

export function named(object, name, parent) {
  object.name = name;
  parent?.add(object);
  return object;
}

/** A director on a scene. `at` seeks and draws a frame. */
export function staged(root, fields, sceneOptions, directorOptions) {
  const stage = bindScene(root, sceneOptions);
  const play = rig('runningTime' in fields ? fields : { duration: 10, ...fields }, { bind: stage, ...directorOptions });
  return Object.assign(play, { stage, at: (time) => (play.director.seek(time), play.step()) });
}

/** Every number that says how a scene looks, and from where. */
export function snapshot(root, { camera }) {
  const numbers = camera ? [...camera.position, ...camera.quaternion, ...camera.projectionMatrix.elements] : [];
  root.traverse((node) =>
    numbers.push(...node.position, ...node.quaternion, ...node.scale, ...(node.morphTargetInfluences ?? [])),
  );
  return numbers.map((value) => value + 0); // -0 is the same pose as 0
}

/** Plays forward, then seeks to the same times in seeded orders on a second copy of the scene. Gives how many poses differed from the one before. */
export function expectSeeksToMatchPlay([first, second], fields, seed) {
  const forward = staged(first.root, fields, first.options).start();
  const poses = [];
  while (forward.director.state === 'playing') {
    poses.push({ time: forward.last.storyTime, pose: snapshot(first.root, forward.stage) });
    forward.step(50);
  }
  const seeking = staged(second.root, fields, second.options);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.constantFrom(...poses), fc.boolean()), { minLength: 5, maxLength: 25 }),
      (visits) => {
        for (const [{ time, pose }, stops] of visits) {
          if (stops) seeking.director.stop();
          seeking.at(time);
          expect(snapshot(second.root, seeking.stage)).toEqual(pose);
        }
      },
    ),
    { seed, numRuns: 10 },
  );
  expect(poses.flatMap(({ pose }) => pose).every(Number.isFinite)).toBe(true);
  expect([...forward.warnings, ...seeking.warnings]).toEqual([]);
  return poses.filter(({ pose }, i) => i > 0 && String(pose) !== String(poses[i - 1].pose)).length;
}
