import {
  checkSampleRate,
  checkTimeline,
  createChannels,
  logWarning,
  type PcmAudio,
  type Timeline,
  type Warning,
} from '../../core/index.js';
import { followChoices } from '../../runtime/index.js';
import { type LimiterOption, limiterSettingOf } from '../dsp/limiter/limiter.js';
import { analysisOf } from '../loading/analysis-cache.js';
import { finishMouths } from '../loading/later-mouths.js';
import { loadDecoded, withTrueLengths } from '../loading/load-for-render.js';
import type { LoadOptions } from '../loading/load-source.js';
import { ClipVariants } from '../playback/clip-variants.js';
import { voiceLimitWarnings } from '../playback/voice-limit-warnings.js';
import { type Analysis, filesPlayedBy } from '../renderer/soundtrack.js';
import { OfflineRender } from './offline-render.js';

/** Settings for {@link renderAudio}. In Node, `load` serves the files. */
export interface RenderAudioOptions extends LoadOptions {
  /** By default, 48000. */
  readonly sampleRate?: number;
  /** By default, the mix is kept within full scale, as a mixer does. */
  readonly limiter?: LimiterOption;
  /** The answers to the questions, in the order in which they come. Any further question gets its default. */
  readonly choices?: readonly string[];
  /** Receives warnings about sound that is left out, such as a clip over the voice limit. The default logs them. */
  readonly onWarning?: (warning: Warning) => void;
}

/**
 * Renders a timeline's soundtrack with the code that the worklet runs, in Node or in a browser. The result is stereo,
 * starts at time 0 with no latency, and is as long as the running time. If the timeline has branches, it is the sound
 * of one path through them. Rejects if a file cannot be loaded, or if a choice does not fit its question.
 */
export async function renderAudio(timeline: Timeline, options: RenderAudioOptions = {}): Promise<PcmAudio> {
  const { sampleRate = 48000, onWarning = logWarning } = options;
  checkTimeline(timeline);
  checkSampleRate(sampleRate);
  const limiter = limiterSettingOf(options.limiter);

  timeline = await withTrueLengths(timeline, options);
  const path = followChoices(timeline, options.choices);
  const render = new OfflineRender(path, sampleRate);
  const { stems } = render;
  const sources = new Map<string, PcmAudio>();
  const loads = [...filesPlayedBy(stems)].map(async (src) => {
    const source = await loadDecoded(timeline, src, options, onWarning);
    sources.set(src, source);
    for (const [key, variant] of new ClipVariants().of(stems, src, source)) sources.set(key, await variant);
  });
  await Promise.all(loads);
  await finishMouths(timeline, filesPlayedBy(path.audio), sources, options);

  const files = new Map([...sources].map(([src, source]) => [src, { source }]));
  for (const warning of voiceLimitWarnings({ audio: stems, map: path.map }, files)) onWarning(warning);

  const analyses = new Map<string, Analysis>();
  for (const src of render.stretchedFiles) analyses.set(src, await analysisOf(sources.get(src)!));

  const channels = createChannels(2, render.length);
  for (const { start, mix } of render.chunks(sources, analyses, limiter))
    mix.forEach((samples, channel) => channels[channel]!.set(samples, start));
  return { sampleRate, channels };
}
