import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, inject, test } from 'vitest';
import { largest } from '../../support/play.js';
import { expectSeeksToMatchPlay, named, snapshot, staged } from '../../support/scene.js';

const files = inject('hasCorpus') ? await (await fetch('/corpus/index.json')).json() : [];

/** three.js refuses glTF 1, so of such a file the nodes and cameras are restated as glTF 2. */
function upgrade({ nodes, cameras }) {
  const list = Object.entries(nodes).map(([name, { translation, rotation, camera }]) => {
    return { name, translation, rotation, camera: camera && Object.keys(cameras).indexOf(camera) };
  });
  return {
    asset: { version: '2.0' },
    scenes: [{ nodes: [...list.keys()] }],
    nodes: list,
    cameras: Object.values(cameras),
  };
}

async function load(file) {
  const response = await fetch(`/corpus/${file}`);
  const content = await (file.endsWith('.glb') ? response.arrayBuffer() : response.json());
  const isOld = content.asset?.version.startsWith('1');
  const { scene, animations, cameras } = await new GLTFLoader().parseAsync(
    isOld ? upgrade(content) : content,
    '/corpus/gltf/',
  );
  return { root: scene, cameras, options: { animations, canvas: { width: 16, height: 9 } } };
}

describe.each(files.filter((file) => /^gltf\/.*\.(glb|gltf)$/.test(file)))('%s', (file) => {
  test('any order of seeks gives the pose that forward play gives', async () => {
    const copies = [await load(file), await load(file)];
    const [{ cameras, options }] = copies;
    const clips = options.animations.flatMap(({ name: clip }, i) => [
      { clip, at: 0.3 + i * 0.7, fadeIn: 0.4 },
      {
        clip,
        at: 2 + i * 0.5,
        duration: 2.5,
        loop: true,
        speed: 1.7,
        offset: 0.1,
        fadeOut: 0.5,
        weight: i % 2 ? 0.6 : 1,
      },
      { clip, at: 6, additive: true, weight: 0.5 },
    ]);
    const cuts = [...cameras, ...cameras].map(({ name }, i) => ({
      at: 1 + i,
      camera: name,
      ...(i % 3 && { lookAt: [i, 0, 0] }),
    }));
    const fields = {
      duration: 9,
      dilation: [{ from: 1, to: 1.3, dilation: 4 }],
      tracks: [
        { type: 'animation', clips },
        { type: 'camera', cuts },
      ],
    };
    expect(expectSeeksToMatchPlay(copies, fields, 8)).toBeGreaterThanOrEqual(clips.length > 0 ? 50 : cuts.length);
  });

  test("each clip is posed as three.js's own mixer poses it", async () => {
    const [ours, theirs] = [await load(file), await load(file)];
    expect(snapshot(ours.root, {})).toEqual(snapshot(theirs.root, {}));
    for (const [index, clip] of ours.options.animations.entries()) {
      const play = staged(
        ours.root,
        { duration: 99, tracks: [{ type: 'animation', clips: [{ clip: clip.name, at: 1 }] }] },
        ours.options,
        { revert: true },
      );
      const mixer = new THREE.AnimationMixer(theirs.root);
      mixer.clipAction(theirs.options.animations[index]).play();
      for (const share of [0.03, 0.31, 0.58, 0.97]) {
        play.at(1 + share * clip.duration);
        mixer.setTime(share * clip.duration);
        const expected = snapshot(theirs.root, {});
        expect(largest(snapshot(ours.root, {}).map((value, i) => value - expected[i]))).toBeLessThan(1e-5);
      }
      play.director.stop();
      mixer.stopAllAction();
    }
  });
});

test("given no canvas, a shot is drawn at the renderer's aspect from its first frame, and the scene's own hook still runs", () => {
  const scene = new THREE.Scene();
  const camera = named(new THREE.PerspectiveCamera(), 'Shot', scene);
  const seen = [];
  const hook = (scene.onBeforeRender = () => seen.push(camera.aspect));
  const play = staged(scene, { tracks: [{ type: 'camera', cuts: [{ at: 0, camera: 'Shot' }] }] }).start();
  const renderer = new THREE.WebGLRenderer();
  for (const width of [300, 50]) {
    renderer.setSize(width, 100);
    renderer.render(scene, play.stage.camera);
  }
  renderer.dispose();
  play.director.stop();
  expect(seen).toEqual([3, 0.5]);
  expect(scene.onBeforeRender).toBe(hook);
});
