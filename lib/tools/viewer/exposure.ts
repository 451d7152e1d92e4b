/**
 * Sets the exposure of a model. glTF gives lights in candela and lux, and leaves the exposure to the viewer. three.js
 * draws anything over about 3 lux as white, and Blender exports its default lamp as 54,351 candela.
 */
import {
  Camera,
  DoubleSide,
  FloatType,
  Light,
  type Material,
  type Mesh,
  MeshLambertMaterial,
  type Scene,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { type PreviewScene, cameraFraming } from './preview-scene.js';

/** A model with no light stronger than this was lit for a viewer like three.js, and is left as it is. */
export const STRONGEST_PLAIN_LIGHT = 10;
/**
 * A level is the brightness of a white matte surface, where 1 is white on screen. A scene is dimmed only if its level
 * is above this.
 */
const BRIGHTEST_KEPT_LEVEL = 2;
const EXPOSED_LEVEL = 0.9;
/** The share of the lit pixels that is brought under `EXPOSED_LEVEL`. The rest are highlights. */
const METERED_SHARE = 0.95;
/** Blender's exporter multiplies intensities by this factor, so it is the best guess if nothing can be measured. */
const LUMENS_PER_WATT = 683;
const METER = { width: 96, height: 54, cameras: 8 };

/**
 * Dims all of a model's lights by one factor, so that its rest pose is not overexposed. Lights that the timeline makes
 * brighter are dimmed further if they need it. The others are not, so the scene stays visible until then.
 *
 * Lights are dimmed only while the scene is drawn, so tracks and the studio work with the intensities in the file, and
 * unlit and emissive materials keep their colours.
 *
 * @param peaks The lights that the play turns up, with the intensity to expose each for.
 */
export function expose(
  preview: PreviewScene,
  renderer: WebGLRenderer,
  peaks: ReadonlyMap<Light, number> = new Map(),
): void {
  const { scene } = preview;
  const lights = lightsIn(scene);
  const atRest = exposureFor(new Map(lights.map((light) => [light, light.intensity])), preview, renderer, 1);
  const atPeak = exposureFor(new Map(lights.map((light) => [light, peaks.get(light) ?? 0])), preview, renderer, atRest);
  const exposures = lights.map((light) => (peaks.has(light) ? atPeak : atRest));
  if (exposures.every((exposure) => exposure === 1)) return;

  const intensities = new Float64Array(lights.length);
  scene.onBeforeRender = () => {
    for (let i = 0; i < lights.length; i++) {
      intensities[i] = lights[i]!.intensity;
      lights[i]!.intensity *= exposures[i]!;
    }
  };
  scene.onAfterRender = () => {
    for (let i = 0; i < lights.length; i++) lights[i]!.intensity = intensities[i]!;
  };
}

/** The factor by which to dim lights that have these intensities. Returns `current` if that already dims enough. */
function exposureFor(
  intensities: ReadonlyMap<Light, number>,
  preview: PreviewScene,
  renderer: WebGLRenderer,
  current: number,
): number {
  const strongest = Math.max(0, ...intensities.values());
  if (strongest <= STRONGEST_PLAIN_LIGHT) return current;
  const before = new Map([...intensities.keys()].map((light) => [light, light.intensity]));
  for (const [light, intensity] of intensities) light.intensity = intensity;
  const level = measureLevel(preview, renderer);
  for (const [light, intensity] of before) light.intensity = intensity;
  if (level === undefined) return Math.min(current, strongest >= LUMENS_PER_WATT ? 1 / LUMENS_PER_WATT : 1);
  return level * current <= BRIGHTEST_KEPT_LEVEL ? current : EXPOSED_LEVEL / level;
}

export function lightsIn(scene: Scene): Light[] {
  return scene.getObjectsByProperty('isLight', true).filter((object) => object instanceof Light);
}

/** Measures the level of the bright parts that the model's cameras see. Undefined if they see nothing that is lit. */
function measureLevel({ scene, bounds }: PreviewScene, renderer: WebGLRenderer): number | undefined {
  const cameras = scene.getObjectsByProperty('isCamera', true).filter((object) => object instanceof Camera);
  const levels = drawInWhite(scene, [...cameras.slice(0, METER.cameras), cameraFraming(bounds)], renderer)
    .filter((level) => level > 0 && level < Infinity)
    .sort((a, b) => a - b);
  return levels[Math.floor(levels.length * METERED_SHARE)];
}

/** Draws each camera's picture with every lit material in white, and gives the level of every pixel. */
function drawInWhite(scene: Scene, cameras: readonly Camera[], renderer: WebGLRenderer): number[] {
  const { width, height } = METER;
  const target = new WebGLRenderTarget(width, height, { type: FloatType });
  const white = new MeshLambertMaterial({ flatShading: true, side: DoubleSide });
  const unlit: Material[] = [];
  scene.traverse((object) => {
    for (const material of [(object as Partial<Mesh>).material ?? []].flat())
      if (material.visible && !('isMeshStandardMaterial' in material)) unlit.push(material);
  });
  const { background } = scene;
  for (const material of unlit) material.visible = false;
  Object.assign(scene, { background: null, overrideMaterial: white });
  renderer.setRenderTarget(target);
  try {
    return cameras.flatMap((camera) => {
      const pixels = new Float32Array(4 * width * height);
      renderer.render(scene, camera);
      renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
      return Array.from({ length: width * height }, (_, i) => Math.max(...pixels.subarray(4 * i, 4 * i + 3)));
    });
  } finally {
    renderer.setRenderTarget(null);
    Object.assign(scene, { background, overrideMaterial: null });
    for (const material of unlit) material.visible = true;
    target.dispose();
    white.dispose();
  }
}
