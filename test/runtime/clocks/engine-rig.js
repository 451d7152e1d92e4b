import { polledClock } from 'twopop';
import { rig, timelineOf } from '../../support/play.js';

/** Another audio engine: `ms` is the truth, and `report` is what it tells. */
export function engineRig(fields, { report = (ms) => ms, callbacks = () => ({}), ...options } = {}) {
  const timeline = timelineOf(fields);
  const engine = {
    nowMs: 5000,
    runningMs: 0,
    speed: 1,
    report,
    get ms() {
      return timeline.storyTime(engine.runningMs / 1000) * 1000;
    },
    advance(ms) {
      engine.nowMs += ms;
      engine.runningMs += ms * engine.speed;
    },
  };
  const audio = polledClock({ positionMs: () => engine.report(engine.ms), ...callbacks(engine) });
  const play = rig(timeline, { audio, ...options }, engine);
  const step = play.step;
  play.step = (ms) =>
    Object.assign(step(ms), { errorMs: timeline.runningTime(play.last.storyTime) * 1000 - engine.runningMs });
  return Object.assign(play, { engine, audio });
}

export const errors = (frames) => frames.map((frame) => frame.errorMs);
export const seekable = (engine) => ({ seek: (ms) => (engine.runningMs = ms) });
