import { type PcmAudio, createChannels } from '../dsp/signal.js';
import { checkSampleRate } from '../files/audio-data.js';
import { filesPlayedBy, type Survey } from '../mixer/soundtrack.js';
import { checkTimeline, type Timeline } from '../timeline/timeline.js';
import { ceilingOf, type LimiterOption } from './limiter-option.js';
import { type LoadOptions, loadSource } from './load-source.js';
import { measured } from './measured.js';
import { OfflineRender } from './offline-render.js';
import { renditionsOf } from './renditions.js';
import { surveyOf } from './surveys.js';

/** Settings for {@link renderAudio}. In Node, `load` serves the files. */
export interface RenderAudioOptions extends LoadOptions {
  /** By default, 48000. */
  readonly sampleRate?: number;
  /** By default, none: samples may exceed 1. */
  readonly limiter?: LimiterOption;
}

/**
 * Renders a timeline's soundtrack with the code that the worklet runs, in Node or in a browser. The result is stereo,
 * starts at time 0 with no latency, and is as long as the running time. It rejects if a file cannot be had.
 */
export async function renderAudio(timeline: Timeline, options: RenderAudioOptions = {}): Promise<PcmAudio> {
  const { sampleRate = 48000 } = options;
  checkTimeline(timeline);
  checkSampleRate(sampleRate);
  const ceilingDb = ceilingOf(options.limiter);

  const render = new OfflineRender(timeline, sampleRate);
  const { stems } = render;
  const sources = new Map<string, PcmAudio>();
  const loads = [...filesPlayedBy(stems)].map(
    (src) => [src, measured.get(timeline)?.files.get(src) ?? loadSource(src, options)] as const,
  );
  for (const [src, loading] of loads) {
    const loaded = await loading;
    if ('fault' in loaded) throw new Error(loaded.fault.message, { cause: loaded.fault.cause });
    sources.set(src, loaded.source);
    for (const [key, rendition] of renditionsOf(stems, src, loaded.source)) sources.set(key, await rendition);
  }

  const surveys = new Map<string, Survey>();
  for (const src of render.filesToSurvey) surveys.set(src, await surveyOf(sources.get(src)!));

  const channels = createChannels(2, render.length);
  for (const { start, mix } of render.chunks(sources, surveys, ceilingDb))
    mix.forEach((samples, channel) => channels[channel]!.set(samples, start));
  return { sampleRate, channels };
}
