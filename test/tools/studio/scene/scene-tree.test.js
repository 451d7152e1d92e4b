import * as THREE from 'three';
import { bindScene } from 'twopop/three';
import { expect, test } from 'vitest';
import { SceneTree } from '../../../../lib/tools/studio/scene/scene-tree.ts';
import { named } from '../../../support/scene.js';
import { editorOf, itemsOf } from '../support.js';

test('clips with one name are each as long in their lane as the clip of their own actor', async () => {
  const models = Object.entries({ Knight: 3, Archer: 1 }).map(([name, seconds]) => ({
    scene: named(new THREE.Group(), name),
    animations: [new THREE.AnimationClip('Idle', seconds, [])],
  }));
  const root = new THREE.Scene().add(...models.map(({ scene }) => scene));
  const { animations, clips } = new SceneTree(bindScene(root, { animations: models }));
  const tracks = ['Knight', 'Archer'].map((target) => ({
    type: 'animation',
    target,
    clips: [{ clip: 'Idle', at: 0 }],
  }));
  const editor = await editorOf({ tracks }, { animations });
  expect([clips, itemsOf(editor, 1)[0].end, itemsOf(editor, 2)[0].end]).toEqual([['Idle'], 3, 1]);
});

test("a new key on the lens of a camera's parent takes the camera's value", () => {
  const parent = named(new THREE.Group().add(new THREE.PerspectiveCamera(35).translateX(2)), 'Close');
  const scene = new SceneTree(bindScene(parent));
  expect([scene.read('Close.fov'), scene.read('Close.position.x')]).toEqual([35, 0]);
});
