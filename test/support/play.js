import { compileTimeline, Director } from 'twopop';

export const timelineOf = (fields, options) => compileTimeline({ version: 1, ...fields }, options);

export const cueTrack = (...times) => ({
  type: 'cue',
  cues: times.map((at, index) => ({ at, name: 'abcdefghij'[index] })),
});

export const ramp = (target, seconds) => ({
  type: 'property',
  target,
  keys: [
    { at: 0, value: 0 },
    { at: seconds, value: seconds },
  ],
});

/**
 * A director on a frame clock that the test winds, with everything that it emits recorded.
 * `clock` is `{ nowMs, advance(ms) }`: a virtual device or engine, or by default bare time.
 */
export function rig(fields, options = {}, clock = bareClock()) {
  const director = new Director(fields.runningTime ? fields : timelineOf(fields), { displayLead: 0, ...options });
  const self = {
    director,
    clock,
    frames: [],
    cues: [],
    warnings: [],
    get last() {
      return self.frames.at(-1);
    },
    get names() {
      return self.cues.map((cue) => cue.name).join('');
    },
    get codes() {
      return self.warnings.map((warning) => warning.code);
    },
    /** One frame, `ms` after the last. */
    step(ms = 1000 / 60) {
      clock.advance(ms);
      self.frames.push({ ...director.update(clock.nowMs), nowMs: clock.nowMs });
      return self.last;
    },
    run(seconds, fps = 60) {
      for (let frame = Math.round(seconds * fps); frame > 0; frame--) self.step(1000 / fps);
      return self.last;
    },
    /** Calls play(), and draws the first frame at once. */
    start() {
      self.outcome = director.play();
      self.startMs = clock.nowMs;
      self.step(0);
      return self;
    },
    /** Draws frames until the play is over, and gives the real seconds since it started. */
    finish(fps = 60, limit = 120) {
      for (let frame = 0; director.state !== 'finished'; frame++) {
        if (frame > limit * fps) throw new Error(`Still ${director.state} at ${self.last.storyTime} s`);
        self.step(1000 / fps);
      }
      return (clock.nowMs - self.startMs) / 1000;
    },
  };
  director.cue$.subscribe((cue) => self.cues.push(cue));
  director.warning$.subscribe((warning) => self.warnings.push(warning));
  return self;
}

export function bareClock() {
  return {
    nowMs: 5000,
    advance(ms) {
      this.nowMs += ms;
    },
  };
}

export const sum = (values) => values.reduce((a, b) => a + b, 0);

export const rewinds = (frames) =>
  frames.filter((frame, i) => i > 0 && frame.storyTime < frames[i - 1].storyTime).length;

export const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
