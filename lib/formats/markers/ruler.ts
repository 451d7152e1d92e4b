/** Reaper writes times as its ruler shows them, and does not say in what unit. */
import { frameRate, parseTime } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import type { ImportOptions } from '../import-options.js';
import { mention } from '../mention.js';
import type { Remarks } from '../remarks.js';
import { type Cell, findDecimalMark, isNumber, isWhole, parseClock, readsEitherWay, toNumber } from './numbers.js';

type Unit = NonNullable<ImportOptions['timeUnit']>;

const BEATS = /^(-?\d+)\.(\d{1,2})\.(\d+)$/;
/** With the ruler's "minimal" units, what is zero is left off. */
const SHORT_BEATS = /^(-?\d+)(?:\.(\d{1,2}))?$/;
const TIMECODE = /^(-?)(\d+[:;]\d\d[:;]\d\d[:;])(\d{1,3})$/;
const DATE = /^\d{1,2}[./]\d{1,2}[./](19|20)\d\d$|^\d{4}-\d\d-\d\d|^\d{1,2}\/\d{1,2}\/\d\d$/;
const OR_SECONDS = "or set Reaper's ruler to Minutes:Seconds and export again";

/** Reads the times of one list, each in the light of the others. */
export class Ruler {
  readonly #unit: Unit;
  readonly #mark: Parameters<typeof toNumber>[1];

  constructor(
    positions: readonly Cell[],
    lengths: readonly Cell[],
    delimiter: string,
    private readonly options: ImportOptions,
    private readonly remarks: Remarks,
  ) {
    const cells = [...positions, ...lengths];
    const numbers = cells.filter(({ text }) => isNumber(text));
    const mark = findDecimalMark(numbers);
    const { timeUnit } = options;
    const isCounted = timeUnit === 'samples' || timeUnit === 'frames';
    const areWhole = numbers.every(({ text }) => isWhole(text, mark));
    this.#mark = areWhole || (isCounted && mark === undefined) ? 'none' : mark;
    this.#unit = timeUnit ?? this.#findUnit(cells, positions, areWhole);
    if (timeUnit !== undefined || this.#unit !== 'seconds') return;
    if (numbers.length === cells.length) this.#checkUncounted(numbers, mark);
    if (mark === undefined) this.#checkMark(numbers, delimiter);
  }

  /** In seconds. Bars and beats count from 1 in a position, and from 0 in a length. */
  read(cell: Cell, kind: 'position' | 'length'): number {
    // A ruler with two units gives both.
    const text = /^[-\d.]+ \/ (\S+)$/.exec(cell.text)?.[1] ?? cell.text;
    const clock = parseClock(text);
    if (clock !== undefined) return clock;
    if (DATE.test(text))
      throw fault(cell, 'is a date, which a spreadsheet may have made of it. Use the file as Reaper exported it.');
    const timecode = TIMECODE.exec(text);
    if (timecode) return this.#fromTimecode(timecode, cell);
    const beats = BEATS.exec(text) ?? (this.#unit === 'beats' ? SHORT_BEATS.exec(text) : null);
    if (beats) return this.#fromBeats(beats, cell, kind === 'position' ? 1 : 0);
    if (!isNumber(text) || this.#unit === 'beats') {
      throw fault(cell, `cannot be read. Write it as the other times are, or as 1:26.500, ${OR_SECONDS}.`);
    }
    const count = toNumber({ text, line: cell.line }, this.#mark);
    if (this.#unit === 'seconds') return count;
    if (this.#unit === 'samples') return count / this.#need('sampleRate', cell, 'in samples', 'sample rate');
    const { frames, seconds } = frameRate(this.#need('fps', cell, 'in frames', 'frame rate'));
    return (count * seconds) / frames;
  }

  /** A range's length is written apart from its ends, so it shows up a wrong metre or frame rate. */
  checkLength(length: Cell, seconds: number): void {
    const { bpm = 60, fps = 1 } = this.options;
    const error = Math.abs(this.read(length, 'length') - seconds);
    if (BEATS.test(length.text) && error > 30 / bpm) {
      throw fault(
        length,
        `does not fit the start and end beside it. Give the beats in a bar in ${this.remarks.option('beatsPerBar')} or, if the metre changes, ${OR_SECONDS.slice(3)}.`,
      );
    }
    // Each of the three may have been rounded, and by a spreadsheet to a tenth of a second.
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
      this.#say(
        `Times such as ${mention(first.text)} may be seconds or bars and beats, and are read as ${unit}. To choose, use ${this.remarks.option('timeUnit')}.`,
        first,
      );
      return unit;
    }
    if ((sampleRate === undefined) === (fps === undefined)) {
      throw fault(
        first,
        `is a whole number, as all here are, so it may be seconds, samples or frames. For seconds, set ${this.remarks.option('timeUnit')} to seconds; for samples, give only ${this.remarks.option('sampleRate')}; for frames, only ${this.remarks.option('fps')}.`,
      );
    }
    const unit = fps === undefined ? 'samples' : 'frames';
    this.#say(
      `Times are whole numbers, and are read as ${unit}. If they are not, use ${this.remarks.option('timeUnit')}.`,
      first,
    );
    return unit;
  }

  /** A spreadsheet writes 1200 frames as `1200.0` or `1,200`, so with a rate given, such decimals prove nothing. */
  #checkUncounted(numbers: readonly Cell[], mark: ReturnType<typeof findDecimalMark>): void {
    const { fps, sampleRate } = this.options;
    const first = numbers.find(({ text }) => /[1-9]/.test(text));
    const isAsExported = numbers.every(({ text }) => /[.,]\d{3}$/.test(text));
    if (!first || isAsExported || (fps ?? sampleRate) === undefined) return;
    if (!numbers.every((cell) => Number.isInteger(toNumber(cell, mark ?? 'none')))) return;
    throw fault(
      first,
      `may be seconds or ${fps === undefined ? 'samples' : 'frames'}, as may all here. Say which in ${this.remarks.option('timeUnit')}.`,
    );
  }

  /** Where no number gives the decimal mark away. Reaper writes three decimals, and a comma comes with semicolons. */
  #checkMark(numbers: readonly Cell[], delimiter: string): void {
    const open = numbers.find(({ text }) => readsEitherWay(text));
    if (!open) return;
    const isUsual = open.text.includes(delimiter === ';' ? ',' : '.');
    const areAlike = numbers.every(({ text }) => readsEitherWay(text));
    if (isUsual && areAlike) return;
    const fix = `Say which in ${this.remarks.option('timeUnit')}.`;
    if (!isUsual && this.options.sampleRate !== undefined)
      throw fault(open, `may be seconds, or thousands of samples. ${fix}`);
    this.#say(
      `Times such as ${mention(open.text)} are read as seconds with decimals. If they are thousands of samples or frames, use ${this.remarks.option('timeUnit')}.`,
      open,
    );
  }

  #fromTimecode([, sign, clock, frame]: RegExpExecArray, cell: Cell): number {
    const fps = this.#need('fps', cell, 'timecode', 'frame rate');
    const rate = frameRate(fps);
    const parsed = parseTime(clock! + frame!.padStart(2, '0'), rate);
    if ('fix' in parsed)
      throw fault(
        cell,
        `is no timecode at ${fps} frames a second. ${parsed.fix.replace(/(this|an) "fps"/, '$1 rate')} Check ${this.remarks.option('fps')}.`,
      );
    if (rate.seconds !== 1 && Math.round(fps) % 30 === 0 && clock!.endsWith(':')) {
      this.#say('Timecode with ":" before its frames is read as non-drop. Drop-frame has ";" there.', cell);
    }
    return sign ? -parsed.seconds : parsed.seconds;
  }

  #fromBeats([, bar, beat, fraction = '0']: RegExpExecArray, cell: Cell, origin: number): number {
    const bpm = this.#need('bpm', cell, 'in bars and beats', 'tempo');
    const { beatsPerBar = 4 } = this.options;
    const inBar = beat === undefined ? 0 : Number(beat) - origin;
    if (inBar < 0) throw fault(cell, 'has a beat 0, but the beats of a position count from 1. Correct it.');
    if (inBar >= beatsPerBar)
      throw fault(
        cell,
        `has more beats than a bar of ${beatsPerBar}. Give the beats in a bar in ${this.remarks.option('beatsPerBar')}.`,
      );
    const metre =
      this.options.beatsPerBar === undefined ? ` For another metre, use ${this.remarks.option('beatsPerBar')}.` : '';
    this.#say(
      `Bars and beats are read at a steady ${bpm} beats a minute and ${beatsPerBar} to the bar, from bar 1.${metre}`,
      cell,
    );
    return (((Number(bar) - origin) * beatsPerBar + inBar + Number(`0.${fraction}`)) * 60) / bpm;
  }

  #need(option: 'bpm' | 'fps' | 'sampleRate', cell: Cell, form: string, what: string): number {
    const value = this.options[option];
    if (value !== undefined) return value;
    throw fault(
      cell,
      `is ${form}, and the file does not have the ${what}. Give it in ${this.remarks.option(option)}, ${OR_SECONDS}.`,
    );
  }

  /** Remarks once on what holds for the whole list. */
  #say(message: string, { line }: Cell): void {
    this.remarks.addOnce(message, line);
  }
}

function fault({ text, line }: Cell, rest: string): FormatError {
  return new FormatError(`The time ${mention(text)} ${rest}`, { line });
}
