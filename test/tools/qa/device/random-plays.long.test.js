import { recordTrace } from 'twopop/qa';
import { beforeAll, describe, expect, test } from 'vitest';
import { largest } from '../../../support/play.js';
import { replayed } from '../trace/replayed.js';
import { randomPlay } from './random-play.js';
import { randomStoryPlay } from './random-story-play.js';

const COUNT = Number(process.env.TWOPOP_PLAYTHROUGHS ?? 300);
/** The first stories cost the most, while their code is being optimised. A short run makes fewer, so that it stays short. */
const STORIES = COUNT <= 100 ? Math.ceil(COUNT / 2) : COUNT;
const replayedOf = (count) => Math.ceil(count / 3);
const REPLAYED = replayedOf(COUNT);

/** Makes the plays before the tests of a suite. That is most of the work, so those tests judge the same plays. */
function playAll(play, count) {
  const results = { failures: [], reached: {}, replays: [] };
  beforeAll(async () => {
    for (let seed = 1; seed <= count; seed++) {
      const recordings = [];
      const record = (director) => recordings.push([recordTrace(director), director.timeline]);
      const { faults, log, seen } = await play(seed, seed <= replayedOf(count) ? record : undefined);
      if (faults.length > 0) results.failures.push(`seed ${seed}: ${faults[0]}\n  after ${log.join('; ')}`);
      for (const word of seen) results.reached[word] = (results.reached[word] ?? 0) + 1;
      if (recordings.length === 0) continue;
      const replay = { seed, error: 0, wrongDrivers: 0 };
      for (const [recorder, timeline] of recordings) {
        const { errors, wrongDrivers } = await replayed(recorder.save(), timeline);
        replay.error = Math.max(replay.error, largest(errors));
        replay.wrongDrivers += wrongDrivers;
      }
      results.replays.push(replay);
    }
  }, count * 1000);
  return results;
}

describe('a straight timeline', () => {
  const { failures, reached, replays } = playAll(randomPlay, COUNT);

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
});

describe('a story of nested shots and choices', () => {
  const { failures, reached, replays } = playAll(randomStoryPlay, STORIES);

  test(`none of ${STORIES} random plays hangs, drops or repeats a cue, or shows or sounds a branch that was not taken`, () => {
    console.info('Stories that came to each state:', JSON.stringify(reached));
    expect(failures.length, failures.slice(0, 8).join('\n')).toBe(0);
    const stories = ['shot in a shot', 'hub', 'repeat', 'crossfade', 'timeout', 'default', 'restore', 'de'];
    const handlers = ['cue handler', 'choice handler', 'wait handler', 'skipped cue'];
    const clocks = ['mixer', 'engine', 'no clock', 'sound', 'fallback', 'bypass'];
    expect(Object.keys(reached)).toEqual(expect.arrayContaining([...stories, ...handlers, ...clocks]));
  });

  test(`replays of ${replayedOf(STORIES)} such plays give the very same picture times and drivers`, () => {
    expect(replays).toHaveLength(replayedOf(STORIES));
    expect(replays.filter(({ error, wrongDrivers }) => error > 0 || wrongDrivers > 0)).toEqual([]);
  });
});
