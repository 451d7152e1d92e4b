import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rig } from '../../support/play.js';
import { inLanguage, openPage, playOut, stored } from './duel-scene.js';

test.each([
  ['frame time', false],
  ['a mixer', true],
])(
  'on %s, a play saved at 50 seeded instants goes on with the poses and the cues of unbroken play',
  async (_, hasSound) => {
    const [first, firstBind] = await openPage(hasSound);
    const snapshots = [];
    const unbroken = playOut(first, firstBind, () => snapshots.push(stored(first.director.save())));
    const [order] = fc.sample(
      fc.shuffledSubarray([...unbroken.keys()].slice(0, -1), { minLength: 50, maxLength: 50 }),
      { seed: 5, numRuns: 1 },
    );
    const saved = order.map((index) => unbroken[index]);
    expect(saved.filter((row) => row.timeScale < 1 && row.jaw > 0).length).toBeGreaterThan(5);
    expect(saved.filter((row) => row.state === 'waiting').length).toBeGreaterThan(0);
    const poseOf = ({ storyTime, timeScale, x, jaw, subtitles }) => ({ storyTime, timeScale, x, jaw, subtitles });
    const near = (row) =>
      Object.fromEntries(
        Object.entries(poseOf(row)).map(([key, value]) => [
          key,
          typeof value === 'number' ? expect.closeTo(value, 6) : value,
        ]),
      );

    for (const index of order) {
      const [play, bind] = await openPage(hasSound);
      play.director.restore(snapshots[index]);
      const rows = playOut(play, bind);
      expect(poseOf(rows[0])).toEqual(poseOf(unbroken[index]));
      expect(unbroken[index].names + play.names).toBe('abcdefgh');
      expect(rows.some((row) => row.state === 'waiting')).toBe(
        unbroken.slice(index).some((row) => row.state === 'waiting'),
      );
      expect(play.codes).toEqual(hasSound ? [] : ['no-audio']);
      expect(poseOf(rows.at(-1))).toEqual(poseOf(unbroken.at(-1)));
      // On frame time, the frames fall on the very same instants.
      const moving = (list) => list.filter((row) => row.state !== 'waiting');
      if (!hasSound) expect(moving(rows).map(poseOf)).toEqual(moving(unbroken.slice(index)).map(near));
    }
  },
);

describe.each([
  ['en', 'de'],
  ['de', 'en'],
])('from %s into %s', (from, into) => {
  test('every frame is restored at the same share of its line, with no cue repeated or lost', () => {
    const first = rig(inLanguage(from));
    const snapshots = [];
    const rows = playOut(first, {}, () => snapshots.push(stored(first.director.save())));
    const timeline = inLanguage(into);
    const shareIn = ({ at, end }, time) => (time - at) / (end - at);
    rows.forEach((row, index) => {
      const play = rig(timeline);
      play.director.restore(snapshots[index]);
      const [start] = playOut(play, {});
      expect([...(row.names + play.names)].sort().join('')).toBe('abcdefgh');
      expect(start.state === 'waiting').toBe(row.state === 'waiting');
      first.director.timeline.lines.forEach((line, place) => {
        const share = shareIn(line, row.storyTime);
        if (share >= 0 && share < 1) expect(shareIn(timeline.lines[place], start.storyTime)).toBeCloseTo(share, 9);
      });
    });
  });
});
