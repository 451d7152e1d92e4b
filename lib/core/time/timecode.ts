import { EPSILON } from './epsilon.js';

/** Frames per second as an exact fraction: 29.97 is 30000 / 1001. */
export interface FrameRate {
  readonly frames: number;
  readonly seconds: number;
}

/** A time in seconds, or why the text is not one. */
export type ParsedTime = { readonly seconds: number } | { readonly fix: string };

const FRAMES = /^(\d+(?:\.\d+)?)\s*f$/i;
const TIMECODE = /^(\d+)[:;](\d\d)[:;](\d\d)([:;])(\d{2,3})$/;

/** The spellings of a time, for error messages. */
export const TIME_FORMS = 'seconds (1.5), frames ("90f") or timecode ("00:00:01:30", or "00:00:01;15" for drop-frame)';

/** Reads a rate as people write it: 23.976, 23.98, 29.97 and 59.94 all mean the NTSC fraction. */
export function frameRate(fps: number): FrameRate {
  const nominal = Math.ceil(fps);
  const isNtsc = nominal % 6 === 0 && nominal >= 24 && Math.abs(fps - nominal / 1.001) < 0.005;
  return isNtsc ? { frames: nominal * 1000, seconds: 1001 } : { frames: fps, seconds: 1 };
}

/** When a frame starts. */
export function secondsOfFrames(frame: number, rate: FrameRate): number {
  return (frame * rate.seconds) / rate.frames;
}

/** Whether a text has the form of frames or of timecode. */
export function isAbsolute(text: string): boolean {
  return FRAMES.test(text.trim()) || TIMECODE.test(text.trim());
}

/** Reads frames (`"1071f"`) or SMPTE timecode, where a semicolon before the frames means drop-frame. */
export function parseTime(text: string, rate: FrameRate | undefined): ParsedTime {
  const frames = FRAMES.exec(text.trim());
  const timecode = TIMECODE.exec(text.trim());
  if (!frames && !timecode) return { fix: `Write a time as ${TIME_FORMS}.` };
  if (!rate) return { fix: 'Frames need a frame rate: add "fps" to the document.' };
  return timecode ? parseTimecode(timecode, rate) : { seconds: secondsOfFrames(Number(frames![1]), rate) };
}

function parseTimecode([, hh, mm, ss, separator, ff]: RegExpExecArray, rate: FrameRate): ParsedTime {
  const nominal = Math.round(rate.frames / rate.seconds);
  const minutes = Number(hh) * 60 + Number(mm);
  const second = Number(ss);
  const frame = Number(ff);
  if (Number(mm) > 59 || second > 59) return { fix: 'Minutes and seconds in a timecode run from 00 to 59.' };
  if (frame >= nominal) return { fix: `At this "fps", frames in a timecode run from 00 to ${nominal - 1}.` };

  let count = (minutes * 60 + second) * nominal + frame;
  if (separator === ';') {
    if (rate.seconds !== 1001 || nominal % 30 !== 0) {
      return { fix: 'Drop-frame timecode needs an "fps" of 29.97 or 59.94. For other rates, write ":" for ";".' };
    }
    // Drop-frame skips the first 2 frame numbers (4 at 59.94 fps) of each minute, except in every tenth minute. This
    // keeps the timecode in step with real time.
    const skipped = nominal / 15;
    if (minutes % 10 !== 0 && second === 0 && frame < skipped) {
      return { fix: `Drop-frame timecode skips this label: the minute starts at frame 0${skipped}.` };
    }
    count -= skipped * (minutes - Math.floor(minutes / 10));
  }
  return { seconds: secondsOfFrames(count, rate) };
}

/**
 * The SMPTE timecode of the frame that a time falls in. At 29.97 and 59.94 fps it is drop-frame, which keeps it in step
 * with real time.
 */
export function formatTimecode(seconds: number, rate: FrameRate): string {
  const nominal = Math.round(rate.frames / rate.seconds);
  const skipped = rate.seconds === 1001 && nominal % 30 === 0 ? nominal / 15 : 0;
  let count = Math.floor(((Math.max(0, seconds) + EPSILON) * rate.frames) / rate.seconds);
  const shortMinute = 60 * nominal - skipped;
  const tenMinutes = 10 * shortMinute + skipped;
  const shortMinutes = Math.max(0, Math.floor(((count % tenMinutes) - skipped) / shortMinute));
  count += skipped * (9 * Math.floor(count / tenMinutes) + shortMinutes);

  const whole = Math.floor(count / nominal);
  const two = (value: number): string => String(Math.floor(value)).padStart(2, '0');
  return `${two(whole / 3600)}:${two((whole / 60) % 60)}:${two(whole % 60)}${skipped ? ';' : ':'}${two(count % nominal)}`;
}
