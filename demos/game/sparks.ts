import {
  BufferAttribute,
  BufferGeometry,
  Color,
  InstancedMesh,
  MeshBasicMaterial,
  Object3D,
  OctahedronGeometry,
  Points,
  PointsMaterial,
  Vector3,
} from 'three';
import type { Particle, ParticleDisplay } from '../particles/particle-track.js';
import { GLOW, LUMINOUS } from './paint.js';

/** Any more than this at once are not drawn. */
const CAPACITY = 512;
const HOT = new Color(1, 0.85, 0.4);
const COLD = new Color(1, 0.16, 0.01);
const FORWARD = new Vector3(0, 0, 1);

/** Draws particles as glowing streaks. It keeps nothing from one frame to the next. */
export class Sparks extends InstancedMesh implements ParticleDisplay {
  override name = 'Sparks';

  readonly #places = new BufferAttribute(new Float32Array(CAPACITY * 3), 3);
  readonly #halos = new Points(
    new BufferGeometry().setAttribute('position', this.#places),
    new PointsMaterial({ ...LUMINOUS, map: GLOW, color: '#ff7a1e', size: 0.6, opacity: 0.7 }),
  );
  readonly #streak = new Object3D();
  readonly #heading = new Vector3();
  readonly #color = new Color();

  constructor() {
    super(new OctahedronGeometry(), new MeshBasicMaterial({ toneMapped: false }), CAPACITY);
    this.add(this.#halos);
    this.frustumCulled = this.#halos.frustumCulled = false;
    // Colours that first appeared at the impact would recompile the shader there.
    this.setColorAt(0, HOT);
    this.showParticles([]);
  }

  showParticles(particles: readonly Particle[]): void {
    const streak = this.#streak;
    this.count = Math.min(CAPACITY, particles.length);
    for (let i = 0; i < this.count; i++) {
      const { position, velocity, heat, size } = particles[i]!;
      const width = 0.013 * heat * size;
      streak.position.set(...position);
      streak.scale.set(width, width, width + 0.022 * this.#heading.set(...velocity).length());
      streak.quaternion.setFromUnitVectors(FORWARD, this.#heading.normalize());
      streak.updateMatrix();
      this.#places.setXYZ(i, ...position);
      this.setMatrixAt(i, streak.matrix);
      this.setColorAt(i, this.#color.lerpColors(COLD, HOT, heat ** 3));
    }
    this.#halos.geometry.setDrawRange(0, this.count);
    if (this.count > 0)
      this.#places.needsUpdate = this.instanceMatrix.needsUpdate = this.instanceColor!.needsUpdate = true;
  }
}
