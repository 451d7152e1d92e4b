import { copySamples, createChannels } from '../../core/index.js';
import type { AnalysedSignal, Steadiness } from '../dsp/analysis/analysed-signal.js';
import { ClipSchedule } from './clip-schedule.js';
import { type Clip, channelCountOf, MAX_MIX_FRAMES } from './clip.js';

/** Clips are mixed in tiles of this many frames. */
const TILE_FRAMES = MAX_MIX_FRAMES;
/** The gaps between clips get a short window, which smears the least sound into the silence. */
const QUIET_STEADINESS = 1;

/**
 * The sum of one stem's clips, with random access. A stretcher reads each frame many times, so recent tiles are kept in
 * a direct-mapped cache.
 */
export class Submix implements AnalysedSignal {
  readonly channelCount: number;

  #schedule: ClipSchedule;
  #leftOut: readonly Clip[] = [];
  /** Indexed by slot and then by channel. `#cached` holds the number of the tile in each slot. */
  readonly #cache: Float32Array[][];
  readonly #cached: Float64Array;

  constructor(clips: readonly Clip[], cacheFrames: number) {
    this.#schedule = new ClipSchedule(clips);
    this.channelCount = channelCountOf(clips);
    this.#cached = new Float64Array(Math.ceil(cacheFrames / TILE_FRAMES)).fill(Infinity);
    this.#cache = Array.from(this.#cached, () => createChannels(this.channelCount, TILE_FRAMES));
  }

  /** The clips must not need more channels than the first ones did. */
  setClips(clips: readonly Clip[]): void {
    this.#schedule = new ClipSchedule(clips);
    this.#cached.fill(Infinity);
  }

  /** Leaves some clips out of the mix, until the next call. */
  leaveOut(clips: readonly Clip[]): void {
    if (clips.length + this.#leftOut.length > 0) this.#cached.fill(Infinity);
    this.#leftOut = clips;
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    const slots = this.#cached.length;
    for (let done = 0; done < count;) {
      const tile = Math.floor((start + done) / TILE_FRAMES);
      const slot = (tile - Math.floor(tile / slots) * slots) | 0;
      if (this.#cached[slot] !== tile) this.#mix(tile, slot);

      const within = (start + done - tile * TILE_FRAMES) | 0;
      const frames = Math.min(count - done, TILE_FRAMES - within);
      for (let channel = 0; channel < this.channelCount; channel++) {
        const cache = this.#cache[slot]![channel]!;
        const target = out[channel]!;
        if (frames === TILE_FRAMES) target.set(cache, offset + done);
        else copySamples(cache, within, target, offset + done, frames);
      }
      done += frames;
    }
  }

  /** Whether any clip sounds in the frames [from, to). */
  hasClip(from: number, to: number): boolean {
    return this.#schedule.next(0, from, to) >= 0;
  }

  /** Whether a clip of this submix doubles a clip of the other (see `Clip.doubles`) in the frames [from, to). */
  doubles(other: Submix, from: number, to: number): boolean {
    const ours = this.#schedule;
    const theirs = other.#schedule;
    for (let index = ours.next(0, from, to); index >= 0; index = ours.next(index + 1, from, to)) {
      const clip = ours.clips[index]!;
      const start = Math.max(clip.start, from);
      const end = Math.min(clip.end, to);
      for (let twin = theirs.next(0, start, end); twin >= 0; twin = theirs.next(twin + 1, start, end))
        if (clip.doubles(theirs.clips[twin]!, Math.max(start, theirs.clips[twin]!.start))) return true;
    }
    return false;
  }

  nextAttack(after: number, limit: number): number {
    const schedule = this.#schedule;
    let attack = limit;
    for (let index = schedule.next(0, after, attack); index >= 0; index = schedule.next(index + 1, after, attack))
      attack = schedule.clips[index]!.nextAttack(after, attack);
    return attack;
  }

  /** The highest steadiness among the clips. A chord needs its long window, and attacks stay sharp with any window. */
  steadinessAt(frame: number): Steadiness {
    const schedule = this.#schedule;
    const end = frame + 1;
    let steadiest: Steadiness | undefined;
    for (let index = schedule.next(0, frame, end); index >= 0; index = schedule.next(index + 1, frame, end))
      steadiest = Math.max(steadiest ?? 0, schedule.clips[index]!.steadinessAt(frame)) as Steadiness;
    return steadiest ?? QUIET_STEADINESS;
  }

  #isHeard(index: number): boolean {
    return this.#leftOut.length === 0 || !this.#leftOut.includes(this.#schedule.clips[index]!);
  }

  #mix(tile: number, slot: number): void {
    const schedule = this.#schedule;
    const start = tile * TILE_FRAMES;
    const end = start + TILE_FRAMES;
    const cache = this.#cache[slot]!;
    let index = schedule.next(0, start, end);
    if (index >= 0 && this.#isHeard(index) && schedule.clips[index]!.fill(start, TILE_FRAMES, cache))
      index = schedule.next(index + 1, start, end);
    else for (let channel = 0; channel < cache.length; channel++) cache[channel]!.fill(0);
    for (; index >= 0; index = schedule.next(index + 1, start, end))
      if (this.#isHeard(index)) schedule.clips[index]!.addTo(start, TILE_FRAMES, cache, cache.length, 0);
    this.#cached[slot] = tile;
  }
}
