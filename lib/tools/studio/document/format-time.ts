/** Writes times as seconds, frames or timecode, so that each reads back as exactly the same instant. */
import {
  EXACT,
  exactNumber,
  formatTimecode,
  type FrameRate,
  framesOfSeconds,
  nearestFrame,
  parseTime,
  secondsOfFrames,
} from '../../../core/index.js';

export function isOnFrame(seconds: number, rate: FrameRate): boolean {
  return Math.abs(seconds - nearestFrame(seconds, rate)) < EXACT;
}

export function isWholeMilliseconds(seconds: number): boolean {
  return Math.abs(seconds - Math.round(seconds * 1000) / 1000) < EXACT;
}

/** A number as text with no exponent, which the syntax of times does not allow. */
export function decimalText(value: number): string {
  const exact = exactNumber(value);
  return String(exact).includes('e') ? exact.toFixed(12) : String(exact);
}

/** A time as frames, such as `250f`, or `46.5f` between two frames. */
export function framesText(seconds: number, rate: FrameRate): string {
  const frames = framesOfSeconds(seconds, rate);
  const short = Number(frames.toFixed(4));
  return `${decimalText(Math.abs(secondsOfFrames(short, rate) - seconds) < EXACT ? short : frames)}f`;
}

/** Writes a time as frames or timecode, whichever `model` is. Uses frames if timecode cannot express the time. */
export function textLike(model: string, seconds: number, rate: FrameRate): string {
  if (/f$/i.test(model.trim()) || !isOnFrame(seconds, rate)) return framesText(seconds, rate);
  // Non-drop-frame timecode counts frames as if the rate were a whole number.
  const whole = { frames: Math.round(rate.frames / rate.seconds), seconds: 1 };
  const label = model.includes(';')
    ? formatTimecode(seconds, rate)
    : formatTimecode(Math.round(framesOfSeconds(seconds, rate)) / whole.frames, whole);
  const parsed = parseTime(label, rate);
  return 'seconds' in parsed && Math.abs(parsed.seconds - seconds) < EXACT ? label : framesText(seconds, rate);
}
