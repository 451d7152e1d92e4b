import { gameOn, openSession } from '../open-session.js';
import * as THREE from 'three';
import { compileTimeline } from 'twopop';
import { describe, expect, test } from 'vitest';
import { keyCamera } from '../../../../lib/tools/studio/standalone/key-camera-from-view.ts';
import { fitAspect } from '../../../../lib/adapters/three/aspect.ts';
import { copyLens } from '../../../../lib/adapters/three/lens.ts';
import { createPreviewScene } from '../../../../lib/tools/viewer/preview-scene.ts';
import { clipTrack } from '../../../support/actors.js';
import { filmSet, keyed } from '../film-set.js';

const cuts = (...list) => ({ type: 'camera', cuts: list.map(([at, camera, rest]) => ({ at, camera, ...rest })) });
const POINTS = [new THREE.Vector3(), new THREE.Vector3(1, 2, 3), new THREE.Vector3(-1, 0.5, 1)];

/** Where some points of the world are in a camera's picture. */
function pictureOf(camera) {
  camera.updateWorldMatrix(true, false);
  const { position, quaternion } = (camera = Object.assign(copyLens(camera), { source: camera }));
  camera.source.matrixWorld.decompose(position, quaternion, new THREE.Vector3());
  camera.updateMatrixWorld();
  return POINTS.flatMap((point) => point.clone().project(camera).toArray().slice(0, 2));
}
const like = (picture) => picture.map((part) => expect.closeTo(part, 2));

async function studioOn(tracks, makeSet = filmSet) {
  const { session, stage, text } = await openSession({ fps: 60, duration: 8, tracks }, makeSet());
  return {
    session,
    text,
    /** The picture of a frame, in a game that plays the document as it is now. */
    play(set = makeSet()) {
      const game = gameOn(set, compileTimeline(JSON.parse(text())));
      return (frame) => pictureOf(game.at(frame / 60));
    },
    /** Looks from a place at a point, presses the button, and gives the picture that was framed. */
    frame(time, from, towards = [0, 1, 0]) {
      session.player.seek(time);
      session.player.director.update(0);
      const view = copyLens(stage.camera);
      fitAspect(view, 16 / 9);
      view.position.set(...from);
      view.lookAt(...towards);
      if (view.isOrthographicCamera) Object.assign(view, { zoom: 0.7 }).updateProjectionMatrix();
      keyCamera(session, stage, view);
      return pictureOf(view);
    },
  };
}

test.each([
  ['no cut', []],
  ['a cut to the gameplay camera', [cuts([0, 'Plan'], [1, null])]],
  ['a cut to the gameplay camera on this frame', [cuts([0, 'Plan'], [2, null])]],
  ['a cut that looks at an object', [cuts([0, 'Wide', { lookAt: 'Door' }])]],
  ['a cut that looks at a point', [cuts([0, 'Wide', { lookAt: [3, 0, 0] }])]],
  ['an orthographic camera', [cuts([0, 'Plan'])]],
  ['an unnamed camera in a scaled rig', [cuts([0, 'Crane'])]],
  ['such a camera with a lookAt', [cuts([0, 'Crane', { lookAt: 'Door' }])]],
  [
    'keys on single axes',
    [cuts([0, 'Wide']), keyed('Wide.position.x', [0, 0], [4, 2]), keyed('Wide.rotation.y', [0, 0], [4, 1])],
  ],
])('with %s, the shot shows what was framed', async (_, tracks) => {
  const studio = await studioOn(tracks);
  const framed = studio.frame(2.009, [-5, 4, -7]);
  expect([
    studio.session.notices.list.value.filter((text) => !text.includes('cleared')),
    studio.session.status.value,
  ]).toEqual([[], 'Done: Key the camera.']);
  expect(studio.play()(120)).toEqual(like(framed));
  expect(studio.session.editor.state.value.conflicts).toEqual([]);
});

test("a model's unnamed camera is keyed so that a game with the same model shows the framing", async () => {
  const model = () => {
    const camera = new THREE.PerspectiveCamera();
    return { scene: new THREE.Group().add(camera), animations: [], cameras: [camera] };
  };
  const studio = await studioOn([], () => createPreviewScene(model()));
  const framed = studio.frame(1, [5, 4, 7]);
  const inGame = { ...model(), camera: new THREE.PerspectiveCamera() };
  expect(studio.play(inGame)(60)).toEqual(like(framed));
});

test('an orbit around the lookAt keeps it, and clearing the lookAt does not change the picture at the other keys', async () => {
  const studio = await studioOn([cuts([0, 'Wide', { lookAt: 'Door' }])]);
  const first = studio.frame(1, [6, 3, 8], [1, 2, 3]);
  expect(JSON.parse(studio.text()).tracks).toMatchObject([{ cuts: [{ lookAt: 'Door' }] }, { target: 'Wide.position' }]);
  const second = studio.frame(3, [-6, 3, 8], [0, 0, 0]);
  expect([60, 180].map(studio.play())).toEqual([like(first), like(second)]);
  expect(studio.session.notices.list.value).toEqual([expect.stringContaining('"lookAt" is cleared')]);
});

describe('where three shots share a camera, the other two keep every frame', () => {
  const move = (ease) => keyed('Wide.position', [1, [0, 1, 8], ease], [7, [4, 3, 9]]);
  const tracks = {
    'no keys': [],
    'a key in the first shot': [keyed('Wide.position', [1, [2, 1, 8]])],
    'a key in the last shot': [keyed('Wide.position', [7, [2, 1, 8]])],
    'a move through all three': [move()],
    'an eased move through all three': [move('cubic-in-out')],
    'a move that ends on the cut': [keyed('Wide.position', [0, [0, 1, 8]], ['250f', [3, 1, 8]])],
  };
  const others = Array.from({ length: 480 }, (_, frame) => frame).filter((frame) => frame < 250 || frame >= 360);
  test.each(Object.keys(tracks).flatMap((name) => [250, 300].map((frame) => [name, frame])))(
    'with %s, keyed on frame %i',
    async (name, frame) => {
      const studio = await studioOn([cuts([0, 'Wide'], ['250f', 'Wide'], [6, 'Wide']), ...tracks[name]]);
      const before = others.map(studio.play());
      const framed = [frame, 330].map((each) => studio.frame(each / 60, [each / 60, 4, 7]));
      const after = studio.play();
      expect([frame, 330, 359].map(after)).toEqual([...framed, framed[1]].map(like));
      expect(
        others.filter((each, index) => after(each).some((part, axis) => Math.abs(part - before[index][axis]) > 1e-3)),
      ).toEqual([]);
    },
  );
});

test('a cut between two frames keeps the shot before it, and keys at a cut follow the marker that the cut follows', async () => {
  const studio = await studioOn([
    { type: 'marker', markers: [{ name: 'hit', at: 4.17 }] },
    cuts([0, 'Wide'], ['hit', 'Wide']),
  ]);
  const before = studio.play()(250);
  const framed = studio.frame(4.175, [5, 4, 7]);
  expect([250, 251].map(studio.play())).toEqual([like(before), like(framed)]);
  expect(JSON.parse(studio.text()).tracks[2].keys.map(({ at }) => at)).toEqual([0, 'hit']);
});

test.each([
  ['during a blend', [cuts([0, 'Plan'], [1, 'Wide', { blend: 2 }])], /blend.*from 3 s on/],
  ['for a camera that a clip moves', [cuts([0, 'Dolly']), clipTrack('Track')], /clip "Track" moves/],
  ['for a camera that is not in the scene', [cuts([0, 'Drone'])], /"Drone", is not in the scene/],
])('%s it is refused with the reason', async (_, tracks, reason) => {
  const studio = await studioOn(tracks);
  const before = studio.text();
  studio.frame(2, [5, 4, 7]);
  expect([studio.text(), studio.session.notices.list.value]).toEqual([before, [expect.stringMatching(reason)]]);
});
