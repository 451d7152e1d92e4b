import { expect, test } from 'vitest';
import { frequency, tone } from '../../../support/render.js';
import { audioTrack, documentOf, json, listing, sound, twopop, workIn } from '../folder.js';

const line = (id, at) => ({ id, at, duration: 0.2, text: id });
const question = (name, at, choices, fields) => ({
  name,
  at,
  choices: Object.entries(choices).map(([choice, goTo]) => ({ name: choice, goTo })),
  ...fields,
});

/** "Yes, I will" plays 0.2 to 0.4 s and "no" plays 0.4 to 0.8 s. They join at 0.8 s, where "again" goes back. */
function talk({ clips = [], jumps = [{ at: 0.4, goTo: 0.8 }], yes = 0.2, again = 'answer' } = {}) {
  const waits = [
    question('answer', 0.2, { 'Yes, I will': yes, no: 0.4 }, { default: 'no' }),
    question('more', 0.9, { leave: undefined, again }),
  ];
  const tracks = [
    { type: 'wait', waits },
    { type: 'jump', jumps },
    { type: 'dialogue', lines: [line('agree', 0.2), line('refuse', 0.4)] },
    { type: 'marker', markers: [{ name: 'joined', at: 0.8 }] },
    audioTrack(clips),
  ];
  return { 'a.json': documentOf({ duration: 1, tracks }), 'low.wav': tone(400, 0.2), 'high.wav': tone(900, 0.4) };
}

const SOUNDS = [
  { src: 'low.wav', at: 0.2 },
  { src: 'high.wav', at: 0.4 },
];

test.each([
  [[], ['no', 'leave'], 0.8, 900],
  [['--choose', 'Yes, I will'], ['Yes, I will', 'leave'], 0.6, 400],
  [['--choose', 'no,again', '--choose', 'Yes, I will'], ['no', 'again', 'Yes, I will', 'leave'], 1.1, 900],
])('render with the flags %j takes the path %j, and says so', async (flags, choices, seconds, hertz) => {
  workIn(talk({ clips: SOUNDS }));
  const { out } = await twopop(['render', 'a.json', '-o', 'out.wav', ...flags]);
  expect(out).toContain(`The path takes the choices "${choices.join('", "')}".`);
  const [samples] = (await sound('out.wav')).channels;
  expect(samples.length).toBe(Math.round(seconds * 48000));
  expect(frequency(samples, 48000, 0.22, 0.38)).toBeCloseTo(hertz, -1);
});

test('subtitles and markers have the times of the path', async () => {
  workIn(talk());
  const { text, choices } = await json('export a.json --format vtt --choose no,again,no');
  expect(choices).toEqual(['no', 'again', 'no', 'leave']);
  expect(text.match(/^.*\n.*(?= -->)/gm)).toEqual(['refuse\n00:00:00.200', 'refuse#2\n00:00:00.700']);
  expect((await twopop('export a.json --format audacity')).out).toBe('0.600000\t0.600000\tjoined\n');
});

test.each([
  ['--choose nope', {}, /"answer" has no choice "nope"/],
  ['--choose no,leave,leave', {}, /"leave" is left over/],
  ['', { jumps: [{ at: 0.7, goTo: 0.5 }] }, /path of the choices "no" never ends/],
])('render %s says why the path does not fit, and writes nothing', async (flags, fields, message) => {
  workIn(talk(fields));
  const result = await twopop(`render a.json -o out.wav ${flags}`);
  expect(result).toMatchObject({ status: 1, err: expect.stringMatching(message) });
  expect(listing()).not.toContain('out.wav');
});

test('check sums up the questions, and the paths that take every choice', async () => {
  workIn(talk({ clips: SOUNDS }));
  const { problems, summaries } = await json('check a.json');
  expect(problems).toEqual([]);
  expect(summaries[0].questions).toMatchObject([
    { name: 'answer', default: 'no', choices: [{ goTo: 0.2 }, { name: 'no', goTo: 0.4 }] },
    { name: 'more' },
  ]);
  const taken = new Set(summaries[0].paths.flatMap(({ choices }) => choices));
  expect(taken).toEqual(new Set(['no', 'Yes, I will', 'leave', 'again']));
  expect((await twopop('check a.json')).out).toMatch(/0\.200 +0\.400 +answer: no \(default\)/);
});

test.each([
  [{ yes: 0.4 }, 0, { severity: 'warning', code: 'unreachable-branch' }],
  [{ jumps: [{ at: 0.35, goTo: 0.25 }] }, 1, { severity: 'error', code: 'endless-loop', path: 'tracks[1].jumps[0]' }],
])('check reports the branches of %j', async (fields, status, problem) => {
  workIn(talk(fields));
  expect(await json('check a.json')).toMatchObject({ status, problems: [problem] });
});

test('check finds clipping in a branch that is not the default, and none between two branches', async () => {
  const loud = (src, at) => ({ src, at, gainDb: 3 });
  const alone = Math.max(...tone(900, 0.01).channels[0]) * 10 ** (3 / 20);
  expect([alone < 1, 2 * alone > 1]).toEqual([true, true]);
  // The first clip runs on into the other branch, where the jump cuts it off.
  workIn(talk({ clips: [loud('high.wav', 0.2), loud('high.wav', 0.4)], again: 0.85 }));
  expect((await json('check a.json')).problems).toEqual([]);
  workIn(talk({ clips: [loud('low.wav', 0.2), loud('low.wav', 0.2)] }));
  const message = expect.stringMatching(/at 0\.[23]\d* s after choosing .*"Yes, I will", where/);
  expect((await json('check a.json')).problems).toMatchObject([{ code: 'clipping', message }]);
});

test('a clip that carries on past the end is not reported as cut off', async () => {
  const files = talk();
  files['a.json'].tracks.push(audioTrack([{ src: 'long.wav', at: 0 }], { carryOn: true }));
  workIn({ ...files, 'long.wav': tone(300, 3) });
  expect((await json('check a.json --no-mix')).problems).toEqual([]);
});
