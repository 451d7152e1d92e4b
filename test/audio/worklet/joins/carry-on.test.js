import { describe, expect, test } from 'vitest';
import { joinedPlays, level, RATE } from '../../../support/joined-plays.js';
import { largest } from '../../../support/play.js';
import { tone } from '../../../support/render.js';
import { measureTone, UNBROKEN } from '../../../support/steady-tone.js';
import { clockFile } from '../../../support/virtual-device.js';

const files = {
  tone: tone(310, 1, RATE),
  clock: clockFile(20),
  one: level(1, 1),
  two: level(2, 1),
  line: level(0, 0.5),
};
const music = (src, clip, track) => ({
  type: 'audio',
  name: 'music',
  carryOn: true,
  clips: [{ src, at: 0, loop: true, ...clip }],
  ...track,
});
const scene = (...tracks) => ({ duration: 0.503, tracks });
const toneError = ({ output }, seconds) => measureTone(output, { hz: 310, seconds, sampleRate: RATE }).error;
const latest = ({ output }) => output.at(-1);

async function start(documents, options) {
  const rig = await joinedPlays(documents, files, options);
  void rig.directors[0].play();
  return { ...rig, first: rig.directors[0], second: rig.directors[1] };
}

describe.each(['realtime', 'stretch'])('a carryOn track in the mode %s', (mode) => {
  const plays = scene(music('tone', {}, { mode }));

  test.each(['finishes', 'is skipped'])('is unbroken when its cinematic %s', async (ending) => {
    const { device, mixer, first, run } = await start([plays]);
    run(0.3);
    if (ending === 'is skipped') first.skip();
    run(1.3);
    expect(toneError(device, 1.5)).toBeLessThan(UNBROKEN);
    expect([...mixer.carriedSounds.keys()]).toEqual(['music']);
  });

  test.each(['before', 'after'])(
    'is continued through a chain whose nodes are rendered %s their leaders',
    async (order) => {
      const { device, mixer, directors, run } = await joinedPlays([plays, plays, plays], files);
      for (const index of order === 'after' ? [0, 1, 2] : [2, 1, 0])
        void directors[index].play({ after: directors[index - 1] });
      run(2);
      expect(toneError(device, 1.9)).toBeLessThan(UNBROKEN);
      expect([mixer.carriedSounds.size, device.context.nodes.size]).toEqual([1, 1]);
    },
  );

  test.each(['later', 'by a skip'])('is continued by a play that is started %s', async (how) => {
    const { device, first, second, run } = await start([plays, plays]);
    if (how === 'by a skip') void second.play({ after: first });
    run(0.3);
    if (how === 'by a skip') first.skip();
    run(0.4);
    if (how === 'later') void second.play();
    run(0.9);
    expect(toneError(device, 1.5)).toBeLessThan(UNBROKEN);
  });
});

test('a play that starts when the picture has finished continues sound that the audio thread has yet to finish', async () => {
  const plays = scene(music('tone'));
  const { device, first, second, run } = await start([plays, plays], { displayLead: 0.06, device: { latency: 0 } });
  first.state$.subscribe((state) => state === 'finished' && second.play());
  run(1.3);
  expect([second.state, toneError(device, 1.2) < UNBROKEN]).toEqual(['finished', true]);
});

test('a seek past the end of a clip that continues the sound ends that sound', async () => {
  const { device, first, second, run } = await start([
    scene(music('one')),
    { duration: 5, tracks: [music('one', { duration: 1 })] },
  ]);
  void second.play({ after: first });
  run(0.7);
  second.seek(2);
  run(0.1);
  expect(latest(device)).toBe(0);
});

test('a clip that has continued the sound to its end is heard itself after a seek back', async () => {
  const { device, first, second, run } = await start([
    scene(music('one')),
    { duration: 5, tracks: [music('one', { duration: 0.4 })] },
  ]);
  void second.play({ after: first });
  run(1.1);
  expect(latest(device)).toBe(0);
  second.seek(0);
  run(0.1);
  expect(latest(device)).toBe(1);
});

test('a seek from a branch that continues the sound into a branch with another file replaces the sound', async () => {
  const clips = [
    { src: 'one', at: 0.1, loop: true },
    { src: 'two', at: 2, loop: true },
  ];
  const choices = [{ name: 'stay' }, { name: 'go', goTo: 2 }];
  const tracks = [
    music('one', {}, { clips }),
    { type: 'wait', waits: [{ name: 'ask', at: 0.1, choices }] },
    { type: 'jump', jumps: [{ at: 2, goTo: 4 }] },
  ];
  const { device, first, second, run } = await start([scene(music('one')), { duration: 5, tracks }]);
  void second.play({ after: first, choices: ['stay'] });
  run(0.9);
  second.seek(3);
  run(0.1);
  expect([second.choices, latest(device)]).toEqual([['go'], 2]);
});

describe.each(['realtime', 'trigger', 'stretch'])('after a wait, a track in the mode %s', (mode) => {
  test.each(['finishes', 'is skipped'])('goes on from where it is when its cinematic %s', async (ending) => {
    const wait = { type: 'wait', waits: [{ name: 'door', at: 0.1 }] };
    const { device, first, run } = await start([scene(music('clock', { loop: false }, { mode }), wait)]);
    run(0.5);
    first.release();
    run(0.1);
    const from = device.output.length;
    if (ending === 'is skipped') first.skip();
    run(0.6);
    const output = device.output.slice(from);
    expect(largest(output.map((sample, frame) => sample - output[0] - frame / RATE))).toBeLessThan(1e-3);
  });
});

test('other tracks end with the timeline', async () => {
  const { device, run } = await start([scene(music('one'), music('two', {}, { name: 'wind', carryOn: false }))]);
  run(0.3);
  expect(latest(device)).toBe(3);
  run(0.4);
  expect(latest(device)).toBe(1);
});

test('another file replaces the sound with a crossfade over its fadeIn', async () => {
  const { device, mixer, first, second, run } = await start([
    scene(music('one')),
    scene(music('two', { fadeIn: 0.2 })),
  ]);
  void second.play({ after: first });
  run(1.3);
  const output = device.output.slice(device.output.indexOf(1));
  expect([0.45, 0.603, 0.8, 1.2].map((time) => output[Math.round(time * RATE)])).toEqual(
    [1, 1.5, 2, 2].map((value) => expect.closeTo(value, 0.7)),
  );
  expect(largest(output.slice(1).map((sample, index) => sample - output[index]))).toBeLessThan(0.002);
  expect([mixer.carriedSounds.size, device.context.nodes.size]).toEqual([1, 1]);
});

test('a clip that continues the sound gives it its own end', async () => {
  const { device, mixer, first, second, run } = await start([
    scene(music('one', { duration: 0.6 })),
    scene(music('one', { duration: 0.8, fadeOut: 0.2 })),
  ]);
  void second.play({ after: first });
  run(1.6);
  const output = device.output.slice(device.output.indexOf(1));
  expect([0.9, 1.203, 1.31].map((time) => output[Math.round(time * RATE)])).toEqual(
    [1, 0.5, 0].map((value) => expect.closeTo(value, 1)),
  );
  expect([mixer.carriedSounds.size, device.context.nodes.size]).toEqual([0, 0]);
});

test('a skip leaves the sound that the end of the timeline would leave', async () => {
  const clips = [
    { src: 'one', at: 0, loop: true },
    { src: 'two', at: 0.4, loop: true },
  ];
  const brief = music('one', { duration: 0.4 }, { name: 'wind' });
  const { device, mixer, first, run } = await start([scene(music('one', {}, { clips }), brief)]);
  run(0.2);
  first.skip();
  run(0.1);
  expect([latest(device), ...mixer.carriedSounds.keys()]).toEqual([2, 'music']);
});

test('the handle is there when the play finishes, and its fade frees the node', async () => {
  const { device, mixer, first, run } = await start([scene(music('one'))], { displayLead: 0.06 });
  let sound;
  first.state$.subscribe((state) => state === 'finished' && (sound = mixer.carriedSounds.get('music')).fadeOut(0.4));
  run(0.7);
  expect(latest(device)).toBeCloseTo(0.5, 0.7);
  expect(() => sound.fadeOut(-1)).toThrow(/0 or more seconds/);
  run(0.3);
  await sound.ended;
  expect([latest(device), mixer.carriedSounds.size, device.context.nodes.size]).toEqual([0, 0, 0]);
});

test('a file that does not loop plays to its end, and is then freed', async () => {
  const { device, mixer, run } = await start([scene(music('one', { loop: false }))]);
  run(1.2);
  expect(device.output.reduce((sum, sample) => sum + sample)).toBeCloseTo(RATE, 2);
  expect([mixer.carriedSounds.size, device.context.nodes.size]).toEqual([0, 0]);
});

test.each(['stop', 'dispose'])(
  '%s() ends the sound of its own play, but not what an earlier play has left',
  async (method) => {
    const wind = music('two', {}, { name: 'wind' });
    const { device, mixer, first, second, run } = await start([scene(music('one')), scene(music('one'), wind)]);
    void second.play({ after: first });
    run(0.8);
    expect(latest(device)).toBe(3);
    first[method]();
    second[method]();
    run(0.1);
    expect([latest(device), ...mixer.carriedSounds.keys()]).toEqual([1, 'music']);
    mixer.carriedSounds.get('music').stop();
    run(0.1);
    expect([latest(device), device.context.nodes.size]).toEqual([0, 0]);
  },
);

test('disposing of the mixer ends the sound', async () => {
  const { device, mixer, run } = await start([scene(music('one'))]);
  run(0.7);
  const { ended } = mixer.carriedSounds.get('music');
  mixer.dispose();
  await ended;
  run(0.1);
  expect([latest(device), device.context.nodes.size]).toEqual([0, 0]);
});

test('a pause just before the end silences the sound, although the audio thread has passed that end', async () => {
  const { device, first, run } = await start([scene(music('one'))], { device: { latency: 0.2 } });
  run(0.62);
  first.pause();
  run(0.1);
  expect(latest(device)).toBe(0);
  first.resume();
  run(0.5);
  expect([first.state, latest(device)]).toEqual(['finished', 1]);
});

test("the sound goes on through its stem's strip, at the last values of its RTPCs", async () => {
  const curve = [
    { x: 0, y: 0 },
    { x: 1, y: -20 },
  ];
  const rtpcs = [{ name: 'far', controls: [{ target: 'music.gainDb', curve }] }];
  const { device, mixer, first, run } = await start([{ ...scene(music('one')), rtpcs }]);
  first.rtpc('far').value = 1;
  run(0.8);
  expect(latest(device)).toBeCloseTo(0.1, 4);
  mixer.stem('music').mute = true;
  run(0.1);
  expect(latest(device)).toBe(0);
});

test("the sound comes up from its own lines, and ducks under the next cinematic's", async () => {
  const speaks = { type: 'dialogue', lines: [{ at: 0, text: 'Hello', audio: 'line' }] };
  const ducks = music('one', {}, { duck: { depthDb: -20, attack: 0.1, release: 0.2 } });
  const { device, second, run } = await start([scene(ducks, speaks), scene(speaks)]);
  const levels = [0.4, 0.9].map((seconds) => run(seconds) && latest(device));
  void second.play();
  levels.push(...[0.3, 0.6].map((seconds) => run(seconds) && latest(device)));
  expect(levels).toEqual([0.1, 1, 0.1, 1].map((value) => expect.closeTo(value, 3)));
});

test('a streamed file goes on past what was buffered, even when its timeline is unloaded', async () => {
  const { device, mixer, first, run } = await start([scene(music('clock', { loop: false }))], {
    mixing: { streamAbove: 1 },
  });
  run(0.3);
  first.skip();
  mixer.unload(first.timeline);
  run(12);
  const output = device.output.slice(device.output.findIndex((sample) => sample > 0.1));
  expect(largest(output.map((sample, frame) => sample - output[0] - frame / RATE))).toBeLessThan(1e-4);
});
