import { type Material, type Steadiness } from '../dsp/material.js';
import { copy, createChannels } from '../dsp/signal.js';
import { lastAtOrBelow } from '../time/search.js';
import { type Clip, widestOf } from './clip.js';

const BLOCK_FRAMES = 256;
/** Between clips a short window, which spreads least of them into the silence. */
const QUIET_STEADINESS = 1;

/**
 * The sum of one stem's clips, readable from anywhere. A stretcher reads each frame many times over, so recent
 * blocks are kept, each in the slot that its number picks.
 */
export class Submix implements Material {
  readonly channelCount: number;

  readonly #clips: readonly Clip[];
  readonly #starts: Float64Array;
  /** The latest end among the clips up to each one, which bounds the search for those that sound. */
  readonly #reaches: Float64Array;
  /** By slot, then by channel. */
  readonly #cache: Float32Array[][];
  readonly #cached: Float64Array;
  readonly #scratch: Float32Array[];

  constructor(clips: readonly Clip[], cacheFrames: number) {
    this.#clips = [...clips].sort((a, b) => a.start - b.start);
    this.#starts = Float64Array.from(this.#clips, (clip) => clip.start);
    let reach = 0;
    this.#reaches = Float64Array.from(this.#clips, (clip) => (reach = Math.max(reach, clip.end)));
    this.channelCount = widestOf(clips);
    this.#cached = new Float64Array(Math.ceil(cacheFrames / BLOCK_FRAMES)).fill(Infinity);
    this.#cache = Array.from(this.#cached, () => createChannels(this.channelCount, BLOCK_FRAMES));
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
      for (let channel = 0; channel < this.channelCount; channel++) {
        const cache = this.#cache[slot]![channel]!;
        const target = out[channel]!;
        if (frames === BLOCK_FRAMES) target.set(cache, offset + done);
        else copy(cache, within, target, offset + done, frames);
      }
      done += frames;
    }
  }

  nextAttack(after: number, limit: number): number {
    let attack = limit;
    for (let index = this.#firstAfter(after); index < this.#clips.length && this.#starts[index]! < attack; index++) {
      attack = this.#clips[index]!.nextAttack(after, attack);
    }
    return attack;
  }

  /** That of the steadiest clip that sounds: attacks are guarded whatever the window, and chords are not. */
  steadinessAt(frame: number): Steadiness {
    let steadiest: Steadiness | undefined;
    for (let index = this.#firstAfter(frame); index < this.#clips.length && this.#starts[index]! <= frame; index++) {
      const clip = this.#clips[index]!;
      if (frame < clip.end) steadiest = Math.max(steadiest ?? 0, clip.steadinessAt(frame)) as Steadiness;
    }
    return steadiest ?? QUIET_STEADINESS;
  }

  /** No clip before this one sounds past `frame`. */
  #firstAfter(frame: number): number {
    return lastAtOrBelow(this.#reaches, frame) + 1;
  }

  #mix(block: number, slot: number): void {
    const start = block * BLOCK_FRAMES;
    const cache = this.#cache[slot]!;
    let index = this.#firstAfter(start);
    if (index < this.#clips.length && this.#clips[index]!.fill(start, BLOCK_FRAMES, cache)) index++;
    else for (let channel = 0; channel < cache.length; channel++) cache[channel]!.fill(0);
    for (; index < this.#clips.length && this.#starts[index]! < start + BLOCK_FRAMES; index++) {
      this.#clips[index]!.addTo(start, BLOCK_FRAMES, cache, cache.length, 0, this.#scratch);
    }
    this.#cached[slot] = block;
  }
}
