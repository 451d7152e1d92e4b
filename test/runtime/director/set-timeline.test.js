import { polledClock } from 'twopop';
import { expect, test } from 'vitest';
import { cueTrack, largest, ramp, rig, timelineOf } from '../../support/play.js';
import { clockFile, errorsMs, mixerRig, settle } from '../../support/virtual-device.js';

const voice = (fields) => ({
  type: 'audio',
  name: 'voice',
  mode: 'varispeed',
  clips: [{ src: 'clock', at: 0 }],
  ...fields,
});
const edition = (fields, ...tracks) => timelineOf({ duration: 20, ...fields, tracks: [voice(), ...tracks] });
const revise = ({ director }, timeline, soundsAlike = false) =>
  director.takeControl().setTimeline(timeline, { soundsAlike, onWarning: () => undefined });
const start = async (options) => await mixerRig({ duration: 20 }, { mode: 'varispeed', ...options }).begin();

/** The lowest sample since a time. The clock file is above 1 after its first second, so a gap shows. */
const lowestSince = ({ device }, seconds) => Math.min(...device.output.slice(seconds * 8000));

test.each([
  ['a whole file', {}],
  ['a stream', { mixing: { streamAbove: 1 } }],
])(
  'with %s, thirty changes of speed during play leave no gap, and the picture stays on the sound',
  async (_, options) => {
    const play = await start(options);
    play.run(1);
    await settle();
    play.run(1);
    const from = play.frames.length;
    for (let step = 1; step <= 30; step++) {
      revise(play, edition({ dilation: [{ from: 1, to: 15, speed: 1 - step / 40 }] }));
      play.run(0.1);
    }
    play.run(0.5);
    const frames = play.frames.slice(from);
    expect(frames.filter((frame, index) => frame.storyTime <= play.frames[from + index - 1].storyTime)).toEqual([]);
    expect(lowestSince(play, 2)).toBeGreaterThan(1.5);
    expect(largest(errorsMs(frames))).toBeLessThan(5);
    expect(largest(errorsMs(frames.slice(-20)))).toBeLessThan(0.5);
    expect([play.last.timeScale, play.last.driver, play.codes]).toEqual([0.25, 'audio', []]);
  },
);

test('a new timeline that sounds alike changes no sample, moves its new keys, and fires only the cues ahead', async () => {
  const scene = { a: 7, b: 0 };
  const [edited, plain] = [await start({ bind: scene }), await start()];
  for (const play of [edited, plain]) play.run(1);
  revise(edited, edition({}, ramp('a', 20)), true);
  for (const play of [edited, plain]) play.run(1);
  revise(edited, edition({}, ramp('b', 20), cueTrack(0.5, 2.5)), true);
  for (const play of [edited, plain]) play.run(1);
  expect(edited.device.output).toEqual(plain.device.output);
  expect([scene, edited.names]).toEqual([{ a: 7, b: expect.closeTo(edited.last.storyTime, 9) }, 'b']);
});

test('a new stem is heard during play, and a paused director stays silent until it resumes', async () => {
  const load = (src) =>
    src === 'clock' ? clockFile(30) : { sampleRate: 8000, channels: [new Float32Array(240_000).fill(100)] };
  const play = await start({ load });
  play.run(1);
  revise(play, edition({}, voice({ name: 'more', clips: [{ src: 'more', at: 0 }] })));
  await settle();
  expect(play.run(1).sample - play.last.storyTime).toBeCloseTo(100, 2);
  play.director.pause();
  const { storyTime } = play.run(0.5);
  revise(play, edition({}, voice({ name: 'more', gainDb: -20, clips: [{ src: 'more', at: 0 }] })));
  expect(play.run(0.5)).toMatchObject({ state: 'paused', sample: 0, storyTime });
  play.director.resume();
  expect(play.run(1).sample - play.last.storyTime).toBeCloseTo(10, 2);
});

test("the play's promise, its loop, its live dilation and the game's RTPCs last through a change of timeline", async () => {
  const rtpcs = [{ name: 'fear', max: 1 }];
  const play = rig({ duration: 9, rtpcs }).start();
  const fear = play.director.rtpc('fear');
  fear.value = 0.5;
  play.director.loop = { from: 1, to: 8 };
  play.director.setDilation(0.5);
  play.run(0.5);
  revise(play, timelineOf({ duration: 3, rtpcs: [{ name: 'new' }, ...rtpcs] }));
  expect(play.run(1.5).storyTime).toBeCloseTo(2, 6);
  expect([play.director.rtpc('fear'), fear.value]).toEqual([fear, 0.5]);
  play.director.loop = false;
  play.finish();
  expect(await play.outcome).toBe('finished');
});

test.each([
  ['missing', () => Promise.reject(new Error('404'))],
  ['still loading', () => new Promise(() => undefined)],
])('a file that is %s silences only its own clip, and a pause silences all', async (_, other) => {
  const play = await start({ load: (src) => (src === 'clock' ? clockFile(30) : other()) });
  play.run(1);
  revise(
    play,
    timelineOf({ duration: 20, tracks: [voice({ clips: ['clock', 'other'].map((src) => ({ src, at: 0 })) })] }),
  );
  await settle();
  expect(play.run(0.5).sample).toBeCloseTo(play.last.storyTime, 2);
  revise(play, timelineOf({ duration: 20, tracks: [voice({ clips: [{ src: 'other', at: 0 }] })] }));
  await settle();
  play.director.pause();
  expect(play.run(0.5).sample).toBe(0);
});

test('a clip that is taken out and put back is heard again', async () => {
  const play = await start();
  play.run(1);
  revise(play, timelineOf({ duration: 20, tracks: [voice({ clips: [] })] }));
  expect(play.run(0.5).sample).toBe(0);
  revise(play, edition({}));
  await settle();
  expect(play.run(0.5).sample).toBeCloseTo(play.last.storyTime, 2);
});

test("another engine's clock is stopped, and started again at the picture", () => {
  const calls = [];
  let positionMs = () => -1;
  const audio = polledClock({
    positionMs: () => positionMs(),
    play(fromMs) {
      const startMs = play.clock.nowMs;
      positionMs = () => fromMs + play.clock.nowMs - startMs;
      calls.push(Math.round(fromMs));
    },
    stop: () => calls.push('stop'),
  });
  const play = rig({ duration: 9 }, { audio });
  const { storyTime } = play.start().run(1);
  revise(play, timelineOf({ duration: 5 }));
  expect(play.run(1)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(storyTime + 1, 1) });
  expect([calls, play.codes]).toEqual([[0, 'stop', Math.round(storyTime * 1000)], []]);
});
