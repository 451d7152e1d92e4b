import { createMixer } from 'twopop/audio';
import { largest, rig, timelineOf } from '../../support/play.js';
import { steady } from '../../support/scripts.js';
import { clockFile, TestDevice } from '../../support/virtual-device.js';

export const RATE = 8000;
/** A declick fade and two frames of rounding. */
export const FADE = 42;
export const FILES = { clock: clockFile(40), other: clockFile(40), one: steady(1), short: steady(0.1) };
export const audioLengths = { clock: 40, other: 40, one: 1, short: 0.1 };

export const audio = (mode, ...clips) => ({ type: 'audio', mode, clips });
export const jumps = (...pairs) => ({ type: 'jump', jumps: pairs.map(([at, goTo]) => ({ at, goTo })) });
export const waits = (...list) => ({ type: 'wait', waits: list });
export const question = (at, targets, more) => ({
  name: `at${at}`,
  at,
  choices: Object.entries(targets).map(([name, goTo]) => ({ name, goTo })),
  ...more,
});

/** Starts a play on the real mixer. Frames of `output` count from the play's first sample. */
export async function listen(fields, { mixing, choices, preloads = true, device = new TestDevice(), ...options } = {}) {
  const mixer = createMixer({ context: device.context, load: (src) => FILES[src], limiter: false, ...mixing });
  const timeline = fields.runningTime ? fields : timelineOf(fields, { audioLengths });
  if (preloads) await mixer.preload(timeline);
  const play = rig(timeline, { audio: mixer, ...options }, device);
  const start = Math.round(device.context.currentTime * RATE);
  play.director.play({ choices });
  play.startMs = device.nowMs;
  play.step(0);
  return Object.assign(play, {
    mixer,
    device,
    timeline,
    output: () => device.output.slice(start),
    /** The frame at which a command that is given now takes effect. */
    frame: () => Math.round(device.context.currentTime * RATE) - start,
    /** Answers, and gives the frame at which the answer takes effect. */
    choose: (name) => (play.director.choose(name), play.frame()),
  });
}

/** How far the frames [from, to) are from the clock file, if that plays from `seconds` at `from`. */
export const offClock = (output, from, to, seconds) => {
  if (!(to > from && to <= output.length)) throw new RangeError(`No frames from ${from} to ${to} of ${output.length}`);
  return largest(output.slice(from, to).map((sample, i) => sample - seconds - i / RATE));
};

/** The largest change from one sample to the next. */
export const largestStep = (samples) => largest(samples.slice(1).map((sample, i) => sample - samples[i]));
