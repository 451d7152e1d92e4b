/** Reads the timecodes of an editor's timeline, and finds the timecode at which the timeline starts. */
import { EPSILON, type FrameRate, frameRate, framesOfSeconds, parseTime, secondsOfFrames } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import type { ImportOptions } from '../import-options.js';
import type { Cell } from '../markers/parse-numbers.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';

/** Pro Tools may add hundredths of a frame. Some EDLs have a point or a comma before the frames, for drop-frame. */
const TIMECODE = /^(\d{1,2})[:;](\d\d)[:;](\d\d)[:;.,](\d{1,3})(?:[.,](\d\d))?$/;
/** Bars, a slate and a countdown take up to this many seconds before the hour at which the picture starts. */
const LONGEST_LEADER = 180;

/** The timecode that becomes time 0. */
export interface TimelineStart {
  readonly timecode: string;
  /** The seconds from 00:00:00:00. */
  readonly seconds: number;
}

export function isTimecode(text: string): boolean {
  return TIMECODE.test(text);
}

/** The way in which one timeline counts its frames. */
export class Timecodes {
  constructor(
    readonly rate: FrameRate,
    private readonly isDropFrame: boolean,
    /** What to do about a timecode that does not exist at this rate. */
    private readonly fix = 'Correct it.',
  ) {}

  /**
   * For a file that does not state its frame rate. The rate is the option `fps`. Without that option only drop-frame
   * can be read, since it is used at just two rates.
   */
  static withoutRate(
    cells: readonly Cell[],
    saysDropFrame: boolean,
    options: ImportOptions,
    remarks: Remarks,
  ): Timecodes {
    const option = remarks.option('fps');
    const isDropFrame = saysDropFrame || cells.some(({ text }) => text.includes(';'));
    const isPast30 = ({ text }: Cell): boolean => Number(TIMECODE.exec(text)?.[4]) >= 30;
    let { fps } = options;
    if (isDropFrame) {
      const nominal = Math.round(fps ?? (cells.some(isPast30) ? 60 : 30));
      if (nominal % 30 !== 0) {
        const reason = `The timecodes are drop-frame, which does not exist at ${fps!} frames a second. Set ${option} to 29.97 or 59.94.`;
        throw new FormatError(reason, { line: cells[0]?.line });
      }
      fps = Number((nominal / 1.001).toFixed(2));
    }
    if (fps === undefined) {
      const reason = `The times count frames, and the file does not have the frame rate. Give the timeline's rate in ${option}, such as 24 or 29.97.`;
      throw new FormatError(reason, { line: cells[0]?.line });
    }
    const advice = options.fps === undefined ? ` If the timeline has another rate, give it in ${option}.` : '';
    remarks.add(
      `The file does not have its frame rate, and is read at ${fps} frames a second${isDropFrame ? ', drop-frame' : ''}.${advice}`,
    );
    return new Timecodes(frameRate(fps), isDropFrame, `Check ${option}.`);
  }

  /** Returns the seconds from 00:00:00:00. */
  read({ text, line }: { readonly text: string; readonly line?: number }, fix = this.fix): number {
    const [, hours, minutes, seconds, frames, hundredths = '0'] = TIMECODE.exec(text) ?? [];
    if (frames === undefined)
      throw new FormatError(`The time ${quoteShort(text)} cannot be read. Write a timecode such as 01:00:05:12.`, {
        line,
      });
    const nominal = Math.round(framesOfSeconds(1, this.rate));
    // Drop-frame numbers its frames as at the NTSC rate, even in a Pro Tools session that runs at exactly 30.
    const counting = this.isDropFrame ? frameRate(nominal / 1.001) : this.rate;
    const parsed = parseTime(
      `${hours!}:${minutes!}:${seconds!}${this.isDropFrame ? ';' : ':'}${frames.padStart(2, '0')}`,
      counting,
    );
    if ('fix' in parsed)
      throw new FormatError(`There is no timecode ${quoteShort(text)}. ${parsed.fix} ${fix}`, { line });
    return secondsOfFrames(Math.round(framesOfSeconds(parsed.seconds, counting)) + Number(hundredths) / 100, this.rate);
  }

  startAt(timecode: string, fix?: string): TimelineStart {
    return { timecode, seconds: this.read({ text: timecode }, fix) };
  }

  /** The start that the option `timelineStart` gives, if it is set. */
  givenStart({ timelineStart }: ImportOptions, remarks: Remarks): TimelineStart | undefined {
    return timelineStart === undefined
      ? undefined
      : this.startAt(timelineStart, `Check ${remarks.option('timelineStart')}.`);
  }

  /**
   * Guesses the start of a timeline from the seconds of what is on it. Timelines start on a whole hour, so this is the
   * hour before the first time, or the hour just after it if the first time is in a leader.
   */
  guessStart(times: readonly number[]): TimelineStart {
    const first = times.reduce((least, time) => Math.min(least, time), times[0] ?? 0);
    const hourAt = (hour: number): TimelineStart => this.startAt(`${String(hour).padStart(2, '0')}:00:00:00`);
    const hour = Math.min(98, Math.floor((first + EPSILON) / hourAt(1).seconds));
    const next = hourAt(hour + 1);
    const isLeader = next.seconds - first <= LONGEST_LEADER && times.some((time) => time >= next.seconds - EPSILON);
    return isLeader ? next : hourAt(hour);
  }
}

/** Tells the user which timecode has become time 0, unless that is 00:00:00:00. */
export function remarkOnStart(
  { timecode, seconds }: TimelineStart,
  source: 'stated' | 'guessed',
  remarks: Remarks,
): void {
  if (seconds === 0) return;
  const starts = source === 'stated' ? 'starts' : 'is taken to start';
  remarks.add(
    `The timeline ${starts} at ${timecode}, which becomes 0 s. To count from another timecode, give it in ${remarks.option('timelineStart')}.`,
  );
}
