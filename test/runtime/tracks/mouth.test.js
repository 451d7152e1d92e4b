import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Bone, BoxGeometry, Group, Mesh } from 'three';
import { createMixer, loadTimeline } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { scanLevels } from '../../../lib/audio/loading/mouth-levels.ts';
import { PAGE_FRAMES } from '../../../lib/audio/renderer/sources/paged-source.ts';
import { rig, timelineOf } from '../../support/play.js';
import { hasCorpus, recording } from '../../support/quality.js';
import { mono } from '../../support/render.js';
import { named, staged } from '../../support/scene.js';
import { dialogue } from '../../support/scripts.js';
import { settle, TestDevice } from '../../support/virtual-device.js';

const RATE = 8000;
/** A mouth that is open by less than this looks shut. */
const AJAR = 0.1;

/** A voice over [0.5, 1) and [1.5, 2) of each 2.5 s, in a room that hums. */
const bursts = (level = 0.5, seconds = 2.5) =>
  mono(
    Array.from({ length: seconds * RATE }, (_, i) => {
      const time = i / RATE;
      const isOn = time % 2.5 < 2 && (time % 2.5) % 1 >= 0.5;
      return level * ((isOn ? Math.sin(2 * Math.PI * 400 * time) : 0) + 0.1 * Math.sin(2 * Math.PI * 50 * time));
    }),
    RATE,
  );

const jaw = { type: 'mouth', speaker: 'Ada', target: 'jaw' };
const says = (audio, more) => dialogue([{ at: 1, text: 'Ah, ah.', audio, ...more }], { speaker: 'Ada' });

/** A function from story time to a copy of the pose, by scrubbing. */
function scrubber(timeline, bind = { jaw: 0 }, options) {
  const play = rig(timeline, { bind, ...options });
  return (time) => {
    play.director.seek(time);
    play.director.update(0);
    expect(play.warnings).toEqual([]);
    return { ...bind };
  };
}
const load = (tracks, file = bursts()) => loadTimeline({ version: 1, duration: 9, tracks }, { load: () => file });
const opennessAt = (pose, times) => times.map((time) => Math.round(pose(time).jaw * 10) / 10);

describe('from the level alone', () => {
  test.each([0.9, 0.01])('a mouth opens for a voice at level %d, and is shut for the hum between', async (level) => {
    const pose = scrubber(await load([says('a'), jaw], bursts(level)));
    expect(opennessAt(pose, [0.5, 1.45, 1.52, 1.98, 2.06, 2.75, 3.25, 5])).toEqual([0, 0, 1, 1, 0, 1, 0, 0]);
  });

  test('silence moves nothing', async () => {
    expect(opennessAt(scrubber(await load([says('a'), jaw], bursts(0))), [1.25, 1.75])).toEqual([0, 0]);
  });

  test("it follows a clip's offset, length factor and place in its sentence, and no other speaker", async () => {
    const other = dialogue([{ at: 6, speaker: 'Bo', text: '', audio: 'a' }]);
    const pose = scrubber(
      await load([says([{ src: 'a', offset: 1, duration: 0.75, lengthFactor: 2 }, 'a']), other, jaw]),
    );
    expect(opennessAt(pose, [1.85, 2.1, 2.4, 2.6, 3.25, 6.75])).toEqual([0, 1, 1, 0, 1, 0]);
  });

  test('it can follow an audio track, loops and all', async () => {
    const voice = { type: 'audio', name: 'voice', clips: [{ src: 'a', at: 1, loop: true }] };
    const pose = scrubber(await load([voice, { type: 'mouth', stem: 'voice', target: 'jaw' }]));
    expect(opennessAt(pose, [1.75, 3.75, 4.25])).toEqual([1, 0, 1]);
  });

  test.each([
    ['a whole file', Infinity],
    ['a stream', 5],
  ])('a mixer works it out for %s', async (_, streamAbove) => {
    const device = new TestDevice();
    const audio = createMixer({ context: device.context, load: () => bursts(0.5, 60), streamAbove });
    const timeline = timelineOf({ tracks: [says('a', { duration: 60 }), jaw] });
    await audio.preload(timeline);
    device.advance(50);
    expect(opennessAt(scrubber(timeline, { jaw: 0 }, { audio }), [1.25, 1.75, 58.75, 59.25])).toEqual([0, 1, 0, 1]);
  });

  test.each([
    ['no recording', undefined],
    ['a file that is missing', 'gone'],
  ])('a line with %s is mimed for its length', async (_, audio) => {
    const missing = () => Promise.reject(new Error('404'));
    const timeline = await loadTimeline({ version: 1, duration: 3, tracks: [says(audio), jaw] }, { load: missing });
    const pose = scrubber(timeline);
    const during = Array.from({ length: 100 }, (_, i) => pose(1 + i / 100).jaw);
    expect(during.filter((value, i) => value > 0.3 && during[i - 1] <= 0.3).length).toBe(5);
    expect(opennessAt(pose, [0.9, 2, 2.1])).toEqual([0, 0, 0]);
  });
});

test("a stream's levels are read first where the mouth is", () => {
  const orders = [];
  const port = { postMessage: ({ pages }) => orders.push(pages) };
  const stream = { sampleRate: RATE, length: 1000 * PAGE_FRAMES, feed: () => ({ port, close() {} }) };
  const timeline = timelineOf({ tracks: [says('a', { at: 0, duration: 4096 }), jaw] });
  timeline.levels.set('a', scanLevels(stream, new AbortController().signal));
  const pose = scrubber(timeline);
  const deliver = () =>
    port.onmessage({
      data: { index: orders.at(-1)[0], page: bursts(0.5, 5).channels.map((samples) => samples.slice(0, PAGE_FRAMES)) },
    });
  const time = (700 * PAGE_FRAMES) / RATE + 0.75;
  expect(pose(time).jaw).toBe(0);
  deliver();
  deliver();
  expect(orders.map(([first]) => first)).toEqual([0, 700, 701]);
  expect(pose(time).jaw).toBeGreaterThan(0.9);
});

describe('from visemes', () => {
  const keys = [
    [0.2, 'D'],
    [0.6, 'A'],
    [1, 'Z'],
    [1.4, 'X'],
  ].map(([at, viseme]) => ({ at, viseme }));
  const shapes = { A: 'lips', D: 'wide' };
  const face = () => ({ jaw: 0, lips: 0, wide: 0 });

  test('each shape is made in turn, with a blend on its key, and the jaw opens as wide as each is', () => {
    const pose = scrubber(
      timelineOf({ duration: 3, tracks: [{ type: 'mouth', keys, shapes, target: 'jaw' }] }),
      face(),
    );
    expect(pose(0)).toEqual(face());
    expect(pose(0.4)).toEqual({ jaw: 1, lips: 0, wide: 1 });
    expect(Object.values(pose(0.6))).toEqual(Array(3).fill(expect.closeTo(0.5, 9)));
    expect(pose(0.8)).toEqual({ jaw: 0, lips: 1, wide: 0 });
    expect(pose(1.2)).toEqual({ jaw: 0.5, lips: 0, wide: 0 });
    expect(pose(2)).toEqual(face());
  });

  test("a clip's own move with its line, and a line without any opens the widest shape by its level", async () => {
    const audio = [{ src: 'a', duration: 1, lengthFactor: 2, visemes: keys }, 'a'];
    const pose = scrubber(await load([says(audio), { type: 'mouth', speaker: 'Ada', shapes }]), face());
    expect([1.8, 2.6, 3.25, 3.75].map(pose).map(({ lips, wide }) => [lips, Math.round(wide)])).toEqual([
      [0, 1],
      [1, 0],
      [0, 0],
      [0, 1],
    ]);
  });

  test('a timeline that ends on its last key ends with the mouth shut', () => {
    expect(scrubber(timelineOf({ tracks: [{ type: 'mouth', keys, target: 'jaw' }] }))(9).jaw).toBeCloseTo(0, 9);
  });

  test('they move the morph targets and the bone of a three.js model', () => {
    const root = new Group();
    const head = named(new Mesh(new BoxGeometry()), 'Head', root);
    Object.assign(head, { morphTargetDictionary: { MBP: 0, AI: 1 }, morphTargetInfluences: [0, 0] });
    const bone = named(new Bone(), 'Jaw', root);
    const track = {
      type: 'mouth',
      keys,
      shapes: { A: 'Head.morphTargetInfluences.MBP', D: 'Head.morphTargetInfluences.AI' },
      target: 'Jaw.rotation.x',
      closed: 0.1,
      open: -0.3,
    };
    const play = staged(root, { tracks: [track] });
    play.at(0.4);
    expect([...head.morphTargetInfluences, bone.rotation.x]).toEqual([0, 1, expect.closeTo(-0.3, 9)]);
    play.at(0.8);
    expect([...head.morphTargetInfluences, bone.rotation.x]).toEqual([1, 0, 0.1]);
  });
});

test.each([
  [{ speaker: 'Adda', target: 'jaw' }, 'tracks[1].speaker is "Adda". No line has this speaker. Did you mean "Ada"?'],
  [{ stem: 'voice', target: 'jaw' }, 'tracks[1].stem is "voice". No audio track has this name.'],
  [{ target: 'jaw' }, 'one of "speaker", "stem" and "keys"'],
  [{ speaker: 'Ada' }, 'a "target", "shapes", or both'],
  [{ speaker: 'Ada', shapes: { A: 'a.__proto__.b' } }, 'tracks[1].shapes.A is "a.__proto__.b"'],
])('the mouth %j is refused', (track, message) => {
  expect(() => timelineOf({ tracks: [says(), { type: 'mouth', ...track }] })).toThrow(message);
});

describe.runIf(hasCorpus)('on a recording with phone timings', () => {
  const NAME = 'speech/sense_and_sensibility_01_austen_64kb-0870';

  test.each([1, 4])(
    'at dilation %d the mouth is shut in pauses, and opens within 40 ms of speech',
    async (dilation) => {
      const file = mono(recording(`${NAME}.wav`, 8));
      const { w: words } = JSON.parse(readFileSync(join(process.env.TWOPOP_CORPUS, `${NAME}.phone.json`), 'utf8'));
      const phones = words.flatMap((word) => word.w);
      const document = { version: 1, dilation: [{ at: 0, dilation }], tracks: [says('a', { at: 0 }), jaw] };
      const timeline = await loadTimeline(document, { load: () => file });
      const device = new TestDevice({ latency: 0.1 });
      const bind = { jaw: 0 };
      const play = rig(timeline, { bind, audio: createMixer({ context: device.context }) }, device).start();
      await settle();
      const frames = [];
      while (play.director.state !== 'finished') frames.push({ ...play.step(2 * dilation), jaw: bind.jaw });
      expect(new Set(frames.map((frame) => frame.driver))).toEqual(new Set(['audio']));
      const during = ({ b, d }) =>
        frames.filter(({ storyTime }) => storyTime >= b && storyTime < b + d).map((frame) => frame.jaw);

      const pauses = phones.filter((phone) => phone.t === 'SIL');
      const widest = pauses.map((pause) => Math.max(...during(pause)));
      const lagsMs = pauses
        .slice(0, -1)
        .map(({ b, d }) => 1000 * (frames.find((frame) => frame.storyTime > b && frame.jaw > AJAR).storyTime - b - d));
      const vowels = phones
        .filter((phone) => /^[AEIOU]/.test(phone.t) && phone.d >= 0.05)
        .map((vowel) => Math.max(...during(vowel)));
      console.log(
        `dilation ${dilation}: pauses ${widest.map((x) => x.toFixed(2))}; opens after ${lagsMs.map(Math.round)} ms; narrowest vowel ${Math.min(...vowels).toFixed(2)}`,
      );
      expect(pauses.length).toBe(4);
      expect(Math.max(...widest)).toBeLessThan(AJAR);
      expect(Math.max(...lagsMs.map(Math.abs))).toBeLessThanOrEqual(40);
      expect(Math.min(...vowels)).toBeGreaterThan(AJAR);
    },
  );
});
