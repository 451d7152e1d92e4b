/** All that is far away: the sky, the moon and the mesas. None of it is lit, which keeps most pixels cheap. */
import {
  BackSide,
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Points,
  PointsMaterial,
  SphereGeometry,
  Sprite,
  SpriteMaterial,
  Vector3,
} from 'three';
import { BELL_OUTLINE, drawTexture, GLOW, glow, joint, LUMINOUS } from './paint.js';

const { seededRandom, smoothstep } = MathUtils;

/** The colour that distance fades things to. */
export const HAZE = new Color('#3b2559');
const SUNSET = new Vector3(-0.45, 0, -0.89);

/** Colours by the sine of the elevation: towards the sunset, and away from it. */
const SKY = [
  [-0.02, '#ffc27a', '#b8578a'],
  [0.05, '#f9825f', '#7c3f88'],
  [0.13, '#a8457f', '#452c75'],
  [0.26, '#3d2a72', '#211c55'],
  [0.55, '#11123a', '#0c0e2e'],
] as const;

function skyColor(direction: Vector3): Color {
  const warmth = smoothstep(direction.dot(SUNSET), 0.2, 1);
  const color = new Color();
  SKY.forEach(([height, warm, cool], i) => {
    const below = SKY[i - 1]?.[0] ?? -2;
    const share = i === 0 ? 1 : MathUtils.clamp((direction.y - below) / (height - below), 0, 1);
    color.lerp(new Color(cool).lerp(new Color(warm), warmth), 1 - (1 - share) ** 1.4);
  });
  return color;
}

function backdrop(shape: BufferGeometry, colors: readonly Color[]): Mesh {
  shape.setAttribute(
    'color',
    new Float32BufferAttribute(
      colors.flatMap((color) => color.toArray()),
      3,
    ),
  );
  const mesh = new Mesh(
    shape,
    new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, dithering: true }),
  );
  mesh.renderOrder = 1; // after the set, so that the depth test spares what is hidden
  return mesh;
}

function createSky(): Mesh {
  const dome = new SphereGeometry(160, 24, 36, 0, 2 * Math.PI, 0, Math.PI * 0.56);
  const positions = dome.getAttribute('position');
  const direction = (i: number): Vector3 => new Vector3().fromBufferAttribute(positions, i).normalize();
  return backdrop(
    dome,
    Array.from({ length: positions.count }, (_, i) => skyColor(direction(i))),
  );
}

/** A ring of flat-topped hills, whose feet are lost in haze. */
function createMesas(radius: number, top: number, height: number, haze: number, seed: number): Mesh {
  const steps = 300;
  const positions: number[] = [];
  const colors: Color[] = [];
  const indices: number[] = [];
  seededRandom(seed);
  for (let i = 0; i <= steps; i++) {
    const angle = (i / steps) * 2 * Math.PI;
    const swell =
      Math.sin(angle * 9 + seed) + 0.7 * Math.sin(angle * 17 + seed * 2) + 0.4 * Math.sin(angle * 37 + seed);
    const profile = 0.4 * smoothstep(swell, -0.9, 0.9) + 0.6 * smoothstep(swell, 0.75, 0.95) + 0.04 * seededRandom();
    const heading = new Vector3(Math.sin(angle), 0, Math.cos(angle));
    const air = skyColor(heading.clone().setY(0.09));
    const rows = [
      [top + height * profile, haze],
      [top - radius * 0.05, haze * 1.25 + 0.06],
      [-60, 0],
    ] as const;
    for (const [y, share] of rows) {
      positions.push(heading.x * radius, y, heading.z * radius);
      colors.push(new Color('#1b1440').lerp(air, share));
    }
    for (const at of i < steps ? [i * 3, i * 3 + 1] : []) indices.push(at, at + 1, at + 3, at + 1, at + 4, at + 3);
  }
  const ring = new BufferGeometry().setAttribute('position', new Float32BufferAttribute(positions, 3));
  return backdrop(ring.setIndex(indices), colors);
}

function createStars(): Points {
  const positions: number[] = [];
  const colors: number[] = [];
  seededRandom(4);
  for (let i = 0; i < 1400; i++) {
    const height = 0.1 + 0.9 * seededRandom() ** 1.4;
    positions.push(...new Vector3().setFromSphericalCoords(150, Math.acos(height), seededRandom() * 2 * Math.PI));
    const level = (0.15 + 2 * seededRandom() ** 3) * smoothstep(height, 0.1, 0.3);
    colors.push(level, level, level * 1.2);
  }
  const field = new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('color', new Float32BufferAttribute(colors, 3));
  return new Points(field, new PointsMaterial({ ...LUMINOUS, map: GLOW, size: 2.6, vertexColors: true }));
}

function drawMoon(pen: CanvasRenderingContext2D): void {
  const disc = (x: number, y: number, radius: number): void => {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  const shade = pen.createLinearGradient(-0.8, 0.6, 0.9, -0.6);
  shade.addColorStop(0, '#fff3d9');
  shade.addColorStop(1, '#e3c3d6');
  pen.fillStyle = shade;
  disc(0, 0, 0.98);
  pen.globalCompositeOperation = 'source-atop';
  pen.fillStyle = '#9a6fa62e';
  seededRandom(12);
  for (let i = 0; i < 13; i++) {
    const distance = Math.sqrt((i + 1) / 14);
    disc(distance * Math.cos(i * 2.4), distance * Math.sin(i * 2.4), 0.05 + 0.17 * seededRandom() ** 2);
  }
}

/** A hole in the shape of a bell, and the cracks around it. */
function drawDent(pen: CanvasRenderingContext2D): void {
  pen.fillStyle = pen.strokeStyle = '#3d2a72';
  pen.lineCap = 'round';
  pen.rotate(0.35);
  pen.scale(1.2, 1.2);
  pen.fill(BELL_OUTLINE);
  seededRandom(3);
  for (let crack = 0; crack < 7; crack++) {
    pen.rotate((2 * Math.PI) / 7);
    pen.beginPath();
    pen.moveTo(0.15, 0);
    for (let step = 0; step < 4; step++) {
      pen.lineWidth = 0.014 - step * 0.003;
      pen.lineTo(0.34 + step * 0.11 + seededRandom() * 0.08, (seededRandom() - 0.5) * 0.14);
      pen.stroke();
    }
  }
}

export function addLandscape(scene: Object3D): void {
  const moon = joint(scene, 'Moon', [-12, 25, -120]);
  const [disc, dent] = [drawMoon, drawDent].map((draw) => {
    const sprite = new Sprite(new SpriteMaterial({ map: drawTexture(512, draw), fog: false, toneMapped: false }));
    sprite.scale.setScalar(17);
    return sprite;
  }) as [Sprite, Sprite];
  Object.assign(dent, { name: 'Dent', visible: false }).position.z = 1;
  const halo = glow('#d9a0e0', 52, 0.7);
  halo.position.z = -3;
  moon.add(halo, disc, dent);

  scene.add(
    createMesas(45, -4.2, 3.2, 0.07, 2),
    createMesas(80, -3.4, 6, 0.24, 7),
    createMesas(130, -1.5, 9, 0.55, 11),
  );
  scene.add(createSky(), createStars());
}
