import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cueTrack, largest, rewinds, rig, timelineOf } from '../../support/play.js';
import { clockFile, errorsMs, mixerRig, settle, TestDevice } from '../../support/virtual-device.js';

const drivers = (play) => [...new Set(play.frames.map((frame) => frame.driver))];
const isInStep = (play) => play.last.driver === 'audio' && largest(errorsMs(play.frames.slice(-20))) < 0.1;

function gate() {
  let open;
  const promise = new Promise((resolve) => (open = resolve));
  return { promise, open: (value) => (open(value), settle()) };
}

describe('audioOffset', () => {
  test('moves the picture against the sound during play, with no rewind and no fault', async () => {
    const play = await mixerRig({ duration: 20 }).begin();
    play.run(1);
    for (const seconds of [0.9, -0.2, 0.035, 0]) {
      play.mixer.audioOffset = seconds;
      expect(errorsMs([play.run(2)])[0]).toBeCloseTo(-1000 * seconds, 1);
    }
    expect([rewinds(play.frames), play.codes, drivers(play)]).toEqual([0, [], ['audio']]);
  });

  test.each([120, NaN, '0.1'])('of %s is refused, with the unit', (value) => {
    expect(() => (createMixer().audioOffset = value)).toThrow(/from -1 to 1 seconds/);
  });
});

describe('a processor that fails', () => {
  test('is started again where it should be, with its loop and its dilation, and the picture sees nothing', async () => {
    const play = mixerRig({ duration: 9 }, { mode: 'varispeed' });
    play.director.loop = { from: 1, to: 1.7 };
    play.director.setDilation(2);
    (await play.begin()).run(4);
    play.device.crash();
    play.run(1.5);
    expect(largest(play.frames.slice(-90).map((frame) => frame.delta - 1 / 120))).toBeLessThan(1e-6);
    expect([isInStep(play), drivers(play), play.codes]).toEqual([true, ['audio'], ['audio-restarted']]);
    expect(play.device.context.nodes.size).toBe(1);
  });

  test('again and again is not restarted any more, and the scene finishes', async () => {
    const play = await mixerRig({ duration: 3 }, { waitForAudio: true }).begin();
    for (let crash = 0; crash < 4; crash++) {
      play.run(0.2);
      play.device.crash();
    }
    expect(play.finish()).toBeLessThan(3.1);
    expect([play.codes, play.device.output.at(-4000)]).toEqual([['audio-restarted', 'audio-unavailable'], 0]);
  });

  test('permanently ends the plan, so that no more notes are scheduled', async () => {
    const play = await mixerRig({ duration: 30 }).begin();
    for (let crash = 0; crash < 4; crash++) {
      play.run(0.2);
      play.device.crash();
    }
    play.run(0.2);
    play.director.pause();
    const { currentTime } = play.device.context;
    expect(play.director.status.play.playback.plan.spans(currentTime + 1, currentTime + 2)).toEqual([]);
  });
});

test('a file that is late does not keep the others silent, and joins them without a click', async () => {
  const late = gate();
  const clips = ['clock', 'late'].map((src) => ({ src, at: 0 }));
  const load = (src) => (src === 'late' ? late.promise : clockFile(9));
  const play = await mixerRig({ duration: 9 }, { clips, load, audioTimeout: 0.5 }).begin();
  play.run(2);
  expect([isInStep(play), play.warnings]).toMatchObject([true, [{ message: expect.stringContaining('("late")') }]]);
  const before = play.device.output.length;
  await late.open({ sampleRate: 8000, channels: [0, 1].map(() => new Float32Array(9 * 8000).fill(1)) });
  expect(errorsMs([play.run(1)])[0]).toBeCloseTo(-1000, 0);
  const after = play.device.output.slice(before - 1);
  expect(largest(after.slice(1).map((sample, i) => sample - after[i]))).toBeLessThan(0.03);
});

test('a join that a dropout delays is made again, so that the picture does not have to wait for it', async () => {
  const device = new TestDevice({ blocked: true, latency: 0.3, dropouts: [{ at: 2.5, duration: 0.2 }] });
  const play = await mixerRig({ duration: 9 }, { device }).begin();
  const { storyTime } = play.run(2);
  device.gesture();
  expect([play.run(2).storyTime, isInStep(play)]).toEqual([expect.closeTo(storyTime + 2, 6), true]);
});

describe('a stream that starves', () => {
  const streamed = (options) => mixerRig({ duration: 30 }, { mixing: { streamAbove: 1 }, ...options });
  const untilHeld = (play) => {
    while (play.step().sync !== 'holding') expect(play.last.state).toBe('playing');
  };

  test('at the start holds the first frame, and loses no sound', async () => {
    const play = streamed({ device: Object.assign(new TestDevice(), { starved: true }) });
    expect((await play.begin()).run(1)).toMatchObject({ state: 'loading', storyTime: 0 });
    play.device.starved = false;
    play.run(1);
    expect([isInStep(play), play.codes, play.device.output.find(Boolean)]).toEqual([true, [], Math.fround(1 / 8000)]);
  });

  test('for a moment makes the picture hold', async () => {
    const play = await streamed().begin();
    play.run(1);
    play.device.starved = true;
    untilHeld(play);
    expect(play.last.storyTime).toBeGreaterThan(6);
    play.run(0.1);
    play.device.starved = false;
    play.run(1);
    expect([isInStep(play), drivers(play), play.codes]).toEqual([true, ['audio'], []]);
  });

  test('for long is left behind, silent, while the other stems play on, and joins when it has caught up', async () => {
    const tracks = [{ type: 'audio', clips: [{ src: 'hum', at: 0, loop: true }] }];
    const load = (src) =>
      src === 'hum' ? { sampleRate: 8000, channels: [new Float32Array(800).fill(1)] } : clockFile(30);
    const play = await mixerRig({ duration: 30, tracks }, { load, mixing: { streamAbove: 1 } }).begin();
    play.run(1);
    play.device.starved = true;
    untilHeld(play);
    const { storyTime } = play.last;
    expect(play.run(3)).toMatchObject({ storyTime: expect.closeTo(storyTime + 2.75, 1), sample: 1 });
    play.device.starved = false;
    expect([errorsMs([play.run(1)])[0], play.codes]).toEqual([expect.closeTo(-1000, 0), ['audio-starved']]);
  });
});

describe('waitForAudio', () => {
  test.each([
    ['suspended', (device, off) => (device.state = off ? 'suspended' : 'running'), 'audio-suspended'],
    ['interrupted', (device, off) => (device.state = off ? 'interrupted' : 'running'), 'audio-suspended'],
    ['frozen', (device, off) => (device.frozen = off), 'audio-stalled'],
    ['starved', (device, off) => (device.starved = off), 'audio-starved'],
  ])('holds the picture while the sound is %s, and none of either is lost', async (_, set, code) => {
    const play = await mixerRig({ duration: 30 }, { waitForAudio: true, mixing: { streamAbove: 1 } }).begin();
    play.run(1);
    set(play.device, true);
    const { storyTime } = play.run(10);
    expect(play.run(5)).toMatchObject({ storyTime, state: 'loading', sync: 'holding', delta: 0 });
    set(play.device, false);
    expect(play.run(1)).toMatchObject({ state: 'playing', storyTime: expect.closeTo(storyTime + 0.95, 0) });
    expect([isInStep(play), drivers(play)]).toEqual([true, ['audio']]);
    expect(play.warnings).toMatchObject([{ code, message: expect.stringContaining('the picture waits') }]);
  });

  test('is still loading after a seek that is made while it waits', async () => {
    const device = Object.assign(new TestDevice(), { starved: true });
    const play = await mixerRig({ duration: 30 }, { device, waitForAudio: true, mixing: { streamAbove: 1 } }).begin();
    device.starved = false;
    play.run(1);
    device.starved = true;
    play.run(10);
    play.director.seek(20);
    play.run(3);
    expect(new Set(play.frames.slice(-190).map((frame) => frame.state))).toEqual(new Set(['loading']));
  });

  test('holds the first frame for a gesture and for every file', async () => {
    const late = gate();
    const options = { device: new TestDevice({ blocked: true }), load: () => late.promise, waitForAudio: true };
    const play = await mixerRig({ duration: 9, tracks: [cueTrack(0)] }, options).begin();
    play.run(5);
    play.device.gesture();
    expect([play.run(5).state, play.names]).toEqual(['loading', '']);
    await late.open(clockFile(9));
    expect([play.run(1).storyTime, play.names, isInStep(play)]).toEqual([expect.closeTo(0.95, 1), 'a', true]);
  });

  test.each([
    ['a closed context', (play) => (play.device.state = 'closed')],
    ['a disposed mixer', (play) => play.mixer.dispose()],
  ])('does not wait for %s', async (_, lose) => {
    const play = await mixerRig({ duration: 3 }, { waitForAudio: true }).begin();
    play.run(1);
    play.device.state = 'suspended';
    play.run(1);
    lose(play);
    expect(play.finish()).toBeCloseTo(4.05, 1);
    expect(play.codes).toEqual(['audio-suspended', 'audio-unavailable']);
  });
});

describe('a hidden tab', () => {
  function stubPage() {
    const page = Object.assign(new EventTarget(), { hidden: false });
    vi.stubGlobal('document', page);
    return (hidden) => Object.assign(page, { hidden }).dispatchEvent(new Event('visibilitychange'));
  }

  test.each([
    [false, 7],
    [true, 2],
  ])('with pauseWhenHidden %s, 5 s of it leave the scene at %s s', async (pauseWhenHidden, storyTime) => {
    const hide = stubPage();
    const play = await mixerRig({ duration: 9 }, { pauseWhenHidden }).begin();
    play.run(1);
    hide(true);
    play.device.advance(5000);
    hide(false);
    expect([play.run(1).storyTime, isInStep(play), play.codes]).toEqual([expect.closeTo(storyTime, 0), true, []]);
  });

  test("neither ends the game's own pause, nor is ended by it", () => {
    const hide = stubPage();
    hide(true);
    const { director } = rig({ duration: 9 }, { pauseWhenHidden: true }).start();
    const acts = [() => director.resume(), () => director.pause(), () => hide(false), () => director.resume()];
    expect(acts.map((act) => (act(), director.state))).toEqual(['paused', 'paused', 'paused', 'playing']);
  });

  test('is listened for only during a play', () => {
    stubPage();
    const removed = vi.spyOn(globalThis.document, 'removeEventListener');
    const director = new Director(timelineOf({ duration: 9 }), { pauseWhenHidden: true });
    onTestFinished(() => director.dispose());
    void director.play();
    director.skip();
    expect(removed).toHaveBeenCalledOnce();
  });
});
