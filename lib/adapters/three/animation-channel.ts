import { type Interpolant, type KeyframeTrack, Quaternion } from 'three';
import { type Accessor, readValue } from './property-accessor.js';

/** The time and the weight of a clip, at the story time being posed. */
export interface ClipState {
  readonly additive: boolean;
  time: number;
  weight: number;
}

/** One clip's keys for a channel's property. A later layer is blended over the earlier ones. */
interface Layer {
  readonly state: ClipState;
  readonly interpolant: Interpolant;
  /** The clip's first frame, which an additive clip is measured from. */
  readonly reference: number[];
}

/**
 * A smaller difference from the rest pose is a rounding error, not a move. Exporters write a track for every bone, even
 * one that never moves.
 */
const LEAST_MOVE = 1e-4;

const delta = /* @__PURE__ */ new Quaternion();
const rotation = /* @__PURE__ */ new Quaternion();

/**
 * One animated property, and the clips that animate it. The channel blends and writes the property at every pose.
 * Three.js's AnimationMixer is not used: its result depends on what it played before, and a pose must depend only on
 * the story time.
 */
export class AnimationChannel {
  readonly #layers: Layer[] = [];
  readonly #original: number[];
  readonly #value: number[];

  constructor(
    private readonly accessor: Accessor,
    private readonly rest: number[],
    /** Three.js's name for the type: `quaternion`, `bool`, `string`, `vector` and so on. */
    private readonly valueType: string,
  ) {
    this.#original = readValue(accessor);
    this.#value = [...rest];
  }

  add(track: KeyframeTrack, state: ClipState): void {
    const interpolant = interpolantOf(track);
    this.#layers.push({ state, interpolant, reference: Array.from(interpolant.evaluate(0) as ArrayLike<number>) });
  }

  pose(): void {
    const layers = this.#layers;
    const value = this.#value;
    // A layer at full weight hides all the layers under it.
    let lowest = layers.length - 1;
    while (lowest > 0 && (layers[lowest]!.state.weight < 1 || layers[lowest]!.state.additive)) lowest--;
    for (let i = 0; i < value.length; i++) value[i] = this.rest[i]!;
    for (let i = lowest; i < layers.length; i++) if (layers[i]!.state.weight > 0) this.#blend(layers[i]!);
    this.accessor.setValue(value, 0);
  }

  revert(): void {
    this.accessor.setValue(this.#original, 0);
  }

  #blend({ state: { time, weight, additive }, interpolant, reference }: Layer): void {
    const value = this.#value;
    const sample = interpolant.evaluate(time) as unknown as number[];
    const isDiscrete = this.valueType === 'bool' || this.valueType === 'string';
    if (isDiscrete ? weight >= 0.5 : weight === 1 && !additive) {
      for (let i = 0; i < value.length; i++) value[i] = sample[i]!;
    } else if (this.valueType === 'quaternion' && additive) {
      delta.fromArray(reference).invert().multiply(rotation.fromArray(sample));
      rotation.identity().slerp(delta, weight);
      delta.fromArray(value).multiply(rotation).toArray(value);
    } else if (this.valueType === 'quaternion') {
      Quaternion.slerpFlat(value, 0, value, 0, sample, 0, weight);
    } else if (!isDiscrete) {
      for (let i = 0; i < value.length; i++) value[i]! += (sample[i]! - (additive ? reference : value)[i]!) * weight;
    }
  }
}

/** Returns the indices of the components (such as x, y and z) that a track moves away from their rest values. */
export function movedIndices(track: KeyframeTrack, rest: readonly number[]): number[] {
  const interpolant = interpolantOf(track);
  const samples = Array.from(track.times, (time) => Array.from(interpolant.evaluate(time) as ArrayLike<number>));
  return [...rest.keys()].filter((index) =>
    samples.some((sample) => sample[index] !== rest[index] && !(Math.abs(sample[index]! - rest[index]!) < LEAST_MOVE)),
  );
}

function interpolantOf(track: KeyframeTrack): Interpolant {
  return (track as KeyframeTrack & { createInterpolant(): Interpolant }).createInterpolant();
}
