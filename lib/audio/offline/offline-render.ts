import { type AudioTrack, createChannels, type Timeline } from '../../core/index.js';
import { createLimiter } from '../graph/create-limiter.js';
import { limiterDelayFrames, type LimiterSetting } from '../graph/limiter-option.js';
import { filesToAnalyse } from '../loading/analysis-cache.js';
import { toSoundtrack } from '../playback/to-soundtrack.js';
import { Renderer } from '../renderer/renderer.js';
import { type Analysis, isAudible, type Soundtrack } from '../renderer/soundtrack.js';
import { BLOCK_FRAMES } from '../renderer/stem.js';

/** Longer than a limiter's delay at any rate. */
const CHUNK_FRAMES = 64 * BLOCK_FRAMES;

type Stereo = readonly Float32Array[];

/** Some frames of a render. They are overwritten by the next. */
export interface Chunk {
  /** The first frame of `mix`. */
  readonly start: number;
  readonly mix: Stereo;
  /** Before any limiter, and so ahead of the mix by its delay. */
  readonly stems: readonly Stereo[];
}

/** A timeline's soundtrack from start to end with no latency, a chunk at a time, by the code that the worklet runs. */
export class OfflineRender {
  /** A silent stem keeps its place, with no clips, because a stem's place decides the stagger of its grains. */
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
    // Live, a muted stem is still stretched, together with any stem that has the same sound. So it is here, as far as
    // that needs no other file, and its output is left out.
    const stretched = filesToAnalyse(this.stems);
    const rendered = timeline.audio.map((track, index) =>
      track.mode === 'stretch' && !isAudible(track, timeline.audio)
        ? { ...track, clips: track.clips.filter(({ src }) => stretched.has(src)) }
        : this.stems[index]!,
    );
    this.#soundtrack = toSoundtrack(timeline, rendered);
  }

  /** The sources that are stretched. */
  get filesToSurvey(): Set<string> {
    return this.timeline.map.isDilated(0, this.timeline.duration) ? filesToAnalyse(this.#soundtrack.stems) : new Set();
  }

  *chunks(
    sources: Soundtrack['sources'],
    surveys: ReadonlyMap<string, Analysis>,
    limiterSetting: LimiterSetting,
  ): Generator<Chunk, void> {
    const renderer = new Renderer({ ...this.#soundtrack, sources }, this.sampleRate);
    for (const [src, survey] of surveys) renderer.learn(src, survey);
    renderer.apply({ kind: 'play' }, 0);
    const limiter = createLimiter(limiterSetting, this.sampleRate);
    const latency = limiterDelayFrames(limiterSetting, this.sampleRate);
    const blocks = this.stems.map(() => createChannels(2, BLOCK_FRAMES));
    const stems = this.stems.map(() => createChannels(2, CHUNK_FRAMES));
    const mix = createChannels(2, CHUNK_FRAMES);
    const silence = createChannels(2, BLOCK_FRAMES);
    const heard = this.stems.map(({ clips }, index) => (clips.length > 0 ? blocks[index]! : silence));

    for (let start = 0; start < this.length + latency; start += CHUNK_FRAMES) {
      const count = Math.max(0, Math.min(CHUNK_FRAMES, this.length - start));
      for (let done = 0; done < count; done += BLOCK_FRAMES) {
        renderer.render(start + done, blocks);
        keep(heard, stems, done);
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

function keep(blocks: readonly Stereo[], stems: readonly Stereo[], offset: number): void {
  for (let stem = 0; stem < stems.length; stem++)
    for (let channel = 0; channel < 2; channel++) stems[stem]![channel]!.set(blocks[stem]![channel]!, offset);
}

function sum(stems: readonly Stereo[], channel: number, count: number, total: Float32Array): void {
  total.fill(0);
  for (const stem of stems) {
    const samples = stem[channel]!;
    for (let i = 0; i < count; i++) total[i]! += samples[i]!;
  }
}
