import { SnapshotError } from 'twopop';
import { describe, expect, test } from 'vitest';
import { cueTrack, ramp, rig, timelineOf } from '../../support/play.js';
import { bilingual, dialogue, waitTrack } from '../../support/scripts.js';
import { mixerRig } from '../../support/virtual-device.js';
import { audioLengths, DOCUMENT, inLanguage, stored } from './duel-scene.js';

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
