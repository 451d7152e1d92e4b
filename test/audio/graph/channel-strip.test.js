import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { expect, test } from 'vitest';
import { largest, timelineOf } from '../../support/play.js';
import { tone } from '../../support/render.js';
import { TestDevice } from '../../support/virtual-device.js';

/** A mixer on a device that counts the gain nodes which are connected to something. */
function rig() {
  const device = new TestDevice();
  const connected = new Set();
  const createGain = device.context.createGain.bind(device.context);
  device.context.createGain = () => {
    const node = createGain();
    const { connect, disconnect } = node;
    node.connect = (...args) => (connected.add(node), connect.apply(node, args));
    node.disconnect = (...args) => (args.length === 0 && connected.delete(node), disconnect.apply(node, args));
    return node;
  };
  const mixer = createMixer({ context: device.context, load: () => tone(440, 0.2, 8000) });
  /** Plays a track of this name to its end, and gives the peak that was heard. */
  async function play(name) {
    const timeline = timelineOf({ duration: 0.2, tracks: [{ type: 'audio', name, clips: [{ src: 'a', at: 0 }] }] });
    await mixer.preload(timeline);
    const start = device.output.length;
    const director = new Director(timeline, { audio: mixer });
    void director.play();
    for (const now of device.frames(0.5)) director.update(now);
    return largest(device.output.slice(start));
  }
  return { device, mixer, connected, play };
}

test('a track name leaves no nodes behind when its play has ended, even if the game has muted it', async () => {
  const { mixer, connected, play } = rig();
  const before = connected.size;
  for (let npc = 0; npc < 10; npc++) {
    if (npc % 2) mixer.stem(`npc${npc}`).mute = true;
    expect(await play(`npc${npc}`)).toBeCloseTo(npc % 2 ? 0 : 0.5, 2);
  }
  expect(connected.size).toBe(before);
});

test("a stem's gain, bus, effect and mute last from play to play", async () => {
  const { device, mixer, play } = rig();
  const half = () => {
    const node = device.context.createGain();
    node.gain.value = 0.5;
    return node;
  };
  mixer.stem('gain').output.gain.value = 0.5;
  mixer.stem('bus').bus = half();
  mixer.stem('bus').bus.connect(mixer.input);
  const takeOut = mixer.stem('effect').insert(half());
  const later = mixer.stem('later');
  for (const name of ['gain', 'bus', 'effect', 'gain', 'bus', 'effect']) expect(await play(name)).toBeCloseTo(0.25, 2);
  takeOut();
  for (const name of ['effect', 'later']) expect(await play(name)).toBeCloseTo(0.5, 2);
  later.mute = true;
  expect(await play('later')).toBe(0);
});
