import { isRelative, type LanguageChoice, NamedTimes } from '../../../compiler/index.js';
import {
  EXACT,
  exactNumber,
  frameRate,
  type FrameRate,
  framesOfSeconds,
  isAbsolute,
  isRecord,
  nearestFrame,
  secondsOfFrames,
  snapToFrame,
  type Timeline,
} from '../../../core/index.js';
import { decimalText, framesText, isOnFrame, isWholeMilliseconds, textLike } from './format-time.js';
import { timeNamesOf } from './time-names.js';

/** The frame rate of the ruler and the arrow keys, for a document with no "fps". */
const ASSUMED_FPS = 60;
/** Other tools round times to the microsecond, so a time within this many seconds of a frame counts as on it. */
export const ROUNDING = 2e-6;

/** The frames that the ruler shows. */
export class FrameGrid {
  readonly hasFps: boolean;
  readonly rate: FrameRate;
  /** The length of a frame, in seconds. */
  readonly frame: number;

  constructor(fps: number | undefined) {
    this.hasFps = fps !== undefined;
    this.rate = frameRate(fps ?? ASSUMED_FPS);
    this.frame = secondsOfFrames(1, this.rate);
  }

  /** The start of the nearest frame. */
  onFrame(seconds: number): number {
    return nearestFrame(seconds, this.rate);
  }

  /** The number of the frame that a time falls in. */
  frameAt(seconds: number): number {
    return Math.floor(framesOfSeconds(seconds + ROUNDING, this.rate));
  }

  /** The start of the frame that a time falls in. */
  frameStart(seconds: number): number {
    return secondsOfFrames(this.frameAt(seconds), this.rate);
  }

  /** The start of the first frame at or after a time. An item at that time first shows on this frame. */
  firstFrameFrom(seconds: number): number {
    return secondsOfFrames(Math.ceil(framesOfSeconds(seconds - ROUNDING, this.rate)), this.rate);
  }

  /** Snaps a time that misses a frame only by rounding, as 4.166667 does. Any other time is unchanged. */
  withoutRounding(seconds: number): number {
    return snapToFrame(seconds, this.rate, ROUNDING);
  }
}

/** Reads a document's times, and writes new ones exactly. */
export class Times extends FrameGrid {
  readonly #names: NamedTimes;

  constructor(
    timeline: Timeline,
    private readonly voice: LanguageChoice,
  ) {
    super(timeline.fps);
    this.#names = new NamedTimes(this.hasFps ? this.rate : undefined, () => undefined);
    for (const { name, at, end } of timeNamesOf(timeline))
      this.#names.declare({ name, path: [], at, to: end, length: 0 });
  }

  /** Returns seconds, or undefined for a missing or invalid time. */
  read(written: unknown): number | undefined {
    if (typeof written === 'number') return written;
    const time = this.#inLanguage(written);
    const seconds = typeof time === 'string' || typeof time === 'number' ? this.#names.resolve(time, []) : NaN;
    return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
  }

  /** The line or marker that a relative time refers to, and the offset. Undefined for any other time. */
  anchorOf(written: unknown): ReturnType<NamedTimes['partsOf']> | undefined {
    const time = this.#inLanguage(written);
    return isRelative(time) ? this.#names.partsOf(time) : undefined;
  }

  /** Writes a new time or length: in frames if it is on a frame and the document has an "fps", else in seconds. */
  write(seconds: number): number | string {
    const isFrames = this.hasFps && seconds > EXACT && isOnFrame(seconds, this.rate);
    return isFrames ? framesText(seconds, this.rate) : exactNumber(seconds);
  }

  /**
   * Rewrites a time to mean `seconds`, and keeps its form: seconds, frames, timecode or relative. Seconds that would
   * need more than three decimals become frames where possible. A 0 has no form, so it is written like a new time.
   */
  rewrite(written: unknown, seconds: number): unknown {
    if (Math.abs((this.read(written) ?? NaN) - seconds) < EXACT) return written;
    if (typeof written === 'number' && written !== 0 && isWholeMilliseconds(seconds)) return exactNumber(seconds);
    if (typeof written !== 'string') return this.write(seconds);
    if (isRelative(written)) return this.#relative(written, seconds);
    return this.hasFps ? textLike(written, seconds, this.rate) : this.write(seconds);
  }

  /** Builds a relative time. `offset` starts with a sign, or is empty. */
  join(reference: string, offset: string): string {
    // If a line is named "take-2", "take" with the offset "-3" would be read as a name. ".start" prevents that.
    const isClear = this.#names.partsOf(reference + offset).reference === reference;
    return `${reference}${isClear || /\.(start|end)$/.test(reference) ? '' : '.start'}${offset}`;
  }

  #inLanguage(written: unknown): unknown {
    return isRecord(written) ? this.voice.pick(written).value : written;
  }

  #relative(written: string, seconds: number): number | string {
    const { name, reference, offset } = this.#names.partsOf(written);
    const [base, start = 0, end = 0] = [reference, `${name}.start`, `${name}.end`].map((time) => this.read(time));
    if (base === undefined) return this.write(seconds);
    const size = Math.abs(seconds - base);
    if (size < EXACT) return reference;
    const old = offset.slice(1);
    let amount = isWholeMilliseconds(size) ? exactNumber(size) : this.write(size);
    if (old.endsWith('%') && end > start) amount = `${decimalText((100 * size) / (end - start))}%`;
    else if (this.hasFps && isAbsolute(old) && isOnFrame(size, this.rate)) amount = textLike(old, size, this.rate);
    return this.join(
      reference,
      (seconds < base ? '-' : '+') + (typeof amount === 'number' ? decimalText(amount) : amount),
    );
  }
}
