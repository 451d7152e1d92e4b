import { type TransportSegment, createChannels, DECLICK_SECONDS } from '../../core/index.js';
import { mappedFrame, type Player } from '../dsp/player.js';
import type { Clip } from './clip.js';
import type { StemPositionMap } from './position-map.js';
import type { PrefetchPlanner } from './prefetch/prefetch-planner.js';
import type { Linkable } from './stretch-links.js';

export function declickFrames(sampleRate: number): number {
  return Math.ceil(DECLICK_SECONDS * sampleRate);
}

/**
 * Is used in place of Infinity as a frame count. It is a small integer, so the JavaScript engine need not allocate it.
 */
export const FAR_FRAMES = 2 ** 24;

/** The clips of one track, ready to play. */
export interface StemLayout {
  readonly player: Player;
  readonly clips: readonly Clip[];
  /** False for a stem that plays at normal speed, which continues through a wait. */
  readonly stopsAtWaits: boolean;
  readonly positions: StemPositionMap;
  /** Undefined unless the track has streamed files. */
  readonly prefetch: PrefetchPlanner | undefined;
  /** Undefined unless this track and at least one other are stretched. */
  readonly linkable: Linkable | undefined;
}

/** Plays one audio track, and adds a short fade at every start and stop. */
export class Stem {
  /** True while play continues without this stem, until its streams have buffered enough. */
  isCatchingUp = false;
  isSounding = false;

  /** The fade-outs of interrupted sound, which are still to be added to the output. */
  readonly #tail: Float32Array[];
  readonly #scratch: Float32Array[];
  readonly #fadeFrames: number;
  #tailLeft = 0;
  #fadedIn = 0;
  /** The frames that are left before the next wait. */
  #untilWait = FAR_FRAMES;
  #isWaiting = false;
  /** Whether the player has never been started, and so has no pause to resume from. */
  #isNew = true;

  constructor(
    public layout: StemLayout,
    sampleRate: number,
  ) {
    this.#fadeFrames = declickFrames(sampleRate);
    this.#tail = createChannels(2, this.#fadeFrames);
    this.#scratch = createChannels(2, this.#fadeFrames);
  }

  /** Fades out the present sound. The next `start` plays the new layout. */
  replace(layout: StemLayout): void {
    this.release();
    this.layout = layout;
    this.#isNew = true;
  }

  /** How many frames past the rendered ones the player has already computed. */
  get lookahead(): number {
    return this.isSounding ? this.layout.player.lookahead : 0;
  }

  get isSilent(): boolean {
    return !this.isSounding && this.#tailLeft === 0;
  }

  /** Sets the number of frames before the next wait. Returns whether the stem has anything to play before it. */
  playsFor(frames: number): boolean {
    if (!this.layout.stopsAtWaits) return true;
    this.#untilWait = frames;
    if (frames > 0) return true;
    this.#isWaiting = true;
    return (this.isSounding = false);
  }

  /** Starts playing at an output frame. `pausedAt` is the frame at which play was paused, or undefined after a seek. */
  start(segment: TransportSegment, frame: number, pausedAt: number | undefined, fadesIn: boolean): void {
    this.layout.positions.follow(segment);
    this.layout.player.start(frame, this.#isNew ? undefined : pausedAt);
    this.#isNew = false;
    this.#fadedIn = fadesIn && (!this.#isWaiting || this.#isMidClip(frame)) ? 0 : this.#fadeFrames;
    this.#isWaiting = false;
    this.isSounding = true;
  }

  /** Fades out from the next frame. The fade is rendered in advance, so the player can start again at once. */
  release(): void {
    if (!this.isSounding) return;
    const length = this.#fadeFrames;
    this.#play(length, this.#scratch);
    for (let channel = 0; channel < this.#tail.length; channel++) {
      const tail = this.#tail[channel]!;
      for (let i = 0; i < length; i++) tail[i]! += this.#scratch[channel]![i]! * (1 - i / length);
    }
    this.#tailLeft = length;
    this.isSounding = false;
  }

  /** Falls silent with no fade. */
  cut(): void {
    for (const tail of this.#tail) tail.fill(0);
    this.#tailLeft = 0;
    this.isSounding = false;
  }

  /** Overwrites a stereo pair. */
  render(out: readonly Float32Array[]): void {
    const count = out[0]!.length;
    if (this.isSounding) this.#play(count, out);
    else for (let channel = 0; channel < out.length; channel++) out[channel]!.fill(0);

    const frames = Math.min(count, this.#tailLeft);
    for (let channel = 0; frames > 0 && channel < this.#tail.length; channel++) {
      const tail = this.#tail[channel]!;
      for (let i = 0; i < frames; i++) out[channel]![i]! += tail[i]!;
      tail.copyWithin(0, frames).fill(0, -frames);
    }
    this.#tailLeft -= frames;
  }

  #play(count: number, out: readonly Float32Array[]): void {
    const { player } = this.layout;
    player.render(count, out);
    const frames = Math.min(count, this.#fadeFrames - this.#fadedIn);
    for (let channel = 0; channel < player.channelCount; channel++) {
      for (let i = 0; i < frames; i++) out[channel]![i]! *= (this.#fadedIn + i) / this.#fadeFrames;
    }
    this.#fadedIn += frames;
    if (this.#untilWait < count + this.#fadeFrames) this.#fadeToWait(count, out);
    if (player.channelCount === 1) out[1]!.set(out[0]!);
  }

  /** Fades out so that the fade ends exactly at the wait, and nothing after the wait is heard. */
  #fadeToWait(count: number, out: readonly Float32Array[]): void {
    for (let channel = 0; channel < this.layout.player.channelCount; channel++) {
      for (let i = 0; i < count; i++)
        out[channel]![i]! *= Math.max(0, Math.min(1, (this.#untilWait - i - 1) / this.#fadeFrames));
    }
    this.#untilWait -= count;
  }

  /** Whether a clip is in the middle of its sound. If not, there is no fade-in, so a starting clip keeps its attack. */
  #isMidClip(outputFrame: number): boolean {
    const frame = mappedFrame(this.layout.positions, outputFrame);
    return this.layout.clips.some(({ start, end }) => start < frame - 1 && end > frame + 1);
  }
}
