import {
  BufferAttribute,
  BufferGeometry,
  Color,
  InstancedMesh,
  MathUtils,
  MeshBasicMaterial,
  Object3D,
  OctahedronGeometry,
  Points,
  PointsMaterial,
  Vector3,
} from 'three';
import { GLOW, LUMINOUS } from './paint.js';

const COUNT = 420;
/** In metres a second squared. */
const GRAVITY = 9.8;
/** The share of its speed that a spark loses to the air, per second. */
const DRAG = 2.2;
/** A longer step than this, in seconds, is split, so that a stall does not change where sparks land. */
const LONGEST_STEP = 1 / 60;
const HOT = new Color(1, 0.85, 0.4);
const COLD = new Color(1, 0.16, 0.01);
const FORWARD = new Vector3(0, 0, 1);

/** Ordinary game particles. They know nothing of cinematics, and slow down only because their delta does. */
export class Sparks {
  readonly mesh = new InstancedMesh(new OctahedronGeometry(), new MeshBasicMaterial({ toneMapped: false }), COUNT);

  #sparks: { position: Vector3; velocity: Vector3; size: number; life: number; age: number }[] = [];
  readonly #places = new BufferAttribute(new Float32Array(COUNT * 3), 3);
  readonly #halos = new Points(
    new BufferGeometry().setAttribute('position', this.#places),
    new PointsMaterial({ ...LUMINOUS, map: GLOW, color: '#ff7a1e', size: 0.6, opacity: 0.7 }),
  );
  readonly #streak = new Object3D();
  readonly #heading = new Vector3();
  readonly #color = new Color();

  constructor() {
    this.mesh.add(this.#halos);
    this.mesh.frustumCulled = this.#halos.frustumCulled = false;
    // Colours that first appeared at the impact would recompile the shader there.
    this.mesh.setColorAt(0, HOT);
    this.mesh.count = 0;
  }

  burst(origin: Vector3): void {
    const random = MathUtils.seededRandom;
    random(1);
    this.#sparks = Array.from({ length: COUNT }, () => {
      const velocity = new Vector3().setFromSphericalCoords(
        1.5 + 11 * random() ** 1.5,
        Math.acos(2 * random() - 1),
        2 * Math.PI * random(),
      );
      velocity.z *= 0.6;
      velocity.y += 1.5;
      return { position: origin.clone(), velocity, size: 0.5 + random() ** 3, life: 0.6 + 1.5 * random(), age: 0 };
    });
  }

  clear(): void {
    this.#sparks = [];
  }

  step(seconds: number): void {
    const { mesh } = this;
    const streak = this.#streak;
    const steps = Math.ceil(seconds / LONGEST_STEP);
    const step = seconds / steps;
    mesh.count = 0;
    for (const spark of this.#sparks) {
      if ((spark.age += seconds) >= spark.life) continue;
      const { position, velocity } = spark;
      for (let i = 0; i < steps; i++) {
        velocity.multiplyScalar(1 - DRAG * step).y -= GRAVITY * step;
        position.addScaledVector(velocity, step);
        if (position.y < 0 && velocity.y < 0) velocity.y *= -0.45;
      }
      const heat = 1 - spark.age / spark.life;
      const width = 0.013 * heat * spark.size;
      streak.position.copy(position);
      streak.quaternion.setFromUnitVectors(FORWARD, this.#heading.copy(velocity).normalize());
      streak.scale.set(width, width, width + 0.022 * velocity.length());
      streak.updateMatrix();
      this.#places.setXYZ(mesh.count, position.x, position.y, position.z);
      mesh.setMatrixAt(mesh.count, streak.matrix);
      mesh.setColorAt(mesh.count++, this.#color.lerpColors(COLD, HOT, heat ** 3));
    }
    this.#halos.geometry.setDrawRange(0, mesh.count);
    this.#places.needsUpdate = mesh.instanceMatrix.needsUpdate = mesh.instanceColor!.needsUpdate = mesh.count > 0;
  }
}
