import { shortestWindow, STEADIEST } from '../dsp/material.js';
import { PlainPlayer, type Player } from '../dsp/player.js';
import { createChannels } from '../dsp/signal.js';
import { Stretcher } from '../dsp/stretcher.js';
import { Varispeed } from '../dsp/varispeed.js';
import type { Anchor } from '../time/transport.js';
import type { Clip } from './clip.js';
import type { StemCourse } from './course.js';
import { LoopedMaterial } from './looped-material.js';
import type { StemPlan } from './soundtrack.js';
import { Submix } from './submix.js';
import { Triggers } from './triggers.js';

/** Every start and stop in the middle of a sound is faded over this long, or it would click. */
export const DECLICK_SECONDS = 0.005;

/** The block of Web Audio. Each stem's grains are staggered by one more than the last's. */
export const BLOCK_FRAMES = 128;

function declickFrames(sampleRate: number): number {
  return Math.ceil(DECLICK_SECONDS * sampleRate);
}

export function createPlayer(
  mode: StemPlan['mode'],
  clips: readonly Clip[],
  course: StemCourse,
  sampleRate: number,
  index: number,
): Player {
  if (mode === 'trigger') return new Triggers(clips, course, declickFrames(sampleRate));
  const material = new LoopedMaterial(new Submix(clips, 2 * (shortestWindow(sampleRate) << STEADIEST)), course.loop);
  if (mode === 'realtime') return new PlainPlayer(material, course);
  return mode === 'varispeed'
    ? new Varispeed(material, course)
    : new Stretcher(material, course, sampleRate, index * BLOCK_FRAMES);
}

/** One audio track: its player, with a fade at every interruption. */
export class Stem {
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
    player: Player,
    private readonly course: StemCourse,
    sampleRate: number,
  ) {
    this.#player = player;
    this.#fadeFrames = declickFrames(sampleRate);
    this.#tail = createChannels(this.#player.channelCount, this.#fadeFrames);
    this.#scratch = createChannels(this.#player.channelCount, this.#fadeFrames);
  }

  /** How many frames past those rendered are already decided. */
  get lookahead(): number {
    return this.#isSounding ? this.#player.lookahead : 0;
  }

  get isSilent(): boolean {
    return !this.#isSounding && this.#tailLeft === 0;
  }

  /** `leftAt` is the frame of the interruption that this goes on from, if it is not a jump. */
  start(anchor: Anchor, frame: number, leftAt: number | undefined, fadesIn: boolean): void {
    this.course.follow(anchor);
    this.#player.start(frame, leftAt);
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
    else for (let channel = 0; channel < out.length; channel++) out[channel]!.fill(0);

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
    if (this.#player.channelCount === 1) out[1]!.set(out[0]!);
  }

  #play(count: number, out: readonly Float32Array[]): void {
    this.#player.render(count, out);
    const frames = Math.min(count, this.#fadeFrames - this.#fadedIn);
    for (let channel = 0; channel < this.#player.channelCount; channel++) {
      for (let i = 0; i < frames; i++) out[channel]![i]! *= (this.#fadedIn + i) / this.#fadeFrames;
    }
    this.#fadedIn += frames;
  }
}
