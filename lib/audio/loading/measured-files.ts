import type { PcmAudio, Timeline, Warning } from '../../core/index.js';
import { isStream, secondsOf } from '../streaming/stream.js';
import { type AudioLoader, isComplete, type Loaded, type LoadOptions, type Playable } from './load-source.js';
import type { Retiming } from './retiming.js';

const records = /* @__PURE__ */ new WeakMap<object, MeasuredFiles>();
let samples = /* @__PURE__ */ new WeakMap<MeasuredFiles, Map<string, Playable<PcmAudio>>>();
let loadsStarted = 0;

/** What `loadTimeline` learnt about the files of each timeline that it made. A timeline's corrections share its record. */
export const measured = {
  get: (timeline: Timeline): MeasuredFiles | undefined => records.get(timeline.retiming ?? timeline),
  set: (timeline: Timeline, record: MeasuredFiles): void => void records.set(timeline.retiming ?? timeline, record),
};

/** Numbers loads in the order in which they start, so that the newer of two takes can be told. */
export function nextLoadNumber(): number {
  return ++loadsStarted;
}

/** Makes every timeline let go of the samples that it was measured with. Mixers keep those that they have taken. */
export function releaseAllSamples(): void {
  samples = new WeakMap();
}

/** The record of one call of `loadTimeline`. Files go by their resolved `src`. */
export class MeasuredFiles {
  readonly loadNumber = nextLoadNumber();
  /** The seconds of each file that was measured, or of as much of it as has arrived. */
  readonly lengths = new Map<string, number>();
  /** The warning about each file that has yet to arrive whole. */
  readonly faults = new Map<string, Warning>();
  /** Set if the timeline was handed to the game with some files missing. */
  retiming: Retiming | undefined;

  readonly #decoded = new Set<string>();

  /** `load` is what served the files; undefined for `fetch`. */
  constructor(private readonly load: AudioLoader | undefined) {}

  /** The decoded files, kept so that nothing is fetched twice, until the timeline is unloaded or a mixer is disposed. */
  get files(): Map<string, Playable<PcmAudio>> {
    if (!samples.has(this)) samples.set(this, new Map());
    return samples.get(this)!;
  }

  /** Takes the result of the timeline's own load of a file, with its samples. */
  keep(src: string, loaded: Loaded): void {
    if (!this.faults.has(src)) return;
    if ('fault' in loaded) this.faults.set(src, loaded.fault);
    else if (isComplete(loaded) && !isStream(loaded.source)) {
      this.files.set(src, { ...loaded, source: loaded.source });
      this.#decoded.add(src);
    }
    this.learn(src, loaded);
  }

  /** Takes the length of a file from whoever has loaded it, and corrects the timeline if that length was missing. */
  learn(src: string, loaded: Loaded): void {
    if (!this.faults.has(src) || 'fault' in loaded) return;
    const { source, caveat, isIncomplete } = loaded;
    const seconds = secondsOf(source);
    if (!isIncomplete) this.faults.delete(src);
    else if (caveat && seconds > (this.lengths.get(src) ?? -1)) this.faults.set(src, caveat);
    else return;
    this.lengths.set(src, seconds);
    this.retiming?.correct(src);
  }

  /** A file that was decoded here is loaded again in the same way, since another loader may give another sound. */
  optionsFor<Options extends LoadOptions>(src: string, options: Options): Options {
    return this.#decoded.has(src) && this.load !== options.load ? { ...options, load: this.load } : options;
  }
}
