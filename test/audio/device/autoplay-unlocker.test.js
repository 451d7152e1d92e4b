import { createMixer } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { largest } from '../../support/play.js';
import { errorsMs, mixerRig, settle, TestDevice } from '../../support/virtual-device.js';

const isInStep = (play) => play.last.driver === 'audio' && largest(errorsMs(play.frames.slice(-20))) < 0.1;

describe('unlocking', () => {
  test('a gesture before any play starts the context, unless that is turned off', () => {
    const states = [undefined, false].map((unlock) => {
      const device = new TestDevice({ blocked: true });
      createMixer({ context: device.context, unlock });
      device.gesture();
      return device.state;
    });
    expect(states).toEqual(['running', 'suspended']);
  });

  test('blocked sound joins at the first gesture', async () => {
    const play = await mixerRig({ duration: 9 }, { device: new TestDevice({ blocked: true }) }).begin();
    expect(play.run(2)).toMatchObject({ driver: 'fallback', storyTime: expect.closeTo(1.65, 1) });
    play.device.gesture();
    play.run(1);
    expect([isInStep(play), play.codes]).toEqual([true, ['autoplay-blocked']]);
  });

  test('an interruption refuses resume(), and the sound joins at the first gesture after it', async () => {
    const play = await mixerRig({ duration: 9 }).begin();
    play.run(1);
    play.device.state = 'interrupted';
    play.device.gesture();
    expect(play.run(1)).toMatchObject({ driver: 'fallback', storyTime: expect.closeTo(1.95, 1) });
    play.device.state = 'suspended';
    await settle();
    play.device.gesture();
    play.run(1);
    expect([isInStep(play), play.codes]).toEqual([true, ['audio-suspended']]);
  });

  test('a context whose device failed is resumed at a gesture, and one that the game suspended is not', async () => {
    const { device } = await mixerRig({ duration: 9 }).begin();
    device.advance(100);
    await device.context.suspend();
    device.gesture();
    expect(device.state).toBe('suspended');
    device.context.dispatchEvent(new Event('error'));
    device.gesture();
    expect(device.state).toBe('running');
  });
});
