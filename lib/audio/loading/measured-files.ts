import type { PcmAudio, Timeline, Warning } from '../../core/index.js';
import { isStream, secondsOf } from '../streaming/stream.js';
import { type AudioLoader, isComplete, type Loaded, type LoadOptions, type Playable } from './load-source.js';
import type { Retiming } from './retiming.js';

const byTimeline = /* @__PURE__ */ new WeakMap<object, MeasuredFiles>();
let samples = /* @__PURE__ */ new WeakMap<MeasuredFiles, Map<string, Playable<PcmAudio>>>();
let loadsStarted = 0;

/** A key that stays the same when a timeline is recompiled with the lengths of late files (see `Retiming`). */
export function identityOf(timeline: Timeline): object {
  return timeline.retiming ?? timeline;
}

/** What `loadTimeline` measured for a timeline. Undefined if the timeline was made in another way. */
export function measuredFilesOf(timeline: Timeline): MeasuredFiles | undefined {
  return byTimeline.get(identityOf(timeline));
}

/** Numbers loads in the order in which they start. Of two loads of a file, the higher number has the newer take. */
export function nextLoadNumber(): number {
  return ++loadsStarted;
}

/** Frees the samples that `loadTimeline` decoded, for all timelines. Samples that are in a mixer's cache stay. */
export function releaseAllSamples(): void {
  samples = new WeakMap();
}

/** What one call of `loadTimeline` found out about its audio files, by their resolved `src`. */
export class MeasuredFiles {
  readonly loadNumber = nextLoadNumber();
  /** The seconds of each measured file, or of as much of the file as has arrived. */
  readonly lengths = new Map<string, number>();
  /** The warning about each file that has not arrived whole. */
  readonly missing = new Map<string, Warning>();
  /** Set if the game got the timeline while some files were missing. */
  retiming: Retiming | undefined;
  /** Set once a mixer has taken on the loading of the timeline's files. */
  hasMixer = false;

  readonly #decoded = new Set<string>();

  /** `load` is the game's function that served the files, if there was one. */
  constructor(private readonly load: AudioLoader | undefined) {}

  /** The decoded files. They are kept until the timeline is unloaded or a mixer is disposed, so that none is fetched twice. */
  get files(): Map<string, Playable<PcmAudio>> {
    if (!samples.has(this)) samples.set(this, new Map());
    return samples.get(this)!;
  }

  attachTo(timeline: Timeline): void {
    byTimeline.set(identityOf(timeline), this);
  }

  /** Stores the length and the samples of a file that `loadTimeline` itself has loaded. */
  keep(src: string, loaded: Loaded): void {
    if (!this.missing.has(src)) return;
    if (!('source' in loaded)) this.missing.set(src, loaded.failure);
    this.keepSamples(src, loaded);
    this.updateLength(src, loaded);
  }

  /** Stores the samples of a file that `loadTimeline` has decoded, for a mixer to use. */
  keepSamples(src: string, loaded: Loaded): void {
    if (!isComplete(loaded) || isStream(loaded.source)) return;
    this.files.set(src, { ...loaded, source: loaded.source });
    this.#decoded.add(src);
  }

  /** Corrects the timeline if it lacked the length of this file, whoever has loaded it. */
  updateLength(src: string, loaded: Loaded): void {
    if (!this.missing.has(src) || !('source' in loaded)) return;
    const seconds = secondsOf(loaded.source);
    if (!loaded.isIncomplete) this.missing.delete(src);
    else if (loaded.warning && seconds > (this.lengths.get(src) ?? -1)) this.missing.set(src, loaded.warning);
    else return;
    this.lengths.set(src, seconds);
    this.retiming?.correct(src);
  }

  /**
   * The options for loading a file again. If `loadTimeline` decoded the file, they use the same loader as it did,
   * because another loader may give another sound.
   */
  optionsFor<Options extends LoadOptions>(src: string, options: Options): Options {
    return this.#decoded.has(src) && this.load !== options.load ? { ...options, load: this.load } : options;
  }
}
