import { expect, test } from 'vitest';
import { largest, rewinds } from '../../../support/play.js';
import { waitTrack } from '../../../support/scripts.js';
import { random } from '../../../support/signals.js';
import { mixerRig, TestDevice } from '../../../support/virtual-device.js';

const cues = Array.from({ length: 200 }, (_, index) => ({ at: index / 10, name: `${index} ` }));
const FIELDS = { duration: 20, dilation: [{ from: 5, to: 5.4, speed: 0.2 }], tracks: [{ type: 'cue', cues }] };

/** The same frames each time, some of them stalls. The bypass is flipped every `period` frames. */
async function play(seed, period) {
  const next = random(seed);
  const rig = await mixerRig(FIELDS, { device: new TestDevice({ latency: 0.15, driftPpm: 300 }) }).begin();
  let flips = 0;
  for (let frame = 1; frame <= 800; frame++) {
    if (frame % period === 0) [rig.director.bypass, flips] = [!rig.director.bypass, flips + 1];
    rig.step(next() > 0.98 ? 700 : 1000 / 60);
  }
  const sound = rig.device.output;
  rig.finish();
  return { ...rig, flips, sound };
}

test.each([1, 2, 3])('flipping the bypass 100 times repeats no cue and changes no sample (seed %i)', async (seed) => {
  const [flipped, left] = [await play(seed, 8), await play(seed, Infinity)];
  expect([flipped.flips, rewinds(flipped.frames), flipped.codes]).toEqual([100, 0, []]);
  expect(largest(flipped.frames.map(({ driftSeconds = 0 }) => driftSeconds))).toBeGreaterThan(0.3);
  expect(flipped.names).toBe(cues.map(({ name }) => name).join(''));
  expect(largest(left.sound)).toBeGreaterThan(10);
  expect(flipped.sound.length).toBe(left.sound.length);
  expect(flipped.sound.findIndex((sample, index) => sample !== left.sound[index])).toBe(-1);
});

test.each([60, 12])(
  'with no stall, the bypass starts with the sound and stays with it at %i frames a second',
  async (fps) => {
    const rig = mixerRig(FIELDS, { device: new TestDevice({ latency: 0.07 }) });
    rig.director.bypass = true;
    (await rig.begin()).finish(fps);
    expect(largest(rig.frames.map(({ driftSeconds = 0 }) => driftSeconds))).toBeLessThan(0.001);
  },
);

test('the bypass leaves a wait together with the sound, however soon that is heard', async () => {
  const fields = { duration: 2, tracks: [waitTrack({ name: 'door', at: 1 })] };
  const rig = mixerRig(fields, { device: new TestDevice({ latency: 0.03 }), displayLead: 0.025 });
  rig.director.bypass = true;
  (await rig.begin()).run(1.5);
  const before = rig.frames.length;
  rig.director.release();
  rig.run(0.5);
  expect(largest(rig.frames.slice(before).map(({ driftSeconds = 0 }) => driftSeconds))).toBeLessThan(0.001);
});
