import { easeInPlace, type EaseInPlace, EPSILON, NumberBox, type PropertyTrack } from '../../core/index.js';
import { KeyTable } from './key-table.js';

/**
 * Writes the value that starts at `values[at]` into `holder`. For a boolean or a string, the value is the index of its
 * key.
 */
export type Write<Holder = never> = (holder: Holder, values: Float64Array, at: number) => void;

/** A track, and where its values go. */
export interface KeyedProperty {
  readonly track: PropertyTrack;
  readonly holder: object;
  readonly write: Write;
}

/** Below this angle in radians, linear interpolation matches slerp to twelve decimal places. */
const LEAST_ARC = 1e-6;

/** The ease function of each key of a track; undefined where the ease is linear. */
type KeyEases = readonly (EaseInPlace | undefined)[];

const NO_EASES: KeyEases = [];
/** A track may have thousands of Bezier eases, so their functions are made only once. */
const knownEases = new WeakMap<PropertyTrack, KeyEases>();

function easesOf(track: PropertyTrack): KeyEases {
  if (track.eases.length === 0) return NO_EASES;
  const eases = knownEases.get(track) ?? track.eases.map((ease) => (ease === 'linear' ? undefined : easeInPlace(ease)));
  knownEases.set(track, eases);
  return eases;
}

/**
 * Poses many property tracks at once. With thousands of tracks, a frame mostly waits for memory. Each step is therefore
 * a short loop over flat arrays, which lets the processor prefetch. A track's segment is the range from its current key
 * to the next. Segments are cached between frames, but the result depends only on the story time.
 */
export class KeyBatch<Property extends KeyedProperty = KeyedProperty> {
  readonly #table: KeyTable;
  readonly #holders: readonly object[];
  readonly #writes: Write[];
  readonly #keyEases: readonly KeyEases[];
  /**
   * For each track: the start, the end and the ease of its segment, and for a quaternion half the angle of the
   * rotation.
   */
  readonly #starts: Float64Array;
  readonly #ends: Float64Array;
  readonly #eases: (EaseInPlace | undefined)[];
  readonly #arcs: Float64Array;
  /** For each track, whether it has eases or is a quaternion. */
  readonly #isCurved: Uint8Array;
  /** The index of each track's first number in `#firsts`, `#changes` and `#values`. A last entry marks the end. */
  readonly #offsets: Int32Array;
  readonly #firsts: Float64Array;
  readonly #changes: Float64Array;
  readonly #values: Float64Array;
  readonly #box = new NumberBox();

  /** With `onError`, a property whose write throws is reported and then left out, and the rest are still written. */
  constructor(
    readonly properties: readonly Property[],
    private readonly onError?: (property: Property, cause: unknown) => void,
  ) {
    const { length } = properties;
    this.#table = new KeyTable(properties.map(({ track }) => track));
    this.#holders = properties.map(({ holder }) => holder);
    this.#writes = properties.map(({ write }) => write);
    this.#starts = new Float64Array(length);
    this.#ends = new Float64Array(length);
    this.#keyEases = properties.map(({ track }) => easesOf(track));
    this.#eases = properties.map(() => undefined);
    this.#arcs = new Float64Array(length);
    this.#isCurved = Uint8Array.from(properties, ({ track }) =>
      Number(track.eases.length > 0 || track.valueType === 'quaternion'),
    );
    let size = 0;
    this.#offsets = Int32Array.from([0, ...properties.map(({ track }) => (size += track.width || 1))]);
    this.#firsts = new Float64Array(size);
    this.#changes = new Float64Array(size);
    this.#values = new Float64Array(size);
  }

  pose(storyTime: NumberBox): void {
    this.#findSegments(storyTime);
    this.#blend(storyTime);
    const holders = this.#holders;
    const writes = this.#writes;
    const offsets = this.#offsets;
    const values = this.#values;
    for (let track = 0; track < holders.length; track++) {
      try {
        writes[track]!(holders[track] as never, values, offsets[track]!);
      } catch (cause) {
        if (!this.onError) throw cause;
        writes[track] = () => undefined;
        this.onError(this.properties[track]!, cause);
      }
    }
  }

  #findSegments(storyTime: NumberBox): void {
    const time = (this.#box.value = storyTime.value + EPSILON);
    const starts = this.#starts;
    const ends = this.#ends;
    const offsets = this.#offsets;
    const { numbers } = this.#table;
    for (let track = 0; track < starts.length; track++) {
      if (starts[track]! <= time && time < ends[track]!) continue;
      const offset = offsets[track]!;
      const width = offsets[track + 1]! - offset;
      const row = this.#table.find(track, width + 1, this.#box);
      const next = row + width + 1;
      starts[track] = numbers[row]!;
      ends[track] = numbers[next]!;
      for (let part = 0; part < width; part++) {
        this.#firsts[offset + part] = numbers[row + 1 + part]!;
        this.#changes[offset + part] = numbers[next + 1 + part]! - numbers[row + 1 + part]!;
      }
      if (this.#isCurved[track]) this.#findCurve(track, row, next);
    }
  }

  #findCurve(track: number, row: number, next: number): void {
    const { valueType } = this.properties[track]!.track;
    const eases = this.#keyEases[track]!;
    const key = this.#table.keyOf(track, next - row);
    this.#eases[track] = key >= 0 && key < eases.length ? eases[key] : undefined;
    if (valueType !== 'quaternion') return;
    const { numbers } = this.#table;
    let cosine = 0;
    for (let part = 1; part <= 4; part++) cosine += numbers[row + part]! * numbers[next + part]!;
    const arc = Math.acos(Math.min(1, Math.abs(cosine)));
    this.#arcs[track] = arc > LEAST_ARC ? arc : 0;
    // A negated quaternion is the same rotation. Use it if that makes the path shorter.
    for (let part = 0; part < 4 && cosine < 0; part++)
      this.#changes[this.#offsets[track]! + part]! -= 2 * numbers[next + 1 + part]!;
  }

  #blend({ value: time }: NumberBox): void {
    const starts = this.#starts;
    const ends = this.#ends;
    const offsets = this.#offsets;
    const firsts = this.#firsts;
    const changes = this.#changes;
    const values = this.#values;
    const box = this.#box;
    for (let track = 0, at = 0; track < starts.length; track++) {
      const start = starts[track]!;
      let blend = time > start ? (time - start) / (ends[track]! - start) : 0;
      let keep = 1;
      if (this.#isCurved[track] && blend > 0) {
        box.value = blend;
        this.#eases[track]?.(box);
        blend = box.value;
        const arc = this.#arcs[track]!;
        if (arc > 0) {
          const sine = Math.sin(arc);
          keep = Math.sin((1 - blend) * arc) / sine;
          blend = Math.sin(blend * arc) / sine;
          keep += blend;
        }
      }
      for (const end = offsets[track + 1]!; at < end; at++) values[at] = firsts[at]! * keep + changes[at]! * blend;
    }
  }
}
