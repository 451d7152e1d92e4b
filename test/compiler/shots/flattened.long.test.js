import { timelineFrom } from 'twopop';
import { expect, test } from 'vitest';
import { levelsOf } from '../../../lib/audio/loading/mouth-levels.ts';
import { casesOf } from '../../support/fuzz.js';
import { forEachSeed, randomOf, seconds, ticks } from '../../support/shots/random.js';
import { checkAlike, compile, differenceOf, onSet, samplesOf } from '../../support/shots/test-set.js';
import { flatten } from './flatten.js';
import { randomShots } from './random-shots.js';

const TOLERANCES = {
  // A trimmed ease of an RTPC becomes 64 straight segments, which miss a cubic by up to 6 / (8 × 64²) of its rise.
  rtpc: 2e-4,
  // three.js keeps a clip's times as 32-bit floats, and the clips here move by 10 units a second.
  other: 1e-5,
};
/**
 * Each sound peaks at 0.1. The RTPC's error changes a gain by up to 0.03 %, and the end of a fade may be rounded to the
 * next sample. Sound that is misplaced by one sample differs by 0.02 or more.
 */
const SAMPLE_TOLERANCE = 3e-4;

const rounded = (time) => Math.round(time * 1e6) / 1e6;
const listed = (items, name) => items.map((item) => `${rounded(item.at)} ${rounded(item.end)} ${name(item)}`).sort();
const listsOf = ({ duration, lines, waits, notes }) => ({
  duration: rounded(duration),
  lines: listed(lines, ({ speaker, text }) => `${speaker}: ${text}`),
  waits: listed(waits, ({ name }) => name),
  notes: listed(notes, ({ instrument }) => instrument),
});

/** The flat document has keys in place of clips. At a wait at 0, a first key shows, and a first clip does not yet. */
function stateOf({ state, director }) {
  const isBeforeClips = director.storyTime === 0 && director.timeline.waits[0]?.at === 0;
  return Object.fromEntries(Object.entries(state()).filter(([name]) => !(isBeforeClips && name.endsWith('clips'))));
}

/** Plays both timelines with the same uneven frames, and releases each wait on the frame after it is reached. */
function comparePlay(timelines, random) {
  const [nested, flat] = timelines.map((timeline) => onSet(timeline).start());
  const frameMs = 1000 / random.pick(7, 24, 30, 60);
  while (flat.director.state !== 'finished') {
    checkAlike(nested.state(), stateOf(flat), TOLERANCES, 'In play');
    expect(nested.director.state).toBe(flat.director.state);
    const ms = frameMs * (0.5 + random.fraction());
    for (const play of [nested, flat]) {
      play.director.release();
      play.step(ms);
    }
  }
  checkAlike(nested.state(), flat.state(), TOLERANCES, 'At the end');
  const cuesOf = ({ cues }) => cues.map(({ at, name, lateSeconds }) => [rounded(at), name, rounded(lateSeconds)]);
  expect(cuesOf(nested)).toEqual(cuesOf(flat));
  expect(nested.codes).not.toContain('missing-target');
}

/** Half of the seeks go exactly to a tick, which is where shots start and end. */
function compareSeeks(timelines, random) {
  const [nested, flat] = timelines.map(onSet);
  for (let count = 0; count < 20; count++) {
    const time = seconds(random.whole(0, ticks(timelines[1].duration) - 1) + random.pick(0, random.fraction()));
    for (const play of [nested, flat]) {
      play.director.seek(time);
      play.step();
    }
    checkAlike(nested.state(), stateOf(flat), TOLERANCES, 'After a seek');
  }
}

async function compareWithFlat(seed) {
  const documents = randomShots(seed);
  const flat = flatten(documents);
  if (!flat) return false;
  const timelines = [compile(documents['main.json'], documents), compile(flat.document, {}, flat.files)];
  expect(listsOf(timelines[0])).toEqual(listsOf(timelines[1]));

  for (let time = 0; time < timelines[1].duration; time += 0.07)
    expect(timelines[0].runningTime(time)).toBeCloseTo(timelines[1].runningTime(time), 9);
  // The stretcher rounds its positions to samples, so the last digit of a time map can change all its later phases.
  timelines[1] = timelineFrom({ ...timelines[1], dilation: timelines[0].dilation });

  const [actual, expected] = [await samplesOf(timelines[0]), await samplesOf(timelines[1], flat.files)];
  expect(Math.abs(actual.length - expected.length)).toBeLessThanOrEqual(1);
  const { size, second } = differenceOf(actual, expected);
  expect(size, `The samples at ${second} s`).toBeLessThan(SAMPLE_TOLERANCE);

  // Without the levels of its file, a line is only mimed.
  for (const { mouthFiles, levels } of timelines)
    for (const src of mouthFiles) levels.set(src, await levelsOf(flat.files[src]));
  const random = randomOf(seed);
  comparePlay(timelines, random);
  compareSeeks(timelines, random);
  return true;
}

const CASES = casesOf(30);

test(
  'a random nested document gives the same poses, cues and samples as its flattened equivalent',
  async () => {
    const compared = (await forEachSeed(CASES, compareWithFlat)).filter(Boolean);
    expect(compared.length).toBeGreaterThan(0.8 * CASES);
  },
  5000 * CASES,
);
