import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { joinedPlays, level, RATE, spanOf } from '../../../support/joined-plays.js';
import { largest, timelineOf } from '../../../support/play.js';
import { mono, tone } from '../../../support/render.js';
import { measureTone, UNBROKEN } from '../../../support/steady-tone.js';
import { settle, TestDevice } from '../../../support/virtual-device.js';

const files = { one: level(1, 0.5), two: level(2, 0.5), three: level(3, 0.5), tone: tone(310, 2, RATE) };
const track = (src, clip, mode = 'varispeed') => ({ type: 'audio', mode, clips: [{ src, at: 0, ...clip }] });
const plays = (src, ...more) => ({ tracks: [track(src), ...more] });

async function startJoined(documents, options) {
  const rig = await joinedPlays(documents, files, options);
  const [first, second] = rig.directors;
  rig.directors.forEach((director, index) => void director.play({ after: rig.directors[index - 1] }));
  return { ...rig, first, second };
}

/** The number of frames between the last sample of the file `one` and the first of `two`. */
function gapOf({ output }) {
  const { first } = spanOf(output, 2);
  return first - spanOf(output.slice(0, first), 1).last - 1;
}

test.each(['before', 'after'])(
  'with no frames, three plays join on the sample if a node is rendered %s its leader',
  async (order) => {
    const { device, directors } = await joinedPlays([plays('one'), plays('two'), plays('three')], files);
    const indices = order === 'after' ? [0, 1, 2] : [2, 1, 0];
    for (const index of indices) void directors[index].play({ after: directors[index - 1] });
    device.advance(1700);
    const { first } = spanOf(device.output, 1);
    const expected = [1, 2, 3].flatMap((value) => Array(RATE / 2).fill(value));
    expect(device.output.slice(first, first + expected.length)).toEqual(expected);
  },
);

describe.each(['stretch', 'varispeed', 'realtime', 'trigger'])('a tone in the mode %s', (mode) => {
  test.each([
    ['ends with the timeline', { duration: 0.503 }],
    ['is cut off by the end of the timeline', {}],
  ])('is unbroken across a join if its clip %s', async (_, clip) => {
    const { device, run } = await startJoined([
      { duration: 0.503, tracks: [track('tone', clip, mode)] },
      { duration: 0.5, tracks: [track('tone', { offset: 0.503 }, mode)] },
    ]);
    run(1.1);
    expect(measureTone(device.output, { hz: 310, seconds: 0.95, sampleRate: RATE }).error).toBeLessThan(UNBROKEN);
  });
});

test('a sound at the start keeps its attack, even if the end cuts off another sound', async () => {
  const { device, directors, run } = await joinedPlays(
    [
      { duration: 0.5, tracks: [track('tone')] },
      { duration: 0.1, tracks: [track('hit')] },
    ],
    { ...files, hit: mono([4], RATE) },
  );
  directors.forEach((director, index) => void director.play({ after: directors[index - 1] }));
  run(0.7);
  expect(largest(device.output)).toBeCloseTo(4, 3);
});

test.each([
  ['ahead of the audio thread', { displayLead: 0.06, device: { latency: 0 } }],
  ['behind the audio thread', { device: { latency: 0.2 } }],
])('the picture goes through the join at an even pace when it is %s', async (_, options) => {
  const { device, run, warnings } = await startJoined([plays('one'), plays('two')], options);
  const frames = run(1.3).filter(([{ storyTime }, { state }]) => storyTime > 0.2 && state !== 'finished');
  const times = frames.map(([first, second]) => first.storyTime + second.storyTime);
  const steps = times.slice(1).map((time, index) => time - times[index] - 1 / 60);
  expect(largest(steps)).toBeLessThan(0.001);
  expect(new Set(frames.flat().map(({ driver }) => driver))).toEqual(new Set(['audio']));
  expect(new Set(frames.map(([, { state }]) => state))).toEqual(new Set(['queued', 'playing']));
  expect([gapOf(device), spanOf(device.output, 2).first - spanOf(device.output, 1).first]).toEqual([0, RATE / 2]);
  expect(warnings).toEqual([]);
});

describe('the join stays on the sample when the first play', () => {
  const wait = (fields) => ({ type: 'wait', waits: [{ name: 'door', at: 0.2, ...fields }] });
  const question = wait({ choices: [{ name: 'short', goTo: 0.4 }, { name: 'long' }] });
  test.each([
    ['is paused', [], (first) => first.pause(), (first) => first.resume()],
    ['seeks', [], (first) => first.seek(0.1), (first) => first.seek(0.3123)],
    ['changes its live dilation', [], (first) => first.setDilation(3, { ramp: 0.1 }), (first) => first.setDilation(1)],
    ['waits', [wait()], () => undefined, (first) => first.release()],
    ['takes a choice', [question], () => undefined, (first) => first.choose('short')],
    ['loops', [], (first) => (first.loop = true), (first) => (first.loop = false)],
  ])('%s', async (_, tracks, change, changeBack) => {
    const { device, first, second, run } = await startJoined([plays('one', ...tracks), plays('two')]);
    run(0.15);
    change(first);
    run(0.35);
    expect(second.state).toBe('queued');
    changeBack(first);
    device.advance(1200);
    expect(gapOf(device)).toBe(0);
    expect(spanOf(device.output, 2).last - spanOf(device.output, 2).first + 1).toBe(RATE / 2);
  });
});

describe('when the audio thread has passed the join, but the picture has not', () => {
  async function startLate() {
    const rig = await startJoined([plays('one'), plays('two')], { device: { latency: 0.2 } });
    rig.run(0.62);
    expect([rig.second.state, rig.device.output.at(-1)]).toEqual(['queued', 2]);
    return rig;
  }

  test('a pause silences the next play too, and none of its sound is lost or repeated', async () => {
    const { device, first, second, run } = await startLate();
    first.pause();
    run(0.5);
    expect(largest(device.output.slice(-0.4 * RATE))).toBe(0);
    first.resume();
    run(1);
    // The fade-out at the pause and the fade-in after it add up to the sound that they share.
    expect(device.output.reduce((sum, sample) => sum + sample)).toBeCloseTo(1.5 * RATE, 0);
    expect(second.state).toBe('finished');
  });

  test('a seek back takes the next play back to its start, and it joins again', async () => {
    const { device, first, run } = await startLate();
    const seekFrame = device.output.length;
    first.seek(0.2);
    run(1.2);
    const output = device.output.slice(seekFrame + 100);
    expect([gapOf({ output }), spanOf(output, 2).last - spanOf(output, 2).first + 1]).toEqual([0, RATE / 2]);
  });

  test.each([0, 1])('a seek of the next play %i frames before its turn is heard', async (frames) => {
    const { device, first, second, run } = await startLate();
    while (first.storyTime < 0.5 - (frames + 1) / 60) run(1 / 60);
    expect(second.state).toBe('queued');
    const seekFrame = device.output.length;
    second.seek(0.1);
    if (frames === 0) first.update(device.nowMs + 20);
    run(1);
    expect(device.output.slice(seekFrame).filter((sample) => sample === 2).length).toBeGreaterThan(0.15 * RATE);
    expect(second.state).toBe('finished');
  });

  test('stop() silences both', async () => {
    const { device, first, run } = await startLate();
    first.stop();
    run(0.2);
    expect([largest(device.output.slice(-0.1 * RATE)), device.context.nodes.size]).toEqual([0, 0]);
  });
});

describe('when the picture has passed the end, but the audio thread has not', () => {
  const early = { displayLead: 0.06, device: { latency: 0 } };

  test('a seek of the next play starts its sound there', async () => {
    const { device, second, run, warnings } = await startJoined([plays('one'), plays('two')], early);
    while (second.state === 'queued') run(1 / 60);
    second.seek(0.25);
    run(0.4);
    expect(device.output.reduce((sum, sample) => sum + sample) / RATE).toBeCloseTo(0.5 + 2 * 0.25, 1.5);
    expect([second.state, ...warnings]).toEqual(['finished']);
  });

  test('a play that nothing follows is heard to its last sample, and is then freed', async () => {
    const { device, run } = await startJoined([plays('one')], early);
    run(0.7);
    expect([device.output.filter((sample) => sample === 1).length, device.context.nodes.size]).toEqual([RATE / 2, 0]);
  });
});

test('a handler that plays the first director again at its end leaves the join on the sample', async () => {
  const { device, first, second, run } = await startJoined([plays('one'), plays('two')], { device: { latency: 0.1 } });
  const subscription = first.state$.subscribe((state) => {
    if (state !== 'finished') return;
    subscription.unsubscribe();
    void first.play({ after: second });
  });
  run(1.8);
  const start = spanOf(device.output, 1).first;
  const expected = [1, 2, 1].flatMap((value) => Array(RATE / 2).fill(value));
  expect(device.output.slice(start, start + expected.length)).toEqual(expected);
});

test('after a skip, the sound of the next play starts in the next block', async () => {
  const { device, first, run } = await startJoined([plays('one'), plays('two')]);
  run(0.2);
  const skipFrame = device.output.length;
  first.skip();
  run(0.7);
  expect(device.output[skipFrame]).toBe(1 + 2);
  expect([spanOf(device.output, 2).last + 1 - skipFrame, device.context.nodes.size]).toEqual([RATE / 2, 0]);
});

test('a queued play that has been paused and resumed, or has been sent elsewhere, still starts on the sample', async () => {
  const { device, second, run } = await startJoined([plays('one'), plays('two')]);
  second.pause();
  run(0.1);
  second.resume();
  run(0.1);
  second.seek(0.25);
  run(0.8);
  expect(spanOf(device.output, 2).last - spanOf(device.output, 1).first + 1).toBe(0.75 * RATE);
});

test('two mixers on one context join on the sample', async () => {
  const { device, directors, run } = await joinedPlays([plays('one')], files);
  const mixer = createMixer({ context: device.context, load: (src) => files[src], limiter: false });
  const timeline = timelineOf({ duration: 0.5, ...plays('two') });
  await mixer.preload(timeline);
  directors.push(new Director(timeline, { audio: mixer }));
  directors.forEach((director, index) => void director.play({ after: directors[index - 1] }));
  run(0.8);
  expect(gapOf(device)).toBe(0);
});

test('if the worklet of the first play is restarted, the join is still on the sample', async () => {
  const { device, run } = await startJoined([plays('one'), plays('two')]);
  run(0.2);
  device.crash();
  run(0.9);
  expect(gapOf(device)).toBe(0);
});

test.each(['its files are late', 'it plays in another context'])(
  'the picture joins on the frame, and no sound is lost, if %s',
  async (reason) => {
    const { device, directors } = await joinedPlays([plays('one')], files);
    const isLate = reason === 'its files are late';
    const other = isLate ? device : new TestDevice();
    const download = {};
    download.promise = new Promise((resolve) => (download.resolve = resolve));
    const mixer = createMixer({ context: other.context, load: () => download.promise, limiter: false });
    const [first] = directors;
    const second = new Director(timelineOf({ duration: 0.5, ...plays('two') }), { audio: mixer, displayLead: 0 });
    const step = () => {
      for (const each of new Set([device, other])) each.advance(35);
      for (const director of [second, first]) director.update(device.nowMs);
    };
    if (!isLate) download.resolve(files.two);
    await settle();
    void first.play();
    void second.play({ after: first });
    while (first.state !== 'finished') step();
    const pastEnd = device.heardContextTime - (spanOf(device.output, 1).last + 1) / RATE;
    expect(pastEnd).toBeGreaterThan(0.005);
    expect(second.storyTime).toBeCloseTo(pastEnd, 3);

    download.resolve(files.two);
    await settle();
    for (let frame = 0; frame < 25; frame++) step();
    expect(second.state).toBe('finished');
    expect(other.output.filter((sample) => sample === 2)).toHaveLength(RATE / 2);
  },
);

test.each([
  ['plays to its end if the picture is ahead by the display lead', 0, RATE / 2],
  ['is cut short if it has fallen behind the picture', 0.3, expect.toSatisfy((frames) => frames < 0.3 * RATE)],
])('when the picture finishes, the sound %s', async (_, stalledSeconds, expected) => {
  const options = { displayLead: 0.06, device: { latency: 0 } };
  const { device, first, run } = await startJoined([plays('one')], options);
  run(0.1);
  first.bypass = device.frozen = stalledSeconds > 0;
  run(stalledSeconds);
  device.frozen = false;
  run(1);
  expect(first.state).toBe('finished');
  expect(device.output.filter((sample) => sample > 0.5).length).toEqual(expected);
});
