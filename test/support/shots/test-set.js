/** The scene, the sounds and the track type that the random documents of the property tests use. */
import * as THREE from 'three';
import { compileTimeline } from 'twopop';
import { renderAudio } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import { rig } from '../play.js';
import { mono } from '../render.js';
import { named } from '../scene.js';
import { seconds } from './random.js';

export const SAMPLE_RATE = 8000;
export const ACTORS = ['Ada', 'Bo'];
export const CAMERAS = ['Wide', 'Close', 'Crane'];

/** Each sound is a chord that swells, so no part of it is like another. The chord loops with no click. */
function sound(length, index) {
  const frames = seconds(length) * SAMPLE_RATE;
  const wave = (cycles, frame) => Math.sin((2 * Math.PI * cycles * frame) / frames);
  const sampleAt = (frame) =>
    (wave(23 * length + index + 1, frame) + wave(41 * length + 2, frame)) * (3 + wave(1, frame));
  return mono(
    Array.from({ length: frames }, (_, frame) => sampleAt(frame) / 80),
    SAMPLE_RATE,
  );
}

export const SOUNDS = Object.fromEntries([3, 4, 7, 11].map((length, index) => [`${length}.wav`, sound(length, index)]));

/** Each clip moves an actor's arm from x = 1, by one unit a tick. These are their lengths in ticks. */
export const CLIPS = { Walk: 80, Step: 4 };
const animations = Object.entries(CLIPS).map(([name, length]) => {
  const track = new THREE.VectorKeyframeTrack('Arm.position', [0, seconds(length)], [1, 0, 0, 1 + length, 0, 0]);
  return new THREE.AnimationClip(name, seconds(length), [track]);
});

/** A game's own track, whose target rises from `base` by one unit a second, from `at` for `duration`. */
const riseTrack = {
  type: 'rise',
  schema: { '~standard': { validate: (value) => ({ value }) } },
  compile(track, context) {
    context.reach(track.at + track.duration);
    return track;
  },
  bind: ({ target, base, at, duration }, { bindNumber }) =>
    bindNumber(target, (time) => base + Math.max(0, Math.min(duration, time - at))),
};

export function compile(document, documents, files = SOUNDS) {
  const audioLengths = Object.fromEntries(
    Object.entries(files).map(([src, { channels }]) => [src, channels[0].length / SAMPLE_RATE]),
  );
  return compileTimeline(document, { documents, audioLengths, animations, trackTypes: [riseTrack] });
}

export async function samplesOf(timeline, files = SOUNDS) {
  const options = { sampleRate: SAMPLE_RATE, limiter: false, load: async (src) => files[src], onWarning() {} };
  return (await renderAudio(timeline, options)).channels[0];
}

/** A director on a new scene. `state()` gives, by name, each number that the random documents can change. */
export function onSet(timeline) {
  const scene = new THREE.Scene();
  const actors = ACTORS.map((name) => named(new THREE.Group(), name, scene));
  for (const actor of actors) named(new THREE.Object3D(), 'Arm', actor);
  CAMERAS.forEach((name, index) => named(new THREE.PerspectiveCamera(), name, scene).position.set(index + 1, 0, 9));
  const stage = bindScene(scene, { animations, gameCamera: new THREE.PerspectiveCamera() });
  const play = rig(timeline, { bind: stage });
  const state = () => ({
    storyTime: play.director.storyTime,
    camera: stage.camera?.position.x ?? 0,
    rtpc: play.director.rtpc('fear').value,
    ...Object.fromEntries(
      actors.flatMap(({ name, position, children }) => [
        [`${name} keys`, position.x],
        [`${name} own track`, position.y],
        [`${name} mouth`, position.z],
        [`${name} clips`, children[0].position.x],
      ]),
    ),
  });
  return Object.assign(play, { state });
}

/** Throws at the first name whose numbers differ by more than its tolerance. */
export function checkAlike(actual, expected, tolerances, where) {
  for (const [name, value] of Object.entries(expected))
    if (!(Math.abs(actual[name] - value) <= (tolerances[name] ?? tolerances.other)))
      throw new Error(`${where}, at ${expected.storyTime} s: ${name} is ${actual[name]}, and should be ${value}.`);
}

/** The largest difference between two renders, and the second at which it lies. */
export function differenceOf(actual, expected) {
  let worst = { size: 0, second: 0 };
  for (let frame = 0; frame < Math.min(actual.length, expected.length); frame++) {
    const size = Math.abs(actual[frame] - expected[frame]);
    if (!(size <= worst.size)) worst = { size, second: frame / SAMPLE_RATE };
  }
  return worst;
}
