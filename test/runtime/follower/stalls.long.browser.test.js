import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { createMixer, decodeAudio } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import { expect, inject, onTestFinished, test } from 'vitest';
import { openContext, playThrough, record } from '../../support/browsers/browser.js';
import { largest, rewinds, timelineOf } from '../../support/play.js';
import { mono } from '../../support/render.js';
import { random, voice } from '../../support/signals.js';

const STALLS = 16;
const CLICK = 4; // far above any speech, so that a threshold finds it
const CLICKS = [0.2, 1.7, 3.1, 4.9, 7.3, 9.4, 11.2, 13.3, 15.1, 17.6, 19.2, 21.5];

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * values.length)];

/** The fox and a real reader where the corpus is at hand; otherwise a box and a synthetic voice. */
async function cast() {
  if (inject('hasCorpus')) {
    const speech = await decodeAudio(await (await fetch('/corpus/speech/librispeech-198-209-0000.ogg')).arrayBuffer());
    return { ...(await new GLTFLoader().loadAsync('/corpus/gltf/Fox.glb')), speech };
  }
  const scene = new THREE.Group().add(
    Object.assign(new THREE.Mesh(new THREE.BoxGeometry(50, 50, 50)), { name: 'Box' }),
  );
  const animations = [
    new THREE.AnimationClip('Run', 1, [new THREE.NumberKeyframeTrack('Box.rotation[y]', [0, 1], [0, 3])]),
  ];
  return { scene, animations, speech: mono(voice()) };
}

/**
 * Picture minus sound in ms at each frame, with no word from the director on where the sound is. The output stamps say
 * which context time is at the ear, and the nearest click in the recording says which moment of the scene that is.
 */
async function measure(bypass) {
  const { scene, animations, speech } = await cast();
  const timeline = timelineOf({
    duration: 22,
    dilation: [{ from: 6, to: 6.2, speed: 0.1 }],
    tracks: [
      { type: 'audio', content: 'speech', clips: [{ src: 'speech', at: 0, loop: true }] },
      { type: 'audio', clips: CLICKS.map((at) => ({ src: 'click', at })) },
      { type: 'animation', clips: [{ clip: 'Run', at: 0, loop: true }] },
    ],
  });
  const renderer = new THREE.WebGLRenderer();
  const camera = new THREE.PerspectiveCamera();
  onTestFinished(() => renderer.dispose());
  renderer.setSize(160, 90);
  camera.position.set(0, 40, 200);
  renderer.render(scene, camera);

  const context = await openContext();
  const mixer = createMixer({ context, limiter: false, load: (src) => (src === 'click' ? mono([CLICK]) : speech) });
  const recording = await record(mixer.output);
  const noise = random(11);
  const stalls = Array.from({ length: STALLS }, (_, i) => ({
    at: 0.8 + 1.25 * i + 0.2 * noise(),
    ms: 425 + 375 * noise(),
  }));

  const { rows, warnings } = await playThrough(
    timeline,
    { audio: mixer, bind: bindScene(scene, { animations }), bypass },
    (row) => {
      const { contextTime, performanceTime } = context.getOutputTimestamp();
      row.heardContextTime = contextTime + (row.raf - performanceTime) / 1000;
      renderer.render(scene, camera);
      if (row.storyTime < (stalls[0]?.at ?? Infinity)) return;
      for (const until = performance.now() + stalls.shift().ms; performance.now() < until;);
    },
  );

  const clicks = [];
  (await recording()).forEach((sample, frame) => sample > CLICK / 2 && clicks.push(frame / context.sampleRate));
  expect([clicks.length, stalls.length, warnings]).toEqual([CLICKS.length, 0, []]);
  const playing = rows.filter((row) => row.state === 'playing');
  const errors = playing.map(({ storyTime, heardContextTime }) => {
    const nearest = Math.max(
      0,
      clicks.findLastIndex((time) => time <= heardContextTime),
    );
    const heard = timeline.runningTime(CLICKS[nearest]) + heardContextTime - clicks[nearest];
    return (timeline.runningTime(storyTime) - heard) * 1000;
  });
  const offsets = playing.map((row) => row.heardContextTime * 1000 - row.raf);
  return { rows, playing, errors, dropouts: offsets.filter((offset, i) => offset < offsets[i - 1] - 5).length };
}

test(`under ${STALLS} stalls of 50 to 800 ms, the picture is within 2 ms of the sound and never steps back`, async () => {
  const { rows, playing, errors, dropouts } = await measure(false);
  const [p50, p99] = [0.5, 0.99].map((share) => quantile(errors.map(Math.abs), share));
  console.info(
    `sync: p50 ${p50.toFixed(2)} ms, p99 ${p99.toFixed(2)} ms, worst ${largest(errors).toFixed(2)} ms; ${errors.length} frames, ${dropouts} device dropouts`,
  );
  expect(rewinds(rows)).toBe(0);
  expect(playing.every((row) => row.driver === 'audio')).toBe(true);
  expect(p99).toBeLessThan(2);
});

test('under the same stalls the bypass drifts by hundreds of ms, and says by how much', async () => {
  const { playing, errors } = await measure(true);
  console.info(`bypass: the picture ends ${-errors.at(-1).toFixed(0)} ms behind`);
  expect(errors.at(-1)).toBeLessThan(-500);
  expect(
    quantile(
      playing.map((row, i) => Math.abs(row.driftSeconds * 1000 - errors[i])),
      0.5,
    ),
  ).toBeLessThan(2);
});
