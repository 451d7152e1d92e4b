import { Resampler } from '../dsp/resampler.js';
import { decibelsToGain, type Signal } from '../dsp/signal.js';
import { LoopedSignal } from './looped-signal.js';
import type { PagedSource } from './paged-source.js';
import type { ClipPlan } from './soundtrack.js';

/** A file placed on a stem: trimmed, looped, at the stem's sample rate, with its gain and fades. */
export class Clip {
  /** It sounds over the stem's frames [start, end). */
  readonly start: number;
  readonly end: number;
  readonly channelCount: number;

  readonly #signal: Signal;
  readonly #origin: number;
  readonly #gain: number;
  readonly #fadeIn: number;
  readonly #fadeOut: number;
  readonly #isEqualPower: boolean;

  /** `at` is where the clip starts and `stemEnd` where the timeline ends, both in the stem's seconds. */
  constructor(plan: ClipPlan, source: PagedSource, sampleRate: number, at: number, stemEnd: number) {
    const offset = Math.round(plan.offset * source.sampleRate);
    const ratio = source.sampleRate / sampleRate;
    const loopFrom = Math.round((plan.loop?.from ?? Infinity) * source.sampleRate);
    const loopTo = Math.min(source.length, Math.round((plan.loop?.to ?? 0) * source.sampleRate));
    const looped = loopFrom < loopTo ? new LoopedSignal(source) : undefined;
    looped?.setLoop(loopFrom, loopTo);

    this.channelCount = source.channelCount;
    this.#signal = ratio === 1 ? (looped ?? source) : new Resampler(looped ?? source, ratio, offset);
    this.#origin = ratio === 1 ? offset : 0;
    this.start = Math.round(at * sampleRate);

    const fileEnd = looped ? Infinity : this.start + Math.ceil((source.length - offset) / ratio);
    // A fade on a clip that would outlast the timeline is meant to be heard, so the clip ends with the timeline.
    const openEnd = plan.fadeOut > 0 ? stemEnd : Infinity;
    this.end = Math.min(fileEnd, Math.round((plan.duration === undefined ? openEnd : at + plan.duration) * sampleRate));
    this.#gain = decibelsToGain(plan.gainDb);
    this.#fadeIn = plan.fadeIn * sampleRate;
    this.#fadeOut = plan.fadeOut * sampleRate;
    this.#isEqualPower = plan.fadeCurve === 'equal-power';
  }

  /** Adds its part of the stem's frames from `start` on. A mono clip goes to every channel at unit gain. */
  addTo(
    start: number,
    count: number,
    out: readonly Float32Array[],
    offset: number,
    scratch: readonly Float32Array[],
  ): void {
    const from = Math.max(start, this.start);
    const frames = Math.min(start + count, this.end) - from;
    if (frames <= 0) return;
    this.#signal.read(this.#origin + from - this.start, frames, scratch, 0);
    if (from < this.start + this.#fadeIn || from + frames > this.end - this.#fadeOut) this.#fade(from, frames, scratch);

    const first = (offset + from - start) | 0;
    for (let channel = 0; channel < out.length; channel++) {
      const samples = scratch[Math.min(channel, this.channelCount - 1)]!;
      const target = out[channel]!;
      for (let i = 0; i < frames; i++) target[first + i]! += samples[i]! * this.#gain;
    }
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
