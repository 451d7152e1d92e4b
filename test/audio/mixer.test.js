import { createMixer } from 'twopop/audio';
import { describe, expect, test, vi } from 'vitest';
import { cueTrack, largest, rewinds, rig } from '../support/play.js';
import { clockFile, errorsMs, mixerRig, settle, TestDevice } from '../support/virtual-device.js';

const clickFile = (seconds) => ({
  sampleRate: 8000,
  channels: [Float32Array.from({ length: seconds * 8000 }, (_, i) => (i % 8000 === 0 ? 1 : 0))],
});
const clickTimes = (device) =>
  device.output.flatMap((sample, frame) => (sample > 0.5 ? frame / device.context.sampleRate : []));

describe('in step', () => {
  test.each([
    [24, 0.02, 128],
    [60, 0.04, 128],
    [240, 0.6, 1536],
  ])(
    'at %i frames a second and %s s of latency, the picture is the sample at the ear',
    async (fps, latency, buffer) => {
      const play = await mixerRig(
        { duration: 9 },
        { device: new TestDevice({ latency, granularity: buffer / 8000 }) },
      ).begin();
      play.run(1.5, fps);
      play.step(700);
      play.run(1, fps);
      expect(largest(errorsMs(play.frames.filter((frame) => frame.state === 'playing')))).toBeLessThan(0.01);
      expect([play.last.driver, play.last.sync, play.codes]).toEqual(['audio', 'locked', []]);
      expect(play.last.storyTime).toBeGreaterThan(2);
    },
  );

  test('getSourcePlayPosition is the story time heard, without the display lead', async () => {
    const play = await mixerRig({ duration: 9 }, { displayLead: 0.03 }).begin();
    const { mixer, director, device } = play;
    expect(mixer.getSourcePlayPosition(director.playingId)).toBeUndefined();
    const { storyTime } = play.run(1);
    device.advance(3);
    const id = director.playingId;
    expect(mixer.getSourcePlayPosition(id)).toBeCloseTo(device.sample, 5);
    expect(storyTime - device.sample).toBeCloseTo(0.027, 5);
    expect(device.sample - mixer.getSourcePlayPosition(id, { extrapolate: false })).toSatisfy(
      (lag) => lag > 0 && lag <= 0.016,
    );
    director.stop();
    expect([mixer.getSourcePlayPosition(id), director.playingId]).toEqual([undefined, undefined]);
  });

  test('a gap before, between or after the clips is valid audio, and the duration ends the scene', async () => {
    const clips = [
      { src: 'clock', at: 1, duration: 0.5 },
      { src: 'clock', at: 2, duration: 0.5 },
    ];
    const play = await mixerRig({ duration: 5 }, { clips }).begin();
    expect(play.finish()).toBeLessThan(5.1);
    expect([new Set(play.frames.map((frame) => frame.driver)), play.codes]).toEqual([new Set(['audio']), []]);
  });

  test('audio that trails on is faded at the end, and its node is let go', async () => {
    const play = await mixerRig({ duration: 1 }).begin();
    expect(play.finish()).toBeLessThan(1.1);
    play.run(1);
    expect(largest(play.device.output)).toBeLessThan(1.03);
    expect(play.device.context.nodes.size).toBe(0);
  });

  test('with no frames for 10 s across slow motion, the audio follows the curve and the scene ends once', async () => {
    const clips = [0.5, 2.5, 3.5].map((at) => ({ src: 'click', at, duration: 0.1 }));
    const fields = { duration: 4, dilation: [{ from: 1, to: 1.5, speed: 0.1 }], tracks: [cueTrack(1.2, 4)] };
    const play = await mixerRig(fields, { clips, load: () => clickFile(1) }).begin();
    play.run(0.2);
    expect(play.step(10_000)).toMatchObject({ storyTime: 4, state: 'finished', timeScale: 1 });
    play.run(1);
    const [first, ...others] = clickTimes(play.device);
    expect(others.map((time) => time - first)).toEqual([expect.closeTo(6.5, 9), expect.closeTo(7.5, 9)]);
    expect([await play.outcome, play.names, play.codes]).toEqual(['finished', 'ab', []]);
  });

  test('after a 6 s stall, sounds have played on time and none bursts out late', async () => {
    const play = await mixerRig({ duration: 9 }, { load: () => clickFile(9) }).begin();
    play.run(0.5);
    play.step(6000);
    play.finish();
    const times = clickTimes(play.device);
    expect(times.map((time) => time - times[0])).toEqual(
      [0, 1, 2, 3, 4, 5, 6, 7, 8].map((time) => expect.closeTo(time, 9)),
    );
  });

  test('live dilation slows sound and picture together, and ambience not at all', async () => {
    const tracks = [{ type: 'audio', name: 'wind', mode: 'realtime', clips: [{ src: 'wind', at: 0 }] }];
    const play = await mixerRig({ duration: 20, tracks }).begin();
    play.mixer.stem('voice').mute = true;
    play.run(1);
    play.director.setDilation(4, { ramp: 0.5 });
    const slow = play.run(1);
    expect(play.run(1)).toMatchObject({
      timeScale: 0.25,
      storyTime: expect.closeTo(slow.storyTime + 0.25, 6),
      sample: expect.closeTo(slow.sample + 1, 4),
    });
    play.director.setDilation(1);
    Object.assign(play.mixer.stem('voice'), { mute: false, solo: true });
    play.run(2);
    expect(largest(errorsMs(play.frames.slice(-30)))).toBeLessThan(0.07); // half a sample
  });
});

describe('commands', () => {
  test('a 3 s hitch right after play or a seek is jumped over, with no sound played twice', async () => {
    const play = await mixerRig({ duration: 20 }).begin();
    for (const from of [0, 10]) {
      if (from > 0) play.director.seek(from);
      play.step(0);
      play.step(3000);
      expect(play.run(0.1).storyTime).toBeCloseTo(from + 3.05, 1);
    }
    expect([new Set(play.frames.map((frame) => frame.driver)), play.codes]).toEqual([new Set(['audio']), []]);
  });

  test('in bypass, a device that stalls is reported and never moved to the picture', async () => {
    const play = mixerRig({ duration: 20 });
    play.director.bypass = true;
    (await play.begin()).run(1);
    const before = play.step(1500).driftSeconds;
    play.device.frozen = true;
    play.run(0.4);
    play.device.frozen = false;
    expect([play.run(1).driftSeconds, play.codes]).toEqual([expect.closeTo(before + 0.4, 3), ['audio-stalled']]);
  });

  test('after a seek the picture holds until the new place is heard, never showing the old one', async () => {
    const play = await mixerRig(
      { duration: 9, tracks: [cueTrack(2, 3.1)] },
      { device: new TestDevice({ latency: 0.5 }) },
    ).begin();
    play.run(3.5);
    play.director.seek(1);
    expect(play.run(0.45)).toMatchObject({ storyTime: 1, sync: 'holding', driver: 'audio', state: 'playing' });
    expect(play.last.sample).toBeGreaterThan(3.1);
    play.run(1.5);
    expect(largest(errorsMs(play.frames.slice(-60)))).toBeLessThan(0.01);
    expect([play.names, play.codes]).toEqual(['aa', []]);
  });

  test('a hundred pauses add no offset, and lose or repeat no sound', async () => {
    const play = await mixerRig(
      { duration: 25 },
      { load: () => ({ sampleRate: 8000, channels: [new Float32Array(200_000).fill(1)] }) },
    ).begin();
    play.run(0.3);
    for (let cycle = 0; cycle < 100; cycle++) {
      play.director.pause();
      expect(play.run(0.1).delta).toBe(0);
      play.director.resume();
      play.run(0.15);
    }
    const heard = play.device.output.slice(0, Math.round(play.device.heardContextTime * 8000));
    expect(heard.reduce((a, b) => a + b) / 8000).toBeCloseTo(play.last.storyTime, 3);
    expect(largest(heard.slice(1000).map((sample, i) => sample - heard[999 + i]))).toBeLessThan(0.03);
    expect([rewinds(play.frames), play.codes]).toEqual([0, []]);
  });

  test('stop, then play from 5 s in one tick, is one voice and no earlier cue', async () => {
    const play = await mixerRig({ duration: 9, tracks: [cueTrack(2, 5.5)] }).begin();
    play.run(1);
    play.director.stop();
    play.director.seek(5);
    await play.begin();
    play.run(1);
    expect(largest(errorsMs(play.frames.slice(-45)))).toBeLessThan(0.01);
    expect([play.device.context.nodes.size, play.names]).toEqual([1, 'b']);
  });

  test('a 4 s clip sent back to 0 at 3 s still plays at 5 s', async () => {
    const play = await mixerRig({ duration: 4 }, { load: () => clockFile(4) }).begin();
    play.run(3);
    play.director.seek(0);
    expect(play.run(2).sample).toBeCloseTo(1.95, 1);
  });

  test('a loop wraps sound and picture together, several times in a frame if need be', async () => {
    const play = mixerRig({ duration: 9, tracks: [cueTrack(1.1)] });
    play.director.loop = { from: 1, to: 1.25 };
    await play.begin();
    play.run(1.5);
    const before = play.cues.length;
    expect(play.step(1000).delta).toBeCloseTo(0.25, 6);
    expect(play.cues.length - before).toBe(1);
    expect(errorsMs([play.last])[0]).toBeCloseTo(0, 1);
  });

  test('a loop released when the sound has wrapped and the picture has not plays that pass, with no break', async () => {
    const play = mixerRig({ duration: 9 }, { device: new TestDevice({ latency: 0.2 }) });
    play.director.loop = { from: 0, to: 1 };
    await play.begin();
    while (play.step().storyTime < 0.9);
    play.director.loop = false;
    play.run(1.5);
    expect(largest(errorsMs(play.frames.slice(-30)))).toBeLessThan(0.07);
    expect([rewinds(play.frames), play.codes]).toEqual([1, []]);
    expect(play.frames.filter((frame) => frame.driver !== 'audio')).toEqual([]);
  });

  test('the bypass leaves the audio untouched, and with no stalls shows under a frame of drift', async () => {
    const outputs = [];
    for (const toggles of [false, true]) {
      const play = mixerRig({ duration: 9 });
      play.director.bypass = toggles;
      await play.begin();
      expect(Math.abs(play.run(1).driftSeconds)).toBeLessThan(1 / 60);
      for (let round = 0; round < 5; round++) {
        const frame = play.step(600);
        expect(frame.driftSeconds * 1000).toBeCloseTo(errorsMs([frame])[0], 1);
        play.director.bypass = toggles && !play.director.bypass;
        play.run(0.2);
      }
      outputs.push(play.device.output);
    }
    expect(outputs[1]).toEqual(outputs[0]);
  });
});

describe('without sound', () => {
  const refuse = () => Promise.reject(new Error('404'));
  const inState = (state, resume) => {
    const device = Object.assign(new TestDevice(), { state });
    if (resume) device.context.resume = resume;
    return device;
  };
  const hang = () => new Promise(() => {});

  test.each([
    ['a failed fetch', () => ({ load: refuse }), 'fetch-failed', 0],
    ['a failed decode', () => ({ load: () => new Uint8Array(99) }), 'decode-failed', 0],
    ['a load that never ends', () => ({ load: () => new Promise(() => {}) }), 'audio-timeout', 2],
    ['a resume() that never settles', () => ({ device: inState('suspended', hang) }), 'autoplay-blocked', 2],
    ['a resume() that rejects', () => ({ device: inState('suspended', refuse) }), 'autoplay-blocked', 0],
    ['an interrupted context', () => ({ device: inState('interrupted', hang) }), 'audio-suspended', 0],
    ['a closed context', () => ({ device: inState('closed') }), 'audio-unavailable', 0],
    [
      'a device that never starts',
      () => ({ device: Object.assign(new TestDevice(), { frozen: true }) }),
      'audio-stalled',
      2,
    ],
  ])('%s is one warning that names it, and the scene finishes', async (_, options, code, late) => {
    const play = await mixerRig({ duration: 3 }, options()).begin();
    // In Node, the readers of files have to load first.
    await vi.dynamicImportSettled();
    expect(play.finish()).toBeCloseTo(3 + late, 6);
    expect([play.codes, await play.outcome]).toEqual([[code], 'finished']);
  });

  test('where there is no Web Audio, a mixer still lets the scene play', () => {
    const play = rig({ duration: 1 }, { audio: createMixer() }).start();
    expect(play.finish()).toBeCloseTo(1, 9);
    expect(play.warnings).toMatchObject([
      { code: 'audio-unavailable', message: expect.stringContaining('no Web Audio') },
    ]);
  });

  test('a device that is slow to start is no failure', async () => {
    const play = await mixerRig({ duration: 3 }, { device: Object.assign(new TestDevice(), { frozen: true }) }).begin();
    expect(play.run(0.6).state).toBe('loading');
    play.device.frozen = false;
    expect([play.run(1).driver, play.codes]).toEqual(['audio', []]);
  });

  test('one missing file among several is a warning, and the rest drive the picture', async () => {
    const tracks = [
      {
        type: 'audio',
        clips: [
          { src: 'gone.ogg', at: 0 },
          { src: 'gone.ogg', at: 1 },
        ],
      },
    ];
    const play = await mixerRig(
      { duration: 3, tracks },
      { load: (src) => (src === 'clock' ? clockFile(3) : refuse()) },
    ).begin();
    expect(play.run(1).driver).toBe('audio');
    expect(play.warnings).toMatchObject([{ code: 'fetch-failed', message: expect.stringContaining('"gone.ogg"') }]);
  });

  test('a file is loaded once for any number of plays, and again only if it failed', async () => {
    const load = vi.fn(() => clockFile(1)).mockImplementationOnce(refuse);
    const play = mixerRig({ duration: 1 }, { load });
    const drivers = [];
    for (let round = 0; round < 3; round++) {
      drivers.push((await play.begin()).run(0.5).driver);
      play.finish();
    }
    expect([drivers, load.mock.calls.length]).toEqual([['fallback', 'audio', 'audio'], 2]);
  });

  test.each([
    ['unlocked at 3 s', () => ({ device: inState('suspended', refuse) }), (play) => (play.device.state = 'running')],
    ['loaded at 3 s', (gate) => ({ load: () => gate.promise, audioTimeout: 0 }), (_, gate) => gate.open(clockFile(9))],
  ])('audio %s joins at 3 s, with a fade', async (_, options, release) => {
    const gate = {};
    gate.promise = new Promise((resolve) => (gate.open = resolve));
    const play = await mixerRig({ duration: 9, tracks: [cueTrack(1, 3.05)] }, options(gate)).begin();
    play.run(3);
    release(play, gate);
    await settle();
    expect(play.run(1)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(4, 6) });
    expect(largest(errorsMs(play.frames.slice(-30)))).toBeLessThan(0.07);
    const sound = play.device.output.filter((sample) => sample !== 0);
    expect(sound[0]).toBeLessThan(0.1);
    expect(sound[40]).toSatisfy((time) => time > 3 && time < 3.2);
    expect([rewinds(play.frames), play.names, play.warnings.length]).toEqual([0, 'ab', 1]);
  });

  test.each([
    ['suspended', (device, off) => (device.state = off ? 'suspended' : 'running'), 'audio-suspended'],
    ['frozen', (device, off) => (device.frozen = off), 'audio-stalled'],
  ])('a context %s for 2 s renders no stale dialogue when it returns', async (_, set, code) => {
    const play = await mixerRig({ duration: 9 }).begin();
    play.run(1);
    set(play.device, true);
    const { storyTime, driver } = play.run(2);
    const returned = play.device.output.length;
    set(play.device, false);
    expect([driver, play.run(1).driver, play.codes]).toEqual(['fallback', 'audio', [code]]);
    expect(Math.min(...play.device.output.slice(returned).filter(Boolean).slice(40))).toBeGreaterThan(storyTime);
    expect(largest(errorsMs(play.frames.slice(-30)))).toBeLessThan(0.07);
  });

  test('a late load does not restart a stopped scene', async () => {
    let deliver;
    const play = await mixerRig({ duration: 9 }, { load: () => new Promise((resolve) => (deliver = resolve)) }).begin();
    play.director.stop();
    deliver(clockFile(9));
    await settle();
    expect([play.run(1).state, play.device.context.nodes.size, largest(play.device.output)]).toEqual(['stopped', 0, 0]);
  });

  test('a mixer disposed during play leaves the director to finish', async () => {
    const play = await mixerRig({ duration: 2 }).begin();
    play.run(1);
    play.mixer.dispose();
    expect(play.finish()).toBeLessThan(2.1);
    expect(play.warnings).toMatchObject([{ message: expect.stringContaining('disposed') }]);
  });
});
