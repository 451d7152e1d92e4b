import type { Light } from 'three';
import { NumberBox, type Timeline } from '../../core/index.js';
import { ScenePoser } from '../../runtime/index.js';
import { STRONGEST_PLAIN_LIGHT } from './exposure.js';

const SAMPLES_PER_SECOND = 30;
const MOST_SAMPLES = 2000;
/**
 * If a light is already strong in the rest pose, this share of its brightest samples is ignored. Otherwise a short
 * flash would make the whole play too dark.
 */
const FLASH_SHARE = 0.1;

/**
 * Finds the lights that a timeline's tracks and clips turn up, and the intensity to expose each for. It poses the whole
 * timeline on `stage`, and then puts the scene back.
 */
export function findLightPeaks(lights: readonly Light[], timeline: Timeline, stage: object): Map<Light, number> {
  const steps = Math.max(1, Math.min(MOST_SAMPLES, Math.ceil(timeline.duration * SAMPLES_PER_SECOND)));
  const samples = lights.map(() => new Float64Array(steps + 1));
  // Warnings are ignored here, because the real play reports them.
  const poser = new ScenePoser(timeline, stage, () => undefined);
  const time = new NumberBox();
  for (let step = 0; step <= steps; step++) {
    time.value = (timeline.duration * step) / steps;
    poser.pose(time);
    lights.forEach(({ intensity }, index) => (samples[index]![step] = intensity));
  }
  poser.release(true);

  const peaks = new Map<Light, number>();
  lights.forEach((light, index) => {
    const ignored = light.intensity > STRONGEST_PLAIN_LIGHT ? Math.floor(steps * FLASH_SHARE) : 0;
    const peak = samples[index]!.sort()[steps - ignored]!;
    if (peak > Math.max(light.intensity, STRONGEST_PLAIN_LIGHT)) peaks.set(light, peak);
  });
  return peaks;
}
