import { AnimationClip, NumberKeyframeTrack, BoxGeometry, Mesh, PerspectiveCamera, Scene } from 'three';
import { Director, polledClock, TimeScale } from 'twopop';
import { bindScene } from 'twopop/three';
import { describe, expect, test } from 'vitest';
import { cueTrack, ramp, timelineOf } from '../../../support/play.js';

/** Directors with no sound, each a second long. Their frames are 300 ms apart, so no end falls on a frame. */
function setUp(documents, options) {
  const bind = { x: -1 };
  const directors = documents.map(
    (fields) => new Director(timelineOf({ duration: 1, tracks: [ramp('x', 1)], ...fields }), { bind, ...options }),
  );
  let nowMs = 0;
  const step = (order = directors, ms = 300) => {
    nowMs += ms;
    return order.map((director) => director.update(nowMs));
  };
  const steps = (count, order) => Array.from({ length: count }, () => step(order)).at(-1);
  return { bind, directors, step, steps, states: () => directors.map(({ state }) => state) };
}

describe.each([
  ['first', (directors) => directors],
  ['last', (directors) => directors.toReversed()],
])('when the play that ends is updated %s', (_, ordered) => {
  test('the frame in which it ends shows the next play, with the time that is left over', async () => {
    const { bind, directors, steps, states } = setUp([{}, {}]);
    const [first, second] = directors;
    const outcomes = [first.play(), second.play({ after: first })];
    steps(4, ordered(directors));
    expect(states()).toEqual(['playing', 'queued']);
    expect(bind.x).toBeCloseTo(0.9);

    const frames = ordered(steps(1, ordered(directors)));
    expect(frames.map(({ state }) => state)).toEqual(['finished', 'playing']);
    expect([bind.x, frames[0].delta, frames[1].delta]).toEqual([0.2, 0.1, 0.2].map((value) => expect.closeTo(value)));
    steps(3, ordered(directors));
    expect(await Promise.all(outcomes)).toEqual(['finished', 'finished']);
  });

  test('no frame has the gameplay camera, and a queued play leaves the scene alone', () => {
    const scene = new Scene();
    const [wide, close] = ['Wide', 'Close'].map((name) => Object.assign(new PerspectiveCamera(), { name }));
    const box = Object.assign(new Mesh(new BoxGeometry()), { name: 'Box' });
    scene.add(wide, close, box);
    const stage = bindScene(scene);
    const cutTo = (camera) => ({ type: 'camera', cuts: [{ at: 0, camera }] });
    const moves = { type: 'property', target: 'Box.position.x', keys: [{ at: 0, value: 7 }] };
    const { directors, step } = setUp([{ tracks: [cutTo('Wide')] }, { tracks: [cutTo('Close'), moves] }], {
      bind: stage,
    });
    void directors[0].play();
    void directors[1].play({ after: directors[0] });
    const seen = [[stage.camera.name, box.position.x]];
    for (let frame = 0; frame < 6; frame++) {
      step(ordered(directors));
      seen.push([stage.camera.name, box.position.x]);
    }
    expect(seen).toEqual([...Array(5).fill(['Wide', 0]), ...Array(2).fill(['Close', 7])]);
  });

  test('the cues at both ends fire once and in order, and the subtitles and the time scale change in that frame', () => {
    const timeScale = new TimeScale();
    const says = (text) => ({ type: 'dialogue', lines: [{ at: 0, duration: 1, text }] });
    const slow = { dilation: [{ from: 0, to: 1, speed: 0.5 }] };
    const { directors, steps } = setUp(
      [{ tracks: [cueTrack(1), says('One')] }, { ...slow, tracks: [cueTrack(0), says('Two')] }],
      { timeScale },
    );
    const cues = [];
    directors.forEach((director, index) => director.cue$.subscribe((cue) => cues.push([index, cue.lateSeconds])));
    const shown = () => [timeScale.value, ...directors.flatMap(({ subtitles }) => subtitles.map(({ text }) => text))];
    void directors[0].play();
    void directors[1].play({ after: directors[0] });
    steps(4, ordered(directors));
    expect([shown(), cues]).toEqual([[1, 'One'], []]);
    steps(1, ordered(directors));
    expect(shown()).toEqual([0.5, 'Two']);
    steps(1, ordered(directors));
    expect(cues).toEqual([0, 1].map((index) => [index, expect.closeTo(0.2)]));
  });

  test('one long frame passes through a chain of three', () => {
    const { directors, step, states } = setUp([{}, {}, {}]);
    directors.forEach((director, index) => void director.play({ after: directors[index - 1] }));
    step(ordered(directors));
    step(ordered(directors), 2500);
    expect([...states(), directors[2].storyTime]).toEqual(['finished', 'finished', 'playing', expect.closeTo(0.5)]);
  });
});

test("a queued play tells the mixer where its sounds will be, and takes neither the listener nor the scene's pose", () => {
  const scene = new Scene();
  const box = Object.assign(new Mesh(new BoxGeometry()), { name: 'Box' });
  scene.add(box, Object.assign(new PerspectiveCamera(), { name: 'Wide' }));
  const lift = (name, y) => new AnimationClip(name, 1, [new NumberKeyframeTrack('.position[y]', [0, 1], [y, y])]);
  const stage = bindScene(scene, { animations: [lift('Low', 1), lift('High', 5)] });
  const tracks = (clip, x) => [
    { type: 'camera', cuts: [{ at: 0, camera: 'Wide' }] },
    { type: 'animation', target: 'Box', clips: [{ clip, at: 0, duration: 1 }] },
    { type: 'property', target: 'Box.position.x', keys: [{ at: 0, value: x }] },
    { type: 'audio', space: { source: 'Box' }, clips: [{ src: 'hum', at: 0 }] },
  ];
  const placed = [];
  const place = (_, { listener, sources }) => placed.push([listener.isKnown, ...sources[0].values.slice(0, 2)]);
  const audio = { open: () => undefined, place };
  const { directors, steps } = setUp([{ tracks: tracks('Low', 2) }, { tracks: tracks('High', 7) }], {
    bind: stage,
    audio,
  });
  void directors[0].play();
  steps(2);
  void directors[1].play({ after: directors[0] });
  expect([placed.at(-1), box.position.x, box.position.y]).toEqual([[false, 7, 5], 2, 1]);
  steps(3);
  expect(placed.at(-1)).toEqual([true, 7, 5]);
});

test("another engine's sound is started at the join, and the picture changes on that frame", () => {
  const calls = [];
  const record = (name) => () => void calls.push(name);
  const audio = polledClock({
    positionMs: () => 0,
    play: record('play'),
    pause: record('pause'),
    stop: record('stop'),
  });
  const { bind, directors, steps } = setUp([{}]);
  directors.push(new Director(directors[0].timeline, { audio, bind }));
  directors.forEach((director, index) => void director.play({ after: directors[index - 1] }));
  steps(4);
  expect(calls).toEqual([]);
  steps(1);
  expect([calls, bind.x]).toEqual([['play'], expect.closeTo(0.2)]);
});

test('with revert, the second play puts back what the first one found', () => {
  const { bind, directors, steps } = setUp([{}, {}], { revert: true });
  void directors[0].play();
  void directors[1].play({ after: directors[0] });
  steps(5);
  expect(bind.x).toBeCloseTo(0.2);
  steps(3);
  expect(bind.x).toBe(-1);
});

test('a skip starts the next play at once, before any update', () => {
  const { bind, directors, steps, states } = setUp([{}, {}]);
  void directors[0].play();
  void directors[1].play({ after: directors[0] });
  steps(2);
  directors[0].skip();
  expect([...states(), bind.x]).toEqual(['skipped', 'playing', 0]);
});

test.each(['stop', 'dispose'])('%s() stops all the plays that are queued behind', async (method) => {
  const { directors, steps } = setUp([{}, {}, {}]);
  const outcomes = directors.map((director, index) => director.play({ after: directors[index - 1] }));
  steps(2);
  directors[0][method]();
  expect(await Promise.all(outcomes)).toEqual(['stopped', 'stopped', 'stopped']);
});

test('a play starts at once after one that is over, and waits for one that has not begun', () => {
  const { directors, steps, states } = setUp([{}, {}, {}]);
  void directors[1].play({ after: directors[0] });
  steps(9);
  expect(states()).toEqual(['idle', 'queued', 'idle']);
  void directors[0].play();
  steps(5);
  void directors[2].play({ after: directors[0] });
  expect(states()).toEqual(['finished', 'playing', 'playing']);
});

test('stopping a queued play leaves the play before it alone', async () => {
  const { directors, steps, states } = setUp([{}, {}]);
  void directors[0].play();
  const outcome = directors[1].play({ after: directors[0] });
  directors[1].stop();
  steps(5);
  expect([await outcome, ...states()]).toEqual(['stopped', 'finished', 'stopped']);
});

test('a queued play that is skipped fires its state cues, and gives its place to the next', () => {
  const opens = { type: 'cue', cues: [{ at: 0.5, name: 'open', kind: 'state' }] };
  const { directors, steps, states } = setUp([{}, { tracks: [opens] }, {}]);
  const cues = [];
  directors[1].cue$.subscribe(({ name }) => cues.push(name));
  directors.forEach((director, index) => void director.play({ after: directors[index - 1] }));
  directors[1].skip();
  expect([cues, states()]).toEqual([['open'], ['playing', 'skipped', 'queued']]);
  steps(5);
  expect(directors[2].storyTime).toBeCloseTo(0.2);
});

test('a queued play that is paused shows its first frame when its turn comes, and waits for resume()', () => {
  const { bind, directors, steps, states } = setUp([{}, {}]);
  void directors[0].play();
  void directors[1].play({ after: directors[0] });
  directors[1].pause();
  steps(7);
  expect([...states(), bind.x]).toEqual(['finished', 'paused', 0]);
  directors[1].resume();
  steps(2);
  expect(bind.x).toBeCloseTo(0.3);
});

test('a seek sets where a queued play starts, and a snapshot holds that place', () => {
  const { bind, directors, steps } = setUp([{}, {}]);
  void directors[0].play();
  void directors[1].play({ after: directors[0] });
  directors[1].seek(0.5);
  steps(2);
  expect([bind.x, directors[1].save().storyTime]).toEqual([expect.closeTo(0.3), 0.5]);
  steps(3);
  expect(bind.x).toBeCloseTo(0.7);
});

test('a wait at the start of a queued play is announced only when its turn comes', () => {
  const { directors, steps } = setUp([{}, { tracks: [{ type: 'wait', waits: [{ name: 'door', at: 0 }] }] }]);
  void directors[0].play();
  void directors[1].play({ after: directors[0] });
  steps(4);
  expect([directors[1].state, directors[1].wait]).toEqual(['queued', undefined]);
  steps(1);
  expect([directors[1].state, directors[1].wait.name]).toEqual(['waiting', 'door']);
});

test('skipLine() does nothing on a queued play, which has not begun its line', () => {
  const speaks = { type: 'dialogue', lines: [{ at: 0, duration: 0.5, text: 'Hello' }] };
  const { directors, steps } = setUp([{}, { tracks: [speaks] }]);
  void directors[0].play();
  void directors[1].play({ after: directors[0] });
  steps(1);
  directors[1].skipLine();
  expect(directors[1].storyTime).toBe(0);
});

test('a director refuses to wait for itself, for a circle, or for what is not a director', () => {
  const { directors, states } = setUp([{}, {}, {}]);
  const [first, second, third] = directors;
  expect(() => first.play({ after: first })).toThrow(/cannot play after itself/);
  const outcome = second.play({ after: first });
  void third.play({ after: second });
  expect(() => first.play({ after: third })).toThrow(/itself waiting for this one/);
  expect(() => first.play({ after: outcome })).toThrow(/must be another Director/);
  expect(states()).toEqual(['idle', 'queued', 'queued']);
});

test('an observer is told of the queued play and of its turn, and a tool can repeat both', () => {
  const { directors, step, steps } = setUp([{}, {}, {}]);
  const [first, second, copy] = directors;
  const seen = [];
  second.observe({ onCommand: (command) => seen.push(command), onTurn: (turn) => seen.push(turn) });
  void first.play();
  void second.play({ after: first });
  steps(5);
  expect(seen).toEqual([
    { name: 'play', isQueued: true },
    { lateSeconds: expect.closeTo(0.2), isSoundScheduled: false },
  ]);

  const control = copy.takeControl();
  void control.queue();
  expect(step([copy])[0].state).toBe('queued');
  control.takeTurn(seen[1]);
  expect(step([copy])[0].storyTime).toBe(second.storyTime);
});
