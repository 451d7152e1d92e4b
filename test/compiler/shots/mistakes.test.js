import { compileTimeline } from 'twopop';
import { expect, test } from 'vitest';

const lines = { type: 'dialogue', lines: ['q', 'a', 'b', 'z'].map((id, at) => ({ id, at, duration: 1, text: id })) };
const question = (...choices) => ({
  type: 'wait',
  waits: [{ name: 'w', at: 'q.end', choices: choices.map((goTo) => ({ name: goTo, goTo })) }],
});
const jump = { type: 'jump', jumps: [{ at: 'a.end', goTo: 'z' }] };
const cue = (at) => ({ type: 'cue', cues: [{ at, name: 'reward' }] });
const sequence = (clip) => ({ type: 'sequence', clips: [{ id: 's', at: 0, ...clip }] });
const documents = {
  talk: { version: 1, tracks: [lines] },
  wide: { version: 1, tracks: [{ type: 'camera', cuts: [{ at: 0, camera: 'Wide' }] }] },
};
const warningsOf = (...tracks) => compileTimeline({ version: 1, tracks }, { documents }).warnings;
const saying = (words) => expect.stringContaining(words);

test('a cue that is timed from one branch and lies in the next gives a warning', () => {
  const branches = [lines, question('a', 'b'), jump];
  for (const at of ['a.end+0.2', 'a+1', 'a+1.5'])
    expect(warningsOf(...branches, cue(at))).toMatchObject([
      { code: 'out-of-order', path: ['tracks', 3, 'cues', 0, 'at'], message: saying('not in the branch of "a"') },
    ]);
  for (const at of ['a.end', 'a.end-0.2', 'b', 'b.end+0.2', 2.2]) expect(warningsOf(...branches, cue(at))).toEqual([]);
});

test('a question that is asked is not named as the part that never plays', () => {
  const wait = { name: 'w', at: 1, choices: [{ name: 'on', goTo: 2 }] };
  const cut = { type: 'camera', cuts: [{ at: 1.5, camera: 'Wide' }] };
  expect(warningsOf({ type: 'wait', waits: [wait] })).toEqual([]);
  expect(warningsOf({ type: 'wait', waits: [wait] }, cut)).toMatchObject([{ message: saying('the cut to "Wide"') }]);
});

test('a shot with only a cut gives a warning until it has a duration', () => {
  expect(warningsOf(sequence({ src: 'wide' }))).toMatchObject([{ message: saying('"s" has no length') }]);
  expect(warningsOf(sequence({ src: 'wide', duration: 2 }))).toEqual([]);
});

test('a soundLead gives a warning until it has an offset to play', () => {
  expect(warningsOf(sequence({ src: 'talk', at: 1, soundLead: 0.5 }))).toMatchObject([
    { path: ['tracks', 0, 'clips', 0, 'soundLead'], message: saying('"offset" of 0.5 s') },
  ]);
  expect(warningsOf(sequence({ src: 'talk', at: 1, soundLead: 0.5, offset: 0.5 }))).toEqual([]);
});

test("a time that names a shot's line without the shot gets the whole time suggested", () => {
  expect(() => warningsOf(sequence({ src: 'talk' }), cue('q.end'))).toThrow('Did you mean "s/q.end"?');
});

test('a jump with a "to" gets "goTo" suggested', () => {
  expect(() => warningsOf({ type: 'jump', jumps: [{ at: 1, to: 2 }] })).toThrow('Did you mean "goTo"?');
});
