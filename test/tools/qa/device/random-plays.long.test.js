import { expect, test } from 'vitest';
import { randomPlay } from './random-play.js';

const COUNT = Number(process.env.TWOPOP_PLAYTHROUGHS ?? 300);

test(
  `none of ${COUNT} random plays hangs, rewinds, drops or repeats a cue, plays stale sound, or keeps the time scale`,
  async () => {
    const failures = [];
    const reached = {};
    for (let seed = 1; seed <= COUNT; seed++) {
      const { faults, log, seen } = await randomPlay(seed);
      if (faults.length > 0) failures.push(`seed ${seed}: ${faults[0]}\n  after ${log.join('; ')}`);
      for (const word of seen) reached[word] = (reached[word] ?? 0) + 1;
    }
    console.info('Plays that came to each state:', JSON.stringify(reached));
    expect(failures.length, failures.slice(0, 8).join('\n')).toBe(0);
    const faults = ['audio-stalled', 'audio-suspended', 'audio-starved', 'audio-restarted', 'audio-timeout'];
    expect(Object.keys(reached)).toEqual(
      expect.arrayContaining([...faults, 'autoplay-blocked', 'audio-unavailable', 'catching-up', 'exact sync']),
    );
  },
  COUNT * 1000,
);
