import { recordTrace } from 'twopop/qa';
import { beforeAll, expect, test } from 'vitest';
import { largest } from '../../../support/play.js';
import { replayed } from '../trace/replayed.js';
import { randomPlay } from './random-play.js';

const COUNT = Number(process.env.TWOPOP_PLAYTHROUGHS ?? 300);
const REPLAYED = Math.ceil(COUNT / 3);

const failures = [];
const reached = {};
const replays = [];

// Making the plays is most of the work, so both tests judge the same ones.
beforeAll(async () => {
  for (let seed = 1; seed <= COUNT; seed++) {
    let recorder, timeline;
    const record = (director) => ([recorder, timeline] = [recordTrace(director), director.timeline]);
    const { faults, log, seen } = await randomPlay(seed, seed <= REPLAYED ? record : undefined);
    if (faults.length > 0) failures.push(`seed ${seed}: ${faults[0]}\n  after ${log.join('; ')}`);
    for (const word of seen) reached[word] = (reached[word] ?? 0) + 1;
    if (!recorder) continue;
    const { errors, wrongDrivers } = await replayed(recorder.save(), timeline);
    replays.push({ seed, error: largest(errors), wrongDrivers });
  }
}, COUNT * 1000);

test(`none of ${COUNT} random plays hangs, rewinds, drops or repeats a cue, plays stale sound, or keeps the time scale`, () => {
  console.info('Plays that came to each state:', JSON.stringify(reached));
  expect(failures.length, failures.slice(0, 8).join('\n')).toBe(0);
  const faults = ['audio-stalled', 'audio-suspended', 'audio-starved', 'audio-restarted', 'audio-timeout'];
  expect(Object.keys(reached)).toEqual(
    expect.arrayContaining([...faults, 'autoplay-blocked', 'audio-unavailable', 'catching-up', 'exact sync']),
  );
});

test(`replays of ${REPLAYED} random plays with every kind of fault give the very same picture times and drivers`, () => {
  expect(replays).toEqual(
    Array.from({ length: REPLAYED }, (_, index) => ({ seed: index + 1, error: 0, wrongDrivers: 0 })),
  );
});
