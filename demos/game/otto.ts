/** Otto, the crew: large, literal, and with a mallet for a left hand. */
import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  MeshBasicMaterial,
  type Object3D,
  SphereGeometry,
} from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { accelerate, animate, decelerate, type Key, overshoot, type Pose, vary } from './clips.js';
import { createFace } from './face.js';
import { enamel, glow, joint, part } from './paint.js';
import { blink, type Robot } from './robot.js';

const REST: Pose = {
  turn: {
    Body: [0, 0, 0],
    Torso: [0, -22, 0],
    Head: [3, -28, 0],
    LeftArm: [0, 0, 14],
    LeftElbow: [-28, 0, 0],
    RightArm: [5, 0, -8],
    RightElbow: [-25, 0, 0],
  },
  face: { droop: 0.3, smile: 0.1 },
};
const ponder: Pose = {
  turn: { Head: [2, -26, -9], LeftArm: [-22, -10, 16], LeftElbow: [-100, 0, 0] },
  face: { droop: 0.25, skew: 0.24, smile: -0.1, gaze: -0.06 },
};
const pat = vary(ponder, { turn: { Head: [4, -34, -3], LeftElbow: [-128, 0, 0] }, face: { gaze: -0.12 } });
const dreamLeft = vary(ponder, {
  turn: { Head: [-12, -42, 7] },
  face: { droop: 0.05, skew: 0, smile: 0, gaze: -0.13 },
});
const dreamRight = vary(dreamLeft, { turn: { Head: [-12, -8, -7] }, face: { gaze: 0.13 } });
const seethe = vary(ponder, {
  turn: { Body: [4, 0, 0], Head: [9, -24, 0] },
  face: { droop: 0.4, skew: 0, slant: 0.55, smile: -0.6, gaze: 0 },
});
const wound = vary(seethe, {
  turn: {
    Body: [0, 0, -7],
    Torso: [0, 40, 0],
    Head: [6, -40, 0],
    LeftArm: [0, 0, 115],
    LeftElbow: [0, 0, 25],
    RightArm: [-20, 0, -50],
  },
});
const contact = vary(wound, {
  turn: { Body: [0, 0, 4], Torso: [0, -60, 0], LeftArm: [0, -92, 82], LeftElbow: [0, 0, 0], RightArm: [30, 0, -20] },
});
const through = vary(contact, {
  turn: { Body: [0, 0, 6], Torso: [0, -84, 0], Head: [-4, -50, 0], LeftArm: [0, -92, 100] },
  face: { smile: 0.8 },
});
const admire: Pose = {
  turn: { Torso: [0, -150, 0], Head: [-14, -160, 0], RightArm: [-140, 0, -15], RightElbow: [0, 0, 75] },
  face: { droop: 0.1, smile: 0.6 },
};
/** At the viewer, who has kept the sound waiting. */
const accuse: Pose = {
  turn: { Head: [4, -18, 5], RightArm: [-78, 12, 0], RightElbow: [-12, 0, 0] },
  face: { droop: 0.42, smile: -0.25 },
};
const squint: Pose = {
  turn: { Head: [-5, -18, 0], LeftArm: [-22, -10, 16], LeftElbow: [-100, 0, 0] },
  face: { droop: 0, wide: 1.2, smile: -0.2 },
};

// prettier-ignore
const CLIPS: Record<string, Key[]> = {
  Ponder: [[0, REST], [0.7, ponder, overshoot]],
  Fidget: [[0, ponder], [0.8, pat], [1.1, ponder, accelerate], [1.6, ponder]],
  // One pass is as long as the range that repeats while he imagines.
  Imagine: [[0, dreamLeft], [1, dreamRight], [2, dreamLeft]],
  Seethe: [[0, ponder], [0.5, seethe]],
  // The mallet meets the bell 1.6 s in.
  Swing: [[0, seethe], [1, wound], [1.3, vary(wound, { turn: { Torso: [0, 52, 0] } })], [1.6, contact, accelerate], [2.6, through, decelerate], [3.6, admire]],
  TurnBack: [[0, admire], [1.2, REST]],
  Accuse: [[0, REST], [0.5, accuse, overshoot]],
  Squint: [[0, accuse], [0.3, squint, overshoot], [0.9, squint], [1.3, vary(squint, { face: { droop: 0.4, wide: 1, slant: 0.55, smile: -0.6 } })]],
};

export function createOtto(parent: Object3D): Robot {
  const teal = enamel('#1f9c9a');
  const cream = enamel('#eadfc8');
  const steel = enamel('#2b2b40');
  const chrome = enamel('#a9a6c0', { specular: '#999999' });
  const yellow = enamel('#ffb02e');
  const block = (x: number, y: number, z: number, radius: number): BufferGeometry =>
    mergeVertices(new RoundedBoxGeometry(x, y, z, Math.ceil(radius * 13), radius).deleteAttribute('uv'));
  const disc = (radius: number, depth: number): BufferGeometry =>
    new CylinderGeometry(radius, radius, depth, 24).rotateX(Math.PI / 2);

  const root = joint(parent, 'Otto', [1.85, 0, -0.2]);
  const chassis = joint(root, 'Chassis');
  chassis.rotation.y = -0.38;
  part(chassis, block(0.8, 0.4, 0.9, 0.1), teal, [0, 0.42, 0]);
  for (const side of [-1, 1]) {
    part(chassis, block(0.34, 0.5, 1.3, 0.17), steel, [side * 0.52, 0.25, 0]);
    part(chassis, block(0.42, 0.12, 1.1, 0.05), yellow, [side * 0.52, 0.55, 0]);
    for (const z of [-0.38, 0, 0.38])
      part(chassis, disc(0.14, 0.38).rotateY(Math.PI / 2), cream, [side * 0.52, 0.24, z]);
  }

  const breath = joint(root, 'Breath');
  const body = joint(breath, 'Body');
  part(body, new CylinderGeometry(0.36, 0.3, 0.5, 20), steel, [0, 0.8, 0]);
  part(body, new CylinderGeometry(0.17, 0.2, 0.3, 16), steel, [0, 2.05, 0]);
  const torso = joint(body, 'Torso', [0, 1.48, 0]);
  part(torso, block(1.3, 1.08, 0.95, 0.24), teal);
  part(torso, block(0.86, 0.62, 0.12, 0.06), cream, [0, 0.02, 0.45]);
  part(torso, block(0.7, 0.7, 0.25, 0.1), yellow, [0, 0, -0.5]);
  part(torso, disc(0.17, 0.05), steel, [-0.18, 0.02, 0.51]);
  const pilot = part(torso, disc(0.115, 0.06), new MeshBasicMaterial({ color: '#ffd98a' }), [-0.18, 0.02, 0.52]);
  joint(pilot, 'Pilot', [0, 0, 0.16]).add(glow('#ff9a2e', 0.8, 0.7));
  for (const y of [-0.1, 0.02, 0.14]) part(torso, new BoxGeometry(0.26, 0.045, 0.03), steel, [0.2, y, 0.51]);

  const head = joint(body, 'Head', [0, 2.45, 0]);
  part(head, block(0.96, 0.68, 0.72, 0.16), teal);
  part(head, block(1.02, 0.09, 0.5, 0.04), yellow, [0, 0.32, 0.22]);
  part(head, disc(0.15, 1.08).rotateY(Math.PI / 2), cream);
  const screen = block(0.78, 0.52, 0.2, 0.09);
  const face = createFace({ shape: screen, halfWidth: 0.39, tint: '#ffb62e', eye: [0.2, 0.19, 0.08], mouthWidth: 0.3 });
  face.position.set(0, -0.025, 0.285);
  head.add(face);

  const addArm = (name: string, x: number): Object3D => {
    const arm = joint(torso, `${name}Arm`, [x, 0.3, 0]);
    part(arm, new SphereGeometry(0.26, 18, 12), yellow);
    part(arm, new CylinderGeometry(0.1, 0.1, 0.55, 12), steel, [0, -0.35, 0]);
    const elbow = joint(arm, `${name}Elbow`, [0, -0.62, 0]);
    part(elbow, new CapsuleGeometry(0.15, 0.26, 4, 12), teal, [0, -0.15, 0]);
    return elbow;
  };
  const hand = addArm('Right', -0.82);
  const mallet = joint(addArm('Left', 0.82), 'Mallet', [0, -0.55, 0]);
  for (const z of [-0.08, 0.08]) part(hand, block(0.17, 0.26, 0.09, 0.04), cream, [0, -0.52, z]);
  part(mallet, new CylinderGeometry(0.07, 0.07, 0.4, 10), steel);
  part(mallet, disc(0.28, 0.62), enamel('#e8452c'), [0, -0.37, 0]);
  for (const z of [-0.34, 0.34]) part(mallet, disc(0.31, 0.14), chrome, [0, -0.37, z]);
  part(mallet, disc(0.2, 0.86), steel, [0, -0.37, 0]);

  animate(root, REST, CLIPS);
  return {
    fidget(seconds) {
      breath.position.y = 0.012 * Math.sin(seconds * 1.7);
      face.blink = blink(seconds, 4.3);
    },
  };
}
