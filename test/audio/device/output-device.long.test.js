import { describe, expect, test } from 'vitest';
import { cueTrack, largest, rewinds } from '../../support/play.js';
import { errorsMs, mixerRig, TestDevice } from '../../support/virtual-device.js';

const drivers = (play) => [...new Set(play.frames.map((frame) => frame.driver))];
const isInStep = (play) => play.last.driver === 'audio' && largest(errorsMs(play.frames.slice(-20))) < 0.1;

describe('a clock that looks broken and is not', () => {
  test.each([0.043, 0.186].flatMap((step) => ['chromium', 'firefox', 'none'].map((stamps) => [step, stamps])))(
    'one that moves every %s s, with %s stamps, is no stall, and the picture moves evenly',
    async (granularity, stamps) => {
      const device = new TestDevice({ sampleRate: 48000, granularity, stamps, latency: 0.1 });
      const play = await mixerRig({ duration: 9 }, { device }).begin();
      play.run(6);
      expect([drivers(play), play.codes]).toEqual([['audio'], []]);
      expect(largest(play.frames.slice(-120).map((frame) => frame.delta - 1 / 60))).toBeLessThan(0.001);
    },
  );

  test('one that is still at 0 for some frames after resume() is starting', async () => {
    const device = Object.assign(new TestDevice(), { state: 'suspended', frozen: true });
    const play = await mixerRig({ duration: 9 }, { device }).begin();
    expect([play.run(0.5).state, device.state, device.context.currentTime]).toEqual(['loading', 'running', 0]);
    device.frozen = false;
    play.run(1);
    expect([isInStep(play), drivers(play), play.codes]).toEqual([true, ['audio'], []]);
  });
});

describe('a change of output device', () => {
  test.each(['chromium', 'firefox'].flatMap((stamps) => [0.25, 0.8].map((latency) => [latency, stamps])))(
    'from 20 ms to %s s and back, with %s stamps, makes the picture hold and then catch up',
    async (latency, stamps) => {
      const device = new TestDevice({ latency: 0.02, stamps });
      const play = await mixerRig({ duration: 9, tracks: [cueTrack(1.9, 2.1, 4)] }, { device }).begin();
      const [before] = errorsMs([play.run(2)]);
      for (const [next, sync] of [
        [latency, 'holding'],
        [0.02, 'catching-up'],
      ]) {
        device.latency = next;
        play.run(2);
        expect(play.frames.slice(-120).map((frame) => frame.sync)).toContain(sync);
        expect(Math.abs(errorsMs([play.last])[0] - before)).toBeLessThan(stamps === 'firefox' ? 8 : 0.01);
      }
      expect([rewinds(play.frames), play.names, play.codes, drivers(play)]).toEqual([0, 'abc', [], ['audio']]);
    },
  );
});
