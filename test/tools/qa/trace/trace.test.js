import { Director, polledClock } from 'twopop';
import { recordTrace, replayTrace } from 'twopop/qa';
import { describe, expect, test, vi } from 'vitest';
import { cueTrack, largest, rig, timelineOf } from '../../../support/play.js';
import { waitTrack } from '../../../support/scripts.js';
import { clockFile, mixerRig, TestDevice } from '../../../support/virtual-device.js';
import { engineRig, seekable } from '../../../runtime/clocks/engine-rig.js';
import { cuesIn, expectExact, replayed, SLOW } from './replayed.js';

describe('a trace', () => {
  test('holds the times, the driver, the cues, the warnings and the facts of the device', async () => {
    const device = new TestDevice({ latency: 0.2 });
    const play = mixerRig({ name: 'intro', ...SLOW }, { device });
    const recorder = recordTrace(play.director);
    (await play.begin()).run(2);
    const heard = play.last;
    play.director.bypass = true;
    play.step(1000);
    play.director.bypass = false;
    device.state = 'suspended';
    play.run(1);

    const trace = recorder.save();
    expect(trace).toMatchObject({ version: 1, name: 'intro', device: { sampleRate: 8000, outputLatency: 0.2 } });
    const index = trace.frames.findIndex(({ pageMs }) => pageMs === heard.nowMs);
    expect(trace.frames.slice(index, index + 2)).toMatchObject([
      {
        pictureTime: heard.storyTime,
        heardTime: expect.closeTo(heard.sample, 3),
        driver: 'audio',
        latencyMs: expect.closeTo(208, -1.3),
      },
      { driver: 'bypass', driftMs: expect.closeTo(-2000 / 3, 0) },
    ]);
    expect(trace.frames.at(-1)).toMatchObject({ driver: 'fallback', heardTime: undefined, contextState: 'suspended' });
    expect(trace.frames.flatMap(({ warnings = [] }) => warnings)).toMatchObject([{ code: 'audio-suspended' }]);
    expect(cuesIn(trace).join('')).toBe(play.names);
  });

  test('keeps a play through any length of rest after it', () => {
    const play = rig(SLOW);
    const recorder = recordTrace(play.director, { maxFrames: 1000 });
    play.start().finish();
    play.run(600);
    expect([recorder.save().framesDropped, cuesIn(recorder.save())]).toEqual([0, ['a', 'b', 'c']]);
  });

  test('is bounded when commands come with no frames, and replays from after them', async () => {
    const play = rig(SLOW);
    const recorder = recordTrace(play.director);
    play.start().run(1);
    for (let i = 0; i < 50_500; i++) play.director.seek(i / 10_000);
    play.run(3);
    expect(JSON.stringify(recorder.save()).length).toBeLessThan(100_000);
    await expectExact(recorder.save(), play.director.timeline, 1e-9);
  });

  test('has the commands and the frames of methods that the game kept in variables before it began', async () => {
    const { director } = rig(SLOW);
    const [play, seek, update] = ['play', 'seek', 'update'].map((name) => director[name].bind(director));
    const members = Reflect.ownKeys(director);
    const recorder = recordTrace(director);
    play();
    for (let frame = 0; frame < 100; frame++) {
      if (frame === 50) seek(6.5);
      update(frame * 16);
    }
    const { frames } = recorder.save();
    const names = frames.flatMap(({ commands = [] }) => commands.map(({ call }) => call.name));
    expect([frames.length, names, Reflect.ownKeys(director)]).toEqual([100, ['play', 'seek'], members]);
    await expectExact(recorder.save(), director.timeline);
  });

  test('leaves out a command that threw, and the director works as before', async () => {
    const play = rig(SLOW);
    const recorder = recordTrace(play.director);
    play.start();
    expect(() => play.director.seek(NaN)).toThrow('finite');
    expect(() => (play.director.loop = { from: 2, to: 1 })).toThrow('forwards');
    play.director.setDilation(NaN);
    play.director.loop = true;
    play.run(1);
    expect([play.director.loop, play.codes]).toEqual([true, ['bad-dilation']]);
    await expectExact(recorder.save(), play.director.timeline);
  });
});

describe('a replay', () => {
  test('works the picture times out again, and does not copy them', async () => {
    const play = mixerRig(SLOW);
    const recorder = recordTrace(play.director);
    (await play.begin()).run(2);
    const trace = recorder.save();
    const frames = trace.frames.map((frame) => ({ ...frame, pictureTime: frame.pictureTime + 1 }));
    const { errors } = await replayed({ ...trace, frames }, play.director.timeline);
    expect(errors).toEqual(errors.map(() => expect.closeTo(-1, 9)));
  });

  test("gives the commands of cues' handlers, waits and restores at the moments that the game did", async () => {
    const play = mixerRig({ ...SLOW, tracks: [cueTrack(1, 1, 2, 4), waitTrack({ name: 'door', at: 2.5 })] });
    const { director } = play;
    let snapshot;
    director.cue$.subscribe(({ name }) => {
      if (name === 'a') director.seek(1);
      if (name === 'c') snapshot ??= director.save();
      if (name === 'd') director.setDilation(2, { ramp: 0.3 });
    });
    const recorder = recordTrace(director);
    (await play.begin()).run(4);
    director.release(new Event('click'));
    play.run(3);
    director.restore(snapshot);
    director.release('door');
    play.run(4);
    expect(play.names).toBe('abcdd');
    await expectExact(recorder.save(), director.timeline);
  });

  test("is exact for another engine's clock, and tells the tester's warnings", async () => {
    const play = engineRig(SLOW, { report: (ms) => ms - (ms % 20), callbacks: seekable });
    const recorder = recordTrace(play.director);
    play.start().run(2);
    play.engine.speed = 0;
    play.run(1);
    play.engine.speed = 1;
    play.finish();
    await expectExact(recorder.save(), play.director.timeline);
    expect((await replayed(recorder.save(), play.director.timeline)).codes).toEqual(['audio-stalled']);
  });

  test.each(['playing', 'paused', 'fallback', 'bypass', 'finished'])(
    'starts from a trace begun late: %s',
    async (how) => {
      const play = await mixerRig(SLOW).begin();
      play.director.bypass = how === 'bypass';
      play.step(900);
      if (how === 'fallback') play.device.state = 'suspended';
      play.run(how === 'finished' ? 15 : 1.5);
      if (how === 'paused') play.director.pause();
      const recorder = recordTrace(play.director);
      play.run(1);
      play.device.state = 'running';
      play.director.play();
      play.run(3);
      play.director.bypass = false;
      play.finish();
      await expectExact(recorder.save(), play.director.timeline, 1e-9);
    },
  );

  test('starts from a trace begun in a hidden page, which had paused the play', async () => {
    const page = Object.assign(new EventTarget(), { hidden: false });
    const setHidden = (hidden) => Object.assign(page, { hidden }).dispatchEvent(new Event('visibilitychange'));
    vi.stubGlobal('document', page);
    const play = rig(SLOW, { pauseWhenHidden: true }).start();
    play.run(0.5);
    setHidden(true);
    const recorder = recordTrace(play.director);
    setHidden(false);
    expect(play.run(2).state).toBe('playing');
    await expectExact(recorder.save(), play.director.timeline, 1e-9);
  });

  test('starts from a trace begun just after play(), on frame time', async () => {
    const play = rig(SLOW);
    play.run(1);
    play.director.play();
    const recorder = recordTrace(play.director);
    play.run(2);
    await expectExact(recorder.save(), play.director.timeline);
  });

  test('with the files, plays the real mixer on a device like the one of the tester, whose load was slow', async () => {
    let arrive;
    const file = new Promise((resolve) => (arrive = () => resolve(clockFile(30))));
    const device = new TestDevice({ latency: 0.25, dropouts: [{ at: 4, duration: 0.15 }] });
    const play = mixerRig(SLOW, { device, load: () => file, mode: 'varispeed' });
    const recorder = recordTrace(play.director);
    (await play.begin()).run(0.8);
    arrive();
    (await play.begin()).run(2);
    play.step(600);
    play.finish();

    // A replay has the default limiter, so its file is scaled to stay under full scale.
    const quiet = { sampleRate: 8000, channels: [clockFile(30).channels[0].map((seconds) => seconds / 100)] };
    const again = await replayed(recorder.save(), play.director.timeline, { load: () => quiet, record: true });
    expect(again.cues.join('')).toBe('abc');
    // The two differ most while the device is standing still.
    expect(largest(again.errors)).toBeLessThan(0.04);
    expect(again.errors.filter((error) => Math.abs(error) > 0.002).length).toBeLessThan(30);
    expect(largest(again.device.recording.channels[0]) * 100).toBeCloseTo(12, 0);
  });

  const good = recordTrace(new Director(timelineOf(SLOW))).save();
  test.each([
    ['cut short', JSON.stringify(good).slice(0, 50), /not whole JSON.*as it was saved/],
    ['a document', { version: 1, tracks: [] }, /not a trace/],
    ['damaged', { ...good, frames: [{ pageMs: 'x' }] }, /damaged at frames\[0\]\.pageMs/],
    ['of another language', { ...good, duration: 15 }, /15\.000 s.*12\.000 s.*language/],
  ])('refuses a file that is %s', async (_, file, message) => {
    await expect(replayTrace(file, timelineOf(SLOW))).rejects.toThrow(message);
  });
});

test('a trace that starts during the second try of a join to a slow engine replays exactly', async () => {
  const engine = { ms: 0, bufferingFrames: 0, fault: undefined };
  const audio = polledClock({
    positionMs: () => engine.ms,
    play: (ms) => void (engine.ms = ms),
    pause() {},
    seek: (ms) => void Object.assign(engine, { ms, bufferingFrames: 24 }),
    fault: () => engine.fault,
  });
  const timeline = timelineOf({ duration: 8 });
  const director = new Director(timeline, { audio });
  void director.play();
  let recorder;
  for (let frame = 0; frame < 450; frame++) {
    if (frame === 160) recorder = recordTrace(director);
    engine.fault = frame >= 60 && frame < 120 ? { code: 'audio-suspended', message: 'Suspended.' } : undefined;
    if (engine.bufferingFrames-- <= 0) engine.ms += 1000 / 60;
    director.update((frame * 1000) / 60);
  }
  await expectExact(recorder.save(), timeline, 1e-9);
});
