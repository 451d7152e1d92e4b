import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { timelineOf } from './play.js';
import { TestDevice } from './virtual-device.js';

export const RATE = 8000;

/** A file that holds one value, so that the output says which files are sounding. */
export const level = (value, seconds) => ({
  sampleRate: RATE,
  channels: [new Float32Array(seconds * RATE).fill(value)],
});

/** Directors of several documents on one mixer and one virtual device. A frame updates them in the order of `directors`. */
export async function joinedPlays(documents, files, { device: deviceOptions, mixing, ...options } = {}) {
  const device = new TestDevice(deviceOptions);
  const mixer = createMixer({ context: device.context, load: (src) => files[src], limiter: false, ...mixing });
  const audioLengths = Object.fromEntries(
    Object.entries(files).map(([src, { channels }]) => [src, channels[0].length / RATE]),
  );
  const warnings = [];
  const directors = [];
  for (const fields of documents) {
    const timeline = timelineOf(fields, { audioLengths });
    await mixer.preload(timeline);
    directors.push(new Director(timeline, { audio: mixer, displayLead: 0, ...options }));
    directors.at(-1).warning$.subscribe(({ code }) => warnings.push(code));
  }
  /** Draws frames, and returns a copy of each director's frame for each. */
  const run = (seconds) =>
    Array.from(device.frames(seconds), (now) =>
      directors.map((director) => director.update(now)).map((frame) => ({ ...frame })),
    );
  return { device, mixer, directors, warnings, run };
}

/** The first and the last frame at which the output rounds to a whole number. */
export function spanOf(output, value) {
  const hasValue = (sample) => Math.round(sample) === value;
  return { first: output.findIndex(hasValue), last: output.findLastIndex(hasValue) };
}
