// Sequences of many shots. Each shot has keys, a clip of 20 bones, a cut, a line and a mouth.
import * as three from 'three';
import { compileTimeline, Director } from 'twopop';
import { bindScene } from 'twopop/three';

export const SHOT_SECONDS = 4;
const BONES = 20;

const named = (object, name) => Object.assign(object, { name });
const ramp = (target, from, to) => ({
  type: 'property',
  target,
  keys: [
    { at: 0, value: from },
    { at: SHOT_SECONDS, value: to },
  ],
});

const WALK = new three.AnimationClip(
  'Walk',
  1,
  Array.from({ length: BONES }, (_, bone) => {
    const turns = [0, 0.5, 0].flatMap((angle) => [Math.sin(angle), 0, 0, Math.cos(angle)]);
    return new three.QuaternionKeyframeTrack(`Bone${bone}.quaternion`, [0, 0.5, 1], turns);
  }),
);

function addSet(scene, set) {
  const actor = named(new three.Group(), `Actor${set}`);
  let parent = actor;
  for (let bone = 0; bone < BONES; bone++) parent = parent.add(named(new three.Bone(), `Bone${bone}`)).children[0];
  const head = named(new three.Mesh(), 'Head');
  parent.add(Object.assign(head, { morphTargetDictionary: { open: 0 }, morphTargetInfluences: [0] }));
  scene.add(actor, named(new three.Mesh(), `Prop${set}`), named(new three.PerspectiveCamera(), `Camera${set}`));
}

function shotOf(set) {
  const actor = `Actor${set}`;
  const tracks = [
    { type: 'animation', target: actor, clips: [{ clip: 'Walk', at: 0, loop: true }] },
    ramp(`${actor}.position`, [0, 0, 0], [1, 0, 2]),
    ramp(`Prop${set}.material.opacity`, 0.9, 0.5),
    ramp(`Camera${set}.position.z`, 8, 5),
    ramp(`Camera${set}.fov`, 50, 30),
    { type: 'camera', cuts: [{ at: 0, camera: `Camera${set}`, lookAt: actor }] },
    { type: 'dialogue', name: 'voice', speaker: actor, lines: [{ at: 0.1, duration: 3.5, text: 'We have to go.' }] },
    { type: 'mouth', speaker: actor, target: `${actor}/Head.morphTargetInfluences.open` },
  ];
  return { version: 1, duration: SHOT_SECONDS, tracks };
}

/**
 * Starts to play a sequence. With no `shots`, it plays the document of one shot by itself. The shots use `sets`
 * different sets of objects, by turns. `tracks` are added to the sequence.
 */
export function startSequence({ shots, sets = 1, tracks = [] }) {
  const scene = new three.Scene();
  const documents = {};
  for (let set = 0; set < sets; set++) {
    addSet(scene, set);
    documents[`set${set}`] = shotOf(set);
  }
  const clips = Array.from({ length: shots ?? 0 }, (_, shot) => ({
    src: `set${shot % sets}`,
    at: shot * SHOT_SECONDS,
  }));
  const document = shots ? { version: 1, tracks: [{ type: 'sequence', clips }, ...tracks] } : documents.set0;
  const stage = bindScene(scene, { animations: [WALK] });
  const director = new Director(compileTimeline(document, { documents }), { bind: stage, displayLead: 0 });
  const warnings = [];
  director.warning$.subscribe(({ message }) => warnings.push(message));
  director.play();
  let frame = 0;
  director.update(0);
  return {
    director,
    /** Draws the next frame. The timestamps are whole milliseconds, which cost the caller no allocation. */
    update: () => void director.update(Math.round((++frame * 1000) / 60)),
    /** Throws unless a shot is being shown. */
    check(shot) {
      const isRight = director.state === 'playing' && stage.camera?.name === `Camera${shot % sets}`;
      if (!isRight || warnings.length > 0) throw new Error(`Shot ${shot} is not playing. ${warnings}`);
    },
  };
}

/** A player that repeats most of one shot of a sequence. */
export function shotPlayer(shape, shot) {
  const { director, update, check } = startSequence(shape);
  const start = shot * SHOT_SECONDS;
  director.seek(start + 0.5);
  director.loop = { from: start + 0.5, to: start + 3.5 };
  return { update, check: () => check(shot) };
}
