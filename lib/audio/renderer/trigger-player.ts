import { type TransportSegment, createChannels, lastAtOrBelow } from '../../core/index.js';
import { BLOCK_FRAMES, type Player } from '../dsp/player.js';
import { type Clip, channelCountOf } from './clip.js';
import type { StemPositionMap } from './position-map.js';

/**
 * A voice (a playing clip) is kept this long after its end, because resuming from a pause replays the frames that the
 * pause faded out.
 */
const LINGER_FRAMES = 4096;

/** Plays a `trigger` stem: each clip starts when the story passes it, or passes it again, and plays at normal speed. */
export class TriggerPlayer implements Player {
  readonly channelCount: number;
  readonly lookahead = 0;

  /** Sorted by start. */
  readonly #clips: readonly Clip[];
  readonly #starts: Float64Array;
  /** The output frame at which each clip started. */
  readonly #startedAt: Float64Array;
  /** For a retriggered clip, the start of its previous voice, which is fading out. Otherwise infinity. */
  readonly #replacedAt: Float64Array;
  /** The indices of the clips that are sounding. */
  readonly #voices: Int32Array;
  readonly #fading: Float32Array[];
  #voiceCount = 0;
  #segment: TransportSegment | undefined;
  /** Clips that were due before this output frame have already been started. */
  #earliest = 0;
  #frame = 0;
  /** The first stem frame that has not been searched for clips to start. */
  #searchFrom = 0;
  /** Whether the search has stopped at a wait. */
  #isStopped = false;

  constructor(
    clips: readonly Clip[],
    private readonly positions: StemPositionMap,
    private readonly fadeFrames: number,
  ) {
    this.#clips = [...clips].sort((a, b) => a.start - b.start);
    this.#starts = Float64Array.from(this.#clips, (clip) => clip.start);
    this.#startedAt = new Float64Array(clips.length);
    this.#replacedAt = new Float64Array(clips.length);
    this.#voices = new Int32Array(clips.length);
    this.channelCount = channelCountOf(clips);
    this.#fading = createChannels(this.channelCount, BLOCK_FRAMES);
  }

  start(outputFrame: number, pausedAt: number | undefined): void {
    const { positions } = this;
    this.#frame = outputFrame;
    // With the same transport segment, the device has only skipped some frames, and every voice keeps its timing.
    if (positions.segment === this.#segment) return;
    this.#segment = positions.segment;
    // After a wait the search continues where it stopped, so rounding cannot skip a clip at the time of the wait.
    if (pausedAt === undefined || !this.#isStopped) {
      this.#earliest = outputFrame;
      positions.locate(outputFrame - 1);
      this.#searchFrom = Math.floor(Math.min(positions.position, positions.stop));
    }

    if (pausedAt !== undefined) {
      // After a pause each voice continues where it stopped. Under live dilation, story time cannot tell where that is.
      for (let voice = this.#voiceCount - 1; voice >= 0; voice--) {
        const index = this.#voices[voice]!;
        this.#replacedAt[index] = Infinity;
        if (this.#startedAt[index]! >= pausedAt) this.#end(voice);
        else this.#startedAt[index]! += outputFrame - pausedAt;
      }
      return;
    }
    this.#voiceCount = 0;
    for (let index = 0; index < this.#clips.length && this.#starts[index]! < positions.stop; index++) {
      if (positions.outputFrameAt(this.#starts[index]!) >= outputFrame) break;
      this.#trigger(index, outputFrame - positions.authoredFramesSince(this.#starts[index]!));
    }
  }

  render(count: number, out: readonly Float32Array[]): void {
    for (let channel = 0; channel < this.channelCount; channel++) out[channel]!.fill(0, 0, count);
    this.#triggerUntil(this.#frame + count);
    for (let voice = this.#voiceCount - 1; voice >= 0; voice--) {
      const index = this.#voices[voice]!;
      const clip = this.#clips[index]!;
      const age = this.#frame - this.#startedAt[index]!;
      if (clip.start + age > clip.end + LINGER_FRAMES) this.#end(voice);
      for (let done = 0; done < count; done += BLOCK_FRAMES) {
        const frames = Math.min(BLOCK_FRAMES, count - done);
        clip.addTo(clip.start + age + done, frames, out, this.channelCount, done);
        if (age < this.fadeFrames && this.#replacedAt[index]! < Infinity) this.#addReplaced(index, frames, out, done);
      }
    }
    this.#frame += count;
  }

  #addReplaced(index: number, count: number, out: readonly Float32Array[], offset: number): void {
    const clip = this.#clips[index]!;
    const frame = this.#frame + offset;
    for (let channel = 0; channel < this.channelCount; channel++) this.#fading[channel]!.fill(0);
    clip.addTo(clip.start + frame - this.#replacedAt[index]!, count, this.#fading, this.channelCount, 0);
    for (let i = 0; i < count; i++) {
      const gain = Math.max(0, Math.min(1, 1 - (frame + i - this.#startedAt[index]!) / this.fadeFrames));
      for (let channel = 0; channel < this.channelCount; channel++)
        out[channel]![offset + i]! += gain * this.#fading[channel]![i]!;
    }
  }

  #triggerUntil(outputFrame: number): void {
    const { positions } = this;
    positions.locate(outputFrame);
    this.#isStopped = positions.position >= positions.stop;
    const limit = Math.ceil(Math.min(positions.position, positions.stop));
    while (this.#searchFrom < limit) {
      const to = positions.loop.passEnd(this.#searchFrom, limit);
      const rewound = this.#searchFrom - positions.loop.wrap(this.#searchFrom);
      let index = lastAtOrBelow(this.#starts, this.#searchFrom - rewound - 1) + 1;
      for (; index < this.#clips.length && this.#starts[index]! + rewound < to; index++) {
        const due = positions.outputFrameAt(this.#starts[index]! + rewound);
        if (due >= this.#earliest) this.#trigger(index, due);
      }
      this.#searchFrom = to;
    }
  }

  #trigger(index: number, outputFrame: number): void {
    let voice = 0;
    while (voice < this.#voiceCount && this.#voices[voice] !== index) voice++;
    this.#replacedAt[index] = voice < this.#voiceCount ? this.#startedAt[index]! : Infinity;
    this.#startedAt[index] = outputFrame;
    if (voice === this.#voiceCount) this.#voices[this.#voiceCount++] = index;
  }

  #end(voice: number): void {
    this.#voices[voice] = this.#voices[--this.#voiceCount]!;
  }
}
