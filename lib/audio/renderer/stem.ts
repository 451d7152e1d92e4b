import { type Anchor, createChannels } from '../../core/index.js';
import { nearestFrame, type Player } from '../dsp/player.js';
import type { Clip } from './clip.js';
import type { StemPositionMap } from './position-map.js';
import type { PrefetchPlanner } from './prefetch/prefetch-planner.js';
import type { Linkable } from './stretch-links.js';

/** Every start and stop in the middle of a sound is faded over this long, or it would click. */
export const DECLICK_SECONDS = 0.005;

/** The block of Web Audio. Each stem's grains are staggered by one more than the last's. */
export const BLOCK_FRAMES = 128;

export function declickFrames(sampleRate: number): number {
  return Math.ceil(DECLICK_SECONDS * sampleRate);
}

/** Stands for any number of frames that is too many to matter, and is still a small integer to the engine. */
export const FAR_FRAMES = 2 ** 24;

/** The clips of one track, ready to play. */
export interface Layout {
  readonly player: Player;
  readonly clips: readonly Clip[];
  /** False for a stem that plays at normal speed, and so plays on. */
  readonly stopsAtWaits: boolean;
  readonly course: StemPositionMap;
  /** Only a track with streams has one. */
  readonly forecast: PrefetchPlanner | undefined;
  /** Only a stretched track has one, and only beside another. */
  readonly linkable: Linkable | undefined;
}

/** One audio track: its player, with a fade at every interruption. */
export class Stem {
  /** Whether play goes on without it until its streams have caught up. */
  isExcused = false;

  #layout: Layout;
  /** A ring of the fading ends of what was interrupted, still to be added to the output. */
  readonly #tail: Float32Array[];
  readonly #scratch: Float32Array[];
  readonly #fadeFrames: number;
  #tailAt = 0;
  #tailLeft = 0;
  #fadedIn = 0;
  /** The frames that it has left before a wait. */
  #untilWait = FAR_FRAMES;
  #isWaiting = false;
  #isSounding = false;
  /** A player that has never played has nothing to go on from. */
  #isNew = true;

  constructor(layout: Layout, sampleRate: number) {
    this.#layout = layout;
    this.#fadeFrames = declickFrames(sampleRate);
    this.#tail = createChannels(2, this.#fadeFrames);
    this.#scratch = createChannels(2, this.#fadeFrames);
  }

  get forecast(): PrefetchPlanner | undefined {
    return this.#layout.forecast;
  }

  get linkable(): Linkable | undefined {
    return this.#layout.linkable;
  }

  get isSounding(): boolean {
    return this.#isSounding;
  }

  /** Fades out what it was playing, to start again with other clips. */
  replace(layout: Layout): void {
    this.release();
    this.#layout = layout;
    this.#isNew = true;
  }

  /** How many frames past those rendered are already decided. */
  get lookahead(): number {
    return this.#isSounding ? this.#layout.player.lookahead : 0;
  }

  get isSilent(): boolean {
    return !this.#isSounding && this.#tailLeft === 0;
  }

  /** Says how many frames are left before the story waits. Gives whether it has any more to play. */
  playsFor(frames: number): boolean {
    if (!this.#layout.stopsAtWaits) return true;
    this.#untilWait = frames;
    if (frames > 0) return true;
    this.#isWaiting = true;
    return (this.#isSounding = false);
  }

  /** Goes on under an anchor that releases a wait, with no break in whatever has played through it. */
  follow(anchor: Anchor): void {
    this.#layout.course.follow(anchor);
  }

  /** `leftAt` is the frame of the interruption that this goes on from, if it is not a jump. */
  start(anchor: Anchor, frame: number, leftAt: number | undefined, fadesIn: boolean): void {
    this.#layout.course.follow(anchor);
    this.#layout.player.start(frame, this.#isNew ? undefined : leftAt);
    this.#isNew = false;
    this.#fadedIn = fadesIn && (!this.#isWaiting || this.#isMidClip(frame)) ? 0 : this.#fadeFrames;
    this.#isWaiting = false;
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
  }

  #play(count: number, out: readonly Float32Array[]): void {
    const { player } = this.#layout;
    player.render(count, out);
    const frames = Math.min(count, this.#fadeFrames - this.#fadedIn);
    for (let channel = 0; channel < player.channelCount; channel++) {
      for (let i = 0; i < frames; i++) out[channel]![i]! *= (this.#fadedIn + i) / this.#fadeFrames;
    }
    this.#fadedIn += frames;
    if (this.#untilWait < count + this.#fadeFrames) this.#fadeToWait(count, out);
    if (player.channelCount === 1) out[1]!.set(out[0]!);
  }

  /** The fade ends on the wait, so nothing that comes after it is heard. */
  #fadeToWait(count: number, out: readonly Float32Array[]): void {
    for (let channel = 0; channel < this.#layout.player.channelCount; channel++) {
      for (let i = 0; i < count; i++)
        out[channel]![i]! *= Math.max(0, Math.min(1, (this.#untilWait - i - 1) / this.#fadeFrames));
    }
    this.#untilWait -= count;
  }

  /** If it is not, a clip that starts here keeps its attack. */
  #isMidClip(outputFrame: number): boolean {
    const frame = nearestFrame(this.#layout.course, outputFrame);
    return this.#layout.clips.some(({ start, end }) => start < frame - 1 && end > frame + 1);
  }
}
