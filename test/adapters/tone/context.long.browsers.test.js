import * as THREE from 'three';
import * as Tone from 'tone';
import { HeardTime } from 'twopop';
import { createMixer } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import { insertEffects, shareContext } from 'twopop/tone';
import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { openContext, playThrough } from '../../support/browsers/browser.js';
import { timelineOf } from '../../support/play.js';
import { load, openMixer, openToneContext, RATE, recordAll, script, sounds, timePageBy, until } from './rig.js';

const isFirefox = inject('browser') === 'firefox';
const steady = timelineOf({
  duration: 0.4,
  tracks: [{ type: 'audio', name: 'voice', clips: [{ src: 'steady', at: 0 }] }],
});

/** Counts the readings that can freeze Firefox, without making them. */
function watchDangerousReadings() {
  const spies = [
    vi.spyOn(AudioContext.prototype, 'getOutputTimestamp').mockReturnValue({}),
    vi.spyOn(AudioContext.prototype, 'outputLatency', 'get').mockReturnValue(0),
  ];
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
  return () => spies.flatMap((spy) => spy.mock.calls).length;
}

const orders = {
  async 'Tone, with a synth on it'() {
    await openToneContext();
    const synth = new Tone.Synth();
    const mixer = createMixer({ context: shareContext({ Tone, THREE }), load, limiter: true });
    return { synth, mixer, listener: new THREE.AudioListener() };
  },
  async 'the mixer'() {
    const mixer = createMixer({ context: await openContext(), load, limiter: true });
    shareContext({ Tone, THREE, context: mixer.context });
    return { synth: new Tone.Synth(), mixer, listener: new THREE.AudioListener() };
  },
  async 'three.js'() {
    THREE.AudioContext.setContext(await openContext());
    const listener = new THREE.AudioListener();
    const mixer = createMixer({ context: shareContext({ Tone, context: listener.context }), load, limiter: true });
    return { synth: new Tone.Synth(), mixer, listener };
  },
};

test.each(Object.keys(orders))(
  'when %s came first, all three sound on one context, and an effect changes a stem',
  async (first) => {
    const readings = isFirefox ? watchDangerousReadings() : () => 0;
    const { synth, mixer, listener } = await orders[first]();
    const { context } = mixer;
    timePageBy(context);
    await mixer.preload(steady);
    const sound = new THREE.PositionalAudio(listener);
    // The usual HRTF panner is silent until the browser has loaded its filters, which can outlast the sound.
    sound.panner.panningModel = 'equalpower';
    const buffer = context.createBuffer(1, RATE, RATE);
    buffer.getChannelData(0).fill(0.5);
    listener.updateMatrixWorld();
    insertEffects(mixer.stem('voice'), new Tone.Gain(0.5), new Tone.Filter(5000));
    const recording = await recordAll(mixer.output, synth, listener.getInput());

    sound.setBuffer(buffer).play();
    // A release on the last event of an envelope needs cancelAndHoldAtTime, which Firefox lacks.
    synth.set({ envelope: { attack: 0.125, sustain: 1 } }).triggerAttackRelease('A4', 0.125, Tone.now());
    const { outcome, codes, rows } = await playThrough(steady, { audio: mixer, audioTimeout: 60 });
    const [mixed, ...others] = await recording();

    expect([outcome, codes, rows.at(-1).driver, readings()]).toEqual(['finished', [], 'audio', 0]);
    const [{ start, end }] = sounds(mixed);
    expect(mixed[Math.round(((start + end) / 2) * RATE)]).toBeCloseTo(0.25, 3);
    for (const signal of others) expect(sounds(signal)[0].peak).toBeGreaterThan(0.1);
    expect(Tone.getTransport().context.rawContext).toBe(context);
  },
);

test('the listener is left as the browser made it, so three.js still moves it', async () => {
  const context = await openContext();
  shareContext({ Tone, context });
  expect(Object.keys(context.listener)).toEqual([]);
});

// Only Chromium has true stamps.
test.runIf(inject('browser') === 'chromium')("heard time on Tone's wrapper is that of the output stamps", async () => {
  const context = await openToneContext();
  const heardTime = new HeardTime(context);
  const errors = [];
  while (errors.length < 20) {
    const nowMs = await new Promise(requestAnimationFrame);
    const heard = heardTime.at(nowMs);
    const { contextTime, performanceTime } = context._nativeAudioContext.getOutputTimestamp();
    if (heard > 0.15) errors.push(Math.abs(heard - contextTime - (nowMs - performanceTime) / 1000));
  }
  expect(errors.sort((a, b) => a - b)[10]).toBeLessThan(0.003);
});

test.skipIf(isFirefox)(
  "effects come out of a stem in mid-play, on Tone's rawContext given straight to the mixer",
  async () => {
    await openToneContext();
    const mixer = createMixer({ context: Tone.getContext().rawContext, load });
    timePageBy(mixer.context);
    const remove = insertEffects(mixer.stem('voice'), new Tone.Volume(-20), new Tone.Gain(2));
    const recording = await recordAll(mixer.output);
    const long = timelineOf({
      duration: 4,
      tracks: [{ type: 'audio', name: 'voice', clips: [{ src: 'steady', at: 0 }] }],
    });
    let removedAt;
    const take = (_director, row) => ((removedAt = row.storyTime), remove());
    await playThrough(
      long,
      { audio: mixer, audioTimeout: 60 },
      script([0.1, take], [(row) => row.storyTime > removedAt + 0.3, (director) => director.stop()]),
    );
    await until(mixer.context, mixer.context.currentTime + 0.05);
    const [signal] = await recording();
    const heard = sounds(signal);
    const levels = [heard[0].start + 0.02, heard.at(-1).end - 0.02].map((time) => signal[Math.round(time * RATE)]);
    expect(levels).toEqual([expect.closeTo(0.1, 3), expect.closeTo(0.5, 3)]);
  },
);

test.skipIf(isFirefox)('what cannot be shared or inserted is refused with the fix', async () => {
  await openToneContext();
  const stray = new Tone.Gain();
  const mixer = await openMixer('the mixer');
  const stem = mixer.stem('voice');
  expect(() => insertEffects(stem, stray)).toThrow(/Gain is not on the mixer's context.*shareContext/);
  expect(() => insertEffects(stem, new Tone.Synth())).toThrow(/an input and an output/);
  expect(() => insertEffects(stem, mixer.context.createGain())).toThrow(/stem\.insert/);
  expect(() => insertEffects(mixer, new Tone.Gain())).toThrow(/mixer\.stem/);
  expect(() => shareContext(Tone)).toThrow(/needs \{ Tone \}/);
  expect(() => shareContext({ Tone, context: Tone.getContext() })).toThrow(/must be an AudioContext/);
  expect(() => createMixer({ context: Tone.getContext() })).toThrow(/rawContext/);
});

test.each(['Tone', 'the mixer'])(
  'on a context made by %s, a stem is panned for the camera, and reverberates',
  async (first) => {
    const mixer = await openMixer(first);
    timePageBy(mixer.context);
    const splitter = mixer.stem('voice').output.connect(mixer.context.createChannelSplitter(2));
    const sides = [0, 1].map((side) => splitter.connect(mixer.context.createGain(), side));
    const recording = await recordAll(...sides, mixer.stem('reverb').output);
    const gameCamera = new THREE.PerspectiveCamera();
    gameCamera.position.x = 9;
    const track = { type: 'audio', name: 'voice', space: { source: [3, 0, 0] }, clips: [{ src: 'steady', at: 0 }] };
    const timeline = timelineOf({ duration: 0.4, reverbZones: [{ decaySeconds: 0.1 }], tracks: [track] });
    await mixer.preload(timeline);
    await playThrough(timeline, {
      audio: mixer,
      bind: bindScene(new THREE.Scene(), { gameCamera }),
      waitForAudio: true,
    });
    const [left, right, reverb] = await recording();
    const [{ start }] = sounds(left);
    const frame = Math.round((start + 0.1) * RATE);
    // Twice the near distance, and all in one ear.
    expect([left[frame], right[frame]]).toEqual([expect.closeTo(0.25 * Math.SQRT2, 2), expect.closeTo(0, 2)]);
    expect(sounds(reverb).length).toBeGreaterThan(0);
  },
);
