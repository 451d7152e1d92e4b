// The same keys on the same kind of objects, for twopop and for three.js's AnimationMixer.
import * as three from 'three';

const wave = (track, key, part = 0) => Math.sin(track * 7.3 + key * 1.7 + part * 2.9);
const vector = (track, key) => [0, 1, 2].map((part) => wave(track, key, part));
const turn = (track, key) => new three.Quaternion().setFromEuler(new three.Euler(...vector(track, key))).toArray();

const NUMBER = { ours: 'position.x', theirs: 'position[x]', Track: three.NumberKeyframeTrack, value: wave };
const VECTOR = { ours: 'position', theirs: 'position', Track: three.VectorKeyframeTrack, value: vector };
const TURN = { ours: 'quaternion', theirs: 'quaternion', Track: three.QuaternionKeyframeTrack, value: turn };
const ANGLE = { ...NUMBER, ours: 'rotation.y', theirs: 'rotation[y]' };
const material = (name) => ({ ...NUMBER, ours: `material.${name}`, theirs: `material.${name}` });
const FINISHES = ['opacity', 'roughness', 'metalness', 'emissiveIntensity'];

/** What the tracks of a scene key, by turns. */
const KINDS = {
  numbers: [NUMBER],
  vectors: [VECTOR],
  quaternions: [TURN],
  mixed: [NUMBER, VECTOR, TURN, ANGLE, material('opacity')],
  materials: FINISHES.map(material),
};

/** Each track has its own phase, so that as many keys are passed in one frame as in the next. */
function keysOf({ kind, keys, seconds }, track) {
  const property = KINDS[kind][track % KINDS[kind].length];
  const phase = (track * 0.618) % 1;
  const times = Array.from({ length: keys }, (_, key) => (key === 0 ? 0 : ((key - 1 + phase) * seconds) / (keys - 1)));
  times[1] += 1e-3;
  times[keys - 1] = seconds;
  return { property, times, values: times.map((_, key) => property.value(track, key)) };
}

export function sceneOf({ kind, tracks }) {
  const scene = new three.Scene();
  const geometry = new three.BufferGeometry();
  for (let track = 0; track < tracks; track++) {
    const object =
      KINDS[kind].length > 1 ? new three.Mesh(geometry, new three.MeshStandardMaterial()) : new three.Object3D();
    scene.add(Object.assign(object, { name: `Thing${track}` }));
  }
  return scene;
}

export function documentOf(shape) {
  const tracks = Array.from({ length: shape.tracks }, (_, track) => {
    const { property, times, values } = keysOf(shape, track);
    const keys = times.map((at, key) => ({ at, value: values[key], ...(shape.ease && { ease: shape.ease }) }));
    return { type: 'property', target: `Thing${track}.${property.ours}`, keys };
  });
  return { version: 1, duration: shape.seconds, tracks };
}

export function clipOf(shape) {
  const tracks = Array.from({ length: shape.tracks }, (_, track) => {
    const { property, times, values } = keysOf(shape, track);
    return new property.Track(`Thing${track}.${property.theirs}`, times, values.flat());
  });
  return new three.AnimationClip('keys', shape.seconds, tracks);
}

/** The largest difference between the poses of two scenes. */
export function differenceOf(ours, theirs) {
  const numbers = ({ position, quaternion, material }) => [
    ...position,
    ...quaternion,
    ...FINISHES.map((name) => material?.[name] ?? 0),
  ];
  return ours.children.reduce((largest, object, index) => {
    const other = numbers(theirs.children[index]);
    return Math.max(largest, ...numbers(object).map((value, part) => Math.abs(value - other[part])));
  }, 0);
}
