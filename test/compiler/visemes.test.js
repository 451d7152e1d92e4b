import { compileTimeline } from 'twopop';
import { importFile } from 'twopop/formats';
import { expect, test } from 'vitest';
import { rig } from '../support/play.js';

const keysOf = (names) => names.map((viseme, at) => ({ at, viseme }));
const timelineWith = (...tracks) => compileTimeline({ version: 1, duration: 30, tracks });
const jawTrack = (names, more) => ({ type: 'mouth', target: 'jaw', keys: keysOf(names), ...more });

/** The value of `jaw` in the middle of each of the first seconds. */
function openings(timeline, count) {
  const bind = { jaw: 0, other: 0 };
  const { director } = rig(timeline, { bind });
  return Array.from({ length: count }, (_, second) => {
    director.seek(second + 0.5);
    director.update(0);
    return Math.round(100 * bind.jaw) / 100;
  });
}

function openingsOf(names) {
  const timeline = timelineWith(jawTrack(names));
  expect(timeline.warnings).toEqual([]);
  return openings(timeline, names.length);
}

const OCULUS = 'sil PP FF TH DD kk CH SS nn RR aa E ih oh ou I O U'.split(' ');
const OCULUS_OPENINGS = [0, 0, 0.15, 0.25, 0.3, 0.35, 0.25, 0.15, 0.25, 0.3, 1, 0.5, 0.35, 0.7, 0.3, 0.35, 0.7, 0.3];

test("Rhubarb's letters have their widths", () => {
  expect(openingsOf([...'XABCDEFGH', 'rest'])).toEqual([0, 0, 0.25, 0.6, 1, 0.5, 0.25, 0.15, 0.45, 0]);
});

test.each(['', 'viseme_', 'Viseme_', 'v_', 'vrc.v_'])(
  "Oculus's names with the prefix %j have their widths",
  (prefix) => {
    expect(openingsOf(OCULUS.map((name) => prefix + name))).toEqual(OCULUS_OPENINGS);
  },
);

test.each([
  [
    "Azure's ids",
    ['0', '21'],
    ['15', '16', '17', '18', '19', '20'],
    ['4', '5', '6', '7', '12', '13', '14'],
    ['1', '2', '3', '8', '9', '10', '11'],
  ],
  ["Polly's letters", ['sil', 'p'], [...'BfsSTJtk'], [...'rlui@eE'], [...'oOa']],
])(
  '%s close for silence and the lips, are narrow for consonants, and are wide for open vowels',
  (_, closed, narrow, middle, wide) => {
    const names = [...closed, ...narrow, ...middle, ...wide];
    const values = openingsOf(names);
    const of = (group) => group.map((name) => values[names.indexOf(name)]);
    expect(of(closed)).toEqual([0, 0]);
    expect(of(narrow).filter((value) => value <= 0 || value > 0.35)).toEqual([]);
    expect(of(middle).filter((value) => value < 0.3 || value > 0.5)).toEqual([]);
    expect(of(wide).filter((value) => value <= 0.5)).toEqual([]);
  },
);

test('each line of a speaker has its own set', () => {
  const line = (at, names) => ({ at, text: '', audio: { src: 'a', duration: 2, visemes: keysOf(names) } });
  const lines = [line(0, ['B', 'D']), line(2, ['B', 'a'])];
  const timeline = timelineWith(
    { type: 'dialogue', speaker: 'Ada', lines },
    { type: 'mouth', speaker: 'Ada', target: 'jaw' },
  );
  expect(openings(timeline, 4)).toEqual([0.25, 1, 0.1, 1]);
});

test('with no target, a viseme that is not listed opens the widest shape by its own width', () => {
  const shapes = { viseme_PP: 'other', viseme_aa: 'jaw' };
  const timeline = timelineWith({ type: 'mouth', shapes, keys: keysOf(['viseme_sil', 'viseme_O', 'viseme_PP']) });
  expect(openings(timeline, 3)).toEqual([0, 0.7, 0]);
});

test.each([
  [['sil', 'viseme_xx', '22', 'viseme_xx'], undefined, '"viseme_xx", "22"'],
  [['p', 'a', 'grin', 'toString'], { grin: 'other' }, '"toString"'],
  [[...'xabd'], undefined, '"x", "a", "b", "d"'],
])('among %j, the shapes that are unknown and have no target of their own are named', (names, shapes, named) => {
  expect(timelineWith(jawTrack(names, shapes && { shapes })).warnings).toMatchObject([
    { severity: 'warning', code: 'unknown-viseme', message: expect.stringContaining(`know: ${named}. `) },
  ]);
});

test('an unknown shape in a line is named too', () => {
  const lines = [{ at: 0, text: '', audio: { src: 'a', duration: 2, visemes: keysOf(['A', 'MBP']) } }];
  const timeline = timelineWith(
    { type: 'dialogue', speaker: 'Ada', lines },
    { type: 'mouth', speaker: 'Ada', target: 'jaw' },
  );
  expect(timeline.warnings).toMatchObject([
    { severity: 'warning', code: 'unknown-viseme', message: expect.stringContaining('"MBP"') },
  ]);
});

test("Polly's letters keep their case when they are imported in Rhubarb's layout", async () => {
  const mouthCues = ['p', 'a', 'sil'].map((value, start) => ({ start, end: start + 1, value }));
  const { document } = await importFile(new TextEncoder().encode(JSON.stringify({ mouthCues })), { target: 'jaw' });
  expect(openings(compileTimeline(document), 3)).toEqual([0, 1, 0]);
});
