import type { Material } from './material.js';
import type { Course } from './player.js';
import { Resampler } from './resampler.js';
import { createChannels, type Signal } from './signal.js';
import { Stretcher } from './stretcher.js';

const PASS_FRAMES = 2048;

/**
 * Changes the pitch and the length of a whole sound, each by a factor: it is stretched by both, and then played faster
 * by the first. It yields often, so that its caller can pause it. `signalOf` makes samples readable.
 */
export function* revoice(
  material: Material,
  { length, sampleRate }: { readonly length: number; readonly sampleRate: number },
  pitchFactor: number,
  lengthFactor: number,
  signalOf: (channels: Float32Array[]) => Signal,
): Generator<void, Float32Array[]> {
  const stretch = pitchFactor * lengthFactor;
  const course: Course & { position: number } = {
    position: 0,
    locate: (outputFrame) => void (course.position = outputFrame / stretch),
    outputFrameAt: (sourceFrame) => Math.round(sourceFrame * stretch),
  };
  const stretcher = new Stretcher(material, course, sampleRate, 0);
  stretcher.start(0);
  const stretched = yield* fill(material.channelCount, length * stretch, (_, count, out) =>
    stretcher.render(count, out),
  );
  if (pitchFactor === 1) return stretched;

  const resampler = new Resampler(signalOf(stretched), sampleRate * pitchFactor, sampleRate, 0);
  return yield* fill(material.channelCount, length * lengthFactor, (start, count, out) =>
    resampler.read(start, count, out, 0),
  );
}

function* fill(
  channelCount: number,
  frames: number,
  write: (start: number, count: number, out: Float32Array[]) => void,
): Generator<void, Float32Array[]> {
  const length = Math.round(frames);
  const channels = createChannels(channelCount, length);
  for (let start = 0; start < length; start += PASS_FRAMES) {
    const count = Math.min(PASS_FRAMES, length - start);
    write(
      start,
      count,
      channels.map((samples) => samples.subarray(start, start + count)),
    );
    yield;
  }
  return channels;
}
