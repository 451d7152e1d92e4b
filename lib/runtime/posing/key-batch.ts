import { easeInPlace, type EaseInPlace, EPSILON, NumberBox, type PropertyTrack } from '../../core/index.js';
import { KeyTable } from './key-table.js';

/** Puts a value, whose numbers start at `values[at]`, where it belongs. A boolean or a string is its key's index. */
export type Write<Holder = never> = (holder: Holder, values: Float64Array, at: number) => void;

/** A track, and where its values go. */
export interface KeyedProperty {
  readonly track: PropertyTrack;
  readonly holder: object;
  readonly write: Write;
}

/** Below this many radians, an arc is a straight line to twelve places. */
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
 * Poses many property tracks at once. With thousands of them a frame mostly waits for memory, so each step is a short
 * loop over flat arrays, which lets the processor fetch ahead.
 *
 * A track's segment is the way from its key in force to the next. Keeping it from frame to frame is only a shortcut:
 * the result depends on the story time alone.
 */
export class KeyBatch<Property extends KeyedProperty = KeyedProperty> {
  readonly #table: KeyTable;
  readonly #holders: readonly object[];
  readonly #writes: Write[];
  readonly #keyEases: readonly KeyEases[];
  /** By track: its segment's times and ease, and for a quaternion half the angle that it turns through. */
  readonly #starts: Float64Array;
  readonly #ends: Float64Array;
  readonly #eases: (EaseInPlace | undefined)[];
  readonly #arcs: Float64Array;
  /** Whether it has more to it than straight lines. */
  readonly #isCurved: Uint8Array;
  /** Where each track's numbers start in the next three, and where the last one's end. */
  readonly #offsets: Int32Array;
  readonly #firsts: Float64Array;
  readonly #changes: Float64Array;
  readonly #values: Float64Array;
  readonly #register = new NumberBox();

  /** With `onFault`, a property whose write throws is reported and then left out, and the rest are still written. */
  constructor(
    readonly properties: readonly Property[],
    private readonly onFault?: (property: Property, cause: unknown) => void,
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
        if (!this.onFault) throw cause;
        writes[track] = () => undefined;
        this.onFault(this.properties[track]!, cause);
      }
    }
  }

  #findSegments(storyTime: NumberBox): void {
    const time = (this.#register.value = storyTime.value + EPSILON);
    const starts = this.#starts;
    const ends = this.#ends;
    const offsets = this.#offsets;
    const { numbers } = this.#table;
    for (let track = 0; track < starts.length; track++) {
      if (starts[track]! <= time && time < ends[track]!) continue;
      const offset = offsets[track]!;
      const width = offsets[track + 1]! - offset;
      const row = this.#table.find(track, width + 1, this.#register);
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
    // The negative of a quaternion is the same turn, and may be the shorter way there.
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
    const register = this.#register;
    for (let track = 0, at = 0; track < starts.length; track++) {
      const start = starts[track]!;
      let blend = time > start ? (time - start) / (ends[track]! - start) : 0;
      let keep = 1;
      if (this.#isCurved[track] && blend > 0) {
        register.value = blend;
        this.#eases[track]?.(register);
        blend = register.value;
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
