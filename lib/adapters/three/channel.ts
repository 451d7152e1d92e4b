import {
  type AnimationClip,
  type Interpolant,
  type KeyframeTrack,
  type Object3D,
  PropertyBinding,
  Quaternion,
} from 'three';
import { adoptMatrix, TRANSFORM_PROPERTIES } from './frozen-matrices.js';
import { ownerOfProperty } from './lens.js';

/** The parts of three.js that its own AnimationMixer uses, and that its types leave out. */
interface Accessor extends PropertyBinding {
  readonly targetObject?: object | null;
  readonly propertyName?: string;
  readonly propertyIndex?: string | number;
  getValue(buffer: number[], offset: number): void;
  setValue(buffer: number[], offset: number): void;
}

/** A placed clip at the story time being posed. */
export interface ClipState {
  readonly additive: boolean;
  time: number;
  weight: number;
}

interface Layer {
  readonly state: ClipState;
  readonly interpolant: Interpolant;
  /** The clip's first frame, which an additive clip is measured from. */
  readonly reference: number[];
}

/** Exporters write a constant track for every bone, which differs from the rest pose only by rounding. */
const LEAST_MOVE = 1e-4;

const delta = /* @__PURE__ */ new Quaternion();
const turn = /* @__PURE__ */ new Quaternion();

/** The value that each animated property had when it was first seen. Clips of partial weight blend with that value. */
export class RestPose {
  readonly #values = new WeakMap<object, Map<string, number[]>>();

  /** Records every property under `root` that one of the clips could animate, before the game has moved it. */
  capture(root: Object3D, clips: readonly AnimationClip[]): void {
    const properties = new Map<string, Set<string>>();
    for (const { name } of clips.flatMap((clip) => clip.tracks)) {
      const { nodeName, objectName, propertyName, propertyIndex } = PropertyBinding.parseTrackName(name);
      if (!objectName && !propertyIndex)
        properties.set(nodeName, (properties.get(nodeName) ?? new Set<string>()).add(propertyName));
    }
    root.traverse((node) => {
      for (const property of properties.get(node.name) ?? properties.get(node.uuid) ?? []) {
        if (TRANSFORM_PROPERTIES.includes(property)) adoptMatrix(node);
        const exists = Reflect.get(ownerOfProperty(node, property), property) !== undefined;
        const accessor = exists ? access(node, `.${property}`) : undefined;
        if (accessor) this.of(accessor);
      }
    });
  }

  /** Returns a property's rest value. The array is the same one, whichever path leads to the property. */
  of(accessor: Accessor): number[] {
    const { propertyName, propertyIndex } = PropertyBinding.parseTrackName(accessor.path);
    const key = `${propertyName}[${accessor.propertyIndex ?? propertyIndex}]`;
    const values = this.#values.get(accessor.targetObject!) ?? new Map<string, number[]>();
    this.#values.set(accessor.targetObject!, values);
    if (!values.has(key)) values.set(key, read(accessor));
    return values.get(key)!;
  }
}

/** Whether the node that a track animates is under `root`. */
export function reaches(root: Object3D, track: KeyframeTrack): boolean {
  return PropertyBinding.findNode(root, PropertyBinding.parseTrackName(track.name).nodeName) !== null;
}

/** Binds the property that a track's name stands for. Returns undefined if there is no such property. */
export function access(root: Object3D, trackName: string): Accessor | undefined {
  const { nodeName, objectName, propertyName } = PropertyBinding.parseTrackName(trackName);
  const node = PropertyBinding.findNode(root, nodeName) as Object3D | null;
  const owner = node && !objectName ? ownerOfProperty(node, propertyName) : node;
  const accessor = (
    owner && owner !== node
      ? new PropertyBinding(owner, trackName.slice(trackName.lastIndexOf(`.${propertyName}`)))
      : new PropertyBinding(root, trackName)
  ) as Accessor;
  accessor.bind();
  return accessor.targetObject ? accessor : undefined;
}

export function propertyOf(accessor: Accessor): string {
  return PropertyBinding.parseTrackName(accessor.path).propertyName;
}

/** The indices of the numbers in a property that a track takes away from their rest values. */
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

function read(accessor: Accessor): number[] {
  const value: number[] = [];
  accessor.getValue(value, 0);
  return value;
}

/**
 * One animated property, and the clips that animate it. The channel blends and writes the property at every pose. An
 * AnimationMixer will not do, because its result depends on what it played and wrote before.
 */
export class Channel {
  readonly #layers: Layer[] = [];
  readonly #original: number[];
  readonly #value: number[];

  constructor(
    private readonly accessor: Accessor,
    private readonly rest: number[],
    /** Three.js's name for the type: `quaternion`, `bool`, `string`, `vector` and so on. */
    private readonly valueType: string,
  ) {
    this.#original = read(accessor);
    this.#value = [...rest];
  }

  add(track: KeyframeTrack, state: ClipState): void {
    const interpolant = interpolantOf(track);
    this.#layers.push({ state, interpolant, reference: Array.from(interpolant.evaluate(0) as ArrayLike<number>) });
  }

  pose(): void {
    const layers = this.#layers;
    const value = this.#value;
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
      delta.fromArray(reference).invert().multiply(turn.fromArray(sample));
      turn.identity().slerp(delta, weight);
      delta.fromArray(value).multiply(turn).toArray(value);
    } else if (this.valueType === 'quaternion') {
      Quaternion.slerpFlat(value, 0, value, 0, sample, 0, weight);
    } else if (!isDiscrete) {
      for (let i = 0; i < value.length; i++) value[i]! += (sample[i]! - (additive ? reference : value)[i]!) * weight;
    }
  }
}
