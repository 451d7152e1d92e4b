import { Fog, PerspectiveCamera, Scene } from 'three';
import { Butterfly } from './butterfly.js';
import { addCrate } from './crate.js';
import { addFilmSet } from './film-set.js';
import { addLandscape, HAZE } from './landscape.js';
import { createOtto } from './otto.js';
import { createPip } from './pip.js';
import { Sparks } from './sparks.js';

/** The cameras that the document cuts between, each with its vertical field of view in degrees. */
const SHOT_LENSES = {
  TwoShot: 33,
  OnOtto: 25,
  OnPip: 26,
  LowAngle: 42,
  OnImpact: 37,
  OnBell: 40,
  OnCrate: 32,
  Aftermath: 34,
};

/** The game that the cinematic plays in. It has a camera and a life of its own, and does not import twopop. */
export class Game {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(36, 16 / 9, 0.3, 400);
  readonly #robots = [createPip(this.scene), createOtto(this.scene)];
  readonly #butterfly = new Butterfly(this.scene);
  #seconds = 0;

  constructor() {
    const { scene } = this;
    scene.fog = new Fog(HAZE, 9, 34);
    addLandscape(scene);
    addFilmSet(scene);
    addCrate(scene);
    scene.add(new Sparks());
    for (const [name, fov] of Object.entries(SHOT_LENSES)) {
      scene.add(Object.assign(new PerspectiveCamera(fov, 16 / 9, 0.3, 400), { name }));
    }
  }

  /** Does what a cue asks for. */
  trigger(cue: string): void {
    if (cue === 'startle') this.#butterfly.startle();
  }

  step(seconds: number): void {
    this.#seconds += seconds;
    this.camera.position.setFromCylindricalCoords(10.5, 0.06 + 0.06 * Math.sin(this.#seconds * 0.2), 2.1);
    this.camera.lookAt(0, 1.85, 0);
    for (const robot of this.#robots) robot.fidget(this.#seconds);
    this.#butterfly.step(seconds);
  }
}
