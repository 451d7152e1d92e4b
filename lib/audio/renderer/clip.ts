import { type CompiledClip, decibelsToGain, type Signal } from '../../core/index.js';
import type { Steadiness } from '../dsp/analysis/analysed-signal.js';
import { Resampler } from '../dsp/resampler.js';
import type { PageDemand } from './prefetch/page-requests.js';
import type { FileMaterial } from './sources/analysed-file.js';
import { DISTINCT_PASSES, LoopedMaterial } from './sources/looped-signal.js';

/** A cut into a sound with less of a fade than this, in seconds, is kept as sharp as an attack. */
const ABRUPT_FADE = 0.015;
/** The attacks of a clip this quiet are not worth disturbing the rest of its stem for. */
const INAUDIBLE_DB = -60;
/** Filters and the submix's tiles read a little past the seam of a loop: less than this many frames. */
const OVERREAD_FRAMES = 2048;

/** Two clips of one file that are closer than this, in seconds, are heard as one sound and not as an echo. */
const DOUBLING_SECONDS = 0.1;

/** The channels that a mix of these clips needs. */
export function widestOf(clips: readonly Clip[]): number {
  return clips.some((clip) => clip.channelCount > 1) ? 2 : 1;
}

/** A file placed on a stem: trimmed, looped, at the stem's sample rate, with its gain and fades. */
export class Clip {
  /** It sounds over the stem's frames [start, end). */
  start: number;
  end: number;
  readonly channelCount: number;
  /** Only a clip of a stream has one. */
  readonly demand: PageDemand | undefined;

  /** As they were before any wait. */
  readonly #placed: { readonly start: number; readonly end: number };
  /** How long a wait may draw it out to. */
  readonly #longest: number;
  readonly #file: FileMaterial;
  readonly #material: LoopedMaterial;
  readonly #signal: Signal;
  /** The frame of the file at its start, and the frames of the file in one of the stem. */
  readonly #offset: number;
  readonly #ratio: number;
  readonly #startsAbruptly: boolean;
  readonly #endsAbruptly: boolean;
  readonly #isAudible: boolean;
  readonly #gain: number;
  readonly #fadeIn: number;
  readonly #fadeOut: number;
  readonly #isEqualPower: boolean;

  /** `timelineEnd` is the time on the clip's own clock, which starts at `at`, at which the timeline ends. */
  constructor(plan: CompiledClip, material: FileMaterial, sampleRate: number, timelineEnd: number) {
    const { at } = plan;
    const { source, demand } = material.file;
    this.demand = demand;
    const offset = (this.#offset = Math.round(plan.offset * source.sampleRate));
    const ratio = (this.#ratio = source.sampleRate / sampleRate);
    const loopFrom = Math.round((plan.loop?.from ?? Infinity) * source.sampleRate);
    const loopTo = Math.min(source.length, Math.round((plan.loop?.to ?? 0) * source.sampleRate));
    const looped = loopFrom < loopTo;
    this.#file = material;
    this.#material = new LoopedMaterial(material);
    if (looped) this.#material.range.set(loopFrom, loopTo);

    this.channelCount = source.channelCount;
    this.#signal = ratio === 1 ? this.#material : new Resampler(this.#material, source.sampleRate, sampleRate, offset);
    this.#startsAbruptly = plan.findAttacks && plan.fadeIn < ABRUPT_FADE;
    this.start = Math.round(at * sampleRate);

    const fileEnd = looped ? Infinity : this.start + Math.ceil((source.length - offset) / ratio);
    // A fade on a clip that would outlast the timeline is meant to be heard, so the clip ends with the timeline.
    const openEnd = plan.fadeOut > 0 ? timelineEnd : Infinity;
    this.end = Math.min(fileEnd, Math.round((plan.duration === undefined ? openEnd : at + plan.duration) * sampleRate));
    this.#placed = { start: this.start, end: this.end };
    this.#longest = (looped || plan.duration === undefined ? fileEnd : this.end) - this.start;
    this.#endsAbruptly = plan.findAttacks && this.end < fileEnd && plan.fadeOut < ABRUPT_FADE;
    this.#isAudible = plan.gainDb > INAUDIBLE_DB;
    this.#gain = decibelsToGain(plan.gainDb);
    this.#fadeIn = plan.fadeIn * sampleRate;
    this.#fadeOut = plan.fadeOut * sampleRate;
    this.#isEqualPower = plan.fadeCurve === 'equal-power';
  }

  /** The story has waited for some frames at the stem's frame `now`: a start or a fade that is still to come is later. */
  putOff(now: number, frames: number): void {
    if (this.start >= now) this.start += frames;
    else if (this.end - this.#fadeOut < now) return;
    if (this.end < Infinity) this.end = Math.min(this.end + frames, this.start + this.#longest);
  }

  reset(): void {
    this.start = this.#placed.start;
    this.end = this.#placed.end;
  }

  /** Adds its part of the stem's frames from `start` on. A mono clip goes to every channel at unit gain. */
  addTo(
    start: number,
    count: number,
    out: readonly Float32Array[],
    channelCount: number,
    offset: number,
    scratch: readonly Float32Array[],
  ): void {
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

  /** If it fills these frames of the stem just as they are in the file, writes them straight there. Gives whether it did. */
  fill(start: number, count: number, out: readonly Float32Array[]): boolean {
    const isPlain = this.#gain === 1 && out.length === this.channelCount;
    if (!isPlain || start < this.start + this.#fadeIn || start + count > this.end - this.#fadeOut) return false;
    this.#read(start, count, out);
    return true;
  }

  /** Asks its stream for what the stem's frames [from, to) will read. Gives whether all of that is here. */
  wish(from: number, to: number): boolean {
    if (to <= this.start || from >= this.end) return true;
    const { range } = this.#material;
    let first = this.#offset + Math.floor((Math.max(from, this.start) - this.start) * this.#ratio);
    const last = this.#offset + Math.ceil((Math.min(to, this.end) - this.start) * this.#ratio);
    let isHere = true;
    for (let pass = 0; pass < DISTINCT_PASSES && first < last; pass++) {
      const end = range.passEnd(first, last);
      const start = range.wrap(first);
      isHere = this.demand!.wish(start - OVERREAD_FRAMES, start + end - first + OVERREAD_FRAMES) && isHere;
      first = end;
    }
    return isHere;
  }

  /** As `Material.nextAttack`, in the stem's frames. */
  nextAttack(after: number, limit: number): number {
    if (!this.#isAudible) return limit;
    const cutsIn = this.#offset > 0 || this.#file.isSeamless;
    if (cutsIn && this.#startsAbruptly && after < this.start) return Math.min(limit, this.start);
    const end = Math.min(limit, this.end);
    const fileEnd = this.#offset + Math.ceil((end - this.start) * this.#ratio);
    let attack = this.#offset + Math.max(-1, Math.floor((after - this.start) * this.#ratio));
    while ((attack = this.#material.nextAttack(attack, fileEnd)) < fileEnd) {
      const frame = this.start + Math.round((attack - this.#offset) / this.#ratio);
      if (frame > after && frame < end) return frame;
    }
    return this.#endsAbruptly && end > after ? end : limit;
  }

  steadinessAt(frame: number): Steadiness {
    return this.#material.steadinessAt(this.#fileFrameAt(frame));
  }

  /** Whether another clip is at about the same place in the same file, at a frame of the stem. */
  doubles(other: Clip, frame: number): boolean {
    const { file } = this.#file;
    if (file !== other.#file.file) return false;
    const own = this.#material.range.wrap(this.#fileFrameAt(frame));
    const others = other.#material.range.wrap(other.#fileFrameAt(frame));
    return Math.abs(own - others) < DOUBLING_SECONDS * file.source.sampleRate;
  }

  /** It is counted on through the passes of a loop. */
  #fileFrameAt(frame: number): number {
    return this.#offset + Math.round((frame - this.start) * this.#ratio);
  }

  #read(from: number, frames: number, out: readonly Float32Array[]): void {
    this.#signal.read((this.#ratio === 1 ? this.#offset : 0) + from - this.start, frames, out, 0);
  }

  #fade(from: number, frames: number, channels: readonly Float32Array[]): void {
    for (let i = 0; i < frames; i++) {
      const rising = this.#fadeIn > 0 ? (from + i - this.start) / this.#fadeIn : 1;
      const falling = this.#fadeOut > 0 ? (this.end - from - i) / this.#fadeOut : 1;
      const level = Math.min(1, rising, falling);
      const gain = this.#isEqualPower ? Math.sin((level * Math.PI) / 2) : level;
      for (let channel = 0; channel < this.channelCount; channel++) channels[channel]![i]! *= gain;
    }
  }
}
