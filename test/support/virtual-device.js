import { createMixer } from 'twopop/audio';
import { VirtualDevice } from 'twopop/qa';
import { analysisOf } from '../../lib/audio/loading/analysis-cache.ts';
import { rig } from './play.js';

/** A virtual device at a rate that is quick to run, which can say what is at the ear. */
export class TestDevice extends VirtualDevice {
  constructor(options) {
    super({ sampleRate: 8000, record: true, ...options });
  }

  /** Every sample of the left channel, by frame. */
  get output() {
    return Array.from(this.recording.channels[0]);
  }

  /** The sample at the ear, read between frames. */
  get sample() {
    const { sampleRate, channels } = this.recording;
    const place = this.heardContextTime * sampleRate;
    const frame = Math.floor(place);
    return (channels[0][frame] ?? 0) * (1 - place + frame) + (channels[0][frame + 1] ?? 0) * (place - frame);
  }
}

/** Lets loading and other promises run. Analyses run in order, so an empty one ends after all earlier ones. */
export async function settle() {
  const turn = () => new Promise((resolve) => setImmediate(resolve));
  await turn();
  await analysisOf({ sampleRate: 8000, channels: [new Float32Array(0)] });
  await turn();
}

/** A file whose every sample is its own time, so that the output says which story time it is. */
export const clockFile = (seconds, sampleRate = 8000) => ({
  sampleRate,
  channels: [Float32Array.from({ length: seconds * sampleRate }, (_, frame) => frame / sampleRate)],
});

/** The clock file says which story time is at the ear, so this is picture minus sound with no word from the follower. */
export const errorsMs = (frames) => frames.map((frame) => (frame.storyTime - frame.sample) * 1000);

/** A director and the real mixer on a virtual device. By default the soundtrack is the clock file. */
export function mixerRig(
  fields,
  {
    device = new TestDevice(),
    load = () => clockFile(30),
    clips = [{ src: 'clock', at: 0 }],
    mode,
    mixing,
    ...options
  } = {},
) {
  // The samples of the clock file are times, so they pass full scale.
  const mixer = createMixer({ context: device.context, load, limiter: false, ...mixing });
  const tracks = [{ type: 'audio', name: 'voice', mode, clips }, ...(fields.tracks ?? [])];
  const self = rig({ ...fields, tracks }, { audio: mixer, ...options }, device);
  const step = self.step;
  self.step = (ms) => Object.assign(step(ms), { sample: device.sample });
  self.begin = async () => {
    self.start();
    await settle();
    return self;
  };
  return Object.assign(self, { device, mixer });
}
