/** The deck on the mesa, with its lights and its bell. */
import {
  BufferGeometry,
  CapsuleGeometry,
  CatmullRomCurve3,
  CircleGeometry,
  CylinderGeometry,
  DodecahedronGeometry,
  DoubleSide,
  HemisphereLight,
  LatheGeometry,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  PlaneGeometry,
  PointLight,
  Points,
  PointsMaterial,
  SphereGeometry,
  SplineCurve,
  SpotLight,
  TorusGeometry,
  TubeGeometry,
  Vector2,
  Vector3,
  type Vector3Tuple,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { drawTexture, enamel, GLOW, glow, joint, LUMINOUS, part } from './paint.js';

const DECK_RADIUS = 3.9;

function pipe(points: readonly Vector3Tuple[], radius: number, segments = 8, sides = 6): BufferGeometry {
  return new TubeGeometry(new CatmullRomCurve3(points.map((point) => new Vector3(...point))), segments, radius, sides);
}

/** The rings and cross of a film leader's countdown. */
function drawDeck(pen: CanvasRenderingContext2D): void {
  pen.fillStyle = '#8a6784';
  pen.fillRect(-1, -1, 2, 2);
  pen.fillStyle = '#9c7890';
  pen.fill(new Path2D('M0 0V-1A1 1 0 1 1-.8 .6Z'));
  pen.strokeStyle = '#f6dfc4';
  for (const [radius, width] of [
    [0.94, 0.018],
    [0.86, 0.006],
    [0.3, 0.006],
  ] as const) {
    pen.lineWidth = width;
    pen.beginPath();
    pen.arc(0, 0, radius, 0, 2 * Math.PI);
    pen.stroke();
  }
  pen.stroke(new Path2D('M-.94 0H-.3M.3 0H.94M0-.94V-.3M0 .3V.94'));
}

function addGround(scene: Object3D): void {
  const deckTop = new MeshLambertMaterial({ map: Object.assign(drawTexture(1024, drawDeck), { anisotropy: 4 }) });
  const rock = new MeshLambertMaterial({ color: '#74496f', flatShading: true });
  const rocks: BufferGeometry[] = [
    new CylinderGeometry(DECK_RADIUS, DECK_RADIUS + 0.05, 0.2, 64, 1, true).translate(0, -0.1, 0).toNonIndexed(),
  ];
  MathUtils.seededRandom(8);
  for (let i = 0; i < 34; i++) {
    const angle = i * 2.4;
    const distance = 5 + MathUtils.seededRandom() * 2.8;
    const size = 0.1 + MathUtils.seededRandom() ** 3 * (Math.cos(angle) < 0.2 ? 0.75 : 0.2);
    const stone = new DodecahedronGeometry(size).rotateX(i).scale(1.3, 0.8, 1);
    rocks.push(stone.translate(Math.sin(angle) * distance, -0.2, Math.cos(angle) * distance));
  }
  part(scene, mergeGeometries(rocks), rock).castShadow = false;
  part(scene, new CircleGeometry(DECK_RADIUS, 64).rotateX(-Math.PI / 2), deckTop).castShadow = false;
  // Drawn after the deck, which hides much of it.
  const mesa = part(scene, new CylinderGeometry(8.4, 10, 8, 13), rock, [0, -4.2, 0.8]);
  Object.assign(mesa, { castShadow: false, renderOrder: 1 });

  const cacti = (
    [
      [-6.5, -2.2, 0.95],
      [5.9, -2.2, 0.8],
      [-7, 1, 0.6],
      [4.4, -5.2, 0.55],
    ] as const
  ).flatMap(([x, z, size]) =>
    [
      new CapsuleGeometry(0.2, 2.2, 4, 10).translate(0, 1.1, 0),
      ...(
        [
          [-1, 0.8],
          [1, 1.15],
        ] as const
      ).flatMap(([side, y]) => [
        pipe(
          [
            [0, y, 0],
            [side * 0.45, y + 0.08, 0],
            [side * 0.56, y + 0.7, 0],
          ],
          0.13,
        ),
        new SphereGeometry(0.13, 8, 6).translate(side * 0.56, y + 0.7, 0),
      ]),
    ].map((limb) => limb.scale(size, size, size).translate(x, -0.2, z)),
  );
  scene.add(new Mesh(mergeGeometries(cacti), enamel('#1d4a52', { specular: 0 })));
}

/** Strings of bulbs between poles around the back of the deck. */
function addFestoon(scene: Object3D): void {
  const tops = [
    [-6.6, 2],
    [-5.7, -3.6],
    [5.3, -3.6],
    [6.6, 2],
  ].map(([x, z]) => new Vector3(x, 3.5, z));
  const frame: BufferGeometry[] = tops.map(({ x, y, z }) =>
    new CylinderGeometry(0.03, 0.045, y + 0.3, 8).translate(x, y / 2 - 0.1, z),
  );
  const bulbs: Vector3[] = [];
  tops.slice(1).forEach((to, span) => {
    const count = span === 1 ? 20 : 10;
    const sag = (along: number): Vector3 =>
      tops[span]!.clone()
        .lerp(to, along)
        .setY(to.y - 0.2 * count * along * (1 - along));
    const points = Array.from({ length: count + 1 }, (_, i) => sag(i / count));
    frame.push(
      pipe(
        points.map((point) => point.toArray()),
        0.009,
        count * 2,
        3,
      ),
    );
    bulbs.push(...points.slice(1, -1).map((point) => point.setY(point.y - 0.06)));
  });
  const glass = mergeGeometries(bulbs.map(({ x, y, z }) => new SphereGeometry(0.045, 6, 4).translate(x, y, z)));
  const halos = new PointsMaterial({ ...LUMINOUS, map: GLOW, color: '#ffa040', size: 2 });
  scene.add(
    new Mesh(mergeGeometries(frame), new MeshBasicMaterial({ color: '#1a1230' })),
    new Mesh(glass, new MeshBasicMaterial({ color: '#fff0c8', toneMapped: false })),
    new Points(new BufferGeometry().setFromPoints(bulbs), halos),
  );
}

function addBell(scene: Object3D): void {
  const iron = enamel('#2b2b40');
  const crook = joint(scene, 'Crook', [-0.62, 0, -0.3]);
  part(crook, new CylinderGeometry(0.16, 0.3, 0.16, 20), iron, [0, 0.08, 0]);
  part(
    crook,
    pipe(
      [
        [0, 0, 0],
        [0, 1.2, 0],
        [0, 2.1, 0],
        [0.14, 2.48, 0],
        [0.48, 2.52, 0],
        [0.66, 2.2, 0.05],
      ],
      0.038,
      44,
      8,
    ),
    iron,
  );

  const brass = enamel('#e8a22c', {
    specular: '#ffd890',
    shininess: 28,
    emissive: '#4a2400',
    side: DoubleSide,
    fog: false,
  });
  const outline = [
    [0, 0.36],
    [0.16, 0.33],
    [0.24, 0.18],
    [0.27, -0.08],
    [0.34, -0.27],
    [0.43, -0.38],
  ];
  const profile = new SplineCurve(outline.reverse().map(([x, y]) => new Vector2(x, y)));
  const bell = joint(scene, 'Bell', [0.04, 1.72, -0.25]);
  part(bell, new LatheGeometry(profile.getPoints(12), 24), brass);
  part(bell, new TorusGeometry(0.42, 0.03, 6, 24).rotateX(Math.PI / 2), brass, [0, -0.38, 0]);
  part(bell, new TorusGeometry(0.255, 0.014, 4, 24).rotateX(Math.PI / 2), brass, [0, 0.1, 0]);
  part(bell, new TorusGeometry(0.07, 0.022, 5, 12), brass, [0, 0.42, 0]);
  part(bell, new SphereGeometry(0.085, 12, 8), iron, [0, -0.42, 0]);
  bell.add(Object.assign(glow('#ff9030', 2.6, 0), { name: 'Comet' }));
}

function drawShockwave(pen: CanvasRenderingContext2D): void {
  const ring = pen.createRadialGradient(0, 0, 0.7, 0, 0, 1);
  ring.addColorStop(0, '#ff602000');
  ring.addColorStop(0.8, '#ff904060');
  ring.addColorStop(0.96, '#ffe8c0');
  ring.addColorStop(1, '#ffe8c000');
  pen.fillStyle = ring;
  pen.fillRect(-1, -1, 2, 2);
}

/** What the document brings up at the impact. It is all dark until then. */
function addImpact(scene: Object3D): void {
  const impact = joint(scene, 'Impact', [0.25, 1.62, 0.05]);
  const flash = Object.assign(glow('#ffa850', 4.5, 0), { name: 'Flash' });
  flash.material.depthTest = false;
  const wave = new MeshBasicMaterial({ ...LUMINOUS, map: drawTexture(512, drawShockwave), opacity: 0 });
  const shockwave = Object.assign(new Mesh(new PlaneGeometry(2, 2), wave), { name: 'Shockwave' });
  const light = Object.assign(new PointLight('#ffab5c', 0), { name: 'FlashLight' });
  light.position.set(-0.6, 0.3, 0.8);
  impact.add(flash, shockwave, light);
  joint(scene, 'Beyond', [-11.5, 24, -115]).add(Object.assign(glow('#ffd9a0', 45, 0), { name: 'Twinkle' }));
}

export function addFilmSet(scene: Object3D): void {
  const key = new SpotLight('#ffe8c8', 4, 0, 0.5, 0.75, 0);
  key.position.set(-4.5, 6.5, 6.5);
  key.target.position.set(0.2, 0.9, 0);
  key.castShadow = true;
  key.shadow.mapSize.setScalar(1024);
  Object.assign(key.shadow, { normalBias: 0.035, bias: -0.0005, radius: 2 });
  Object.assign(key.shadow.camera, { near: 5, far: 22 });
  scene.add(key, key.target, new HemisphereLight('#9d9cff', '#7a4060', 1.3));

  addGround(scene);
  addFestoon(scene);
  addBell(scene);
  addImpact(scene);
}
