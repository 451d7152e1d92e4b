import { DocumentError } from 'twopop';
import { describe, expect, test } from 'vitest';
import { placementEnd } from '../../lib/core/index.ts';
import { rig, timelineOf } from '../support/play.js';
import { bilingual, cuesAt, dialogue, waitTrack } from '../support/scripts.js';

const warn = dialogue([{ id: 'warn', at: 4, duration: 2, text: 'Run!' }]);
const markers = (...list) => ({ type: 'marker', markers: list });
const keys = (...times) => ({ type: 'property', target: 'x', keys: times.map((at, value) => ({ at, value })) });
const timeOf = (at, ...tracks) => timelineOf({ fps: 50, tracks: [cuesAt({ a: at }), warn, ...tracks] }).cues[0].at;
const audioLengths = { 'en/ask': 2, 'de/ask': 3, 'en/answer': 1, 'de/answer': 0.5 };

test.each([
  ['warn', 4],
  ['warn.start', 4],
  ['warn.end', 6],
  ['warn.end+0.5', 6.5],
  [' warn.end - .25 ', 5.75],
  ['warn+1', 5],
  ['warn.end+10f', 6.2],
  ['warn.start-00:00:01:25', 2.5],
  ['warn.start+25%', 4.5],
  ['warn.end-10%', 5.8],
])('"%s" is %d s', (time, seconds) => {
  expect(timeOf(time)).toBeCloseTo(seconds, 12);
});

test.each(['take-2', 'Verse 2', 'a.b', 'C++', '合図', '__proto__', 'the.end'])('a marker may be named "%s"', (name) => {
  const track = markers({ name, at: 'warn.end', duration: 2 });
  expect([name, `${name}-1`, `${name}.end+1`].map((time) => timeOf(time, track))).toEqual([6, 5, 9]);
});

test('every kind of time follows its line into another language', () => {
  const fields = {
    duration: 'answer.end+2',
    dilation: [{ from: 'hit-0.1', to: 'hit+0.4', speed: 0.5 }],
    rtpcs: [{ name: 'fear' }],
    tracks: [
      markers({ name: 'hit', at: 'ask.end+1' }, { name: 'word', at: { en: 'ask+0.5', de: 'ask+2' } }),
      dialogue([bilingual('answer', 'hit+1'), bilingual('ask', 1)]),
      cuesAt({ word: 'word', hit: 'hit' }),
      keys('ask.end', 'hit'),
      { type: 'camera', cuts: [{ at: 'answer.start-0.2', camera: 'Close' }] },
      { type: 'animation', clips: [{ clip: 'Talk', at: 'ask', to: 'ask.end', loop: true }] },
      { type: 'audio', name: 'fx', clips: [{ src: 'hum', at: 'ask.end', to: 'hit', loop: true }] },
      { type: 'audio', name: 'air', mode: 'realtime', clips: [{ src: 'air', at: 'answer', to: 'answer.end' }] },
      { type: 'rtpc', rtpc: 'fear', keys: [{ at: 'hit', value: 1 }] },
      { type: 'note', instrument: 'bell', notes: [{ at: 'hit', to: 'answer', note: 'C4' }] },
      waitTrack({ name: 'go', at: 'answer.end' }),
    ],
  };
  for (const [language, word] of [
    ['en', 1.5],
    ['de', 3],
  ]) {
    const timeline = timelineOf(fields, { language, audioLengths });
    const [ask, answer] = ['ask', 'answer'].map((id) => audioLengths[`${language}/${id}`]);
    const hit = 2 + ask;
    const clipOf = (name) => timeline.audio.find((track) => track.name === name).clips[0];
    expect(timeline.warnings).toEqual([]);
    expect(timeline.cues.map((cue) => cue.at)).toEqual([word, hit]);
    expect([-0.11, -0.09, 0.39, 0.41].map((offset) => timeline.dilationAt(hit + offset))).toEqual([1, 2, 2, 1]);
    expect(timeline.cuts[0].at).toBeCloseTo(hit + 0.8, 9);
    expect(placementEnd(timeline.animations[0].placements[0], 9)).toBe(1 + ask);
    expect(clipOf('fx')).toMatchObject({ at: 1 + ask, duration: 1 });
    // The slow motion before it adds half a second of running time.
    expect(clipOf('air')).toMatchObject({ at: expect.closeTo(hit + 1.5, 9), duration: expect.closeTo(answer, 9) });
    expect(timeline.rtpcs.find(({ name }) => name === 'fear').keys[0].x).toBe(hit);
    expect(timeline.notes[0]).toMatchObject({ at: hit, end: hit + 1 });
    expect(timeline.waits[0].at).toBe(hit + 1 + answer);
    expect(timeline.duration).toBe(hit + 3 + answer);

    const bind = { x: 0 };
    const { director } = rig(timeline, { bind });
    director.seek(hit - 0.25);
    director.update(0);
    expect(bind.x).toBeCloseTo(0.75, 9);
  }
});

test('twenty thousand lines may each follow the one that is written after it', () => {
  const lines = Array.from({ length: 20_000 }, (_, i) => ({ id: `l${i}`, at: i ? `l${i - 1}.end` : 0, text: 'Hi' }));
  expect(timelineOf({ tracks: [dialogue(lines.reverse())] }).duration).toBe(20_000);
});

describe('a time that cannot be worked out is refused by name', () => {
  const line = (id, at, more) => ({ id, at, text: '', ...more });
  test.each([
    [
      [cuesAt({ a: 'wran.end+1' }), warn],
      'tracks[0].cues[0].at is "wran.end+1". There is no line or marker named "wran". Did you mean "warn"?',
    ],
    [[cuesAt({ a: 'finale' }), warn], 'There is no line or marker named "finale". Write a time as'],
    [[cuesAt({ a: 'warn.ending' }), warn], 'is "warn.ending". Write a time as'],
    [[cuesAt({ a: 'warn.end+soon' }), warn], 'is "warn.end+soon". Write a time as'],
    [[cuesAt({ a: 'warn+3f' }), warn], 'is "warn+3f". Frames need a frame rate'],
    [[cuesAt({ a: 'warn' }), warn, markers({ name: 'warn', at: 1 })], '2 lines or markers are named "warn"'],
    [
      [dialogue([line('a', 'a.end')])],
      'lines[0].at is "a.end". These times depend on one another in a circle: "a.end" needs "a.start" needs "a.end"',
    ],
    [
      [dialogue([line('a', 'm+1'), line('b', 'a.end')]), markers({ name: 'm', at: 'b' })],
      '"m.start" needs "b.start" needs "a.end" needs "a.start" needs "m.start"',
    ],
    [[dialogue([line('a', 0, { to: 'b' }), line('b', 'a.end')])], '"b.start" needs "a.end" needs "b.start"'],
    [
      [warn, dialogue([line('a', 0, { duration: 'warn.end' })])],
      'cannot be relative to a line or a marker. To end at such a time, write "to"',
    ],
    [[dialogue([line('a', 0, { duration: 1, to: 2 })])], 'Give either "to" or "duration".'],
    [[dialogue([line('a', 3, { to: 2 })])], 'lines[0].to is 2. That is before its start, 3.'],
  ])('%j', (tracks, message) => {
    expect(() => timelineOf({ tracks })).toThrow(DocumentError);
    expect(() => timelineOf({ tracks })).toThrow(message);
  });

  test('a circle is reported once, however many times depend on it, and a long one is cut short', () => {
    const lines = Array.from({ length: 500 }, (_, i) => line(`l${i}`, `l${(i + 1) % 500}.end`));
    expect(() => timelineOf({ tracks: [dialogue(lines), cuesAt({ a: 'l7', b: 'l9.end' })] })).toThrow(
      /^[^\n]*\n[^\n]{1,400}$/,
    );
  });
});

describe('what a retiming spoils is reported by name, and still plays', () => {
  const inBoth = (fields) =>
    ['en', 'de'].map((language) =>
      timelineOf(
        { ...fields, tracks: [...(fields.tracks ?? []), dialogue([bilingual('ask', 1)])] },
        { language, audioLengths },
      ),
    );

  test('keys that come out in another order', () => {
    const [english, german] = inBoth({ tracks: [keys('ask.end', 3.5)] });
    expect(english.warnings).toEqual([]);
    const play = rig(german, { bind: { x: 0 } }).start();
    expect(play.codes).toContain('out-of-order');
    expect(play.warnings[0].message).toContain(
      'Out of order in "x": tracks[0].keys[1] at 3.5 (3.5 s) comes before tracks[0].keys[0] at "ask.end" (4 s)',
    );
    play.finish();
  });

  test('but not fixed keys, which may be written in any order', () => {
    expect(timelineOf({ tracks: [keys(3, 1, 2)] }).warnings).toEqual([]);
  });

  test.each([
    [
      'cuts',
      { tracks: [{ type: 'camera', cuts: ['ask.end', 3.5].map((at) => ({ at, camera: 'A' })) }] },
      'cuts[1] at 3.5',
    ],
    [
      'dilation keys',
      {
        dilation: [
          { at: 'ask.end', speed: 2 },
          { from: 0, to: 1, speed: 2 },
          { at: 3.5, speed: 1 },
        ],
      },
      'dilation[2] at 3.5',
    ],
    ['a span that ends before it starts', { dilation: [{ from: 'ask.end', to: 3.5, speed: 2 }] }, 'its start, ask.end'],
    ['ramps', { dilation: [{ from: 'ask.end', to: 4.1, speed: 2, ramp: 0.2 }] }, 'from ask.end to 4.1'],
    [
      'spans that overlap',
      {
        dilation: [
          { from: 1, to: 'ask.end', speed: 2 },
          { from: 3.5, to: 5, speed: 0.5 },
        ],
      },
      'may touch but not overlap. The other span is dilation[0]',
    ],
    [
      'waits that overlap',
      { tracks: [waitTrack({ name: 'idle', at: 1, to: 'ask.end' }, { name: 'go', at: 3.5 })] },
      '"go". It starts inside the wait "idle"',
    ],
    [
      'a time before the start',
      { tracks: [cuesAt({ a: 'ask.start-40%' })] },
      '"ask.start-40%". That is 0.2 s before the start.',
    ],
  ])('%s', (_, fields, message) => {
    const [english, german] = inBoth(fields);
    expect(english.warnings).toEqual([]);
    expect(german.warnings).toMatchObject([
      { severity: 'warning', code: 'out-of-order', message: expect.stringContaining(message) },
    ]);
    const times = [0, 1, 2, 3, 3.75, 4.05, 5].map(german.runningTime);
    expect(times.every((time, i) => time > (times[i - 1] ?? -1))).toBe(true);
  });
});

test('beside an id that ends in a number, a slip in that number is no offset', () => {
  const track = markers({ name: 'warn-2', at: 9 });
  expect(() => timeOf('warn-3', track)).toThrow('There is no line or marker named "warn-3".');
  expect([timeOf('warn.start-3', track), timeOf('warn-0.5', track)]).toEqual([1, 3.5]);
});

test('a marker for each language goes with the recording that is heard, and says if it lacks that one', () => {
  const compile = (audio, at) =>
    timelineOf(
      { language: 'en', tracks: [markers({ name: 'word', at }), dialogue([bilingual('ask', 0, audio)])] },
      { language: 'de', audioLengths },
    );
  expect(compile({ audio: { en: 'en/ask' } }, { en: 'ask+0.4', de: 'ask+2.9' }).markers[0].at).toBe(0.4);
  expect(compile({}, { en: 'ask+0.4' }).warnings).toMatchObject([
    { severity: 'warning', code: 'missing-language', message: expect.stringContaining('"word"') },
  ]);
});

test('lines that a longer language overlaps or pushes past the end are reported by name', () => {
  const tracks = [dialogue([bilingual('ask', 0), bilingual('answer', 2.5)], { speaker: 'Ada' })];
  const messages = (language, duration) =>
    timelineOf({ duration, tracks }, { language, audioLengths }).warnings.map(({ message }) => message);
  expect(messages('en', 3.5)).toEqual([]);
  expect(messages('de', 3.5)).toEqual([
    expect.stringContaining('"answer" starts at 2.5 s, while its speaker says "ask" until 3 s'),
  ]);
  expect(messages('en', 3)).toEqual([
    expect.stringContaining('"answer" is heard until 3.5 s, but the timeline ends at 3 s'),
  ]);
});

test('a name is the same however its accents are encoded', () => {
  const [composed, decomposed] = ['NFC', 'NFD'].map((form) => 'Zoé'.normalize(form));
  const lines = dialogue([{ id: decomposed, speaker: decomposed, at: 1, text: 'Salut' }]);
  const tracks = [lines, cuesAt({ a: `${composed}.end` }), { type: 'mouth', speaker: composed, target: 'jaw' }];
  const timeline = timelineOf({ speakers: { [composed]: 'Z' }, tracks });
  expect([timeline.cues[0].at, timeline.lines[0].speakerName]).toEqual([2, 'Z']);
});
