import { createChannels } from '../../../core/index.js';
import { BLOCK_FRAMES } from '../../dsp/player.js';
import { Clip } from '../../renderer/clip.js';
import type { ScoreStem } from '../../renderer/soundtrack.js';
import { declickFrames } from '../../renderer/declick.js';
import { hasWrittenEnd, latestClip } from './stem-position.js';

/** A stream is silenced if less than this many seconds have arrived, and this many are requested ahead. */
const NEEDED_SECONDS = 0.15;
const AHEAD_SECONDS = 6;

/** The sound of one `carryOn` track after its timeline has ended. It plays at normal speed, with no transport. */
export class CarriedVoice {
  /** The file of its last clip. */
  readonly src: string;
  /** Whether a line is being spoken that the track ducks under, or is about to be. */
  isDucked = false;

  readonly #scratch = createChannels(2, BLOCK_FRAMES);
  readonly #declickFrames: number;
  #last: Clip;
  /** Rises from 0 to 1 as the stem's own sound fades out, and falls while a stream is dry. */
  #gate = 0.5;
  #hasPages = true;
  /** Falls from 1 to 0 in the last fade, by `#fadeStep` in each frame, once `#position` has come to `#fadeStart`. */
  #level = 0.5;
  #fadeStep = 0.5;
  #fadeStart = Infinity;
  /** From 0 at full level to 1 at the duck's depth. */
  #duckAmount = 0.5;
  #duckGain = 0.5;

  constructor(
    /** The index of the stem, and so of the output. */
    readonly stem: number,
    readonly track: ScoreStem,
    public clips: readonly Clip[],
    /** The stem's frame to play next. */
    private position: number,
    private readonly sampleRate: number,
  ) {
    this.#last = latestClip(clips, Infinity)!;
    this.src = this.#last.plan.src;
    this.#declickFrames = declickFrames(sampleRate);
    this.#gate = this.#duckAmount = 0;
    this.#level = this.#duckGain = 1;
  }

  get isOver(): boolean {
    return this.#level <= 0 || this.position >= this.#last.end;
  }

  /** Whether its last fade has begun. Such a voice cannot be continued. */
  get isFading(): boolean {
    const last = this.#last;
    return this.position >= this.#fadeStart || this.position >= last.end - last.plan.fadeOut * this.sampleRate;
  }

  /** Fades to silence over some frames, after a delay. A fade that is under way is never made slower. */
  fadeOut(frames: number, delayFrames = 0): void {
    const step = this.#level / Math.max(this.#declickFrames, frames);
    const isUnderWay = this.position >= this.#fadeStart;
    this.#fadeStep = isUnderWay ? Math.max(this.#fadeStep, step) : step;
    if (!isUnderWay) this.#fadeStart = this.position + delayFrames;
  }

  /** Drops the end that an earlier document gave the sound, because a later one has taken it over. */
  extend(): void {
    this.#fadeStart = Infinity;
    if (hasWrittenEnd(this.#last)) this.#dropWrittenEnd();
  }

  /** This is not inside `extend`, which runs in each block, because a method's closures allocate on every call. */
  #dropWrittenEnd(): void {
    const last = this.#last;
    const { index, plan, file } = last;
    const trim = plan.trim && { ...plan.trim, tail: 0, fadeOut: 0 };
    const endless = { ...plan, duration: undefined, fadeOut: 0, ...(trim && { trim }) };
    const clip = (this.#last = new Clip(index, endless, file, this.track.content, this.sampleRate, Infinity));
    clip.postpone(-Infinity, last.start - clip.start);
    this.clips = this.clips.map((other) => (other === last ? clip : other));
  }

  /** Requests the pages of its streams that it will soon read. */
  requestPages(): void {
    const { clips, position, sampleRate } = this;
    this.#hasPages = true;
    for (let index = 0; index < clips.length; index++) {
      const clip = clips[index]!;
      if (!clip.file.requests) continue;
      if (!clip.request(position, position + Math.ceil(NEEDED_SECONDS * sampleRate))) this.#hasPages = false;
      clip.request(position, position + AHEAD_SECONDS * sampleRate);
    }
  }

  /** Mixes its next frames into a stereo pair of at most one block. */
  addTo(out: readonly Float32Array[]): void {
    const { clips, position } = this;
    const scratch = this.#scratch;
    const count = out[0]!.length;
    scratch[0]!.fill(0);
    scratch[1]!.fill(0);
    for (let index = 0; index < clips.length; index++) clips[index]!.addTo(position, count, scratch, 2, 0);

    const duckFrom = this.#duckGain;
    this.#moveDuck(count);
    const duckStep = (this.#duckGain - duckFrom) / count;
    const gateStep = (this.#hasPages ? 1 : -1) / this.#declickFrames;
    for (let i = 0; i < count; i++) {
      const gain = this.#gate * this.#level * (duckFrom + duckStep * i);
      out[0]![i]! += gain * scratch[0]![i]!;
      out[1]![i]! += gain * scratch[1]![i]!;
      this.#gate = Math.max(0, Math.min(1, this.#gate + gateStep));
      if (position + i >= this.#fadeStart) this.#level = Math.max(0, this.#level - this.#fadeStep);
    }
    this.position += count;
  }

  #moveDuck(frames: number): void {
    const { duck } = this.track;
    if (!duck) return;
    const change = frames / this.sampleRate / (this.isDucked ? duck.attack : -duck.release);
    const amount = (this.#duckAmount = Math.max(0, Math.min(1, this.#duckAmount + change)));
    this.#duckGain = Math.exp((amount * amount * (3 - 2 * amount) * -Math.abs(duck.depthDb) * Math.LN10) / 20);
  }
}
