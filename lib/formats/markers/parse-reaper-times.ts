/** Reaper writes times as its ruler shows them, and does not say in what unit. */
import { frameRate, parseTime } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import type { ImportOptions } from '../import-options.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import {
  AMBIGUOUS_NUMBER,
  type Cell,
  type DecimalMark,
  findDecimalMark,
  isNumber,
  isWhole,
  parseClock,
  toNumber,
} from './parse-numbers.js';

type Unit = NonNullable<ImportOptions['timeUnit']>;

const BEATS = /^(-?\d+)\.(\d{1,2})\.(\d+)$/;
/** With the ruler's "minimal" units, Reaper leaves off the parts that are zero. */
const SHORT_BEATS = /^(-?\d+)(?:\.(\d{1,2}))?$/;
const TIMECODE = /^(-?)(\d+[:;]\d\d[:;]\d\d[:;])(\d{1,3})$/;
const DATE = /^\d{1,2}[./]\d{1,2}[./](19|20)\d\d$|^\d{4}-\d\d-\d\d|^\d{1,2}\/\d{1,2}\/\d\d$/;
const OR_SECONDS = "or set Reaper's ruler to Minutes:Seconds and export again";

/** Reads the times of one list. The unit and the decimal mark are worked out from all of the times together. */
export class ReaperTimes {
  readonly #unit: Unit;
  readonly #unitOption: string;
  readonly #mark: DecimalMark | 'none';

  constructor(
    positions: readonly Cell[],
    lengths: readonly Cell[],
    delimiter: string,
    private readonly options: ImportOptions,
    private readonly remarks: Remarks,
  ) {
    this.#unitOption = remarks.option('timeUnit');
    const cells = [...positions, ...lengths];
    const numbers = cells.filter(({ text }) => isNumber(text));
    const mark = findDecimalMark(numbers);
    const { timeUnit } = options;
    const isCounted = timeUnit === 'samples' || timeUnit === 'frames';
    const areWhole = numbers.every(({ text }) => isWhole(text, mark));
    this.#mark = areWhole || (isCounted && mark === undefined) ? 'none' : mark;
    this.#unit = timeUnit ?? this.#findUnit(cells, positions, areWhole);
    if (timeUnit !== undefined || this.#unit !== 'seconds') return;
    if (numbers.length === cells.length) this.#checkAreSeconds(numbers, mark);
    if (mark === undefined) this.#checkMark(numbers, delimiter);
  }

  /** Returns seconds. Bars and beats count from 1 in a position, and from 0 in a length. */
  read(cell: Cell, kind: 'position' | 'length'): number {
    // If Reaper's ruler shows two units, a cell has both, with " / " between them. The second is used.
    const text = /^[-\d.]+ \/ (\S+)$/.exec(cell.text)?.[1] ?? cell.text;
    const clock = parseClock(text);
    if (clock !== undefined) return clock;
    if (DATE.test(text))
      throw timeError(cell, 'is a date, which a spreadsheet may have made of it. Use the file as Reaper exported it.');
    const timecode = TIMECODE.exec(text);
    if (timecode) return this.#fromTimecode(timecode, cell);
    const beats = BEATS.exec(text) ?? (this.#unit === 'beats' ? SHORT_BEATS.exec(text) : null);
    if (beats) return this.#fromBeats(beats, cell, kind === 'position' ? 1 : 0);
    if (!isNumber(text) || this.#unit === 'beats') {
      throw timeError(cell, `cannot be read. Write it as the other times are, or as 1:26.500, ${OR_SECONDS}.`);
    }
    const count = toNumber({ text, line: cell.line }, this.#mark);
    if (this.#unit === 'seconds') return count;
    if (this.#unit === 'samples') return count / this.#need('sampleRate', cell, 'in samples', 'sample rate');
    const { frames, seconds } = frameRate(this.#need('fps', cell, 'in frames', 'frame rate'));
    return (count * seconds) / frames;
  }

  /** Compares a range's length with its start and end, which reveals a wrong metre or frame rate. */
  checkLength(length: Cell, seconds: number): void {
    const { bpm = 60, fps = 1 } = this.options;
    const error = Math.abs(this.read(length, 'length') - seconds);
    if (BEATS.test(length.text) && error > 30 / bpm) {
      throw timeError(
        length,
        `does not fit the start and end beside it. Give the beats in a bar in ${this.remarks.option('beatsPerBar')} or, if the metre changes, ${OR_SECONDS.slice(3)}.`,
      );
    }
    // The start, the end and the length may each be rounded, by a spreadsheet even to a tenth of a second.
    const isTimecode = TIMECODE.test(length.text);
    if (error <= (isTimecode || this.#unit === 'frames' ? 2.5 / fps : 0.16)) return;
    this.remarks.add(
      `A length does not fit its start and end, which are used.${isTimecode ? ` Check ${this.remarks.option('fps')}.` : ''}`,
      length.line,
    );
  }

  #findUnit(cells: readonly Cell[], positions: readonly Cell[], areWhole: boolean): Unit {
    const { bpm, beatsPerBar = 4, fps, sampleRate } = this.options;
    if (cells.some(({ text }) => BEATS.test(text))) return 'beats';
    const first = cells.find(({ text }) => isNumber(text) && /[1-9]/.test(text));
    if (!first || cells.some(({ text }) => parseClock(text) !== undefined)) return 'seconds';

    if (!areWhole) {
      const mayBeBeats = positions.every(
        ({ text }) => /^[1-9]\d*\.[1-9]$/.test(text) && Number(text.at(-1)) <= beatsPerBar,
      );
      if (!mayBeBeats) return 'seconds';
      const unit = bpm === undefined ? 'seconds' : 'beats';
      this.remarks.addOnce(
        `Times such as ${quoteShort(first.text)} may be seconds or bars and beats, and are read as ${unit}. To choose, use ${this.#unitOption}.`,
        first.line,
      );
      return unit;
    }
    if ((sampleRate === undefined) === (fps === undefined)) {
      throw timeError(
        first,
        `is a whole number, as all here are, so it may be seconds, samples or frames. For seconds, set ${this.#unitOption} to seconds; for samples, give only ${this.remarks.option('sampleRate')}; for frames, only ${this.remarks.option('fps')}.`,
      );
    }
    const unit = fps === undefined ? 'samples' : 'frames';
    this.remarks.addOnce(
      `Times are whole numbers, and are read as ${unit}. If they are not, use ${this.#unitOption}.`,
      first.line,
    );
    return unit;
  }

  /**
   * Throws if the user has given a rate and the times could be counts at that rate. A spreadsheet writes 1200 frames as
   * `1200.0` or `1,200`, so such decimals do not prove that the times are seconds.
   */
  #checkAreSeconds(numbers: readonly Cell[], mark: DecimalMark): void {
    const { fps, sampleRate } = this.options;
    const first = numbers.find(({ text }) => /[1-9]/.test(text));
    const isAsExported = numbers.every(({ text }) => /[.,]\d{3}$/.test(text));
    if (!first || isAsExported || (fps ?? sampleRate) === undefined) return;
    if (!numbers.every((cell) => Number.isInteger(toNumber(cell, mark ?? 'none')))) return;
    throw timeError(
      first,
      `may be seconds or ${fps === undefined ? 'samples' : 'frames'}, as may all here. Say which in ${this.#unitOption}.`,
    );
  }

  /**
   * Remarks or throws if a number such as `1,234` may mean thousands, in a list where no number shows the decimal mark.
   * Reaper itself writes three decimals, with a decimal comma if the delimiter is a semicolon.
   */
  #checkMark(numbers: readonly Cell[], delimiter: string): void {
    const ambiguous = numbers.find(({ text }) => AMBIGUOUS_NUMBER.test(text));
    if (!ambiguous) return;
    const isUsual = ambiguous.text.includes(delimiter === ';' ? ',' : '.');
    const areAlike = numbers.every(({ text }) => AMBIGUOUS_NUMBER.test(text));
    if (isUsual && areAlike) return;
    const fix = `Say which in ${this.#unitOption}.`;
    if (!isUsual && this.options.sampleRate !== undefined)
      throw timeError(ambiguous, `may be seconds, or thousands of samples. ${fix}`);
    this.remarks.addOnce(
      `Times such as ${quoteShort(ambiguous.text)} are read as seconds with decimals. If they are thousands of samples or frames, use ${this.#unitOption}.`,
      ambiguous.line,
    );
  }

  #fromTimecode([, sign, clock, frame]: RegExpExecArray, cell: Cell): number {
    const fps = this.#need('fps', cell, 'timecode', 'frame rate');
    const rate = frameRate(fps);
    const parsed = parseTime(clock! + frame!.padStart(2, '0'), rate);
    if ('fix' in parsed)
      throw timeError(
        cell,
        `is no timecode at ${fps} frames a second. ${parsed.fix} Check ${this.remarks.option('fps')}.`,
      );
    if (rate.seconds !== 1 && Math.round(fps) % 30 === 0 && clock!.endsWith(':')) {
      this.remarks.addOnce(
        'Timecode with ":" before its frames is read as non-drop. Drop-frame has ";" there.',
        cell.line,
      );
    }
    return sign ? -parsed.seconds : parsed.seconds;
  }

  #fromBeats([, bar, beat, fraction = '0']: RegExpExecArray, cell: Cell, origin: number): number {
    const bpm = this.#need('bpm', cell, 'in bars and beats', 'tempo');
    const { beatsPerBar = 4 } = this.options;
    const inBar = beat === undefined ? 0 : Number(beat) - origin;
    if (inBar < 0) throw timeError(cell, 'has a beat 0, but the beats of a position count from 1. Correct it.');
    if (inBar >= beatsPerBar)
      throw timeError(
        cell,
        `has more beats than a bar of ${beatsPerBar}. Give the beats in a bar in ${this.remarks.option('beatsPerBar')}.`,
      );
    const metre =
      this.options.beatsPerBar === undefined ? ` For another metre, use ${this.remarks.option('beatsPerBar')}.` : '';
    this.remarks.addOnce(
      `Bars and beats are read at a steady ${bpm} beats a minute and ${beatsPerBar} to the bar, from bar 1.${metre}`,
      cell.line,
    );
    return (((Number(bar) - origin) * beatsPerBar + inBar + Number(`0.${fraction}`)) * 60) / bpm;
  }

  #need(option: 'bpm' | 'fps' | 'sampleRate', cell: Cell, form: string, what: string): number {
    const value = this.options[option];
    if (value !== undefined) return value;
    throw timeError(
      cell,
      `is ${form}, and the file does not have the ${what}. Give it in ${this.remarks.option(option)}, ${OR_SECONDS}.`,
    );
  }
}

function timeError({ text, line }: Cell, rest: string): FormatError {
  return new FormatError(`The time ${quoteShort(text)} ${rest}`, { line });
}
