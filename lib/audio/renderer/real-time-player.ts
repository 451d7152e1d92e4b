import { type Anchor, createChannels, lastAtOrBelow } from '../../core/index.js';
import type { Player } from '../dsp/player.js';
import { type Clip, widestOf } from './clip.js';
import type { StemPositionMap } from './position-map.js';
import { BLOCK_FRAMES } from './stem.js';

/** A voice is kept this long past its end, because a pause takes back the frames of its fade. */
const LINGER_FRAMES = 4096;

/** Starts each clip as the story passes it, and plays it at normal speed. A clip that is passed again starts again. */
export class Triggers implements Player {
  readonly channelCount: number;
  readonly lookahead = 0;

  /** In order of their start. */
  readonly #clips: readonly Clip[];
  readonly #starts: Float64Array;
  /** The output frame at which each clip started. */
  readonly #startedAt: Float64Array;
  /** The same for the voice that it replaced, which fades out from then; infinite if there was none. */
  readonly #replacedAt: Float64Array;
  /** The indices of the clips that are sounding. */
  readonly #voices: Int32Array;
  readonly #scratch: Float32Array[];
  readonly #fading: Float32Array[];
  #voiceCount = 0;
  #anchor: Anchor | undefined;
  /** What should have started before this output frame has done so. */
  #earliest = 0;
  #frame = 0;
  /** The first frame of the story that has not been looked at. */
  #unseen = 0;
  /** Whether that is where the story waits. */
  #isStopped = false;

  constructor(
    clips: readonly Clip[],
    private readonly course: StemPositionMap,
    private readonly fadeFrames: number,
  ) {
    this.#clips = [...clips].sort((a, b) => a.start - b.start);
    this.#starts = Float64Array.from(this.#clips, (clip) => clip.start);
    this.#startedAt = new Float64Array(clips.length);
    this.#replacedAt = new Float64Array(clips.length);
    this.#voices = new Int32Array(clips.length);
    this.channelCount = widestOf(clips);
    this.#scratch = createChannels(this.channelCount, BLOCK_FRAMES);
    this.#fading = createChannels(this.channelCount, BLOCK_FRAMES);
  }

  start(outputFrame: number, leftAt: number | undefined): void {
    const { course } = this;
    this.#frame = outputFrame;
    // The device has only skipped some frames: every voice is still due where it was.
    if (course.anchor === this.#anchor) return;
    this.#anchor = course.anchor;
    // After a wait, a clip at its very time is due however the frames round.
    if (leftAt === undefined || !this.#isStopped) {
      this.#earliest = outputFrame;
      course.locate(outputFrame - 1);
      this.#unseen = Math.floor(Math.min(course.position, course.stop));
    }

    if (leftAt !== undefined) {
      // After a pause each voice goes on from where it was, which under live dilation the story cannot tell.
      for (let voice = this.#voiceCount - 1; voice >= 0; voice--) {
        const index = this.#voices[voice]!;
        this.#replacedAt[index] = Infinity;
        if (this.#startedAt[index]! >= leftAt) this.#end(voice);
        else this.#startedAt[index]! += outputFrame - leftAt;
      }
      return;
    }
    this.#voiceCount = 0;
    for (let index = 0; index < this.#clips.length && this.#starts[index]! < course.stop; index++) {
      if (course.outputFrameAt(this.#starts[index]!) >= outputFrame) break;
      this.#trigger(index, outputFrame - course.authoredFramesSince(this.#starts[index]!));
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
        clip.addTo(clip.start + age + done, frames, out, this.channelCount, done, this.#scratch);
        if (age < this.fadeFrames && this.#replacedAt[index]! < Infinity) this.#addReplaced(index, frames, out, done);
      }
    }
    this.#frame += count;
  }

  #addReplaced(index: number, count: number, out: readonly Float32Array[], offset: number): void {
    const clip = this.#clips[index]!;
    const frame = this.#frame + offset;
    for (let channel = 0; channel < this.channelCount; channel++) this.#fading[channel]!.fill(0);
    clip.addTo(clip.start + frame - this.#replacedAt[index]!, count, this.#fading, this.channelCount, 0, this.#scratch);
    for (let i = 0; i < count; i++) {
      const gain = Math.max(0, Math.min(1, 1 - (frame + i - this.#startedAt[index]!) / this.fadeFrames));
      for (let channel = 0; channel < this.channelCount; channel++)
        out[channel]![offset + i]! += gain * this.#fading[channel]![i]!;
    }
  }

  #triggerUntil(outputFrame: number): void {
    const { course } = this;
    course.locate(outputFrame);
    this.#isStopped = course.position >= course.stop;
    const limit = Math.ceil(Math.min(course.position, course.stop));
    while (this.#unseen < limit) {
      const to = course.loop.passEnd(this.#unseen, limit);
      const rewound = this.#unseen - course.loop.wrap(this.#unseen);
      let index = lastAtOrBelow(this.#starts, this.#unseen - rewound - 1) + 1;
      for (; index < this.#clips.length && this.#starts[index]! + rewound < to; index++) {
        const due = course.outputFrameAt(this.#starts[index]! + rewound);
        if (due >= this.#earliest) this.#trigger(index, due);
      }
      this.#unseen = to;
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
