// Each player has a scene, which it poses for one frame of 1/60 s after another, in a loop.
import { AnimationMixer } from 'three';
import { compileTimeline, Director, polledClock } from 'twopop';
import { createMixer } from 'twopop/audio';
import { VirtualDevice } from 'twopop/qa';
import { bindScene } from 'twopop/three';
import { clipOf, documentOf, sceneOf } from './scenes.js';

const RATE = 8000;

/** Whole milliseconds, which cost the caller no allocation. Six frames are 100 ms. */
const stampOf = (frame) => Math.round((frame * 1000) / 60);

export async function twopopPlayer(shape) {
  const scene = sceneOf(shape);
  const document = documentOf(shape);
  const device = shape.clock === 'mixer' ? new VirtualDevice({ sampleRate: RATE }) : undefined;
  if (device) document.tracks.push({ type: 'audio', clips: [{ src: 'silence', at: 0, loop: true }] });
  const timeline = compileTimeline(document);
  let nowMs = 0;
  let frame = 0;

  let audio;
  if (shape.clock === 'polled') audio = polledClock({ positionMs: () => nowMs % (shape.seconds * 1000) });
  if (device) {
    const load = () => ({ sampleRate: RATE, channels: [new Float32Array(RATE)] });
    audio = createMixer({ context: device.context, load });
    await audio.preload(timeline);
  }
  const director = new Director(timeline, { bind: bindScene(scene), audio, displayLead: 0 });
  const warnings = [];
  director.warning$.subscribe(({ message }) => warnings.push(message));
  director.loop = true;
  director.play();
  const state = director.update(device?.nowMs ?? 0);
  /** The device's work, which in a browser is the audio thread's. */
  const wind = () => void (nowMs = device.advance(1000 / 60));
  return {
    scene,
    wind: device && wind,
    update() {
      if (!device) nowMs = stampOf(++frame);
      director.update(nowMs);
    },
    check() {
      const isRight = state.state === 'playing' && state.driver === (audio ? 'audio' : 'fallback');
      if (!isRight || warnings.length > 0) throw new Error(`It is ${state.state} on ${state.driver}. ${warnings}`);
    },
  };
}

export function threePlayer(shape) {
  const scene = sceneOf(shape);
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(clipOf(shape)).play();
  return { scene, update: () => void mixer.update(1 / 60) };
}

/** The least that any player has to do: it only stores a number in each object. */
export function barePlayer(shape) {
  const positions = sceneOf(shape).children.map(({ position }) => position);
  return {
    update() {
      for (let i = 0; i < positions.length; i++) positions[i].x += 0.5;
    },
  };
}
