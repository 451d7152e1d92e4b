import { BoxGeometry, Mesh, MeshLambertMaterial, type Object3D, PlaneGeometry } from 'three';
import { BELL_OUTLINE, drawTexture, enamel, joint, part } from './paint.js';

/** In metres. Pip just fits. */
const SIDE = 1.3;
const WALL = 0.05;

function drawStencil(pen: CanvasRenderingContext2D): void {
  pen.fillStyle = '#f6dfc4';
  pen.scale(2.4, 2.4);
  pen.fill(BELL_OUTLINE);
}

/** The open steel case that spare bells would be kept in. `Crate` is its middle. */
export function addCrate(scene: Object3D): void {
  const crate = joint(scene, 'Crate', [-2.85, SIDE / 2, -1.2]);
  crate.rotation.y = -0.15;
  const [panel, trim] = [enamel('#4a3f8f', { specular: '#222222' }), enamel('#a9a6c0')];
  for (let side = 0; side < 4; side++) {
    const wall = joint(crate, '');
    wall.rotation.y = (side * Math.PI) / 2;
    part(wall, new BoxGeometry(SIDE, SIDE, WALL), panel, [0, 0, SIDE / 2]);
    part(wall, new BoxGeometry(0.1, SIDE, 0.1), trim, [SIDE / 2, 0, SIDE / 2]);
    for (const y of [-1, 1]) part(wall, new BoxGeometry(SIDE, 0.08, 0.09), trim, [0, y * (SIDE / 2 - 0.04), SIDE / 2]);
  }
  const ink = new MeshLambertMaterial({ map: drawTexture(256, drawStencil), transparent: true });
  crate.add(new Mesh(new PlaneGeometry(0.8, 0.8).translate(0, 0, SIDE / 2 + WALL), ink));
}
