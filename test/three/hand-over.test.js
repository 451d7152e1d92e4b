import * as THREE from 'three';
import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import { describe, expect, test } from 'vitest';
import { cueTrack, ramp, timelineOf } from '../support/play.js';
import { named, staged } from '../support/scene.js';
import { clockFile, settle, TestDevice } from '../support/virtual-device.js';

/** Two cinematics of 0.3 s, seen from the cameras A and B. */
function game({ stages = 1, hasMixer = false } = {}) {
  const scene = new THREE.Scene();
  for (const name of 'AB') named(new THREE.PerspectiveCamera(), name, scene);
  const all = Array.from({ length: stages }, () => bindScene(scene));
  const device = new TestDevice({ latency: 0.1 });
  const audio = hasMixer ? createMixer({ context: device.context, load: () => clockFile(1) }) : undefined;
  const [a, b] = [...'AB'].map((camera, index) => {
    const sound = hasMixer ? [{ type: 'audio', clips: [{ src: camera, at: 0 }] }] : [];
    const tracks = [{ type: 'camera', cuts: [{ at: 0, camera }] }, cueTrack(0.1), ...sound];
    return new Director(timelineOf({ duration: 0.3, tracks }), { audio, bind: all[index % stages] });
  });
  const camera = () => all.find((stage) => stage.camera)?.camera.name ?? '-';

  /** As in a browser, promise callbacks run after `frame` has returned. Gives the camera of each frame. */
  async function draw(frame = (now) => [a, b].forEach((director) => director.update(now))) {
    let drawn = '';
    for (let index = 0; index < 70; index++) {
      device.advance(1000 / 60);
      const pending = frame(device.nowMs, index);
      if (pending) await pending;
      drawn += camera();
      await settle();
    }
    return drawn;
  }
  const update = (now) => void [a.update(now), b.update(now)];
  return { a, b, draw, update, camera };
}

const chain = async (...directors) => {
  for (const director of directors) await director.play();
};

describe('between two plays that are awaited in turn, no frame is drawn from the gameplay camera', () => {
  test.each([{}, { stages: 2 }, { hasMixer: true }, { stages: 2, hasMixer: true }])('with %j', async (options) => {
    const { a, b, draw } = game(options);
    void chain(a, b);
    expect(await draw()).toMatch(/^A+B+-+$/);
  });

  test('on one director', async () => {
    const { a, draw } = game();
    void chain(a, a);
    expect(await draw()).toMatch(/^A{38,40}-+$/);
  });

  test('when the game updates only the director that plays', async () => {
    const { a, b, draw } = game({ stages: 2 });
    void chain(a, b);
    const drawn = await draw((now) => void [a, b].find(({ state }) => state === 'playing')?.update(now));
    expect(drawn).toMatch(/^A+B+-+$/);
  });

  test('when the game updates and draws in separate callbacks', async () => {
    const { a, b, draw, update } = game();
    void chain(a, b);
    expect(await draw((now) => (update(now), settle()))).toMatch(/^A+B+-+$/);
  });

  describe.each(['skip', 'stop', 'dispose'])('when the first ends by %s', (exit) => {
    test.each(['before', 'after'])('%s the update of a frame', async (when) => {
      const { a, b, draw, update } = game();
      void chain(a, b);
      const drawn = await draw((now, index) => {
        if (index === 5 && when === 'before') a[exit]();
        update(now);
        if (index === 5 && when === 'after') a[exit]();
      });
      expect(drawn).toMatch(/^A{6}B+-+$/);
    });

    test('in a handler', async () => {
      const { a, b, draw } = game();
      a.cue$.subscribe(() => a[exit]());
      void chain(a, b);
      expect(await draw()).toMatch(/^A{7}B+-+$/);
    });
  });
});

test('a play that replaces another between an update and its drawing has the picture at once', () => {
  const { a, b, update, camera } = game();
  void a.play();
  update(0);
  a.stop();
  void b.play();
  expect(camera()).toBe('B');
});

describe('when nothing follows, the gameplay camera is back', () => {
  test.each(['skip', 'stop', 'dispose'])('at once after %s, if nothing awaits the play', (exit) => {
    const { a, update, camera } = game();
    void a.play();
    update(0);
    a[exit]();
    expect(camera()).toBe('-');
  });

  test('for the code that awaits the play, with no further update', async () => {
    const { a, update, camera } = game();
    const after = a.play().then(camera);
    [0, 300].forEach(update);
    expect([a.state, camera(), await after]).toEqual(['finished', 'A', '-']);
  });

  test('in the next frame of a loop that never yields', () => {
    const { a, update, camera } = game();
    void a.play();
    expect([0, 300, 316].map((now) => (update(now), camera()))).toEqual(['A', 'A', '-']);
  });
});

test('the last frame has the view of the last shot, although its lookAt and its keys are reverted', () => {
  const scene = new THREE.Scene();
  const own = named(new THREE.PerspectiveCamera(50), 'A', scene);
  const tracks = [
    { type: 'camera', cuts: [{ at: 0, camera: 'A', lookAt: [0, 9, 0] }] },
    ramp('A.position.x', 10),
    ramp('A.fov', 10),
  ];
  const play = staged(scene, { tracks }, {}, { revert: true });
  const view = ({ camera }) => (
    camera.updateMatrixWorld(),
    [camera.name, camera.fov, ...camera.matrixWorld.elements, ...camera.projectionMatrix.elements]
  );
  play.at(10);
  const expected = view(play.stage);
  expect(play.start().last.state).toBe('finished');
  expect(view(play.stage)).toEqual(expected);
  expect([own.position.x, own.fov, own.quaternion.w]).toEqual([0, 50, 1]);
});
