import { defineTrack, Director, followChoices, SnapshotError } from 'twopop';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { ramp, rig, timelineOf } from '../../support/play.js';

const keys = (target, ...pairs) => ({
  type: 'property',
  target,
  keys: pairs.map(([at, value, ease]) => ({ at, value, ease })),
});
const state = (at, name) => ({ at, name, kind: 'state' });
const question = { name: 'answer', at: 1 };
const yesAndNo = [
  { name: 'yes', text: { en: "I'll go.", de: 'Ich gehe.' }, goTo: 'agree' },
  { name: 'no', text: 'Never.', goTo: 'refuse' },
];

/** A question at 1 s. `yes` plays from 1 to 2 s and `no` from 2 to 3 s. Both go on from 3 s, or from `after`. */
const fork = ({ wait, after = 'after', tracks = [], ...fields } = {}) => ({
  duration: 4,
  language: 'en',
  ...fields,
  tracks: [
    {
      type: 'marker',
      markers: [
        { name: 'agree', at: 1 },
        { name: 'refuse', at: 2 },
        { name: 'after', at: 3 },
      ],
    },
    { type: 'wait', waits: [{ ...question, choices: yesAndNo, ...wait }] },
    { type: 'jump', jumps: [{ at: 'refuse', goTo: after }] },
    { type: 'cue', cues: [state(0.5, 'a'), state(1, 'Y'), { at: 1.5, name: 'y' }, state(2, 'N'), state(3.5, 'z')] },
    ...tracks,
  ],
});

function asked(fields, options) {
  const play = rig(fields, options).start();
  play.run(1.2);
  return play;
}

function answered(choice, fields, options) {
  const play = asked(fields, options);
  play.director.choose(choice);
  return play;
}

describe('a question', () => {
  test('holds the story, and offers its choices in the language of the subtitles', () => {
    const { director } = asked(timelineOf(fork(), { subtitleLanguage: 'de' }));
    expect(director.state).toBe('waiting');
    expect(director.storyTime).toBe(1);
    expect(director.wait.choices.map(({ name, text, goTo }) => [name, text, goTo])).toEqual([
      ['yes', 'Ich gehe.', 1],
      ['no', 'Never.', 2],
    ]);
  });

  test.each([
    ['yes', 'aYyz', 2],
    ['no', 'aNz', 2],
  ])('answered with %s plays only that branch', (choice, cues, seconds) => {
    const play = answered(choice, fork());
    const from = play.frames.length;
    play.finish();
    expect(play.names).toBe(cues);
    expect(play.cues.at(-1).at).toBe(3.5);
    expect(play.frames.slice(from).reduce((sum, { delta }) => sum + delta, 0)).toBeCloseTo(seconds, 1);
    expect(play.director.choices).toEqual([choice]);
    expect(play.last.storyTime).toBe(4);
  });

  test('is not answered by release(), nor by a choice that it does not offer', () => {
    const { director } = asked(fork());
    director.release();
    expect(() => director.release('answer')).toThrow('Answer it with choose()');
    expect(() => director.choose('yse')).toThrow('The wait "answer" offers no choice "yse". Did you mean "yes"?');
    expect(director.state).toBe('waiting');
  });

  test('takes its default when its time is up, not counting a pause', () => {
    const play = asked(fork({ wait: { timeout: 1, default: 'no' } }));
    const taken = [];
    play.director.choice$.subscribe((choice) => taken.push(choice));
    play.director.pause();
    play.run(2);
    play.director.resume();
    play.run(0.7);
    expect(play.director.timeLeft).toBeCloseTo(0.1, 1);
    play.run(0.2);
    expect(taken).toEqual([{ name: 'no', wait: 'answer', timedOut: true }]);
  });

  test('leaves out a hidden choice, which cannot be taken even as the default', () => {
    const play = asked(fork({ wait: { timeout: 1, default: 'no' } }));
    play.director.hideChoice('no');
    expect(play.director.wait.choices.map(({ name }) => name)).toEqual(['yes']);
    expect(() => play.director.choose('no')).toThrow(RangeError);
    play.run(1);
    expect(play.director.choices).toEqual(['yes']);
  });

  test('whose choices are all hidden is released like any wait', () => {
    const { director } = asked(fork());
    for (const { name } of yesAndNo) director.hideChoice(name, 'answer');
    director.release();
    expect(director.choices).toEqual(['yes']);
  });

  test('that is answered in advance does not stop the story', () => {
    const play = rig(fork());
    expect(() => play.director.play({ choices: ['no', 'no'] })).toThrow('is left over');
    play.director.play({ choices: ['no'] });
    play.run(3.1);
    expect([play.names, play.last.state]).toEqual(['aNz', 'finished']);
  });

  test('that repeats a range plays to its end before the jump, or is left at once with a crossfade', () => {
    const looping = { at: 0.6, duration: 0.4 };
    const slow = answered('no', fork({ wait: looping }));
    expect(slow.step().storyTime).toBeLessThan(1);
    expect(slow.run(0.3).storyTime).toBeGreaterThan(2);

    const bind = { x: 0 };
    const tracks = [keys('x', [0, 0], [2, 0], [2, 10])];
    const quick = answered('no', fork({ wait: { ...looping, crossfade: 0.5 }, tracks }), { bind });
    expect(quick.director.storyTime).toBe(2);
    quick.run(0.25);
    expect(bind.x).toBeCloseTo(5, 0);
    quick.run(0.3);
    expect(bind.x).toBe(10);
  });
});

describe('what is jumped over', () => {
  const endOf = (choice, ...pairs) => {
    const bind = { door: 0 };
    const play = rig(fork({ tracks: [keys('door', ...pairs)] }), { bind });
    play.director.play({ choices: [choice] });
    const seen = new Set();
    while (play.step().state !== 'finished') seen.add(bind.door);
    return [bind.door, Math.max(...seen)];
  };

  test.each([
    ['keys inside the branch', [1.2, 0], [1.8, 90]],
    ['a movement that starts before the question', [0, 0], [1.5, 90]],
    ['a movement that ends with the branch', [1.2, 0], [2, 90]],
    ['a step', [0, 0, 'step'], [1, 0, 'step'], [1.5, 90]],
  ])('never opens a door that has %s', (_, ...pairs) => {
    expect(endOf('yes', ...pairs)[0]).toBe(90);
    expect(endOf('no', ...pairs)).toEqual([0, 0]);
  });

  test("does not pull a value towards the next branch's first key", () => {
    const pairs = [
      [1.2, 0],
      [1.5, 90],
      [2, 0],
      [2.5, -90],
    ];
    expect(endOf('yes', ...pairs)[0]).toBe(90);
    expect(endOf('no', ...pairs)).toEqual([-90, 0]);
  });

  test('has no first key that holds from the start', () => {
    const tracks = [keys('seen', ['agree', false]), keys('door', [1.2, 0], [1.8, 90], [2.5, 20])];
    const valuesAfter = (choice) => {
      const bind = { seen: true, door: 45 };
      const play = asked(fork({ tracks }), { bind });
      expect(bind).toEqual({ seen: true, door: 45 });
      play.director.choose(choice);
      play.step();
      return bind;
    };
    expect(valuesAfter('yes')).toEqual({ seen: false, door: 0 });
    expect(valuesAfter('no')).toEqual({ seen: true, door: 20 });
  });

  test.each([
    ['yes', { seen: false, door: 90 }, 1],
    ['no', { seen: true, door: -90 }, 0],
  ])('includes a key that is written as the end of its branch: %s', (choice, expected, fear) => {
    const tracks = [
      { type: 'marker', markers: [{ name: 'a', at: 1, to: 2 }] },
      keys('seen', [0, true], ['a.end', false]),
      keys('door', [1, 0], ['a.end', 90], [2.2, 0], [2.8, -90]),
      {
        type: 'rtpc',
        rtpc: 'fear',
        keys: [
          { at: 0, value: 0, ease: 'step' },
          { at: 'a.end', value: 1 },
        ],
      },
    ];
    const bind = { seen: true, door: 0 };
    const play = answered(choice, fork({ tracks, rtpcs: [{ name: 'fear' }] }), { bind });
    play.run(0.1);
    if (choice === 'no') expect(bind.door).toBe(0);
    play.run(1.5);
    expect([bind, play.director.rtpc('fear').value]).toEqual([expected, fear]);
  });

  test('sets no RTPC at the end of the shot that it is in', () => {
    const track = {
      type: 'rtpc',
      rtpc: 'fear',
      keys: [
        { at: 0, value: 0 },
        { at: 2.5, value: 1 },
      ],
    };
    const documents = { talk: { version: 1, ...fork({ tracks: [track], rtpcs: [{ name: 'fear' }] }) } };
    const timeline = timelineOf(
      { duration: 6, tracks: [{ type: 'sequence', clips: [{ src: 'talk', at: 0 }] }] },
      { documents },
    );
    const play = answered('yes', timeline);
    play.run(2.5);
    expect(play.director.rtpc('fear').value).toBe(0);
  });

  test('leaves a movement that spans all branches at its story time', () => {
    const bind = { x: 0 };
    const play = answered('no', fork({ tracks: [ramp('x', 4)] }), { bind });
    expect(play.run(0.5).storyTime).toBeCloseTo(bind.x, 9);
    expect(bind.x).toBeGreaterThan(2.4);
  });

  test('sets no RTPC, shows no line, makes no cut and leaves no slow motion behind', () => {
    const timeline = timelineOf(
      fork({
        rtpcs: [{ name: 'fear' }],
        dilation: [{ at: 1.5, speed: 0.5 }],
        tracks: [
          {
            type: 'rtpc',
            rtpc: 'fear',
            keys: [
              { at: 1.2, value: 0 },
              { at: 1.5, value: 1 },
            ],
          },
          { type: 'dialogue', lines: [{ at: 1.5, duration: 1, text: 'Go.' }] },
          {
            type: 'camera',
            cuts: [
              { at: 0, camera: 'Wide' },
              { at: 1.5, camera: 'Close' },
            ],
          },
        ],
      }),
    );
    const { director, run } = answered('no', timeline);
    expect([run(0.2).timeScale, director.rtpc('fear').value, director.subtitles]).toEqual([1, 0, []]);
    expect(followChoices(timeline, ['no']).cuts.map(({ camera }) => camera)).toEqual(['Wide']);
    const other = answered('yes', timeline);
    expect([other.run(0.7).timeScale, other.director.subtitles]).toEqual([0.5, [timeline.lines[0]]]);
    other.run(1);
    expect([other.director.rtpc('fear').value, other.director.subtitles]).toEqual([1, []]);
  });

  test("is not played for a game's own track either", () => {
    const count = defineTrack({
      type: 'count',
      schema: v.looseObject({}),
      compile: () => [0.5, 1.5, 2.5],
      bind: (times, { bindNumber, isPlayed }) =>
        bindNumber('hits', (now) => times.filter((at) => at <= now && isPlayed(at)).length),
    });
    const bind = { hits: 0 };
    answered('no', timelineOf(fork({ tracks: [{ type: 'count' }] }), { trackTypes: [count] }), { bind }).finish();
    expect(bind.hits).toBe(2);
  });
});

describe('a jump back to the question', () => {
  const hub = () => fork({ after: 'answer', tracks: [keys('door', [1.2, 0], [1.8, 90])] });

  test('asks again, and keeps what the branch did', () => {
    const bind = { door: 0 };
    const play = answered('yes', hub(), { bind });
    play.run(1.5);
    expect([play.last.state, play.last.storyTime, play.director.wait.name, bind.door]).toEqual([
      'waiting',
      1,
      'answer',
      90,
    ]);
    play.director.choose('no');
    play.finish();
    expect([play.names, bind.door, play.director.choices]).toEqual(['aYyNz', 90, ['yes', 'no']]);
  });

  test('does not apply the key of an RTPC that starts another branch at the time of the question', () => {
    const track = {
      type: 'rtpc',
      rtpc: 'fear',
      keys: [
        { at: 0, value: 0, ease: 'step' },
        { at: 1, value: 1 },
      ],
    };
    const back = { type: 'jump', jumps: [{ at: 3, goTo: 'answer' }] };
    const play = answered('no', fork({ tracks: [track, back], rtpcs: [{ name: 'fear' }] }));
    expect([play.run(1.5).state, play.director.rtpc('fear').value]).toEqual(['waiting', 0]);
  });

  test('is saved with its history, at any frame', () => {
    const whole = rig(hub(), { bind: { door: 0 } }).start();
    const answers = ['yes', 'yes', 'no'];
    while (whole.director.state !== 'finished') {
      const bind = { door: 0 };
      const rest = rig(hub(), { bind });
      rest.director.restore(JSON.parse(JSON.stringify(whole.director.save())));
      rest.start();
      expect(bind.door).toBeCloseTo(whole.director.options.bind.door, 6);
      while (rest.step(250).state !== 'finished')
        if (rest.director.wait) rest.director.choose(answers[rest.director.choices.length]);
      expect(whole.names + rest.names).toBe('aYyYyNz');
      if (whole.director.wait) whole.director.choose(answers[whole.director.choices.length]);
      whole.step(130);
    }
  });

  test('that has no way out repeats for ever, with a warning', () => {
    const play = rig({
      duration: 3,
      tracks: [
        { type: 'jump', jumps: [{ at: 2, goTo: 1 }] },
        { type: 'cue', cues: [{ at: 1.5, name: 'a' }] },
      ],
    }).start();
    expect(play.run(10.25).storyTime).toBeCloseTo(1.25, 6);
    expect([play.names.length, play.codes]).toEqual([9, ['endless-loop']]);
    play.director.skip();
    expect(play.director.state).toBe('skipped');
  });
});

describe('skipping', () => {
  test('stops at a question that has no answer, and then follows the choice', () => {
    const play = rig(fork()).start();
    play.director.skip();
    play.director.skip();
    expect([play.director.state, play.director.wait.name, play.names]).toEqual(['waiting', 'answer', 'a']);
    play.director.choose('yes');
    play.director.skip();
    expect([play.director.state, play.names, play.director.storyTime]).toEqual(['skipped', 'aYz', 4]);
  });

  test('a line fires the state cues in it, and stops at a wait', () => {
    const lines = [
      { at: 0.2, duration: 0.4, text: 'One.' },
      { at: 0.6, duration: 1, text: 'Two.' },
    ];
    const play = rig(fork({ tracks: [{ type: 'dialogue', lines }] })).start();
    play.director.skipLine();
    expect(play.director.storyTime).toBe(0);
    play.run(0.3);
    play.director.skipLine();
    expect([play.director.storyTime, play.cues]).toMatchObject([expect.closeTo(0.6), [{ name: 'a', skipped: true }]]);
    play.director.skipLine();
    expect([play.director.storyTime, play.director.state]).toEqual([1, 'waiting']);
  });
});

describe('a seek', () => {
  test('into a branch makes the choice that leads there, and a seek back undoes it', () => {
    const bind = { door: 0 };
    const play = rig(fork({ tracks: [keys('door', [1.2, 0], [1.8, 90])] }), { bind }).start();
    const after = (seconds) => {
      play.director.seek(seconds);
      return [play.step(0).storyTime, play.director.choices, bind.door, play.director.state];
    };
    expect(after(1.9)).toEqual([1.9, ['yes'], 90, 'playing']);
    expect(after(3.5)).toEqual([3.5, ['yes'], 90, 'playing']);
    expect(after(2)).toEqual([2, ['no'], 0, 'playing']);
    expect(after(3.5)).toEqual([3.5, ['no'], 0, 'playing']);
    expect(after(1)).toEqual([1, [], 0, 'waiting']);
  });

  test('shows a part that nothing leads to', () => {
    const bind = { x: 0 };
    const play = rig({ tracks: [ramp('x', 4), { type: 'jump', jumps: [{ at: 1, goTo: 3 }] }] }, { bind });
    play.director.seek(2);
    expect([play.start().last.storyTime, bind.x]).toEqual([2, 2]);
    expect(play.finish()).toBeCloseTo(2, 1);
  });
});

test('a loop of the whole timeline asks again on each pass', () => {
  const play = rig(fork());
  play.director.loop = true;
  play.start();
  for (const choice of ['yes', 'no']) {
    play.run(3.5);
    play.director.choose(choice);
  }
  play.run(3.5);
  expect(play.names).toBe('aYyzaNza');
});

test('a wait beyond a question can be released before that question is answered', () => {
  const play = asked(fork({ tracks: [{ type: 'wait', waits: [{ name: 'loaded', at: 3.2 }] }] }));
  play.director.release('loaded');
  const other = rig(play.director.timeline);
  other.director.restore(play.director.save());
  for (const each of [play, other.start()]) {
    each.director.choose('no');
    expect(each.run(2.1).state).toBe('finished');
  }
});

test('a snapshot keeps the hidden choices and the time left, and is refused if its choices are gone', () => {
  const fields = fork({ wait: { timeout: 1, default: 'no' } });
  const { director } = asked(fields);
  director.hideChoice('yes');
  const other = rig(fields);
  other.director.restore(director.save());
  other.start();
  expect([other.director.wait.choices.length, other.director.timeLeft]).toEqual([1, director.timeLeft]);

  director.choose('no');
  const patched = new Director(timelineOf(fork({ wait: { choices: [yesAndNo[0]] } })));
  expect(() => patched.restore(director.save())).toThrow(SnapshotError);
});

test('the compiler warns of a branch that nothing leads to', () => {
  const { warnings } = timelineOf(fork({ wait: { choices: [yesAndNo[0]] } }));
  expect(warnings).toMatchObject([{ code: 'unreachable-branch', path: ['tracks', 2, 'jumps', 0] }]);
  expect(warnings[0].message).toContain('from 2 s to 3 s, so the branch "refuse" never plays');
  expect(timelineOf(fork()).warnings).toEqual([]);
});

test('followChoices leaves a loop that the defaults lead into', () => {
  const timeline = followChoices(timelineOf(fork({ after: 'answer' })));
  expect([timeline.cues.map(({ name }) => name).join(''), timeline.duration, timeline.waits]).toEqual(['aYyNz', 4, []]);
});

test("slow motion in a branch that is jumped over does not lengthen the tail of a shot's real-time sound", () => {
  const wind = {
    version: 1,
    tracks: [{ type: 'audio', mode: 'realtime', clips: [{ src: 'wind', at: 0, loop: true }] }],
  };
  const tracks = [{ type: 'sequence', clips: [{ src: 'wind', at: 0, duration: 1, soundTail: 0.5 }] }];
  const timeline = timelineOf(fork({ tracks, dilation: [{ from: 1, to: 2, speed: 0.5 }] }), { documents: { wind } });
  expect(['yes', 'no'].map((choice) => followChoices(timeline, [choice]).audio[0].clips[0].duration)).toEqual([2, 1.5]);
});

test.each([1.5, 2.5])('a dilation key at %s s holds only until its branch joins the other', (at) => {
  expect(timelineOf(fork({ dilation: [{ at, speed: 0.5 }] })).dilationAt(3.5)).toBe(1);
});

test('a wrong argument for a choice gets an error that says what to pass', () => {
  const { director } = asked(fork());
  expect(() => director.hideChoice('yes', 's/answer')).toThrow('no wait "s/answer". Did you mean "answer"?');
  for (const choice of [0, director.wait.choices[0]]) expect(() => director.choose(choice)).toThrow('Pass the name');
});
