import { createChannels, type PcmAudio } from '../../core/index.js';
import type { PositionMap } from '../dsp/player.js';
import { Resampler } from '../dsp/resampler.js';
import { Stretcher } from '../dsp/stretch/stretcher.js';
import type { Analysis } from './soundtrack.js';
import { FileMaterial } from './sources/analysed-file.js';
import { PagedSource } from './sources/paged-source.js';
import { createSoundFile } from './sources/sound-file.js';

const FRAMES_PER_YIELD = 2048;

/**
 * A recording of speech at another pitch and length. It is stretched by both factors, and then played faster by that
 * of the pitch. It yields often, so that its caller can pause it.
 */
export function* revoice(
  data: PcmAudio,
  survey: Analysis,
  { pitchSemitones, lengthFactor }: { readonly pitchSemitones: number; readonly lengthFactor: number },
): Generator<void, PcmAudio> {
  const file = createSoundFile(data);
  file.findings.set(0, survey);
  const { sampleRate, channelCount, length } = file.source;
  const pitchFactor = 2 ** (pitchSemitones / 12);
  const dilation = pitchFactor * lengthFactor;

  const material = new FileMaterial(file, { attacks: [], findAttacks: true, loop: undefined }, 'speech');
  const stretcher = new Stretcher(material, evenCourse(dilation), sampleRate, 0);
  stretcher.start(0);
  const stretched = {
    sampleRate,
    channels: yield* fill(channelCount, length * dilation, (_, count, out) => stretcher.render(count, out)),
  };
  if (pitchFactor === 1) return stretched;

  const resampler = new Resampler(new PagedSource(stretched), sampleRate * pitchFactor, sampleRate, 0);
  return {
    sampleRate,
    channels: yield* fill(channelCount, length * lengthFactor, (start, count, out) =>
      resampler.read(start, count, out, 0),
    ),
  };
}

function evenCourse(dilation: number): PositionMap {
  const course = {
    position: 0,
    locate: (outputFrame: number) => void (course.position = outputFrame / dilation),
    outputFrameAt: (sourceFrame: number) => Math.round(sourceFrame * dilation),
  };
  return course;
}

function* fill(
  channelCount: number,
  frames: number,
  write: (start: number, count: number, out: Float32Array[]) => void,
): Generator<void, Float32Array[]> {
  const length = Math.round(frames);
  const channels = createChannels(channelCount, length);
  for (let start = 0; start < length; start += FRAMES_PER_YIELD) {
    const count = Math.min(FRAMES_PER_YIELD, length - start);
    const out = channels.map((samples) => samples.subarray(start, start + count));
    write(start, count, out);
    yield;
  }
  return channels;
}
