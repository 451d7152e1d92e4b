import { type TransportSegment, createChannels } from '../../core/index.js';
import { BLOCK_FRAMES } from '../dsp/player.js';
import type { Clip } from './clip.js';
import { declickFrames } from './declick.js';
import type { StemLayout } from './stem-layout.js';

/**
 * Is used in place of Infinity as a frame count. It is a small integer, so the JavaScript engine need not allocate it.
 */
export const FAR_FRAMES = 2 ** 24;

/** Plays one audio track, and adds a short fade at every start and stop. */
export class Stem {
  /** True while play continues without this stem, until its streams have buffered enough. */
  isCatchingUp = false;
  isSounding = false;
  /** Makes the next start fade in, even at the beginning of the timeline. */
  fadesInAtStart = false;
  /** The layout that is still fading out after a skip with a long crossfade. */
  leaving: StemLayout | undefined;

  /** The fade-outs of interrupted sound, which are still to be added to the output. */
  readonly #tail: Float32Array[];
  readonly #scratch: Float32Array[];
  readonly #leavingBlock: Float32Array[];
  readonly #fadeFrames: number;
  #tailLeft = 0;
  #fadeInFrames = 1;
  #fadedIn = 0;
  /** The length of the crossfade from `leaving`, and how much of it is left. */
  #crossfadeFrames = 1;
  #crossfadeLeft = 0;
  /** The output frame after the last one that was rendered. */
  #nextFrame = 0;
  /** The frames that are left before the next wait. */
  #untilWait = FAR_FRAMES;
  #isWaiting = false;
  /** The output frame at which the player stopped. Undefined after a seek, and for a new player. */
  #pausedAt: number | undefined;

  constructor(
    public layout: StemLayout,
    sampleRate: number,
  ) {
    this.#fadeFrames = declickFrames(sampleRate);
    this.#tail = createChannels(2, this.#fadeFrames);
    this.#scratch = createChannels(2, Math.max(BLOCK_FRAMES, this.#fadeFrames));
    this.#leavingBlock = createChannels(2, Math.max(BLOCK_FRAMES, this.#fadeFrames));
  }

  /** Fades out the present sound. The next `start` plays the new layout. */
  replace(layout: StemLayout): void {
    this.release();
    this.layout = layout;
    this.#pausedAt = undefined;
  }

  /** Like `replace` for a sounding stem, but its sound goes on along its segment while it fades out over `frames`. */
  crossfadeTo(layout: StemLayout, frames: number): void {
    // Only the rest of an earlier crossfade is faded out quickly.
    this.isSounding = false;
    this.release();
    this.leaving = this.layout;
    this.leaving.linkable?.stretcher.unlink();
    this.#crossfadeFrames = this.#crossfadeLeft = frames;
    this.layout = layout;
  }

  /** Changes the clips, which the layout must fit. The sound goes on, with a short crossfade if it would jump. */
  setClips(clips: readonly Clip[]): void {
    if (this.isSounding && this.layout.wouldJump(clips, this.#nextFrame)) this.release();
    this.layout.setClips(clips);
  }

  /** Call this when the transport has taken a seek, after `release`. Through a skip, real-time sound goes on. */
  seek(isSkip: boolean): void {
    if (!isSkip) this.#pausedAt = undefined;
    this.layout.seek(isSkip);
  }

  /** How many frames past the rendered ones the player has already computed. */
  get lookahead(): number {
    return this.isSounding ? this.layout.player.lookahead : 0;
  }

  get isSilent(): boolean {
    return !this.isSounding && !this.leaving && this.#tailLeft === 0;
  }

  /** Sets the number of frames before the next wait. Returns whether the stem has anything to play before it. */
  playsFor(frames: number): boolean {
    if (!this.layout.stopsAtWaits) return true;
    this.#untilWait = frames;
    if (frames > 0) return true;
    this.#isWaiting = true;
    return (this.isSounding = false);
  }

  /** Starts playing at an output frame. */
  start(segment: TransportSegment, frame: number, fadesIn: boolean): void {
    this.layout.positions.follow(segment);
    const isMidClip = this.layout.prepareStart(frame, this.#isWaiting);
    this.layout.player.start(frame, this.#pausedAt);
    this.#fadeInFrames = Math.max(this.#fadeFrames, this.#crossfadeLeft);
    this.#fadedIn = (fadesIn || this.fadesInAtStart) && isMidClip ? 0 : this.#fadeInFrames;
    this.#isWaiting = this.fadesInAtStart = false;
    this.isSounding = true;
  }

  /** Fades out from the next frame. The fade is rendered in advance, so the player can start again at once. */
  release(): void {
    if (!this.isSounding && !this.leaving) return;
    const length = this.#fadeFrames;
    this.#mix(length, this.#scratch);
    for (let channel = 0; channel < this.#tail.length; channel++) {
      const tail = this.#tail[channel]!;
      for (let i = 0; i < length; i++) tail[i]! += this.#scratch[channel]![i]! * (1 - i / length);
    }
    this.#tailLeft = length;
    if (this.isSounding) this.#pausedAt = this.#nextFrame;
    this.isSounding = false;
    this.leaving = undefined;
    this.#crossfadeLeft = 0;
  }

  /** Drops the fade that `release` has rendered. */
  cut(): void {
    for (const tail of this.#tail) tail.fill(0);
    this.#tailLeft = 0;
  }

  /** Overwrites a stereo pair with the block that starts at an output frame. */
  render(frame: number, out: readonly Float32Array[]): void {
    const count = out[0]!.length;
    this.#nextFrame = frame + count;
    this.#mix(count, out);
    const frames = Math.min(count, this.#tailLeft);
    for (let channel = 0; frames > 0 && channel < this.#tail.length; channel++) {
      const tail = this.#tail[channel]!;
      for (let i = 0; i < frames; i++) out[channel]![i]! += tail[i]!;
      tail.copyWithin(0, frames).fill(0, -frames);
    }
    this.#tailLeft -= frames;
  }

  #mix(count: number, out: readonly Float32Array[]): void {
    if (this.isSounding) this.#play(count, out);
    else for (let channel = 0; channel < out.length; channel++) out[channel]!.fill(0);
    if (!this.leaving) return;
    const { player } = this.leaving;
    const frames = Math.min(count, this.#crossfadeLeft);
    player.render(frames, this.#leavingBlock);
    for (let channel = 0; channel < out.length; channel++) {
      const samples = this.#leavingBlock[Math.min(channel, player.channelCount - 1)]!;
      for (let i = 0; i < frames; i++)
        out[channel]![i]! += (samples[i]! * (this.#crossfadeLeft - i)) / this.#crossfadeFrames;
    }
    this.#crossfadeLeft -= frames;
    if (this.#crossfadeLeft === 0) this.leaving = undefined;
  }

  #play(count: number, out: readonly Float32Array[]): void {
    const { player } = this.layout;
    player.render(count, out);
    const frames = Math.min(count, this.#fadeInFrames - this.#fadedIn);
    for (let channel = 0; channel < player.channelCount; channel++) {
      for (let i = 0; i < frames; i++) out[channel]![i]! *= (this.#fadedIn + i) / this.#fadeInFrames;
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
}
