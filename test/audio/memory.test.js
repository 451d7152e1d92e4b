import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createMixer, loadTimeline } from 'twopop/audio';
import { expect, test } from 'vitest';
import { rig, timelineOf } from '../support/play.js';
import { settle, TestDevice } from '../support/virtual-device.js';

setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc');

async function countAlive(references) {
  for (let pass = 0; pass < 3; pass++) {
    await settle();
    gc();
  }
  return references.filter((reference) => reference.deref()).length;
}

const steady = () => ({ sampleRate: 8000, channels: [new Float32Array(4000).fill(0.5)] });
const says = (audio) => ({ version: 1, tracks: [{ type: 'dialogue', lines: [{ at: 0, text: 'Hi', audio }] }] });

test('dispose frees the samples of timelines that the game keeps, played or not, and they play on a new mixer', async () => {
  const samples = [];
  const load = () => {
    const file = steady();
    samples.push(new WeakRef(file.channels[0]));
    return file;
  };
  const device = new TestDevice();
  const mixer = createMixer({ context: device.context });
  const timelines = await Promise.all(
    ['played', 'preloaded', 'unused'].map((src) => loadTimeline(says(src), { load })),
  );
  await mixer.preload(timelines[1]);
  const play = rig(timelines[0], { audio: mixer }, device).start();
  await settle();
  play.finish();
  expect(await countAlive(samples)).toBe(3);
  mixer.dispose();
  device.advance(200);
  expect(await countAlive(samples)).toBe(0);

  const next = createMixer({ context: device.context });
  expect(await next.preload(timelines[0])).toEqual([]);
  rig(timelines[0], { audio: next }, device).start().run(0.3);
  expect([device.sample, play.director.state]).toEqual([0.5, 'finished']);
});

test('a change of pitch is made once for the timelines that have it, and freed with the last of them', async () => {
  const mixer = createMixer({ context: new TestDevice().context, load: steady });
  const pitched = (pitchSemitones) => timelineOf(says({ src: 'a', duration: 0.5, pitchSemitones }));
  const timelines = [1, 2, 3, 3].map(pitched);
  const made = [];
  const note = async (timeline) => {
    await mixer.preload(timeline);
    const entry = mixer.cache.keep(timeline).get('a');
    const [variant] = entry.variants.of(timeline.audio, 'a', entry.source).values();
    made.push(new WeakRef(await variant));
  };
  for (const timeline of timelines) await note(timeline);
  expect([await countAlive(made), made[2].deref() === made[3].deref()]).toEqual([4, true]);
  for (const timeline of timelines.slice(0, 3)) mixer.unload(timeline);
  expect([await countAlive(made.slice(0, 2)), await countAlive(made.slice(2))]).toEqual([0, 2]);
});
