import { createChannels, type PcmAudio, type Signal } from '../../core/index.js';
import { Resampler } from '../dsp/resampler.js';
import { Stretcher } from '../dsp/stretch/stretcher.js';
import type { Analysis } from './soundtrack.js';
import { ClipSource } from './sources/clip-source.js';
import { SoundFile } from './sources/sound-file.js';

const FRAMES_PER_YIELD = 2048;

/**
 * Changes the pitch and the length of recorded speech. The speech is stretched by both factors, and then resampled by
 * the pitch factor. Yields often, so that the caller can pause the work.
 */
export function* shiftVoice(
  data: PcmAudio,
  analysis: Analysis,
  { pitchSemitones, lengthFactor }: { readonly pitchSemitones: number; readonly lengthFactor: number },
): Generator<void, PcmAudio> {
  const file = new SoundFile(data);
  file.setAnalysis(0, analysis);
  const { sampleRate, channelCount, length } = file;
  const pitchFactor = 2 ** (pitchSemitones / 12);
  const dilation = pitchFactor * lengthFactor;

  function* render(factor: number, read: Signal['read']): Generator<void, PcmAudio> {
    const frames = Math.round(length * factor);
    const channels = createChannels(channelCount, frames);
    for (let start = 0; start < frames; start += FRAMES_PER_YIELD) {
      const out = channels.map((samples) => samples.subarray(start, start + FRAMES_PER_YIELD));
      read(start, out[0]!.length, out, 0);
      yield;
    }
    return { sampleRate, channels };
  }

  const positions = {
    position: 0,
    locate: (outputFrame: number): void => void (positions.position = outputFrame / dilation),
    outputFrameAt: (sourceFrame: number) => Math.round(sourceFrame * dilation),
  };
  const source = new ClipSource(file, { attacks: [], findAttacks: true, loop: undefined }, 'speech');
  const stretcher = new Stretcher(source, positions, sampleRate, 0);
  stretcher.start(0);
  const stretched = yield* render(dilation, (_, count, out) => stretcher.render(count, out));
  if (pitchFactor === 1) return stretched;

  const resampler = new Resampler(new SoundFile(stretched), sampleRate * pitchFactor, sampleRate, 0);
  return yield* render(lengthFactor, resampler.read.bind(resampler));
}
