import { Audio } from 'three';
import { threeAudioClock } from 'twopop/three';
import { describe, expect, test, vi } from 'vitest';
import { stubGestures, VirtualContext } from '../engines/virtual-page.js';
import { cueTrack, largest, rewinds, rig } from '../../support/play.js';

const soundOn = (context) => new Audio({ context, getInput: () => context.destination });

/** Each frame's `error` is the picture minus the sample at the ear, in story seconds; NaN in silence. */
function soundRig(fields, { buffer = { duration: 20 }, loading, settings, ...device } = {}) {
  const gesture = stubGestures();
  const context = new VirtualContext(device);
  const sound = Object.assign(soundOn(context), { buffer, ...settings });
  const audio = threeAudioClock(sound, loading);
  const play = rig({ duration: 10, ...fields }, { audio }, context);
  const { step } = play;
  play.step = (ms) => Object.assign(step(ms), { error: play.last.storyTime - context.heard });
  context.advance(500);
  const expectInStep = () => expect(play.last).toMatchObject({ driver: 'audio', error: expect.closeTo(0, 4) });
  const sounded = (fromBlock = 0) => context.blocks.slice(fromBlock).flat();
  return Object.assign(play.start(), { context, sound, audio, gesture, expectInStep, sounded });
}

test.each([24, 60, 240].flatMap((fps) => [0.02, 0.8].map((latency) => [fps, latency])))(
  'at %i frames a second and %s s of latency, the picture is on the sample at the ear through slow motion',
  (fps, outputLatency) => {
    const play = soundRig({ duration: 4, dilation: [{ from: 1, to: 2, speed: 0.25, ramp: 0.3 }] }, { outputLatency });
    const seconds = play.finish(fps);
    // The frame in which the sound starts, and the one that is clamped to the end, are only partly sound.
    const errors = play.frames
      .filter(({ storyTime }) => storyTime > 1 / fps && storyTime < 4)
      .map((frame) => frame.error);
    expect(largest(errors.filter(Number.isFinite))).toBeLessThan(0.002);
    expect(errors.filter(Number.isFinite).length).toBeGreaterThan(5 * fps);
    expect(Math.abs(seconds - outputLatency - play.director.timeline.runningTime(4))).toBeLessThan(0.15);
    expect([play.codes, rewinds(play.frames)]).toEqual([[], 0]);
  },
);

test('a jump sends the sound to where it lands, and what it jumps over is heard only for the latency', () => {
  const play = soundRig({ tracks: [{ type: 'jump', jumps: [{ at: 1, goTo: 6 }] }] }, { outputLatency: 0.05 });
  expect(play.run(2).storyTime).toBeCloseTo(6.9, 0);
  play.expectInStep();
  expect(play.sounded().filter((time) => time > 1.15 && time < 6)).toEqual([]);
  expect([play.codes, rewinds(play.frames)]).toEqual([[], 0]);
});

test('a live dilation slows the game when it is heard, not when it is asked for', () => {
  const play = soundRig({}, { outputLatency: 0.4 });
  play.run(1);
  play.director.setDilation(4);
  expect([play.run(0.3).timeScale, play.run(0.2).timeScale]).toEqual([1, 0.25]);
  play.expectInStep();
});

test('pauses lose and repeat no sound, and a seek holds until it is heard, in one voice', () => {
  const play = soundRig();
  for (let cycle = 0; cycle < 10; cycle++) {
    play.run(0.3);
    play.director.pause();
    play.run(0.2);
    play.director.resume();
  }
  play.run(0.3);
  play.expectInStep();
  const places = play.sounded();
  expect(largest(places.slice(1).map((place, i) => place - places[i]))).toBeLessThan(0.006);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  play.director.seek(7);
  play.director.seek(1);
  expect(play.run(0.1)).toMatchObject({ storyTime: 1, sync: 'holding' });
  play.run(0.3);
  play.expectInStep();
  expect([largest(play.context.blocks.map((voices) => voices.length)), play.codes]).toEqual([1, []]);
});

test('a seek during which the page is held up leaves the picture on the sound', () => {
  const play = soundRig();
  play.run(1);
  const { context, sound } = play;
  vi.spyOn(sound, 'play').mockImplementationOnce(
    (delay) => (context.advance(50), Audio.prototype.play.call(sound, delay)),
  );
  play.director.seek(5);
  play.run(1);
  play.expectInStep();
});

test('a loop as long as the buffer is heard in every pass, with no warning', () => {
  const play = soundRig({ duration: 1, tracks: [cueTrack(0.2)] }, { buffer: { duration: 1 } });
  play.director.loop = true;
  play.run(4);
  play.expectInStep();
  expect([play.names, play.codes]).toEqual(['aaaa', []]);
});

describe('sound that comes late', () => {
  test('a buffer that is set within the timeout is heard from its start', () => {
    const play = soundRig({}, { buffer: null });
    expect(play.run(1).state).toBe('loading');
    play.sound.setBuffer({ duration: 20 });
    play.run(0.5);
    play.expectInStep();
    expect([play.sounded()[0], play.codes]).toEqual([expect.closeTo(0, 2), []]);
  });

  test('a buffer that arrives after a stop is set, and not played', async () => {
    const stopped = soundRig({}, { buffer: null, loading: Promise.resolve({ duration: 20 }) });
    stopped.director.stop();
    expect(stopped.run(0.1).state).toBe('stopped');
    await Promise.resolve();
    expect([stopped.sound.buffer, stopped.sound.isPlaying]).toEqual([{ duration: 20 }, false]);
  });

  test('a buffer that misses the timeout joins the picture', () => {
    const late = soundRig({}, { buffer: null });
    late.run(3);
    late.sound.setBuffer({ duration: 20 });
    expect(late.run(1).storyTime).toBeCloseTo(2, 1);
    late.expectInStep();
    expect([late.sounded()[0] > 1, late.codes]).toEqual([true, ['audio-timeout']]);
  });

  test('a load that fails ends the wait', async () => {
    const play = soundRig({}, { buffer: null, loading: Promise.reject(new Error('404')) });
    await Promise.resolve();
    expect(play.run(1).storyTime).toBeCloseTo(1, 6);
    expect(play.warnings).toMatchObject([{ code: 'fetch-failed', message: expect.stringContaining('404') }]);
  });

  test('a blocked context is resumed inside the first gesture, and joins', () => {
    vi.stubGlobal('navigator', { userActivation: { hasBeenActive: false } });
    const play = soundRig({}, { state: 'suspended', isAllowed: false });
    expect(play.run(3).storyTime).toBeGreaterThan(2.5);
    play.context.isAllowed = true;
    play.gesture();
    expect(play.context.state).toBe('running');
    play.run(1);
    play.expectInStep();
    expect([play.sounded()[0] > 2.5, play.codes]).toEqual([true, ['autoplay-blocked']]);
  });
});

describe('a context that stops', () => {
  test.each([
    [{ state: 'suspended' }, { state: 'running' }],
    [{ state: 'interrupted' }, { state: 'running' }],
    [{ isMoving: false }, { isMoving: true }],
  ])('with %j is left behind, and plays nothing stale when it is back', (away, back) => {
    const play = soundRig({ tracks: [cueTrack(0.5, 2)] });
    play.run(1);
    Object.assign(play.context, away);
    expect(play.run(2).driver).toBe('fallback');
    const [blocks, shown] = [play.context.blocks.length, play.last.storyTime];
    Object.assign(play.context, back);
    expect(play.run(1).storyTime).toBeCloseTo(shown + 1, 1);
    play.expectInStep();
    expect([play.sounded(blocks)[0] > shown, play.names, play.codes.length]).toEqual([true, 'ab', 1]);
  });

  test.each([
    ['suspended', 'suspended'],
    ['interrupted', 'running'],
  ])('and is %s is %s after a gesture, since the game may have suspended it', (state, after) => {
    const play = soundRig();
    play.run(1);
    play.context.state = state;
    play.run(1);
    play.gesture();
    expect(play.context.state).toBe(after);
  });

  test('for good lets the scene end on time', () => {
    const play = soundRig({ duration: 2 }, { state: 'closed' });
    expect([play.finish(), play.codes]).toEqual([expect.closeTo(2, 6), ['audio-unavailable']]);
  });
});

test('the sound is left stopped and as it was found, and the next play is at normal speed', () => {
  const settings = { playbackRate: 2, detune: 300, loop: true, offset: 4, duration: 1 };
  const play = soundRig({ dilation: [{ at: 1, dilation: 4 }] }, { settings });
  play.run(2);
  play.expectInStep();
  play.director.skip();
  expect(play.sound).toMatchObject({ ...settings, isPlaying: false });
  expect(play.start().run(0.62).storyTime).toBeCloseTo(0.5, 1);
  play.expectInStep();
});

test('what is no sound on a buffer is refused, with the fix', () => {
  const context = new VirtualContext();
  expect(() => threeAudioClock(context)).toThrow('THREE.Audio');
  expect(() => threeAudioClock(soundOn(context).setNodeSource(context.createGain()))).toThrow('mediaClock');
  expect(() => threeAudioClock(soundOn(context), { duration: 1 })).toThrow('setBuffer');
});

test('the reason for silence says that the picture waits, when it does', () => {
  const context = new VirtualContext({ state: 'interrupted', isAllowed: false });
  const audio = threeAudioClock(Object.assign(soundOn(context), { buffer: { duration: 20 } }));
  const messages = [false, true].map((waitForAudio) => {
    const play = rig({ duration: 10 }, { audio, waitForAudio }, context).start();
    play.run(0.1);
    return play.warnings[0].message;
  });
  expect(messages).toEqual(
    ['so the picture runs on frame time', 'so the picture waits'].map(
      (consequence) =>
        `The AudioContext is suspended or interrupted, ${consequence}. The sound joins when the context resumes.`,
    ),
  );
});
