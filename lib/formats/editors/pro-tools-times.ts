/** Pro Tools writes the location of a marker in the time format that the user chose for the export. */
import { secondsOfFrames } from '../../core/index.js';
import { refuse } from '../format-error.js';
import type { ImportOptions } from '../import-options.js';
import { type Cell, parseClock } from '../markers/parse-numbers.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import { isTimecode, type Timecodes } from './timecodes.js';

const BARS_AND_BEATS = /^(\d+)\| *(\d+)(?:\| *(\d+))?$/;
const FEET_AND_FRAMES = /^(\d+)\+(\d\d(?:\.\d+)?)$/;
const TICKS_PER_BEAT = 960;
/** For 35 mm film. */
const FRAMES_PER_FOOT = 16;
const FILM_FPS = 24;
const OR_TIMECODE = 'export again with the time format Timecode';

/** The settings at the top of the file. */
export interface Session {
  readonly timecodes: Timecodes;
  /** The seconds from 00:00:00:00 to the start of the session. */
  readonly start: number | undefined;
  readonly sampleRate: number | undefined;
}

export interface Position {
  readonly location: Cell;
  /** The samples from the start of the session. A marker that follows the tempo has bars and beats there instead. */
  readonly samples: number | undefined;
}

/** Returns the seconds from 00:00:00:00 to a marker. Samples are preferred, because a location is rounded. */
export function secondsInSession(
  { location, samples }: Position,
  session: Session,
  options: ImportOptions,
  remarks: Remarks,
): number {
  const { timecodes, start = 0, sampleRate } = session;
  const exact = samples === undefined || !sampleRate ? undefined : start + samples / sampleRate;
  if (!isTimecode(location.text)) return exact ?? start + readLocation(location, session, options, remarks);
  let seconds = timecodes.read(location);
  // Timecode starts again at midnight.
  const day = timecodes.startAt('24:00:00:00').seconds;
  if (seconds < start - day / 2) seconds += day;
  if (exact === undefined || session.start === undefined) return seconds;
  if (Math.abs(exact - seconds) <= secondsOfFrames(1, timecodes.rate)) return exact;
  remarks.add("A marker's time in samples does not fit its timecode, so the timecode is used.", location.line);
  return seconds;
}

/** Reads every time format but timecode. These all count from the start of the session. */
function readLocation(cell: Cell, { sampleRate }: Session, options: ImportOptions, remarks: Remarks): number {
  const { text, line } = cell;
  const refuseTime = (rest: string): never => refuse(`The time ${quoteShort(text)} ${rest}, or ${OR_TIMECODE}.`, cell);
  const clock = parseClock(text);
  if (clock !== undefined) {
    if (!/[.,]/.test(text)) remarks.add(`A marker has only whole seconds. For its exact time, ${OR_TIMECODE}.`, line);
    return clock;
  }
  if (/^\d+$/.test(text))
    return (
      Number(text) / (sampleRate ?? refuseTime(`is in samples. Give their rate in ${remarks.option('sampleRate')}`))
    );

  const [, feet, frames] = FEET_AND_FRAMES.exec(text) ?? [];
  if (feet !== undefined) {
    remarks.addOnce(`Feet and frames are read at ${FILM_FPS} frames a second. For another rate, ${OR_TIMECODE}.`, line);
    return (Number(feet) * FRAMES_PER_FOOT + Number(frames)) / FILM_FPS;
  }

  const [, bar, beat, ticks = '0'] = BARS_AND_BEATS.exec(text) ?? refuseTime('cannot be read. Correct it');
  const { bpm, beatsPerBar = 4 } = options;
  if (bpm === undefined)
    return refuseTime(
      `is in bars and beats, and the file does not have the tempo. Give it in ${remarks.option('bpm')}`,
    );
  if (Number(beat) > beatsPerBar)
    refuseTime(
      `has more beats than a bar of ${beatsPerBar}. Give the beats in a bar in ${remarks.option('beatsPerBar')}`,
    );
  remarks.addOnce(
    `Bars and beats are read at a steady ${bpm} beats a minute and ${beatsPerBar} to the bar, from bar 1.`,
    line,
  );
  return (((Number(bar) - 1) * beatsPerBar + Number(beat) - 1 + Number(ticks) / TICKS_PER_BEAT) * 60) / bpm;
}
