import { renderAudio } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { Renderer } from '../../../lib/audio/renderer/renderer.ts';
import { toSoundtrack } from '../../../lib/audio/renderer/soundtrack.ts';
import { largest, rig, timelineOf } from '../../support/play.js';
import { differenceDb, mono, render, tone } from '../../support/render.js';
import { dilate, perform } from '../../support/renderer.js';
import { RATE } from '../../support/signals.js';
import { mixerRig } from '../../support/virtual-device.js';

const music = (mode) => ({ type: 'audio', name: 'music', mode, clips: [{ src: 'file', at: 0, loop: true }] });
const control = (target, ...points) => ({ target, curve: points.map(([x, y, shape]) => ({ x, y, shape })) });
const keys = (...list) => ({
  type: 'rtpc',
  rtpc: 'tension',
  keys: list.map(([at, value, ease]) => ({ at, value, ease })),
});
const tension = (fields, ...controls) => ({ name: 'tension', min: 0, max: 100, ...fields, controls });
const ones = mono(Array(480).fill(1));
const decibels = (gain) => 20 * Math.log10(gain);
const levelDb = (samples, seconds) =>
  decibels(largest(samples.subarray(seconds * RATE, (seconds + 0.05) * RATE)) / 0.5);

describe('a control that a shot declares', () => {
  /** Shots of 0.2 s from 0.2 s on, each of which holds a target at a value, or declares nothing. */
  function withShots(target, values, ...tracks) {
    const shot = (y) => ({
      version: 1,
      duration: 0.2,
      rtpcs: y === undefined ? [] : [tension({}, ...[y].flat().map((each) => control(target, [0, each])))],
      tracks: [{ ...music('realtime'), clips: [] }],
    });
    const clips = values.map((_, index) => ({ src: `s${index}`, at: (index + 1) / 5 }));
    const documents = Object.fromEntries(clips.map(({ src }, index) => [src, shot(values[index])]));
    return timelineOf({ tracks: [music('realtime'), { type: 'sequence', clips }, ...tracks] }, { documents });
  }

  test.each([
    ['gainDb', -20, 0, -20],
    ['lowpassHz', 500, 20000, -24],
    ['highpassHz', 8000, 20, -26],
  ])('moves %s only from that shot on, until another replaces it', async (property, y, neutral, insideDb) => {
    const file = tone(2000, 1);
    const timeline = withShots(`music.${property}`, [y, neutral]);
    const [samples] = (await renderAudio(timeline, { load: () => file })).channels;
    const differenceIn = (from, to) =>
      differenceDb(...[samples, file.channels[0]].map((each) => each.subarray(from * RATE, to * RATE)));
    expect([differenceIn(0, 0.2), differenceIn(0.42, 0.6)]).toEqual([-Infinity, -Infinity]);
    expect(levelDb(samples, 0.3)).toBeCloseTo(insideDb, 0);
  });

  test.each([
    ['has no effect if that shot is jumped over', [-20, undefined], [0.2, 0.4], 0],
    ['is not replaced by a shot that is jumped over', [-6, -20, undefined], [0.4, 0.6], -6],
    ['applies if an equal one was jumped over', [-20, -20], [0.2, 0.4], -20],
    ['adds to another of the same shot', [-20, [-6, -3], undefined], [0.7, 0.75], -9],
    ['applies after a jump into the middle of that shot', [-6, -20], [0.3, 0.5], -20],
  ])('%s', async (_, values, [at, goTo], lastDb) => {
    const timeline = withShots('music.gainDb', values, { type: 'jump', jumps: [{ at, goTo }] });
    const [samples] = (await renderAudio(timeline, { load: () => ones })).channels;
    expect(decibels(samples.at(-1))).toBeCloseTo(lastDb, 4);
  });

  test("leaves an AudioParam's own value alone before that shot, and holds through a wait at its end", () => {
    const timeline = withShots('wet', [0.75, 1.25]);
    const params = [{ name: 'wet', base: 0.25 }];
    const renderer = new Renderer({ ...toSoundtrack(timeline, timeline.audio), params }, RATE);
    const outputs = [[new Float32Array(128), new Float32Array(128)], [new Float32Array(128)]];
    let frame = 0;
    const addedAt = (seconds) => {
      for (; frame < seconds * RATE; frame += 128) renderer.render(frame, outputs);
      return outputs[1][0][0];
    };
    renderer.apply({ kind: 'loop', loop: undefined, stop: 0.4 }, 0);
    renderer.apply({ kind: 'play' }, 0);
    expect([0.19, 0.3, 0.6].map(addedAt)).toEqual([0, 0.5, 0.5]);
    renderer.apply({ kind: 'loop', loop: undefined }, frame);
    expect(addedAt(0.63)).toBe(1);
  });
});

describe('in the sound', () => {
  test.each([
    ['constant', 0],
    ['linear', 0.25],
    ['log', 1 - 0.75 ** 3],
    ['exponential', 0.25 ** 3],
    ['s', 0.146447],
    ['inverted-s', 0.353553],
  ])('a %s segment is %d of the way at a quarter', async (shape, share) => {
    const rtpcs = [tension({ default: 25 }, control('music.gainDb', [0, 0, shape], [100, -40]))];
    const [samples] = await render({ duration: 0.01, rtpcs, tracks: [music()] }, { file: ones });
    expect(decibels(samples[0])).toBeCloseTo(-40 * share, 3);
  });

  test('keys follow story time through slow motion, gains add, and a step makes no click', async () => {
    const rtpcs = [tension({}, control('music.gainDb', [0, 0], [100, -20]), control('music.gainDb', [0, -6]))];
    const fields = {
      duration: 1,
      dilation: [{ at: 0, dilation: 2 }],
      rtpcs,
      tracks: [music('realtime'), keys([0, 0, 'step'], [0.5, 100])],
    };
    const [samples] = await render(fields, { file: ones });
    expect([0.99, 1.015].map((time) => decibels(samples[Math.round(time * RATE)]))).toEqual([
      expect.closeTo(-6, 4),
      expect.closeTo(-26, 4),
    ]);
    expect(largest(samples.slice(1).map((sample, i) => sample - samples[i]))).toBeLessThan(0.002);
  });

  test('the music is muffled as time slows, authored or live, and untouched at normal speed', () => {
    const rtpcs = [{ name: 'dilation', controls: [control('music.lowpassHz', [1, 20000], [8, 500])] }];
    const file = tone(2000, 1);
    const { stems } = perform(
      { duration: 9, dilation: [{ from: 0.5, to: 0.6, dilation: 8 }], rtpcs, tracks: [music('realtime')] },
      file,
      3,
      [[2, dilate(8)]],
    );
    // Two octaves above a Butterworth corner.
    expect([1, 1.8, 2.5].map((time) => levelDb(stems[0], time))).toEqual(
      [-24.2, 0, -24.2].map((db) => expect.closeTo(db, 1)),
    );
    expect(differenceDb(stems[0], file.channels[0].subarray(0, RATE / 2))).toBe(-Infinity);
  });

  test('a cutoff moves by octaves, and of two the narrower counts', async () => {
    const rtpcs = [
      tension(
        { default: 50 },
        control('music.highpassHz', [0, 100], [100, 10000]),
        control('music.highpassHz', [0, 50]),
      ),
    ];
    const [samples] = await render({ duration: 0.5, rtpcs, tracks: [music()] }, { file: tone(1000, 1) });
    expect(levelDb(samples, 0.3)).toBeCloseTo(-3.01, 1);
  });

  test('what the game sets, before play or during it, overrules the keys until it is reset', async () => {
    const rtpcs = [tension({}, control('voice.gainDb', [0, 0], [100, -40]))];
    const play = mixerRig(
      { duration: 9, rtpcs, tracks: [keys([0, 100])] },
      { load: () => mono(Array(80_000).fill(1), 8000) },
    );
    const rtpc = play.director.rtpc('tension');
    rtpc.value = 50;
    await play.begin();
    const levels = [() => {}, () => (rtpc.value = 25), rtpc.reset].map(
      (change) => (change(), decibels(play.run(0.5).sample)),
    );
    expect(levels).toEqual([-20, -10, -40].map((db) => expect.closeTo(db, 3)));
  });

  test('an AudioParam that the mixer was not given is a warning, and the rest plays', async () => {
    const play = await mixerRig({ duration: 9, rtpcs: [tension({}, control('reverb', [0, 1]))] }).begin();
    expect([play.run(0.5).driver, play.warnings]).toEqual([
      'audio',
      [
        {
          severity: 'warning',
          path: [],
          code: 'missing-target',
          message: expect.stringMatching(/"reverb".*audioParams/),
        },
      ],
    ]);
  });
});

describe('in the game', () => {
  const fields = {
    duration: 2,
    dilation: [{ from: 1, to: 1.5, dilation: 2 }],
    rtpcs: [tension({ default: 10 })],
    tracks: [keys([0, 0], [2, 100])],
  };

  test('an RTPC is its keys while the scene shows, what was set if anything was, and its default otherwise', () => {
    const play = rig(fields);
    const rtpc = play.director.rtpc('tension');
    const seen = [];
    rtpc.value$.subscribe((value) => seen.push(Number(value.toFixed(9))));
    play.start().step(500);
    rtpc.value = 250;
    play.step(100);
    rtpc.reset();
    play.director.stop();
    expect(seen).toEqual([10, 0, 25, 100, 30, 10]);
  });

  test('the dilation is built in, as the authored one times the live one', () => {
    const play = rig(fields).start();
    const seen = [];
    play.director.rtpc('dilation').value$.subscribe((value) => seen.push(value));
    play.run(1.2);
    play.director.setDilation(3);
    play.finish();
    expect(seen).toEqual([1, 2, 6, 3, 1]);
  });

  test('a wrong name or value is refused with the fix', () => {
    const { director } = rig(fields);
    expect(() => director.rtpc('tensoin')).toThrow('Did you mean "tension"?');
    expect(() => (director.rtpc('tension').value = NaN)).toThrow(/finite number/);
    expect(() => (director.rtpc('dilation').value = 2)).toThrow(/setDilation/);
  });
});

test.each([
  [{ rtpcs: [tension({ max: 0 })] }, 'rtpcs[0].max is 0. Write a "max" above'],
  [{ rtpcs: [tension({ default: 101 })] }, 'rtpcs[0].default is 101. Write a default from 0 to 100'],
  [{ rtpcs: [tension({}), tension({})] }, 'rtpcs[1].name is "tension". Another RTPC'],
  [{ rtpcs: [{ name: 'dilation', max: 4 }] }, 'rtpcs[0].max is 4. The dilation is built in'],
  [{ rtpcs: [tension({}, control('musik.lowpass', [0, 1]))] }, 'Did you mean "music.lowpassHz"?'],
  [{ rtpcs: [tension({}, control('music.lowpassHz', [0, 0]))] }, 'curve[0].y is 0. Write a frequency above 0 Hz'],
  [{ rtpcs: [tension({}, control('music.gainDb'))] }, 'curve is []. A curve needs at least one point'],
  [{ rtpcs: [tension({}, control('wet', [0, 0]), control('wet', [0, 1]))] }, 'Another control moves this AudioParam'],
  [{ tracks: [keys([0, 1])] }, 'tracks[0].rtpc is "tension". Declare it'],
  [{ rtpcs: [tension({})], tracks: [keys([0, 101])] }, 'keys[0].value is 101. "tension" runs from 0 to 100'],
])('an invalid RTPC is an error: %j', (fields, message) => {
  expect(() => timelineOf({ duration: 1, tracks: [music()], ...fields })).toThrow(message);
});
