import { DocumentError, timelineFrom } from 'twopop';
import { loadTimeline } from 'twopop/audio';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { srcFrom } from '../../../lib/compiler/index.ts';
import { rig, timelineOf } from '../../support/play.js';

const doc = (...tracks) => ({ version: 1, tracks });
const sequence = (...clips) => ({ type: 'sequence', clips });
const keys = (target, ...pairs) => ({ type: 'property', target, keys: pairs.map(([at, value]) => ({ at, value })) });
const cues = (...list) => ({ type: 'cue', cues: list.map(([at, name]) => ({ at, name, kind: 'state' })) });
const compile = (tracks, documents, options) => timelineOf({ tracks }, { documents, ...options });
const twoShots = sequence({ id: 's1', src: 'a', at: 1 }, { id: 's2', src: 'b', at: 's1.end' });

function problemsOf(work) {
  try {
    work();
  } catch (error) {
    if (error instanceof DocumentError) return error.problems;
    throw error;
  }
  return [];
}

describe('times', () => {
  const talk = doc({
    type: 'dialogue',
    lines: [{ id: 'warn', at: 0.5, speaker: 'Speaker', text: 'Run!', audio: 'warn.wav' }],
  });

  test('a longer take lengthens its shot, and moves the later shots and what the parent has timed from it', () => {
    const first = { id: 's1', src: 'shots/a.json', at: 0 };
    const tracks = [sequence(first, { ...first, id: 's2', at: 's1.end' }), cues(['s2/warn.end', 'blast'])];
    const timesWith = (seconds) => {
      const timeline = compile(tracks, { 'shots/a.json': talk }, { audioLengths: { 'shots/warn.wav': seconds } });
      return [timeline.shots[1].at, timeline.cues[0].at, timeline.duration];
    };
    expect(timesWith(1)).toEqual([1.5, 3, 3]);
    expect(timesWith(2)).toEqual([2.5, 5, 5]);
  });

  test("a shot's slow motion multiplies its parent's, and ends with the shot", () => {
    const a = { version: 1, duration: 2, dilation: [{ at: 1, speed: 0.5 }] };
    const fields = {
      duration: 5,
      dilation: [{ from: 0, to: 2.5, speed: 0.25 }],
      tracks: [sequence({ src: 'a', at: 1 })],
    };
    const timeline = timelineOf(fields, { documents: { a } });
    expect([1.5, 2.2, 2.7, 3].map(timeline.dilationAt)).toEqual([4, 8, 2, 1]);
  });

  test('a cue at the end of a shot fires, and one at a trim belongs to the later part', () => {
    const a = doc(cues([1, 'a'], [2, 'b']));
    const timeline = compile([sequence({ src: 'a', at: 0, duration: 1 }, { src: 'a', at: 5, offset: 1 })], { a });
    expect(timeline.cues.map(({ at, name }) => [at, name])).toEqual([
      [5, 'a'],
      [6, 'b'],
    ]);
  });

  test('a cast renames the targets, the speaker and the stem', () => {
    const a = doc(...talk.tracks, keys('Speaker.x', [0, 7]), {
      type: 'camera',
      cuts: [{ at: 0, camera: 'Cam', lookAt: 'Speaker/Head' }],
    });
    const fields = {
      speakers: { Ada: 'Dr Ada' },
      tracks: [sequence({ id: 's', src: 'a', at: 0, cast: { Speaker: 'Ada' } })],
    };
    const timeline = timelineOf(fields, { documents: { a }, audioLengths: { 'warn.wav': 1 } });
    expect(timeline.lines).toMatchObject([{ id: 'warn', shot: 's', speaker: 'Ada', speakerName: 'Dr Ada' }]);
    expect([timeline.audio[0].name, timeline.cuts[0].lookAt]).toEqual(['Ada', 'Ada/Head']);
    const bind = { Ada: { x: 0 } };
    rig(timelineFrom(structuredClone(timeline)), { bind }).start();
    expect(bind.Ada.x).toBe(7);
  });
});

describe('poses', () => {
  const documents = { a: doc(keys('x', [0, 1], [1, 2]), keys('y', [0, 5])), b: doc(keys('x', [0, 3], [1, 4])) };

  test('a shot affects nothing before it starts and keeps its last pose, in any order of seeks', () => {
    const bind = { x: -1, y: -1 };
    const play = rig(timelineOf({ duration: 4, tracks: [twoShots] }, { documents }), { bind });
    const expected = { 0.5: [-1, -1], 1.5: [1.5, 5], 2: [3, 5], 3.5: [4, 5] };
    for (const time of [0.5, 3.5, 1.5, 2, 0.5, 2, 3.5, 0.5]) {
      play.director.seek(time);
      play.step();
      expect([bind.x, bind.y]).toEqual(expected[time]);
    }
  });

  test('the game may move an object before its shot and after it', () => {
    const bind = { x: 0, y: 0 };
    const play = rig(compile([twoShots], documents), { bind }).start();
    for (const seconds of [0.5, 2]) {
      play.run(seconds);
      bind.y = 9;
      play.step();
      expect(bind.y).toBe(9);
    }
  });

  test('a track beneath a shot takes over again only when it moves', () => {
    const bind = { x: 0, y: 0 };
    const play = rig(compile([keys('x', [0, 10], [3, 10], [4, 20]), sequence({ src: 'a', at: 1 })], documents), {
      bind,
    });
    play.start();
    expect([0.5, 1, 1, 1].map((seconds) => play.run(seconds) && bind.x)).toEqual(
      [10, 1.5, 2, 15].map((x) => expect.closeTo(x)),
    );
  });

  test('a trimmed shot shows what its own earlier shots have left', () => {
    const bind = { x: 0, y: 0 };
    rig(compile([sequence({ src: 'act', at: 0, offset: 2.5 })], { ...documents, act: doc(twoShots) }), {
      bind,
    }).start();
    expect(bind).toEqual({ x: 3.5, y: 5 });
  });

  test("an RTPC follows a shot's keys from its start, and then holds", () => {
    const a = {
      ...doc({
        type: 'rtpc',
        rtpc: 'fear',
        keys: [
          { at: 0, value: 0.5 },
          { at: 1, value: 1 },
        ],
      }),
      rtpcs: [{ name: 'fear' }],
    };
    const play = rig(
      timelineOf({ duration: 4, tracks: [sequence({ src: 'a', at: 1 })] }, { documents: { a } }),
    ).start();
    expect([0.5, 1, 1].map((seconds) => play.run(seconds) && play.director.rtpc('fear').value)).toEqual(
      [0, 0.75, 1].map((x) => expect.closeTo(x)),
    );
  });
});

describe('sound', () => {
  const music = (fields) =>
    doc({ type: 'audio', name: 'music', ...fields, clips: [{ src: 'm.wav', at: 0, loop: true }] });
  const shots = (count, fields) =>
    sequence(...Array.from({ length: count }, (_, at) => ({ src: 'a', at, duration: 1, ...fields })));

  test('the tracks of 100 shots share one stem', () => {
    const { audio } = compile([shots(100)], { a: music() });
    expect(audio.map(({ name, clips }) => [name, clips.length])).toEqual([['music', 100]]);
  });

  test('a lead and a tail let the sound run over the cuts', () => {
    const clip = { src: 'a', at: 2, offset: 1, duration: 1, soundLead: 0.5, soundTail: 0.25 };
    const timeline = compile([sequence(clip)], { a: music() });
    expect(timeline.audio[0].clips).toMatchObject([{ at: 1.5, offset: 0.5, duration: 1.75 }]);
  });

  test('music that carries on is continued by later shots that have it too', () => {
    expect(compile([shots(3)], { a: music({ carryOn: true }) }).audio).toMatchObject([
      { mode: 'realtime', clips: [{ at: 0, duration: undefined }] },
    ]);
  });
});

describe('branches made of shots', () => {
  const branch = (name) => doc(cues([0, name], [1, name.toUpperCase()]));
  const tracks = [
    sequence(
      { id: 'ask', src: 'q', at: 0 },
      { id: 'yes', src: 'y', at: 'ask.end' },
      { id: 'no', src: 'n', at: 'yes.end' },
    ),
    {
      type: 'wait',
      waits: [{ name: 'answer', at: 'ask.end', choices: ['yes', 'no'].map((name) => ({ name, goTo: name })) }],
    },
    { type: 'jump', jumps: [{ at: 'yes.end', goTo: 'no.end' }] },
  ];

  test.each([
    ['yes', 'qQyY'],
    ['no', 'qQnN'],
  ])('keep the cues at their first and last moments: %s', (choice, names) => {
    const play = rig(compile(tracks, { q: branch('q'), y: branch('y'), n: branch('n') })).start();
    play.run(1.5);
    play.director.choose(choice);
    play.finish();
    expect([play.names, play.codes]).toEqual([names, []]);
  });

  test("a jump to a shot's own end still takes the parent's jump there", () => {
    const y = { ...doc({ type: 'jump', jumps: [{ at: 0.5, goTo: 1 }] }), duration: 1 };
    const play = rig(compile(tracks, { q: branch('q'), y, n: branch('n') }));
    play.director.play({ choices: ['yes'] });
    expect([play.run(1.6).state, play.names]).toEqual(['finished', 'qQ']);
  });
});

describe('errors', () => {
  afterEach(() => vi.unstubAllGlobals());

  test('loadTimeline names the file and the line inside a shot, and a shot that is missing', async () => {
    const files = {
      '/main.json': JSON.stringify(doc(sequence({ src: 'shots/a.json', at: 0 }))),
      '/shots/a.json':
        '{ "version": 1, "tracks": [\n{ "type": "cue", "cues": [\n{ "name": "x", "at": "nowhere" }] }] }',
      '/other.json': JSON.stringify(doc(sequence({ src: 'gone.json', at: 0 }))),
    };
    vi.stubGlobal('fetch', async (url) => {
      const text = files[new URL(url).pathname];
      return new Response(text ?? '', { status: text ? 200 : 404 });
    });
    const error = await loadTimeline('http://localhost/main.json').catch((thrown) => thrown);
    expect(error.problems).toMatchObject([{ file: 'shots/a.json', line: 3, path: ['tracks', 0, 'cues', 0, 'at'] }]);
    expect(error.message).toContain('shots/a.json, line 3, column 22: tracks[0].cues[0].at is "nowhere"');
    await expect(loadTimeline('http://localhost/other.json')).rejects.toThrow(
      /clips\[0\]\.src is "gone.json".*could not be fetched/,
    );
  });

  test('a warning names its shot', () => {
    const { warnings } = compile([sequence({ src: 'a', at: 0 })], { a: { ...doc(cues([2, 'late'])), duration: 1 } });
    expect(warnings).toMatchObject([
      { file: 'a', path: ['tracks', 0, 'cues', 0, 'at'], message: expect.stringMatching(/^a: The cue/) },
    ]);
  });

  test('a cycle is listed', () => {
    const documents = { 'x/a': doc(sequence({ src: 'b', at: 0 })), 'x/b': doc(sequence({ src: 'a', at: 0 })) };
    const [problem] = problemsOf(() => compile([sequence({ src: 'x/a', at: 0 })], documents));
    expect([problem.file, problem.message]).toEqual([
      'x/b',
      expect.stringContaining('"x/a" contains "x/b" contains "x/a"'),
    ]);
  });

  test('nesting that multiplies is refused before anything is placed', () => {
    const tenOf = (src) => doc(sequence(...Array.from({ length: 10 }, (_, at) => ({ src, at }))));
    const documents = Object.fromEntries(Array.from({ length: 30 }, (_, depth) => [depth, tenOf(String(depth + 1))]));
    const problems = problemsOf(() => compile(tenOf('0').tracks, { ...documents, 30: doc() }));
    expect(problems).toMatchObject([{ message: expect.stringContaining('more than 20000 tracks in all') }]);
  });
});

test.each([
  ['shots/a.json', '../audio/x.ogg', 'audio/x.ogg'],
  ['a.json', '../../x.ogg', '../../x.ogg'],
  ['shots/a.json?v=1/2', './x y.ogg', 'shots/x y.ogg'],
  ['shots/a.json', '/x.ogg', '/x.ogg'],
  ['https://cdn.example/s/a.json', '/x.ogg', 'https://cdn.example/x.ogg'],
  ['https://cdn.example/s/a.json', '../x.ogg', 'https://cdn.example/x.ogg'],
  ['shots/a.json', 'data:audio/wav;base64,AA', 'data:audio/wav;base64,AA'],
])('in the shot %s, %s is %s', (shot, src, expected) => {
  expect(srcFrom(shot, src)).toBe(expected);
});
