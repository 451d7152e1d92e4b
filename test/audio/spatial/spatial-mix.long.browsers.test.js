import { AudioContext as ThreeContext, AudioListener, Group, PerspectiveCamera, Scene } from 'three';
import { createMixer } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import { expect, inject, onTestFinished, test } from 'vitest';
import { openContext, playOnDevice, record } from '../../support/browsers/browser.js';
import { largest, timelineOf } from '../../support/play.js';
import { tone } from '../../support/render.js';
import { named } from '../../support/scene.js';
import { dialogue, steady } from '../../support/scripts.js';

const RATE = 48000;
const FILES = { tone: tone(1000, 1, RATE, 0.25), high: tone(4000, 1, RATE, 0.25), hush: steady(0.5, 0, RATE) };
const TONE_DB = 20 * Math.log10(0.25 / Math.SQRT2);

const source = (space, more) => ({
  type: 'audio',
  name: 'radio',
  space,
  clips: [{ src: 'tone', at: 0, loop: true }],
  ...more,
});

function createSet() {
  const scene = new Scene();
  const gameCamera = new PerspectiveCamera();
  const radio = named(new Group(), 'Radio', scene);
  radio.position.z = -3;
  return { scene, gameCamera, radio };
}

const CLOCK = `registerProcessor('clock', class extends AudioWorkletProcessor {
  constructor() {
    super();
    this.port.onmessage = () => this.port.postMessage(currentTime);
  }
  process() {
    return true;
  }
});`;

/** Gives a function that resolves to the context time at which the audio thread has read all earlier messages. */
async function openClock(context) {
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([CLOCK], { type: 'text/javascript' })));
  const node = new AudioWorkletNode(context, 'clock');
  node.connect(context.destination);
  return () =>
    new Promise((resolve) => {
      node.port.onmessage = ({ data }) => resolve(data);
      node.port.postMessage(0);
    });
}

/**
 * A browser loads its HRTF in the background. Until then a panner is silent, or in Chromium equally loud in both ears.
 * This waits until a panner on the left is heard in both ears, and is louder in the left one.
 */
async function loadHrtf({ context }) {
  const hum = new OscillatorNode(context, { frequency: 1000 });
  const ears = hum
    .connect(new PannerNode(context, { panningModel: 'HRTF', positionX: -1 }))
    .connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 }));
  const meters = [0, 1].map((side) => ears.connect(new AnalyserNode(context), side));
  for (const meter of meters) meter.connect(new GainNode(context, { gain: 0 })).connect(context.destination);
  hum.start();
  const samples = new Float32Array(meters[0].fftSize);
  const peaks = () => meters.map((meter) => (meter.getFloatTimeDomainData(samples), largest(samples)));
  await expect.poll(peaks, { timeout: 60_000 }).toSatisfy(([left, right]) => right > 0.01 && left > 1.2 * right);
}

/**
 * Plays a document, and takes one step after another: each changes something, and is listened to once the device has
 * rendered it, however slow the machine. Gives the left and the right level of each, in dB against the file.
 */
async function listen(fields, steps, { set = createSet(), prepare, documents } = {}) {
  const context = await openContext();
  const mixer = createMixer({ context, load: (src) => FILES[src] });
  onTestFinished(() => mixer.dispose());
  const splitter = mixer.output.connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 }));
  const sides = [0, 1].map((side) => splitter.connect(context.createGain(), side));
  const takeAll = await record(...sides);
  const timeline = timelineOf({ duration: 60, ...fields }, { documents });
  const audioThreadTime = await openClock(context);
  await prepare?.(mixer);

  const times = [];
  let phase = 'change';
  let changedAt;
  const bind = bindScene(set.scene, { gameCamera: set.gameCamera });
  const { codes } = await playOnDevice(timeline, { audio: mixer, bind }, (frame, director) => {
    set.scene.updateMatrixWorld();
    if (frame.state !== 'playing' || frame.sync === 'holding') return;
    if (phase === 'change') {
      if (times.length === steps.length) director.stop();
      else steps[times.length]({ ...set, director, mixer });
      phase = 'pose';
    } else if (phase === 'pose') {
      // This frame has posed the change, so all its messages are on their way to the audio thread.
      changedAt = Infinity;
      void audioThreadTime().then((time) => (changedAt = time));
      phase = 'listen';
    } else if (context.currentTime > changedAt + 0.3) {
      times.push(changedAt + 0.22);
      phase = 'change';
    }
  });
  const channels = await takeAll();
  const levelDb = (samples, time) => {
    const part = samples.subarray(Math.round(time * RATE), Math.round(time * RATE) + 2400);
    return 10 * Math.log10(part.reduce((sum, x) => sum + x * x, 0) / 2400) - TONE_DB;
  };
  const levels = times.map((time) => channels.map((samples) => levelDb(samples, time)));
  return { levels, channels, codes };
}

const moveTo =
  (...position) =>
  ({ radio }) =>
    radio.position.set(...position);
const dB = (level) => expect.closeTo(level, 1);
const show = (name, levels) =>
  console.log(`${inject('browser')}, ${name}: ${levels.map((pair) => pair.map((x) => x.toFixed(2))).join(' | ')}`);

test('a stem that shots share sounds from the place that each shot gives it, or from none', async () => {
  const shot = (space) => ({ version: 1, duration: 20, tracks: [source(space)] });
  const documents = { left: shot({ source: [-3, 0, 0] }), nowhere: shot(undefined), ahead: shot({ source: 'Radio' }) };
  const clips = Object.keys(documents).map((src, index) => ({ src, at: 20 * index }));
  const steps = clips.map(({ at }) => ({ director, radio }) => {
    radio.position.z = -6;
    director.seek(at + 1);
  });
  const { levels, codes } = await listen({ tracks: [{ type: 'sequence', clips }] }, steps, { documents });
  expect([levels[0][0], levels[1], levels[2], codes]).toEqual([dB(3.01), [dB(0), dB(0)], [dB(-6.02), dB(-6.02)], []]);
  expect(levels[0][1]).toBeLessThan(-60);
});

test('left is left, and twice the distance is 6 dB down, between the near and the far distance', async () => {
  const places = [
    [-3, 0, 0],
    [3, 0, 0],
    [0, 0, -1],
    [0, 0, -3],
    [0, 0, -6],
    [0, 0, -12],
    [0, 0, -48],
  ];
  const { levels, codes } = await listen(
    { tracks: [source({ source: 'Radio', farMetres: 24 })] },
    places.map((place) => moveTo(...place)),
  );
  show('space', levels);
  const [left, right, ...ahead] = levels;
  expect([left[0], right[1]]).toEqual([dB(3.01), dB(3.01)]);
  expect(Math.max(left[1], right[0])).toBeLessThan(-40);
  expect(ahead).toEqual([0, 0, -6.02, -12.04, -18.06].map((level) => [dB(level), dB(level)]));
  expect(codes).toEqual([]);
});

test("the listener is the shot's camera, whatever the game's AudioListener does, and the game's camera outside shots", async () => {
  const set = createSet();
  set.scene.add(set.gameCamera);
  set.radio.position.set(-3, 0, 0);
  named(new PerspectiveCamera(), 'Reverse', set.scene).rotation.y = Math.PI;
  let listener;
  const prepare = (mixer) => {
    ThreeContext.setContext(mixer.context);
    set.gameCamera.add((listener = new AudioListener()));
  };
  const cuts = [
    { at: 20, camera: 'Reverse' },
    { at: 40, camera: null },
  ];
  const steps = [0, 20, 40].map(
    (time) =>
      ({ director }) =>
        director.seek(time),
  );
  const { levels } = await listen({ tracks: [source({ source: 'Radio' }), { type: 'camera', cuts }] }, steps, {
    set,
    prepare,
  });
  expect(levels.map(([left, right]) => (left > right + 30 ? 'left' : right > left + 30 ? 'right' : 'neither'))).toEqual(
    ['left', 'right', 'left'],
  );
  expect(listener.updateMatrixWorld).toBe(AudioListener.prototype.updateMatrixWorld);
});

test('the level never leaves that of the shots: not at the first sample, nor at a cut across the source', async () => {
  const set = createSet();
  set.radio.position.z = 0;
  const places = { Front: 100, Back: -30, Near: 12 };
  for (const [name, z] of Object.entries(places)) named(new PerspectiveCamera(), name, set.scene).position.z = z;
  const cuts = Object.keys(places).map((camera, index) => ({ at: 20 * index, camera, lookAt: 'Radio' }));
  const steps = [
    () => {},
    ...[20, 0, 40].map(
      (time) =>
        ({ director }) =>
          director.seek(time),
    ),
  ];
  const tracks = [source({ source: 'Radio', farMetres: 24 }), { type: 'camera', cuts }];
  const { levels, channels } = await listen({ tracks }, steps, { set });
  expect(levels.map(([left]) => left)).toEqual([-18.06, -18.06, -18.06, -12.04].map(dB));
  // To one side it is 3 dB louder in that ear.
  expect(20 * Math.log10(Math.max(...channels.map(largest)) / 0.25)).toBeLessThan(-9);
});

test("the game's listener is back where it was after two plays in a row", async ({ skip }) => {
  const context = await openContext();
  if (!context.listener.positionX) skip('This browser does not tell where its listener is.');
  const mixer = createMixer({ context, load: (src) => FILES[src] });
  onTestFinished(() => mixer.dispose());
  const { scene, gameCamera } = createSet();
  gameCamera.position.x = 50;
  context.listener.positionX.value = 7;
  const timeline = timelineOf({ duration: 0.2, tracks: [source({ source: 'Radio' })] });
  for (let play = 0; play < 2; play++)
    await playOnDevice(timeline, { audio: mixer, bind: bindScene(scene, { gameCamera }) });
  // A listener's params move only while a panner is rendered.
  const hum = new ConstantSourceNode(context, { offset: 1e-6 });
  hum.connect(context.createPanner()).connect(context.destination);
  hum.start();
  await expect.poll(() => context.listener.positionX.value, { timeout: 20_000 }).toBeCloseTo(7, 2);
});

test('when the cinematic has no camera, distances are from where the game put the listener, up to the far one', async () => {
  const set = { ...createSet(), gameCamera: undefined };
  const prepare = ({ context }) => context.listener.setPosition(0, 0, 100);
  const steps = [94, 88, 0].map((z) => moveTo(0, 0, z));
  const { levels } = await listen({ tracks: [source({ source: 'Radio', farMetres: 24 })] }, steps, { set, prepare });
  expect(levels).toEqual([-6.02, -12.04, -18.06].map((level) => [dB(level), dB(level)]));
});

test("the game's listener is at its own place again when no shot has it", async () => {
  const set = { ...createSet(), gameCamera: undefined };
  named(new PerspectiveCamera(), 'Near', set.scene);
  const prepare = ({ context }) => context.listener.setPosition(0, 0, 9);
  const tracks = [source({ source: 'Radio' }), { type: 'camera', cuts: [{ at: 20, camera: 'Near' }] }];
  const steps = [30, 0].map(
    (time) =>
      ({ director }) =>
        director.seek(time),
  );
  const { levels } = await listen({ tracks }, steps, { set, prepare });
  expect(levels).toEqual([0, -12.04].map((level) => [dB(level), dB(level)]));
});

test('a cone turns with its object, distances are in metres, and the game can occlude it', async () => {
  const track = source(
    { source: 'Radio', nearMetres: 1.5, cone: { outerGainDb: -20 } },
    { clips: [{ src: 'high', at: 0, loop: true }] },
  );
  const steps = [
    moveTo(0, 0, -300),
    ({ radio }) => (radio.rotation.y = Math.PI),
    ({ radio, director }) => ((radio.rotation.y = 0), (director.rtpc('radio.occlusion').value = 1)),
  ];
  const { levels } = await listen({ metresPerUnit: 0.01, tracks: [track] }, steps);
  expect(levels.map(([left]) => left)).toEqual([dB(-6.02), dB(-26.02), expect.closeTo(-54.5, 0)]);
});

test('with HRTF the far ear still hears it, more quietly, and the player can turn that off', async () => {
  const steps = [moveTo(-3, 0, 0), ({ mixer }) => (mixer.hrtf = false)];
  const { levels } = await listen({ tracks: [source({ source: 'Radio', hrtf: true })] }, steps, { prepare: loadHrtf });
  show('HRTF', levels);
  const [[near, far], [, farOnSpeakers]] = levels;
  expect(near - far).toBeGreaterThan(3);
  expect(near - far).toBeLessThan(25);
  expect(farOnSpeakers).toBeLessThan(-40);
});

test('a source reverberates inside a zone, by less at its edge, and not outside it or with its stem turned down', async () => {
  const set = createSet();
  named(new Group(), 'Hall', set.scene).rotation.y = Math.PI / 2;
  // Long on its own z, which the turn makes the world's x.
  const reverbZones = [{ centre: 'Hall', sizeMetres: [2, 2, 4], blendMetres: 1, decaySeconds: 0.1 }];
  const prepare = (mixer) => (mixer.stem('radio').bus = mixer.context.createGain());
  const steps = [
    moveTo(1.9, 0, 0),
    moveTo(2.5, 0, 0),
    moveTo(0, 0, -2.1),
    ({ radio, mixer }) => (radio.position.set(1.9, 0, 0), (mixer.stem('radio').output.gain.value = 0)),
  ];
  const { levels } = await listen({ reverbZones, tracks: [source({ source: 'Radio' })] }, steps, { set, prepare });
  const [inside, edge, outside, down] = levels.map(([left]) => left);
  expect(inside).toBeGreaterThan(-35);
  expect(edge - inside).toBeCloseTo(-6.02, 1);
  expect(Math.max(outside, down)).toBeLessThan(inside - 40);
});

test('music ducks to its set depth under a line', async () => {
  const tracks = [
    source(undefined, { content: 'music', duck: { depthDb: -11 } }),
    dialogue([{ at: 20, duration: 20, text: '', audio: 'hush' }]),
  ];
  const { levels } = await listen(
    { tracks },
    [0, 20, 41].map(
      (time) =>
        ({ director }) =>
          director.seek(time),
    ),
  );
  show('ducking', levels);
  expect(levels.map(([left]) => left)).toEqual([dB(0), dB(-11), dB(0)]);
});

test("a stem goes through effects in order and into the game's bus, and comes back; one whose object is missing still plays", async () => {
  let takeOut;
  const gain = ({ context }, value) => new GainNode(context, { gain: value });
  const steps = [
    ({ mixer }) => ([takeOut] = [0.5, 0.1].map((value) => mixer.stem('radio').insert(gain(mixer, value)))),
    ({ mixer }) => {
      takeOut();
      mixer.stem('radio').bus = gain(mixer, 2);
      mixer.stem('radio').bus.connect(mixer.input);
    },
    ({ mixer }) => {
      mixer.stem('radio').bus = undefined;
      expect(() => (mixer.stem('radio').bus = new OfflineAudioContext(1, 1, RATE).createGain())).toThrow(
        /mixer\.context/,
      );
    },
  ];
  const { levels, codes } = await listen({ tracks: [source({ source: 'Raido' })] }, steps);
  expect(levels.map(([left]) => left)).toEqual([dB(-26.02), dB(-13.98), dB(-20)]);
  expect(codes).toEqual(['missing-target']);
});
