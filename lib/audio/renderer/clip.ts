import {
  type ClipTrim,
  type CompiledClip,
  type CompiledStem,
  createChannels,
  decibelsToGain,
  type Signal,
} from '../../core/index.js';
import type { Steadiness } from '../dsp/analysis/analysed-signal.js';
import { Resampler } from '../dsp/resampler.js';
import { sharedInstances } from '../dsp/shared-instances.js';
import { ClipSource } from './sources/clip-source.js';
import { DISTINCT_PASSES, LoopedSignal } from './sources/looped-signal.js';
import type { SoundFile } from './sources/sound-file.js';

/** A clip edge with a shorter fade than this, in seconds, is treated as an attack and stays sharp. */
const ABRUPT_FADE_SECONDS = 0.015;
/**
 * The attacks of a clip at or below this gain are ignored. Keeping them unstretched would disturb the rest of the stem.
 */
const INAUDIBLE_DB = -60;
/**
 * Extra frames to prefetch on each side of a range. Filters and the submix's cache read past the seam of a loop, but by
 * less than this.
 */
const OVERREAD_FRAMES = 2048;
/** Two clips of one file that are closer than this, in seconds, are heard as one sound and not as an echo. */
const DOUBLING_SECONDS = 0.1;

/** The most frames that one call of `Clip.addTo` can mix. */
export const MAX_MIX_FRAMES = 256;
const sharedScratch = /* @__PURE__ */ sharedInstances(() => createChannels(2, MAX_MIX_FRAMES));

/** The number of channels that a mix of these clips needs. */
export function channelCountOf(clips: readonly Clip[]): number {
  return clips.some((clip) => clip.channelCount > 1) ? 2 : 1;
}

/** A file placed on a stem: trimmed, looped, at the stem's sample rate, with its gain and fades. */
export class Clip {
  /** The clip sounds in the stem's frames [start, end). */
  start: number;
  end: number;
  readonly channelCount: number;

  /** The start and the end before any wait has postponed them. */
  readonly #placed: { readonly start: number; readonly end: number };
  /** The greatest length to which waits may extend the clip. */
  readonly #maxLength: number;
  readonly #source: ClipSource;
  readonly #looped: LoopedSignal;
  readonly #resampled: Signal;
  /** The file frame at the start of the clip. */
  readonly #offset: number;
  /** File frames per stem frame. */
  readonly #ratio: number;
  readonly #endsAbruptly: boolean;
  readonly #gain: number;
  /** How many frames at each end are faded, by the clip's own fades or by those of its trim. */
  readonly #fadeIn: number;
  readonly #fadeOut: number;
  /** The plan's trim, in frames. */
  readonly #trim: ClipTrim;
  readonly #sampleRate: number;
  readonly #scratch = sharedScratch();

  /** `timelineEnd` is the time at which the timeline ends, on the same clock as `plan.at`. */
  constructor(
    private readonly plan: CompiledClip,
    readonly file: SoundFile,
    content: CompiledStem['content'],
    sampleRate: number,
    timelineEnd: number,
  ) {
    const { at } = plan;
    const offset = (this.#offset = Math.round(plan.offset * file.sampleRate));
    const ratio = (this.#ratio = file.sampleRate / sampleRate);
    const loopFrom = Math.round((plan.loop?.from ?? Infinity) * file.sampleRate);
    const loopTo = Math.min(file.length, Math.round((plan.loop?.to ?? 0) * file.sampleRate));
    const loops = loopFrom < loopTo;
    this.#source = new ClipSource(file, plan, content);
    this.#looped = new LoopedSignal(this.#source);
    if (loops) this.#looped.range.set(loopFrom, loopTo);
    this.#resampled = ratio === 1 ? this.#looped : new Resampler(this.#looped, file.sampleRate, sampleRate, offset);

    this.channelCount = file.channelCount;
    this.start = Math.round(at * sampleRate);
    const fileEnd = loops ? Infinity : this.start + Math.ceil((file.length - offset) / ratio);
    // A fade-out is meant to be heard, so a clip with one ends with the timeline at the latest.
    const openEnd = plan.fadeOut > 0 ? timelineEnd : Infinity;
    this.end = Math.min(fileEnd, Math.round((plan.duration === undefined ? openEnd : at + plan.duration) * sampleRate));
    this.#placed = { start: this.start, end: this.end };
    this.#maxLength = (loops || plan.duration === undefined ? fileEnd : this.end) - this.start;
    this.#sampleRate = sampleRate;
    const { head = 0, tail = 0, fadeIn = 0, fadeOut = 0 } = plan.trim ?? {};
    const trim = (this.#trim = {
      head: Math.round(head * sampleRate),
      // The own fade-out ends with the file at the latest, and a file that ends first is not cut.
      tail: this.end < fileEnd ? Math.min(Math.round(tail * sampleRate), fileEnd - this.end) : 0,
      fadeIn: fadeIn * sampleRate,
      fadeOut: this.end < fileEnd ? fadeOut * sampleRate : 0,
    });
    this.#gain = decibelsToGain(plan.gainDb);
    this.#fadeIn = Math.max(plan.fadeIn * sampleRate - trim.head, trim.fadeIn);
    this.#fadeOut = Math.max(plan.fadeOut * sampleRate - trim.tail, trim.fadeOut);
    this.#endsAbruptly = plan.findAttacks && this.end < fileEnd && this.#fadeOut < ABRUPT_FADE_SECONDS * sampleRate;
  }

  /** Delays the start and the fade-out by a wait of some frames, unless they have begun by the stem's frame `now`. */
  postpone(now: number, frames: number): void {
    if (this.start >= now) this.start += frames;
    else if (this.end - this.#fadeOut < now) return;
    if (this.end < Infinity) this.end = Math.min(this.end + frames, this.start + this.#maxLength);
  }

  reset(): void {
    this.start = this.#placed.start;
    this.end = this.#placed.end;
  }

  /** Mixes the clip into `count` stem frames from `start` on. A mono clip goes to every channel at full gain. */
  addTo(start: number, count: number, out: readonly Float32Array[], channelCount: number, offset: number): void {
    const scratch = this.#scratch;
    const from = Math.max(start, this.start);
    const frames = Math.max(0, Math.min(start + count, this.end) - from) | 0;
    if (frames === 0) return;
    this.#read(from, frames, scratch);
    if (from < this.start + this.#fadeIn || from + frames > this.end - this.#fadeOut) this.#fade(from, frames, scratch);

    const gain = this.#gain;
    const first = (offset + from - start) | 0;
    for (let channel = 0; channel < channelCount; channel++) {
      const samples = scratch[Math.min(channel, this.channelCount - 1)]!;
      const target = out[channel]!;
      for (let i = 0; i < frames; i++) target[first + i]! += samples[i]! * gain;
    }
  }

  /** The fast path of `addTo`. If the clip covers the frames with no gain or fade, fills `out` and returns true. */
  fill(start: number, count: number, out: readonly Float32Array[]): boolean {
    const isPlain = this.#gain === 1 && out.length === this.channelCount;
    if (!isPlain || start < this.start + this.#fadeIn || start + count > this.end - this.#fadeOut) return false;
    this.#read(start, count, out);
    return true;
  }

  /** Requests the pages of the stream that the stem's frames [from, to) will read. Returns whether all have arrived. */
  request(from: number, to: number): boolean {
    if (to <= this.start || from >= this.end) return true;
    const { range } = this.#looped;
    let first = this.#offset + Math.floor((Math.max(from, this.start) - this.start) * this.#ratio);
    const last = this.#offset + Math.ceil((Math.min(to, this.end) - this.start) * this.#ratio);
    let hasArrived = true;
    for (let pass = 0; pass < DISTINCT_PASSES && first < last; pass++) {
      const end = range.passEnd(first, last);
      const start = range.wrap(first);
      hasArrived =
        this.file.requests!.request(start - OVERREAD_FRAMES, start + end - first + OVERREAD_FRAMES) && hasArrived;
      first = end;
    }
    return hasArrived;
  }

  /** Like `AnalysedSignal.nextAttack`, in the stem's frames. */
  nextAttack(after: number, limit: number): number {
    const { plan } = this;
    if (plan.gainDb <= INAUDIBLE_DB) return limit;
    const startsAbruptly =
      (this.#offset > 0 || this.#source.isSeamless) &&
      plan.findAttacks &&
      this.#fadeIn < ABRUPT_FADE_SECONDS * this.#sampleRate;
    if (startsAbruptly && after < this.start) return Math.min(limit, this.start);
    const end = Math.min(limit, this.end);
    const fileEnd = this.#offset + Math.ceil((end - this.start) * this.#ratio);
    let attack = this.#offset + Math.max(-1, Math.floor((after - this.start) * this.#ratio));
    while ((attack = this.#looped.nextAttack(attack, fileEnd)) < fileEnd) {
      const frame = this.start + Math.round((attack - this.#offset) / this.#ratio);
      if (frame > after && frame < end) return frame;
    }
    return this.#endsAbruptly && end > after ? end : limit;
  }

  steadinessAt(frame: number): Steadiness {
    return this.#looped.steadinessAt(this.#fileFrameAt(frame));
  }

  /** Whether another clip plays nearly the same part of the same file, at a frame of the stem. */
  doubles(other: Clip, frame: number): boolean {
    if (this.file !== other.file) return false;
    const own = this.#looped.range.wrap(this.#fileFrameAt(frame));
    const others = other.#looped.range.wrap(other.#fileFrameAt(frame));
    return Math.abs(own - others) < DOUBLING_SECONDS * this.file.sampleRate;
  }

  /** The file frame at a stem frame. It is not wrapped at the end of a loop. */
  #fileFrameAt(frame: number): number {
    return this.#offset + Math.round((frame - this.start) * this.#ratio);
  }

  #read(from: number, frames: number, out: readonly Float32Array[]): void {
    this.#resampled.read((this.#ratio === 1 ? this.#offset : 0) + from - this.start, frames, out, 0);
  }

  #fade(from: number, frames: number, channels: readonly Float32Array[]): void {
    const isEqualPower = this.plan.fadeCurve === 'equal-power';
    const fadeIn = this.plan.fadeIn * this.#sampleRate;
    const fadeOut = this.plan.fadeOut * this.#sampleRate;
    const trim = this.#trim;
    for (let i = 0; i < frames; i++) {
      const played = from + i - this.start;
      const left = this.end - from - i;
      const rising = fadeIn > 0 ? (played + trim.head) / fadeIn : 1;
      const falling = fadeOut > 0 ? (left + trim.tail) / fadeOut : 1;
      const level = Math.min(1, rising, falling);
      const atCuts = Math.min(
        1,
        trim.fadeIn > 0 ? played / trim.fadeIn : 1,
        trim.fadeOut > 0 ? left / trim.fadeOut : 1,
      );
      const gain = atCuts * (isEqualPower ? Math.sin((level * Math.PI) / 2) : level);
      for (let channel = 0; channel < this.channelCount; channel++) channels[channel]![i]! *= gain;
    }
  }
}
