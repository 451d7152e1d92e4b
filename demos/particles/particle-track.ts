/** A track type of the game's own. Its pose depends on story time alone, so it seeks, slows down and restores. */
import { MathUtils, Vector3 } from 'three';
import { defineTrack } from 'twopop';
import * as v from 'valibot';
import { type Flight, type Motion, motionAt, planFlight, type Triple } from './flight.js';

export interface Particle extends Motion {
  /** From 1 at its birth to 0 at its death. */
  readonly heat: number;
  /** About 1. */
  readonly size: number;
}

/** What the `target` of a particle track must be. */
export interface ParticleDisplay {
  showParticles(particles: readonly Particle[]): void;
}

const positive = v.pipe(v.number(), v.gtValue(0));
const burstSchema = v.strictObject({
  at: v.union([v.number(), v.string()]),
  from: v.strictTuple([v.number(), v.number(), v.number()]),
  count: v.pipe(positive, v.integer()),
  /** Of the fastest particle, in metres a second. */
  speed: positive,
  /** Of the one that lasts longest, in seconds. */
  life: positive,
});

/** Every particle is thrown this much upwards too, in metres a second. */
const LIFT = 1.5;
/** Flattens a burst along z, so that less of it flies at the cameras. */
const DEPTH = 0.6;

interface Throw {
  readonly at: number;
  readonly life: number;
  readonly size: number;
  readonly flight: Flight;
}

function scatter({ from, count, speed, life }: v.InferOutput<typeof burstSchema>, at: number, seed: number): Throw[] {
  const random = MathUtils.seededRandom;
  random(seed);
  return Array.from({ length: count }, () => {
    const pace = speed * (0.12 + 0.88 * random() ** 1.5);
    const { x, y, z } = new Vector3().setFromSphericalCoords(pace, Math.acos(2 * random() - 1), 2 * Math.PI * random());
    const velocity: Triple = [x, y + LIFT, z * DEPTH];
    const size = 0.5 + random() ** 3;
    const ownLife = life * (0.3 + 0.7 * random());
    return { at, life: ownLife, size, flight: planFlight({ position: from, velocity }, ownLife) };
  });
}

function particlesAt(throws: readonly Throw[], storyTime: number): Particle[] {
  return throws
    .filter(({ at, life }) => at <= storyTime && storyTime < at + life)
    .map(({ at, life, size, flight }) => ({
      ...motionAt(flight, storyTime - at),
      heat: 1 - (storyTime - at) / life,
      size,
    }));
}

const isDisplay = (found: object): found is ParticleDisplay => 'showParticles' in found;

export const particleTrack = defineTrack({
  type: 'particles',
  schema: v.strictObject({ type: v.literal('particles'), target: v.string(), bursts: v.array(burstSchema) }),

  compile({ target, bursts }, context) {
    const times = context.times(bursts, ['bursts']);
    bursts.forEach(({ life }, index) => context.reach(times[index]! + life));
    return { target, throws: bursts.flatMap((burst, index) => scatter(burst, times[index]!, index + 1)) };
  },

  bind({ target, throws }, context) {
    const display = context.find(target);
    if (!display) return undefined;
    if (!isDisplay(display)) {
      context.warn({ code: 'bad-target', message: `"${target}" cannot show particles, so its track is left out.` });
      return undefined;
    }
    return {
      pose: (storyTime) => display.showParticles(particlesAt(throws, storyTime)),
      release: () => display.showParticles([]),
    };
  },
});
