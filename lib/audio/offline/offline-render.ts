import { type AudioTrack, createChannels, type Timeline } from '../../core/index.js';
import { createLimiter, limiterDelayFrames, type LimiterSetting } from '../dsp/limiter/limiter.js';
import { BLOCK_FRAMES } from '../dsp/player.js';
import { filesToAnalyse } from '../loading/analysis-cache.js';
import { Renderer } from '../renderer/renderer.js';
import { type Analysis, isAudible, type Soundtrack, toSoundtrack } from '../renderer/soundtrack.js';

/** A chunk is longer than a limiter's delay at any sample rate. */
const CHUNK_FRAMES = 64 * BLOCK_FRAMES;

type Stereo = readonly Float32Array[];

/** Some frames of a render. The next chunk overwrites the samples. */
export interface Chunk {
  /** The first frame of `mix`. */
  readonly start: number;
  readonly mix: Stereo;
  /** The stems are not limited, so they are ahead of `mix` by the limiter's delay. */
  readonly stems: readonly Stereo[];
}

/** Renders a whole timeline in chunks, with no latency, using the same renderer as the worklet. */
export class OfflineRender {
  /**
   * A muted or otherwise inaudible stem stays in the list, with no clips, so that the other stems keep their indices. A
   * stem's index affects the timing of its stretcher's grains, and so its samples.
   */
  readonly stems: readonly AudioTrack[];
  /** In frames. */
  readonly length: number;
  readonly #soundtrack: Soundtrack;

  constructor(
    private readonly timeline: Timeline,
    readonly sampleRate: number,
  ) {
    this.stems = timeline.audio.map((track) => (isAudible(track, timeline.audio) ? track : { ...track, clips: [] }));
    this.length = Math.round(timeline.runningTime(timeline.duration) * sampleRate);
    // In live play a muted stem is still stretched, and may be linked with an audible one. To give the same samples,
    // this render also stretches its clips, unless they need a file that no audible stem uses, and then discards the
    // output.
    const stretched = filesToAnalyse(this.stems);
    const rendered = timeline.audio.map((track, index) =>
      track.mode === 'stretch' && !isAudible(track, timeline.audio)
        ? { ...track, clips: track.clips.filter(({ src }) => stretched.has(src)) }
        : this.stems[index]!,
    );
    this.#soundtrack = toSoundtrack(timeline, rendered);
  }

  /** The sources that need an analysis, because they are stretched. */
  get stretchedFiles(): Set<string> {
    return this.timeline.map.isDilated(0, this.timeline.duration) ? filesToAnalyse(this.#soundtrack.stems) : new Set();
  }

  *chunks(
    sources: Soundtrack['sources'],
    analyses: ReadonlyMap<string, Analysis>,
    limiterSetting: LimiterSetting,
  ): Generator<Chunk, void> {
    const renderer = new Renderer({ ...this.#soundtrack, sources }, this.sampleRate);
    for (const [src, analysis] of analyses) renderer.setAnalysis(src, analysis);
    renderer.apply({ kind: 'play' }, 0);
    const limiter = createLimiter(limiterSetting, this.sampleRate);
    const latency = limiterDelayFrames(limiterSetting, this.sampleRate);
    const blocks = this.stems.map(() => createChannels(2, BLOCK_FRAMES));
    const stems = this.stems.map(() => createChannels(2, CHUNK_FRAMES));
    const mix = createChannels(2, CHUNK_FRAMES);

    for (let start = 0; start < this.length + latency; start += CHUNK_FRAMES) {
      const count = Math.max(0, Math.min(CHUNK_FRAMES, this.length - start));
      for (let done = 0; done < count; done += BLOCK_FRAMES) {
        renderer.render(start + done, blocks);
        for (let stem = 0; stem < stems.length; stem++) {
          if (this.stems[stem]!.clips.length === 0) continue;
          for (let channel = 0; channel < 2; channel++) stems[stem]![channel]!.set(blocks[stem]![channel]!, done);
        }
      }
      mix.forEach((samples, channel) => sum(stems, channel, count, samples));
      limiter?.process(mix);
      const skipped = start === 0 ? latency : 0;
      yield {
        start: start + skipped - latency,
        mix: mix.map((samples) => samples.subarray(skipped, this.length + latency - start)),
        stems: stems.map((stem) => stem.map((samples) => samples.subarray(0, count))),
      };
    }
  }
}

function sum(stems: readonly Stereo[], channel: number, count: number, total: Float32Array): void {
  total.fill(0);
  for (const stem of stems) {
    const samples = stem[channel]!;
    for (let i = 0; i < count; i++) total[i]! += samples[i]!;
  }
}
