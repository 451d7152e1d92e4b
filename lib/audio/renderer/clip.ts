import { type CompiledClip, type CompiledStem, createChannels, decibelsToGain, type Signal } from '../../core/index.js';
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

/** Plays the clips of a stem. The clips may change during play, when a file arrives late or the path gets longer. */
export interface ClipList {
  /** Whether changing to these clips at an output frame would make the sound jump. The stem then crossfades. */
  wouldJump(clips: readonly Clip[], outputFrame: number): boolean;
  /** A clip with the index of an earlier one takes its place. */
  setClips(clips: readonly Clip[]): void;
}

/** Two levels of a clip that differ by less than this are heard as the same. */
export const SAME_LEVEL = 1e-4;

/** A file placed on a stem: trimmed, looped, at the stem's sample rate, with its gain and fades. */
export class Clip {
  /** The clip sounds in the stem's frames [start, end). */
  start = 0;
  end = 0;
  readonly channelCount: number;
  /** Set while an earlier play's sound of the same file is heard in place of this clip. */
  isMuted = false;
  /** Whether the story ends the clip, and not the end of its sound: it loops, or a cut or a jump cuts it off. */
  readonly endsWithStory: boolean;

  /** The frame at which the document ends the clip, and the frame at which a cut or a jump does. Either may be infinite. */
  #ownEnd = 0;
  #cutEnd = 0;
  /** The start and those two ends, before any wait or skip has moved them. */
  readonly #placed: Readonly<Record<'start' | 'ownEnd' | 'cutEnd', number>>;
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
  #fadeOut = 0;
  /** The plan's trim, in frames. Its end is not trimmed while the clip is over before the cut. */
  readonly #trim = { head: 0, tail: 0, fadeIn: 0, fadeOut: 0 };
  readonly #sampleRate: number;
  readonly #scratch = sharedScratch();

  constructor(
    /** The clip's index among the plans of its stem. */
    readonly index: number,
    readonly plan: CompiledClip,
    readonly file: SoundFile,
    content: CompiledStem['content'],
    sampleRate: number,
    /** When the clip ends if it has no `duration`, on the same clock as `plan.at`. */
    readonly openEnd: number,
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
    this.#sampleRate = sampleRate;
    this.#gain = decibelsToGain(plan.gainDb);

    const { head = 0, tail = 0, fadeIn = 0 } = plan.trim ?? {};
    const start = Math.round(at * sampleRate);
    const end = Math.round((plan.duration === undefined ? openEnd : at + plan.duration) * sampleRate);
    const ownEnd = end + Math.round(tail * sampleRate);
    const fileLength = loops ? Infinity : Math.ceil((file.length - offset) / ratio);
    const mayGrow = loops || plan.duration === undefined || plan.isOpenEnded === true;
    this.#placed = { start, ownEnd, cutEnd: tail > 0 ? end : Infinity };
    this.#maxLength = mayGrow ? fileLength : Math.min(fileLength, ownEnd - start);
    this.#trim.head = Math.round(head * sampleRate);
    this.#trim.fadeIn = fadeIn * sampleRate;
    this.#fadeIn = Math.max(plan.fadeIn * sampleRate - this.#trim.head, this.#trim.fadeIn);
    this.endsWithStory = loops || tail > 0;
    this.reset();
    this.#endsAbruptly =
      plan.findAttacks && this.end < start + fileLength && this.#fadeOut < ABRUPT_FADE_SECONDS * sampleRate;
  }

  /**
   * Delays the start and each fade-out by a wait of some frames, unless they have begun by the stem's frame `now`. For
   * a skip, `frames` is negative.
   */
  postpone(now: number, frames: number): void {
    const { plan } = this;
    const isPending = this.start >= now;
    const ownFadeStart = Math.min(this.#ownEnd, this.start + this.#maxLength) - plan.fadeOut * this.#sampleRate;
    const cutFadeStart = this.#cutEnd - (plan.trim?.fadeOut ?? 0) * this.#sampleRate;
    if (isPending) this.start += frames;
    if (isPending || ownFadeStart >= now) this.#ownEnd += frames;
    if (isPending || cutFadeStart >= now) this.#cutEnd += frames;
    this.#updateEnd();
  }

  reset(): void {
    this.start = this.#placed.start;
    this.#ownEnd = this.#placed.ownEnd;
    this.#cutEnd = this.#placed.cutEnd;
    this.#updateEnd();
  }

  /** How far the fades are open at a frame of the stem, from 0 to 1. It is 0 up to the clip's first frame. */
  levelAt(frame: number): number {
    if (frame <= this.start || frame >= this.end) return 0;
    const scratch = this.#scratch;
    scratch[0]![0] = 1;
    this.#fade(frame, 1, scratch);
    return scratch[0]![0];
  }

  /** Mixes the clip into `count` stem frames from `start` on. A mono clip goes to every channel at full gain. */
  addTo(start: number, count: number, out: readonly Float32Array[], channelCount: number, offset: number): void {
    const scratch = this.#scratch;
    const from = Math.max(start, this.start);
    const frames = Math.max(0, Math.min(start + count, this.end) - from) | 0;
    if (frames === 0 || this.isMuted) return;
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
    const isPlain = this.#gain === 1 && !this.isMuted && out.length === this.channelCount;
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

  #updateEnd(): void {
    const trim = this.#trim;
    // The clip's own fade-out ends with the file at the latest, and a clip that ends first is not cut.
    const ownEnd = Math.min(this.#ownEnd, this.start + this.#maxLength);
    const isCut = this.#cutEnd < ownEnd;
    this.end = isCut ? this.#cutEnd : ownEnd;
    trim.tail = isCut ? ownEnd - this.#cutEnd : 0;
    trim.fadeOut = isCut ? this.plan.trim!.fadeOut * this.#sampleRate : 0;
    this.#fadeOut = Math.max(this.plan.fadeOut * this.#sampleRate - trim.tail, trim.fadeOut);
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
