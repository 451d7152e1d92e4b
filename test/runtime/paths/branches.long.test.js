import { followChoices, timelineFrom } from 'twopop';
import { expect, test } from 'vitest';
import { timelineWith } from '../../../lib/core/index.ts';
import { Path } from '../../../lib/runtime/paths/path.ts';
import { casesOf } from '../../support/fuzz.js';
import { forEachSeed, randomOf } from '../../support/shots/random.js';
import { checkAlike, compile, differenceOf, onSet, samplesOf } from '../../support/shots/test-set.js';
import { randomPlan, storyOf } from './random-story.js';

/**
 * Slow motion in a skipped part changes how the times after it are rounded. An RTPC's ease becomes straight segments
 * where a shot interrupts it, as in flattened.long.test.js.
 */
const TOLERANCES = { rtpc: 2e-4, other: 1e-5 };
const SAMPLE_TOLERANCE = 1e-4;

function timelineOf(plan, version) {
  const documents = storyOf(plan, version);
  return compile(documents['main.json'], documents);
}

/** Plays with uneven frames, and answers each question on the frame after it is asked. */
function playThrough(timeline, { seed, choices }) {
  const random = randomOf(seed);
  const play = onSet(timeline).start();
  const frames = [];
  const answers = [...choices];
  while (play.director.state !== 'finished') {
    frames.push({ state: play.state(), saved: play.director.save(), isWaiting: play.director.state === 'waiting' });
    if (play.director.wait) play.director.choose(answers.shift());
    play.step(20 + 100 * random.fraction());
  }
  expect(answers).toEqual([]);
  return { frames, last: play.state(), cues: play.cues.map(({ name, at }) => `${name} at ${at.toFixed(6)}`) };
}

async function compareVersions(seed) {
  const plan = randomPlan(seed);
  const timelines = [1, seed % 2 === 0 ? 0 : 2].map((version) => timelineOf(plan, version));
  const paths = timelines.map((timeline) => followChoices(timeline, plan.choices));
  for (let time = 0; time < paths[0].duration; time += 0.07)
    expect(paths[0].runningTime(time)).toBeCloseTo(paths[1].runningTime(time), 9);
  // The stretcher rounds its positions to samples, so the last digit of a time map can change all its later phases.
  if (plan.hasSlowMotion)
    paths[1] = timelineWith(timelineFrom({ ...paths[1], dilation: paths[0].dilation }), { levels: paths[1].levels });
  const samples = [await samplesOf(paths[0]), await samplesOf(paths[1])];
  expect(Math.abs(samples[0].length - samples[1].length)).toBeLessThanOrEqual(1);
  const { size, second } = differenceOf(...samples);
  expect(size, `The samples at ${second} s`).toBeLessThan(SAMPLE_TOLERANCE);

  const [one, other] = timelines.map((timeline) => playThrough(timeline, plan));
  one.frames.forEach(({ state }, index) => checkAlike(state, other.frames[index].state, TOLERANCES, 'In play'));
  checkAlike(one.last, other.last, TOLERANCES, 'At the end');
  expect(one.cues).toEqual(other.cues);
}

/** The seeking director knows all the answers in advance, which the playing one did not. */
async function compareSeeks(seed) {
  const plan = randomPlan(seed);
  const timeline = timelineOf(plan, 1);
  const frames = randomOf(seed).shuffled(playThrough(timeline, plan).frames).slice(0, 8);
  const [seeking, restoring] = [onSet(timeline), onSet(timeline).start()];
  seeking.director.play({ choices: plan.choices });
  for (const { state, saved, isWaiting } of frames) {
    restoring.director.restore(saved);
    restoring.step(0);
    checkAlike(restoring.state(), state, TOLERANCES, 'After a restore');
    // A story time does not say which pass it is in.
    if (isWaiting || plan.hasReturn) continue;
    seeking.director.seek(state.storyTime);
    seeking.step(0);
    // A shot's sound can lead into it over a question only if the answer is known in advance.
    const isInLead = timeline.waits.some(({ at }) => at > state.storyTime && at - state.storyTime <= 0.2);
    checkAlike(seeking.state(), state, { ...TOLERANCES, ...(isInLead && { 'Ada mouth': 1 }) }, 'After a seek');
  }
}

async function comparePasts(seed) {
  const plan = randomPlan(seed);
  const story = timelineOf(plan, 1);
  const answers = plan.choices.map((name) => ({ name, isAsked: true }));
  const whole = new Path(story, answers).timeline;
  for (let count = 0; count < answers.length; count++) {
    const { timeline, question } = new Path(story, answers.slice(0, count));
    const starts = (items) => items.map(({ at, name, text, src, offset }) => [at, name, text, src, offset]);
    const listsOf = ({ cues, lines, waits, cuts, audio }) =>
      [cues, lines.filter(({ at }) => at < question.at - 1e-6), waits, cuts, ...audio.map(({ clips }) => clips)].map(
        starts,
      );
    const past = listsOf(timeline);
    expect(listsOf(whole).map((list, index) => list.slice(0, past[index].length))).toEqual(past);
    expect(whole.runningTime(question.at)).toBeCloseTo(timeline.runningTime(question.at), 9);
  }
}

const CASES = casesOf(12);

test.each([
  ['what is jumped over can be changed or removed, and no pose, cue or sample changes', compareVersions],
  ['a seek or a restore gives the pose that playing gives', compareSeeks],
  ["an answer does not change the path's past", comparePasts],
])('in a random story, %s', (_, check) => forEachSeed(CASES, check), 5000 * CASES);
