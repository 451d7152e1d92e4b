import { type Interpolant, type KeyframeTrack, Quaternion } from 'three';
import type { Curve, PlayingClip } from './playing-clip.js';
import { type Accessor, readValue } from './property-accessor.js';

/** One clip's keys for a channel's property. A later layer is blended over the earlier ones. */
interface Layer {
  readonly clip: PlayingClip;
  readonly curve: Curve;
}

/**
 * A smaller difference from the rest pose is a rounding error, not a move. Exporters write a track for every bone, even
 * one that never moves.
 */
const LEAST_MOVE = 1e-4;
const delta = /* @__PURE__ */ new Quaternion();
const rotation = /* @__PURE__ */ new Quaternion();

/**
 * One animated property, and the clips that animate it. Three.js's AnimationMixer is not used: its result depends on
 * what it played before, and a pose must depend only on the story time.
 *
 * When a shot ends, its pose goes beneath all the clips that still move or are yet to start. The property is then not
 * written until one of those has any weight.
 */
export class AnimationChannel {
  /** The number of the last frame in which the channel was posed, so that it is posed only once. */
  frame = 0;
  /** The rest pose, with what ended shots have left. */
  readonly #base: number[];
  /** The first `#leftCount` layers are left by ended shots. They are not yet in `#base`, since a jump may replace them. */
  #layers: Layer[] = [];
  #leftCount = 0;
  #isLeftByShot = false;
  /** Whether the property may differ from what the layers give when none of the playing clips has weight. */
  #isStale = false;
  #isWritten = false;
  readonly #original: number[];
  readonly #value: number[];

  constructor(
    private readonly accessor: Accessor,
    rest: readonly number[],
    /** Three.js's name for the type: `quaternion`, `bool`, `string`, `vector` and so on. */
    private readonly valueType: string,
  ) {
    this.#original = readValue(accessor);
    this.#base = [...rest];
    this.#value = [...rest];
  }

  /** Adds a clip whose track has just started to play, at a story time. */
  add(clip: PlayingClip, curve: Curve, storyTime: number): void {
    const layers = this.#layers;
    const old = clip.replaces ? layers.findIndex((layer) => layer.clip === clip.replaces) : -1;
    // A jump does not bring back a stopped clip that a shot has covered.
    if (old >= 0 && old < this.#leftCount && clip.onlyHoldsOn(storyTime)) {
      layers[old] = { clip, curve };
      return;
    }
    if (old >= 0) {
      layers.splice(old, 1);
      if (old < this.#leftCount) this.#leftCount--;
      this.#isStale = true;
    }
    let index = layers.length;
    while (index > this.#leftCount && layers[index - 1]!.clip.order > clip.order) index--;
    layers.splice(index, 0, { clip, curve });
  }

  /** Writes the property, unless it is to keep what a shot has left. Returns whether it has written. */
  pose(): boolean {
    const layers = this.#layers;
    let hasWeight = false;
    for (let i = this.#leftCount; i < layers.length && !hasWeight; i++) hasWeight = layers[i]!.clip.weight > 0;
    const writes = hasWeight || this.#isStale || !this.#isLeftByShot;
    this.#isStale = hasWeight;
    if (!writes) return false;
    this.#mix(layers.length);
    this.#write();
    return true;
  }

  /** Ends the track at `order`, because its shot has ended at a story time. Call this after the pose of that time. */
  endTrack(order: number, storyTime: number): void {
    const playing = this.#layers.slice(this.#leftCount);
    if (!playing.some(({ clip }) => clip.order === order)) return;
    const hasPose = playing.some(({ clip }) => clip.order === order && clip.weight > 0);
    this.#leave((clip) => clip.order === order || (hasPose && clip.order < order && clip.hasStopped(storyTime)));
    this.#isLeftByShot ||= hasPose;
    const temporary = this.#layers.slice(0, this.#leftCount).findIndex(({ clip }) => !clip.isFinal);
    this.#mergeIntoBase(temporary < 0 ? this.#leftCount : temporary);
  }

  /** Takes what a shot's keys have written to the property as that shot's last pose, at the story time of its end. */
  keepKeyedValue(storyTime: number): void {
    const keyed = readValue(this.accessor);
    const differs = keyed.map((value, index) => value !== this.#value[index]);
    this.#leave((clip) => clip.hasStopped(storyTime));
    this.#isLeftByShot = true;
    this.#mergeIntoBase(this.#leftCount);
    const isWhole = this.valueType === 'quaternion' && differs.includes(true);
    for (const [index, value] of keyed.entries()) if (isWhole || differs[index]) this.#base[index] = value;
    this.#value.splice(0, keyed.length, ...keyed);
  }

  /** Returns a function that blends the property's present value into a later pose. The next pose undoes that. */
  holdPose(): (weight: number) => void {
    const held = readValue(this.accessor);
    return (weight) => {
      this.#mix(this.#layers.length);
      this.#blend(held, weight);
      this.#write();
      this.#isStale = true;
    };
  }

  saveValue(): () => void {
    const saved = readValue(this.accessor);
    return () => this.accessor.setValue(saved, 0);
  }

  revert(): void {
    if (this.#isWritten) this.accessor.setValue(this.#original, 0);
  }

  #write(): void {
    this.accessor.setValue(this.#value, 0);
    this.#isWritten = true;
  }

  /** Moves some of the playing layers, in their order, beneath all the others. */
  #leave(isLeft: (clip: PlayingClip) => boolean): void {
    const playing = this.#layers.splice(this.#leftCount);
    const going = playing.filter(({ clip }) => !isLeft(clip));
    this.#leftCount += playing.length - going.length;
    this.#layers = [...this.#layers, ...playing.filter(({ clip }) => isLeft(clip)), ...going];
    this.#isStale = going.some(({ clip }) => clip.weight > 0);
  }

  /** Merges the first layers into the base, so that a late shot costs no more than an early one. */
  #mergeIntoBase(count: number): void {
    const written = [...this.#value];
    this.#mix(count);
    for (const [index, value] of written.entries()) {
      this.#base[index] = this.#value[index]!;
      this.#value[index] = value;
    }
    this.#layers.splice(0, count);
    this.#leftCount -= count;
  }

  /** Sets `#value` to the base with the first `count` layers blended over it. */
  #mix(count: number): void {
    const layers = this.#layers;
    const value = this.#value;
    // A layer at full weight hides all the layers under it.
    let lowest = Math.max(0, count - 1);
    while (lowest > 0 && (layers[lowest]!.clip.weight < 1 || layers[lowest]!.clip.additive)) lowest--;
    for (let i = 0; i < value.length; i++) value[i] = this.#base[i]!;
    for (let i = lowest; i < count; i++) if (layers[i]!.clip.weight > 0) this.#blendLayer(layers[i]!);
  }

  #blendLayer({ clip: { time, weight, additive }, curve }: Layer): void {
    const value = this.#value;
    const sample = curve.interpolant.evaluate(time) as unknown as number[];
    if (!additive || this.valueType === 'bool' || this.valueType === 'string') this.#blend(sample, weight);
    else if (this.valueType === 'quaternion') {
      delta.fromArray(curve.reference).invert().multiply(rotation.fromArray(sample));
      rotation.identity().slerp(delta, weight);
      delta.fromArray(value).multiply(rotation).toArray(value);
    } else for (let i = 0; i < value.length; i++) value[i]! += (sample[i]! - curve.reference[i]!) * weight;
  }

  /** Moves `#value` towards another value. */
  #blend(sample: number[], weight: number): void {
    const value = this.#value;
    const isDiscrete = this.valueType === 'bool' || this.valueType === 'string';
    if (isDiscrete ? weight >= 0.5 : weight === 1) for (let i = 0; i < value.length; i++) value[i] = sample[i]!;
    else if (this.valueType === 'quaternion') Quaternion.slerpFlat(value, 0, value, 0, sample, 0, weight);
    else if (!isDiscrete) for (let i = 0; i < value.length; i++) value[i]! += (sample[i]! - value[i]!) * weight;
  }
}

export function curveOf(track: KeyframeTrack): Curve {
  const interpolant = interpolantOf(track);
  return { interpolant, reference: Array.from(interpolant.evaluate(0) as ArrayLike<number>) };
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
