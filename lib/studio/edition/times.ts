import { tidy } from '../../formats/importer.js';
import { formatTimecode, type FrameRate, frameRate, isAbsolute } from '../../time/timecode.js';
import { isRelative } from '../../timeline/compilation.js';
import { isRecord } from '../../timeline/fields.js';
import type { LanguageChoice } from '../../timeline/languages.js';
import { NamedTimes } from '../../timeline/named-times.js';
import type { Timeline } from '../../timeline/timeline.js';
import { revise } from '../text/fields.js';

/** What the ruler and the arrow keys count in, for a document with no "fps". */
const ASSUMED_FPS = 60;
/** In seconds. Times are written to the microsecond. */
const ROUNDING = 2e-6;

/** Reads a document's times, and writes new ones in the form that the old ones had. */
export class Times {
  readonly rate: FrameRate;
  /** The length of a frame, in seconds. */
  readonly frame: number;
  readonly #names: NamedTimes;
  /** The ends of markers and lines, as times name them. */
  readonly #references: readonly string[];
  readonly #hasFps: boolean;

  constructor(
    { fps, lines, markers }: Timeline,
    private readonly voice: LanguageChoice,
  ) {
    this.#hasFps = fps !== undefined;
    this.rate = frameRate(fps ?? ASSUMED_FPS);
    this.frame = this.rate.seconds / this.rate.frames;
    this.#names = new NamedTimes(this.#hasFps ? this.rate : undefined, () => undefined);
    for (const { name, at, end } of [...lines.map((line) => ({ ...line, name: line.id })), ...markers])
      if (name !== undefined) this.#names.declare({ name, path: [], at, to: end, length: 0 });
    const names = [...markers.map(({ name }) => name), ...lines.flatMap(({ id }) => id ?? [])];
    this.#references = names.flatMap((name) => [name, `${name}.end`]);
  }

  /** In seconds; undefined for what is missing or faulty. */
  read(written: unknown): number | undefined {
    if (typeof written === 'number') return written;
    const time = this.#heard(written);
    const seconds = typeof time === 'string' || typeof time === 'number' ? this.#names.resolve(time, []) : NaN;
    return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
  }

  /** The line or marker that a time is given from. */
  anchorOf(written: unknown): ReturnType<NamedTimes['partsOf']> | undefined {
    const time = this.#heard(written);
    return isRelative(time) ? this.#names.partsOf(time) : undefined;
  }

  /** The end of a marker, or else of a line, that lies at a time. */
  nameAt(seconds: number): string | undefined {
    return this.#references.find((time) => isRelative(time) && Math.abs(this.read(time)! - seconds) < ROUNDING);
  }

  /** The start of the nearest frame. */
  onFrame(seconds: number): number {
    return Math.round(seconds / this.frame) * this.frame;
  }

  /** The number of the frame that a time falls in. */
  frameAt(seconds: number): number {
    return Math.floor((seconds + ROUNDING) / this.frame);
  }

  /** A time that has no form yet. It is in frames only where seconds would not be exact. */
  fresh(seconds: number): number | string {
    const isRound = Math.abs(seconds - Math.round(seconds * 1000) / 1000) < ROUNDING;
    return isRound ? tidy(seconds) : this.inFrames(seconds);
  }

  /** In frames, if it is on one. */
  inFrames(seconds: number): number | string {
    return this.#hasFps && this.#isOnFrame(seconds) ? this.#frames(seconds) : tidy(seconds);
  }

  /** What `written` has to become to stand for `seconds`. One that is relative stays so. */
  like(written: unknown, seconds: number): unknown {
    if (Math.abs((this.read(written) ?? NaN) - seconds) < ROUNDING / 2) return written;
    if (isRecord(written)) {
      const { key, value } = this.voice.pick(written);
      return key === undefined ? this.fresh(seconds) : revise(written, { [key]: this.like(value, seconds) });
    }
    if (typeof written === 'number') return tidy(seconds);
    if (typeof written !== 'string') return this.fresh(seconds);
    return isAbsolute(written) ? this.#absolute(written, seconds) : this.#relative(written, seconds);
  }

  #heard(written: unknown): unknown {
    return isRecord(written) ? this.voice.pick(written).value : written;
  }

  #isOnFrame(seconds: number): boolean {
    return Math.abs(seconds - this.onFrame(seconds)) < ROUNDING;
  }

  #frames(seconds: number): string {
    return `${Number((seconds / this.frame).toFixed(4))}f`;
  }

  #absolute(model: string, seconds: number): string {
    if (/f$/i.test(model.trim()) || !this.#isOnFrame(seconds)) return this.#frames(seconds);
    if (model.includes(';')) return formatTimecode(this.onFrame(seconds), this.rate);
    // Labels that drop no frames count as if the rate were whole.
    const frames = Math.round(1 / this.frame);
    return formatTimecode(this.frameAt(seconds) / frames, { frames, seconds: 1 });
  }

  #relative(written: string, seconds: number): number | string {
    const { name, reference, offset } = this.#names.partsOf(written);
    const [base, start = 0, end = 0] = [reference, `${name}.start`, `${name}.end`].map((time) => this.read(time));
    if (base === undefined) return this.fresh(seconds);
    const size = Math.abs(seconds - base);
    if (size < ROUNDING) return reference;
    let amount = String(tidy(size));
    if (offset.endsWith('%') && end > start) amount = `${tidy((100 * size) / (end - start))}%`;
    else if (isAbsolute(offset.slice(1))) amount = this.#absolute(offset.slice(1), size);
    const step = (seconds < base ? '-' : '+') + amount;
    // After "take-2", "take-3" would be read as another name.
    const isClear = this.#names.partsOf(reference + step).reference === reference;
    return `${reference}${isClear ? '' : '.start'}${step}`;
  }
}
