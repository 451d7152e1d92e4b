import fc from 'fast-check';
import { SnapshotError } from 'twopop';
import { createMixer, loadTimeline } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { cueTrack, ramp, rig, timelineOf } from '../../support/play.js';
import { mono } from '../../support/render.js';
import { bilingual, cuesAt, dialogue, waitTrack } from '../../support/scripts.js';
import { mixerRig, TestDevice } from '../../support/virtual-device.js';

const audioLengths = { 'en/ask': 1.5, 'de/ask': 2.5, 'en/answer': 1, 'de/answer': 0.5 };
const DOCUMENT = {
  version: 1,
  name: 'Duel',
  duration: 'answer.end+0.5',
  dilation: [{ from: 'answer+20%', to: 'answer+80%', speed: 0.25, ramp: 0.1 }],
  rtpcs: [{ name: 'fear' }],
  tracks: [
    dialogue([bilingual('ask', 0.2), bilingual('answer', 'ask.end+0.5')], { speaker: 'Ada' }),
    { type: 'mouth', speaker: 'Ada', target: 'jaw' },
    {
      type: 'property',
      target: 'x',
      keys: [
        { at: 0, value: 0, ease: 'sine-in' },
        { at: 'answer.end', value: 9 },
      ],
    },
    cuesAt({ a: 0, b: 1, c: 1, d: 'ask.end', e: 2, f: 'answer+50%', g: 'answer+51%', h: 'answer.end+0.5' }),
    waitTrack({ name: 'go', at: 'ask.end' }),
  ],
};
const inLanguage = (language) => timelineOf(DOCUMENT, { language, audioLengths });
const stored = (snapshot) => JSON.parse(JSON.stringify(snapshot));
const voice = (src) =>
  mono(
    Array.from({ length: audioLengths[src] * 8000 }, (_, i) => Math.sin(i / 3) * Math.sin(i / 500) ** 2),
    8000,
  );

/** A player who takes a second over a wait. Gives the frames, each with its pose and the cues so far. */
function playOut(play, bind, onFrame) {
  const rows = [];
  let subtitles;
  play.director.subtitles$.subscribe((lines) => (subtitles = lines.map((line) => line.id).join()));
  play.outcome = play.director.play();
  for (let waited = 0; play.director.state !== 'finished';) {
    const { storyTime, timeScale, state } = play.step();
    rows.push({ storyTime, timeScale, state, ...bind, subtitles, names: play.names });
    onFrame?.();
    if (state === 'waiting' && ++waited === 60) play.director.release();
  }
  return rows;
}

/** All that another page would make afresh. */
async function openPage(hasSound) {
  const timeline = await loadTimeline(DOCUMENT, { load: voice });
  const bind = { x: 0, jaw: 0 };
  if (!hasSound) return [rig(timeline, { bind }), bind];
  const device = new TestDevice();
  const audio = createMixer({ context: device.context, load: voice });
  await audio.preload(timeline);
  return [rig(timeline, { bind, audio }, device), bind];
}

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
      expect(play.warnings.filter(({ code }) => code !== 'no-audio')).toEqual([]);
      expect(poseOf(rows.at(-1))).toEqual(poseOf(unbroken.at(-1)));
      // On frame time, the frames fall on the very same instants.
      const moving = (list) => list.filter((row) => row.state !== 'waiting');
      if (!hasSound) expect(moving(rows).map(poseOf)).toEqual(moving(unbroken.slice(index)).map(near));
    }
  },
);

test('the sound goes on from the middle of its line, and under a live dilation that is still ramping', async () => {
  const fields = { duration: 9, rtpcs: [{ name: 'fear' }] };
  const first = await mixerRig(fields, { mode: 'varispeed' }).begin();
  first.run(2);
  first.director.setDilation(4, { ramp: 2 });
  first.director.rtpc('fear').value = 0.7;
  first.run(1);
  const snapshot = stored(first.director.save());
  expect(JSON.stringify(snapshot).length).toBeLessThan(500);

  const second = mixerRig(fields, { mode: 'varispeed' });
  second.director.restore(snapshot);
  await second.begin();
  while (second.last.storyTime === snapshot.storyTime) second.step(1);
  for (const seconds of [0.5, 2]) {
    const [expected, frame] = [first.run(seconds), second.run(seconds)];
    expect(frame.timeScale).toBeCloseTo(expected.timeScale, 2);
    expect(frame.sample).toBeCloseTo(expected.sample, 2);
  }
  expect([second.last.timeScale, second.director.rtpc('fear').value]).toEqual([0.25, 0.7]);
});

test('a save from the handler of a cue keeps the other cues of that frame', () => {
  const fields = { duration: 3, tracks: [cueTrack(1, 1, 1.001, 2)] };
  const first = rig(fields);
  let snapshot;
  first.director.cue$.subscribe(({ name }) => name === 'a' && (snapshot = stored(first.director.save())));
  first.start().step(1100);
  const second = rig(fields);
  second.director.restore(snapshot);
  // Saved again before it has played, as when a player only opens the menu.
  const third = rig(fields);
  third.director.restore(stored(second.director.save()));
  for (const play of [second, third]) {
    play.start().finish();
    expect(play.names).toBe('bcd');
  }
});

test('a restore during play goes back to the save, with its loop, its RTPCs and its early releases', () => {
  const play = rig({
    duration: 9,
    rtpcs: [{ name: 'fear' }],
    tracks: [cueTrack(1, 3), waitTrack({ name: 'level', at: 2.5 })],
  }).start();
  play.director.release('level');
  play.director.loop = { from: 4, to: 5 };
  play.run(2);
  const snapshot = play.director.save();
  play.director.loop = false;
  play.director.rtpc('fear').value = 1;
  play.director.setDilation(2);
  play.run(3);
  play.director.restore(snapshot);
  play.step();
  expect(play.run(3.5)).toMatchObject({ storyTime: expect.closeTo(4.5, 6), timeScale: 1 });
  expect([play.names, play.director.rtpc('fear').value]).toEqual(['abb', 0]);
});

test.each([
  ['before play', () => {}, 'ab'],
  ['after a stop', (play) => (play.start().run(1.5), play.director.stop()), 'ab'],
  ['after a seek', (play) => play.director.seek(1.5), 'b'],
  ['after the end', (play) => play.start().finish(), ''],
  ['after a skip', (play) => play.start().director.skip(), ''],
])('a save %s has the cues that are left', (_, act, names) => {
  const [first, second] = [0, 1].map(() => rig({ tracks: [cueTrack(0, 2)] }));
  act(first);
  second.director.restore(stored(first.director.save()));
  second.start().finish();
  expect(second.names).toBe(names);
});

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

test('slow motion, a marked word, a loop and a wait that one language never reaches all carry into another', () => {
  const fields = {
    duration: 3.3,
    dilation: [{ from: 'blast-0.1', to: 'blast+0.1', speed: 0.1 }],
    tracks: [
      dialogue([bilingual('ask', 1)]),
      { type: 'marker', markers: [{ name: 'blast', at: { en: 'ask+0.4', de: 'ask+2' } }] },
      waitTrack({ name: 'go', at: 'ask.end' }),
    ],
  };
  const carried = (time) => {
    const [english, german] = ['en', 'de'].map((language) => rig(timelineOf(fields, { language, audioLengths })));
    english.director.loop = { from: 1, to: 1.4 };
    english.director.seek(time);
    german.director.restore(stored(english.director.save()));
    return [german.step().storyTime, german.director.loop.to].map((seconds) => +seconds.toFixed(6));
  };
  expect([1.15, 1.45].map(carried)).toEqual([
    [1.95, 3],
    [3.05, 3],
  ]);
});

test("a restore from a cue's handler repeats none of that frame's cues, and a stop forgets a restore", () => {
  const play = rig({ duration: 3, tracks: [cueTrack(1, 1, 1, 2)] });
  const { director } = play;
  let snapshot;
  director.cue$.subscribe(({ name }) => name === 'a' && !snapshot && director.restore((snapshot = director.save())));
  director.setDilation(2);
  play.start().finish();
  expect(play.names).toBe('abcd');
  director.restore(snapshot);
  director.stop();
  expect(play.start().finish()).toBeCloseTo(3, 1);
});

describe('a snapshot that does not fit is refused, and the director is left as it was', () => {
  const good = stored(rig(inLanguage('en')).director.save());
  const [lines, , , cues, waits] = DOCUMENT.tracks;
  const other = (fields) => timelineOf({ ...DOCUMENT, ...fields }, { audioLengths });
  test.each([
    [
      good,
      other({ name: 'Feast' }),
      'It was saved in "Duel", and this is "Feast". Restore it in the cinematic that it was saved in',
    ],
    [good, other({ tracks: [lines, cueTrack(1), waits] }), 'Its document had 8 cues, and this has 1.'],
    [
      good,
      other({ tracks: [{ ...lines, lines: lines.lines.toReversed() }, cues, waits] }),
      'had other lines, or they had another order',
    ],
    [good, other({ tracks: [lines, cues] }), 'had 1 waits, and this has 0'],
    [rig({ tracks: [ramp('x', 5)] }).director.save(), timelineOf({ duration: 4 }), 'lasted 5 s, and this lasts 4 s'],
    [
      { ...good, version: 2, more: 1 },
      other(),
      'It is of version 2, and this twopop reads version 1. Update the package.',
    ],
    [{ ...good, storyTime: null }, other(), 'It is damaged at storyTime.'],
    [{ ...good, dilation: { ...good.dilation, target: 0 } }, other(), 'It is damaged at dilation.target.'],
    [{ ...good, owedCues: [99] }, other(), 'It is damaged'],
    [{ ...good, between: [] }, other(), 'It is damaged'],
    [JSON.stringify(good), other(), 'Pass the object that save() gave, after JSON.parse.'],
    [null, other(), 'Pass the object that save() gave.'],
    [DOCUMENT, other(), 'Pass the object that save() gave.'],
  ])('case %#', (snapshot, timeline, message) => {
    const play = rig(timeline).start();
    play.run(0.5);
    const before = play.director.save();
    expect(() => play.director.restore(snapshot)).toThrow(SnapshotError);
    expect(() => play.director.restore(snapshot)).toThrow(message);
    expect(play.director.save()).toEqual(before);
  });

  test('but new keys and new text are no obstacle', () => {
    const patched = other({
      tracks: [{ ...lines, lines: lines.lines.map((line) => ({ ...line, text: 'New' })) }, cues, waits, ramp('y', 1)],
    });
    expect(() => rig(patched).director.restore(good)).not.toThrow();
  });
});
