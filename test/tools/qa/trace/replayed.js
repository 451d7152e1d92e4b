import { replayTrace } from 'twopop/qa';
import { expect } from 'vitest';
import { cueTrack, largest } from '../../../support/play.js';

export const SLOW = {
  duration: 12,
  dilation: [{ from: 3, to: 3.2, speed: 0.2, ramp: 0.05 }],
  tracks: [cueTrack(1, 3.1, 7)],
};

/** Replays a trace from its JSON text. `errors` has each frame's picture time minus the recorded one. */
export async function replayed(trace, timeline, options) {
  const { director, frames, device } = await replayTrace(JSON.stringify(trace), timeline, options);
  const result = { errors: [], cues: [], codes: [], wrongDrivers: 0, device };
  director.cue$.subscribe(({ name }) => result.cues.push(name));
  director.warning$.subscribe(({ code }) => result.codes.push(code));
  for (const { frame, recorded } of frames) {
    if (!recorded.answer && !['playing', 'waiting', 'paused'].includes(recorded.state)) continue;
    result.errors.push(frame.storyTime - recorded.pictureTime);
    if (frame.driver !== recorded.driver) result.wrongDrivers++;
  }
  return result;
}

export const cuesIn = ({ frames }) => frames.flatMap(({ cues = [] }) => cues.map(({ name }) => name));

export async function expectExact(trace, timeline, within = 0) {
  const { errors, cues, wrongDrivers } = await replayed(trace, timeline);
  expect(errors.length).toBeGreaterThan(0);
  expect(largest(errors)).toBeLessThanOrEqual(within);
  expect([cues, wrongDrivers]).toEqual([cuesIn(trace), 0]);
}
