import { concat, defer } from 'rxjs';
import * as THREE from 'three';
import { compileTimeline, defineTrack, Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { cueTrack, ramp, timelineOf } from '../../support/play.js';
import { named, staged } from '../../support/scene.js';
import { clockFile, settle, TestDevice } from '../../support/virtual-device.js';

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

test.each([
  ['then', (a, b) => a.play().then(() => b.play())],
  ['finally', (a, b) => a.play().finally(() => b.play())],
  ['await after catch', async (a, b) => (await a.play().catch(String), b.play())],
  ['an async function that returns the promise', (a, b) => (async () => a.play())().then(() => b.play())],
  ['Promise.all', (a, b) => Promise.all([a.play()]).then(() => b.play())],
  ['Promise.race', (a, b) => Promise.race([a.play()]).then(() => b.play())],
  ['RxJS', (...both) => concat(...both.map((director) => defer(() => director.play()))).subscribe()],
])('a skipped play keeps the picture for one that follows it through %s', async (_, start) => {
  const { a, b, draw, update } = game();
  start(a, b);
  expect(await draw((now, index) => (index === 5 && a.skip(), update(now)))).toMatch(/^A{6}B+-+$/);
});

describe('between play() and the first update', () => {
  function started(directorOptions) {
    const scene = new THREE.Scene();
    const camera = named(new THREE.PerspectiveCamera(), 'A', scene);
    camera.position.x = 3;
    const keyed = (target) => ({ type: 'property', target, keys: [{ at: 0, value: 7 }] });
    const tracks = [{ type: 'camera', cuts: [{ at: 0, camera: 'A' }] }, keyed('A.position.x'), keyed('Door.scale.x')];
    const play = staged(scene, { tracks }, {}, directorOptions);
    void play.director.play();
    return Object.assign(play, { scene, camera });
  }

  test('the stage has the view of the first shot, and the scene is as the game left it', () => {
    const { stage, camera, director } = started();
    expect([stage.camera.position.x, camera.position.x]).toEqual([7, 3]);
    director.stop();
    expect([stage.camera, camera.position.x]).toEqual([undefined, 3]);
  });

  test('a target that is added is found, with no warning', () => {
    const play = started();
    const door = named(new THREE.Object3D(), 'Door', play.scene);
    play.step();
    expect([door.scale.x, play.stage.camera === play.camera, play.warnings]).toEqual([7, true, []]);
  });

  test('a value that the game sets is the one that revert puts back', () => {
    const play = started({ revert: true });
    play.camera.position.x = 5;
    play.step();
    play.director.stop();
    expect(play.camera.position.x).toBe(5);
  });

  test("a game's own track is not bound yet, and then is bound once", () => {
    let count = 0;
    const schema = v.object({ type: v.literal('rain') });
    const rain = defineTrack({ type: 'rain', schema, compile: () => 0, bind: () => void count++ });
    const tracks = [{ type: 'camera', cuts: [{ at: 0, camera: 'A' }] }, { type: 'rain' }];
    const timeline = compileTimeline({ version: 1, duration: 1, tracks }, { trackTypes: [rain] });
    const director = new Director(timeline, { bind: bindScene(named(new THREE.PerspectiveCamera(), 'A')) });
    void director.play();
    const before = count;
    director.update(0);
    director.stop();
    expect([before, count]).toEqual([0, 1]);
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
