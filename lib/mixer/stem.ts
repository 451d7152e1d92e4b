import { createChannels } from '../dsp/signal.js';
import { PlainPlayer, type Player, Stretcher } from '../dsp/stretcher.js';
import type { Anchor } from '../time/transport.js';
import type { Clip } from './clip.js';
import type { StemCourse } from './course.js';
import { LoopedSignal } from './looped-signal.js';
import type { StemPlan } from './soundtrack.js';
import { Submix } from './submix.js';

/** Every start and stop in the middle of a sound is faded over this long, or it would click. */
export const DECLICK_SECONDS = 0.005;

/** Grain lengths: 2048 and 4096 frames at 48 kHz. Speech smears in the longer, and chords beat in the shorter. */
const SPEECH_GRAIN_SECONDS = 0.043;
const GRAIN_SECONDS = 0.085;

/** One audio track: a submix, and the player that pulls from it. */
export class Stem {
  readonly #looped: LoopedSignal;
  readonly #player: Player;
  /** A ring of the fading ends of what was interrupted, still to be added to the output. */
  readonly #tail: Float32Array[];
  readonly #scratch: Float32Array[];
  readonly #fadeFrames: number;
  #tailAt = 0;
  #tailLeft = 0;
  #fadedIn = 0;
  #isSounding = false;

  constructor(
    plan: StemPlan,
    clips: readonly Clip[],
    private readonly course: StemCourse,
    sampleRate: number,
  ) {
    const grainFrames =
      2 ** Math.round(Math.log2(sampleRate * (plan.content === 'speech' ? SPEECH_GRAIN_SECONDS : GRAIN_SECONDS)));
    this.#looped = new LoopedSignal(new Submix(clips, 2 * grainFrames));
    this.#player =
      plan.mode === 'realtime'
        ? new PlainPlayer(this.#looped, course)
        : new Stretcher(this.#looped, course, grainFrames);
    this.#fadeFrames = Math.ceil(DECLICK_SECONDS * sampleRate);
    this.#tail = createChannels(this.#looped.channelCount, this.#fadeFrames);
    this.#scratch = createChannels(this.#looped.channelCount, this.#fadeFrames);
  }

  /** How many frames past those rendered are already decided. */
  get lookahead(): number {
    return this.#isSounding ? this.#player.lookahead : 0;
  }

  get isSilent(): boolean {
    return !this.#isSounding && this.#tailLeft === 0;
  }

  start(anchor: Anchor, frame: number, fadesIn: boolean): void {
    this.course.follow(anchor);
    this.#looped.setLoop(this.course.loopFrom, this.course.loopTo);
    this.#player.start(frame);
    this.#fadedIn = fadesIn ? 0 : this.#fadeFrames;
    this.#isSounding = true;
  }

  /** Fades out from the next frame. The fade is rendered now, which frees the player for a new start at once. */
  release(): void {
    if (!this.#isSounding) return;
    const length = this.#fadeFrames;
    this.#play(length, this.#scratch);
    for (let channel = 0; channel < this.#tail.length; channel++) {
      const tail = this.#tail[channel]!;
      for (let i = 0; i < length; i++)
        tail[(this.#tailAt + i) % length]! += this.#scratch[channel]![i]! * (1 - i / length);
    }
    this.#tailLeft = length;
    this.#isSounding = false;
  }

  /** Falls silent with no fade. */
  cut(): void {
    for (const tail of this.#tail) tail.fill(0);
    this.#tailLeft = 0;
    this.#isSounding = false;
  }

  /** Overwrites a stereo pair. */
  render(out: readonly Float32Array[]): void {
    const count = out[0]!.length;
    if (this.#isSounding) this.#play(count, out);
    else for (const channel of out) channel.fill(0);

    const frames = Math.min(count, this.#tailLeft);
    for (let channel = 0; channel < this.#tail.length; channel++) {
      const tail = this.#tail[channel]!;
      for (let i = 0; i < frames; i++) {
        const slot = (this.#tailAt + i) % tail.length;
        out[channel]![i]! += tail[slot]!;
        tail[slot] = 0;
      }
    }
    this.#tailAt = (this.#tailAt + frames) % this.#fadeFrames;
    this.#tailLeft -= frames;
    if (this.#looped.channelCount === 1) out[1]!.set(out[0]!);
  }

  #play(count: number, out: readonly Float32Array[]): void {
    this.#player.render(count, out);
    const frames = Math.min(count, this.#fadeFrames - this.#fadedIn);
    for (let channel = 0; channel < this.#looped.channelCount; channel++) {
      for (let i = 0; i < frames; i++) out[channel]![i]! *= (this.#fadedIn + i) / this.#fadeFrames;
    }
    this.#fadedIn += frames;
  }
}
