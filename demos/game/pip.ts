/** Pip, the director: small, airborne and optimistic. */
import {
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  MeshBasicMaterial,
  type Object3D,
  SphereGeometry,
  TorusGeometry,
} from 'three';
import { animate, decelerate, type Key, overshoot, type Pose, vary } from './clips.js';
import { createFace } from './face.js';
import { enamel, glow, joint, LUMINOUS, part } from './paint.js';
import { blink, type Robot } from './robot.js';

const REST: Pose = {
  turn: { Body: [0, 25, 0], Head: [-3, 6, 0], Antenna: [0, 0, -8], LeftArm: [0, 0, 22], RightArm: [0, 0, -22] },
  face: { smile: 0.8 },
};
const hello: Pose = {
  turn: { Body: [4, 12, 5], Head: [0, 0, 8], RightArm: [0, 0, -140] },
  face: { cheek: 0.75, smile: 1 },
};
const wave = vary(hello, { turn: { RightArm: [0, 0, -95], Antenna: [0, 0, 14] } });
const point: Pose = {
  turn: { Body: [6, 30, -6], Head: [-8, 2, -6], LeftArm: [0, -20, 105], Antenna: [0, 0, -20] },
  shift: [0.12, 0.1, 0],
  face: { gaze: 0.1, droop: 0.12, skew: 0.12 },
};
const think: Pose = {
  turn: { Body: [0, 20, 4], Head: [-10, -8, 10], RightArm: [-120, 0, 10], Antenna: [0, 0, 18] },
  face: { gaze: -0.12, skew: 0.15, droop: 0.1, smile: 0.1 },
};
const thinkAgain = vary(think, {
  turn: { Body: [0, 28, -4], Head: [-8, 10, -10], Antenna: [0, 0, -22] },
  face: { gaze: 0.12, skew: -0.15 },
});
const wingsUp: Pose = {
  turn: { Body: [-5, 35, 7], Head: [-10, 5, 9], LeftArm: [0, 0, 125], RightArm: [0, 0, -125], Antenna: [0, 0, 15] },
  shift: [0, 0.04, 0],
  face: { cheek: 0.9, smile: 1.2, wide: 1.1 },
};
const wingsDown = vary(wingsUp, {
  turn: { Body: [-5, 35, -2], LeftArm: [0, 0, 50], RightArm: [0, 0, -50], Antenna: [0, 0, -15] },
  shift: [0, 0.12, 0],
});
const alarm: Pose = {
  turn: { Body: [-10, 28, 0], Head: [4, 0, 0], LeftArm: [-30, 0, 130], RightArm: [-30, 0, -95], Antenna: [-20, 0, 12] },
  shift: [-0.1, 0.15, 0],
  face: { wide: 1.2, slant: -0.5, droop: 0.1, smile: -0.9 },
};
const flail = vary(alarm, { turn: { LeftArm: [-30, 0, 90], RightArm: [-30, 0, -135], Antenna: [-20, 0, -12] } });
const blown = vary(alarm, {
  turn: {
    Body: [-14, 28, 22],
    Head: [10, 0, 0],
    LeftArm: [-20, 0, 140],
    RightArm: [0, 0, -130],
    Antenna: [-30, 0, 45],
  },
  shift: [-0.15, 0.3, 0],
  face: { wide: 1.35, droop: 0.04 },
});
const watch: Pose = { turn: { Body: [0, 150, 0], Head: [-18, 10, 0] }, shift: [0, 0.1, 0], face: { smile: -0.4 } };
const listen: Pose = {
  turn: { Body: [4, 14, -5], Head: [0, 0, -10], LeftArm: [-20, 0, 150], Antenna: [0, 0, 6] },
  face: { skew: 0.15, droop: 0.1, smile: -0.2 },
};
const mourn: Pose = {
  turn: { Body: [8, 25, 0], Head: [2, 0, -7], Antenna: [35, 0, -60], LeftArm: [0, 0, 10], RightArm: [0, 0, -10] },
  shift: [0, -0.12, 0],
  face: { droop: 0.3, slant: -0.6, smile: -1 },
};
const glare = vary(mourn, {
  turn: { Head: [-6, -8, 0], Antenna: [0, 0, -30] },
  face: { droop: 0.48, slant: 0.08, smile: -0.2, gaze: 0.12 },
});

// prettier-ignore
const CLIPS: Record<string, Key[]> = {
  Wave: [[0, hello], [0.25, wave], [0.5, hello]],
  Point: [[0, REST], [0.5, point, overshoot], [1.1, vary(point, { turn: { LeftArm: [0, -20, 88] } })], [1.5, point, overshoot]],
  Think: [[0, think], [1.2, thinkAgain], [2.4, think]],
  Flutter: [[0, wingsUp], [0.16, wingsDown], [0.4, wingsUp]],
  Panic: [[0, alarm], [0.13, flail], [0.26, alarm]],
  Blown: [[0, alarm], [0.9, blown, decelerate], [1.9, watch]],
  Listen: [[0, watch], [0.6, listen]],
  Mourn: [[0, listen], [0.7, vary(mourn, { turn: { Antenna: [0, 0, -8] } })], [1.8, mourn]],
  Glare: [[0, mourn], [0.35, glare, overshoot]],
};

const HEAD_RADII = [0.48, 0.37, 0.4] as const;

/** A cap of the head's own shape, just above its surface. */
function visor(): SphereGeometry {
  const cap = new SphereGeometry(1.012, 36, 7, 0, 2 * Math.PI, 0, 0.9).rotateX(Math.PI / 2);
  return cap.scale(...HEAD_RADII);
}

export function createPip(parent: Object3D): Robot {
  const shell = enamel('#f4ede2');
  const coral = enamel('#ff5a3c');
  const steel = enamel('#2b2b40');

  const root = joint(parent, 'Pip', [-1.75, 1.05, 0.7]);
  const hover = joint(root, 'Hover');
  const body = joint(hover, 'Body');
  part(body, new SphereGeometry(0.27, 20, 12).scale(1, 1.1, 0.95), shell);
  part(body, new TorusGeometry(0.17, 0.06, 6, 20).rotateX(Math.PI / 2), coral, [0, 0.24, 0]);
  part(body, new CylinderGeometry(0.07, 0.07, 0.04, 20).rotateX(Math.PI / 2), coral, [0, 0.02, 0.245]);
  part(body, new CylinderGeometry(0.15, 0.1, 0.12, 16), steel, [0, -0.29, 0]);
  const jet = new MeshBasicMaterial({ ...LUMINOUS, color: '#4fd8ff' });
  const flame = part(
    body,
    new ConeGeometry(0.075, 0.3, 12).rotateX(Math.PI).translate(0, -0.15, 0),
    jet,
    [0, -0.35, 0],
  );
  flame.castShadow = false;
  joint(body, 'Exhaust', [0, -0.45, 0]).add(glow('#2fb8ff', 1));

  const head = joint(body, 'Head', [0, 0.6, 0]);
  part(head, new SphereGeometry(1, 30, 18).scale(...HEAD_RADII), shell);
  const face = createFace({
    shape: visor(),
    halfWidth: 0.36,
    tint: '#35e0ff',
    eye: [0.17, 0.23, 0.17],
    mouthWidth: 0.25,
  });
  head.add(face);

  for (const side of [-1, 1]) {
    part(head, new CylinderGeometry(0.13, 0.13, 0.12, 20).rotateZ(Math.PI / 2), coral, [side * 0.47, 0, 0]);
    const arm = joint(body, side > 0 ? 'LeftArm' : 'RightArm', [side * 0.28, 0.1, 0]);
    part(arm, new CapsuleGeometry(0.055, 0.2, 2, 10), shell, [0, -0.15, 0]);
    part(arm, new SphereGeometry(0.078, 12, 8), coral, [0, -0.33, 0]);
  }

  const antenna = joint(head, 'Antenna', [0, 0.35, 0]);
  part(antenna, new CylinderGeometry(0.012, 0.018, 0.3, 6), steel, [0, 0.15, 0]);
  part(antenna, new SphereGeometry(0.048, 12, 8), new MeshBasicMaterial({ color: '#ffb49a' }), [0, 0.32, 0]).add(
    glow('#ff5a3c', 0.6),
  );

  animate(root, REST, CLIPS);
  return {
    fidget(seconds) {
      hover.position.y = 0.035 * Math.sin(seconds * 2.6);
      flame.scale.y = 1 + 0.18 * Math.sin(seconds * 43);
      face.blink = blink(seconds, 2.9);
    },
  };
}
