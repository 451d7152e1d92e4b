import { createChannels, type Signal } from '../dsp/signal.js';
import { lastAtOrBelow } from '../time/search.js';
import type { Clip } from './clip.js';

const BLOCK_FRAMES = 256;

/**
 * The sum of one stem's clips, readable from anywhere. A stretcher reads each frame many times over, so recent
 * blocks are kept, each in the slot that its number picks.
 */
export class Submix implements Signal {
  readonly channelCount: number;

  readonly #clips: readonly Clip[];
  readonly #starts: Float64Array;
  /** The latest end among the clips up to each one, which bounds the search for those that sound. */
  readonly #reaches: Float64Array;
  readonly #cache: Float32Array[];
  readonly #cached: Float64Array;
  readonly #scratch: Float32Array[];

  constructor(clips: readonly Clip[], cacheFrames: number) {
    this.#clips = [...clips].sort((a, b) => a.start - b.start);
    this.#starts = Float64Array.from(this.#clips, (clip) => clip.start);
    let reach = 0;
    this.#reaches = Float64Array.from(this.#clips, (clip) => (reach = Math.max(reach, clip.end)));
    this.channelCount = clips.some((clip) => clip.channelCount > 1) ? 2 : 1;
    this.#cached = new Float64Array(Math.ceil(cacheFrames / BLOCK_FRAMES)).fill(Infinity);
    this.#cache = createChannels(this.channelCount, this.#cached.length * BLOCK_FRAMES);
    this.#scratch = createChannels(this.channelCount, BLOCK_FRAMES);
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    const slots = this.#cached.length;
    for (let done = 0; done < count;) {
      const block = Math.floor((start + done) / BLOCK_FRAMES);
      const slot = (block - Math.floor(block / slots) * slots) | 0;
      if (this.#cached[slot] !== block) this.#mix(block, slot);

      const within = (start + done - block * BLOCK_FRAMES) | 0;
      const frames = Math.min(count - done, BLOCK_FRAMES - within);
      const from = slot * BLOCK_FRAMES + within;
      for (let channel = 0; channel < this.channelCount; channel++) {
        const cache = this.#cache[channel]!;
        const target = out[channel]!;
        for (let i = 0; i < frames; i++) target[offset + done + i] = cache[from + i]!;
      }
      done += frames;
    }
  }

  #mix(block: number, slot: number): void {
    const start = block * BLOCK_FRAMES;
    const offset = slot * BLOCK_FRAMES;
    for (const cache of this.#cache) cache.fill(0, offset, offset + BLOCK_FRAMES);
    const last = lastAtOrBelow(this.#starts, start + BLOCK_FRAMES - 1);
    for (let index = lastAtOrBelow(this.#reaches, start) + 1; index <= last; index++) {
      this.#clips[index]!.addTo(start, BLOCK_FRAMES, this.#cache, offset, this.#scratch);
    }
    this.#cached[slot] = block;
  }
}
