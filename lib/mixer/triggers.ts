import type { Player } from '../dsp/player.js';
import { createChannels } from '../dsp/signal.js';
import { lastAtOrBelow } from '../time/search.js';
import { type Clip, widestOf } from './clip.js';
import type { StemCourse } from './course.js';

const PASS_FRAMES = 128;

/** Starts each clip as the story passes it, and plays it at normal speed. A clip that is passed again starts again. */
export class Triggers implements Player {
  readonly channelCount: number;
  readonly lookahead = 0;

  /** In order of their start. */
  readonly #clips: readonly Clip[];
  readonly #starts: Float64Array;
  /** The output frame at which each clip started. */
  readonly #startedAt: Float64Array;
  /** The indices of the clips that are sounding. */
  readonly #voices: Int32Array;
  readonly #scratch: Float32Array[];
  #voiceCount = 0;
  #frame = 0;
  /** The first frame of the story that has not been looked at. */
  #unseen = 0;

  constructor(
    clips: readonly Clip[],
    private readonly course: StemCourse,
  ) {
    this.#clips = [...clips].sort((a, b) => a.start - b.start);
    this.#starts = Float64Array.from(this.#clips, (clip) => clip.start);
    this.#startedAt = new Float64Array(clips.length);
    this.#voices = new Int32Array(clips.length);
    this.channelCount = widestOf(clips);
    this.#scratch = createChannels(this.channelCount, PASS_FRAMES);
  }

  start(outputFrame: number, leftAt: number | undefined): void {
    const { course } = this;
    course.locate(outputFrame);
    this.#unseen = Math.ceil(course.position - 1e-3);
    this.#frame = outputFrame;
    if (leftAt !== undefined) {
      // After a pause each voice goes on from where it was, which under live dilation the story cannot tell.
      for (let voice = this.#voiceCount - 1; voice >= 0; voice--) {
        const index = this.#voices[voice]!;
        if (this.#startedAt[index]! >= leftAt) this.#end(voice);
        else this.#startedAt[index]! += outputFrame - leftAt;
      }
      return;
    }
    this.#voiceCount = 0;
    for (let index = 0; index < this.#clips.length && this.#starts[index]! < this.#unseen; index++) {
      this.#trigger(index, outputFrame - course.authoredFramesSince(this.#starts[index]!));
    }
  }

  render(count: number, out: readonly Float32Array[]): void {
    for (let channel = 0; channel < this.channelCount; channel++) out[channel]!.fill(0, 0, count);
    this.#triggerUntil(this.#frame + count);
    for (let voice = this.#voiceCount - 1; voice >= 0; voice--) {
      const index = this.#voices[voice]!;
      const clip = this.#clips[index]!;
      const from = clip.start + this.#frame - this.#startedAt[index]!;
      // It is kept for a while past its end, because a pause takes back the frames of its fade.
      if (from > clip.end + 32 * PASS_FRAMES) this.#end(voice);
      for (let done = 0; done < count; done += PASS_FRAMES) {
        clip.addTo(from + done, Math.min(PASS_FRAMES, count - done), out, this.channelCount, done, this.#scratch);
      }
    }
    this.#frame += count;
  }

  #triggerUntil(outputFrame: number): void {
    const { course } = this;
    course.locate(outputFrame);
    const limit = Math.ceil(course.position);
    while (this.#unseen < limit) {
      const to = course.loop.passEnd(this.#unseen, limit);
      const rewound = this.#unseen - course.loop.wrap(this.#unseen);
      let index = lastAtOrBelow(this.#starts, this.#unseen - rewound - 1) + 1;
      for (; index < this.#clips.length && this.#starts[index]! + rewound < to; index++) {
        this.#trigger(index, course.outputFrameAt(this.#starts[index]! + rewound));
      }
      this.#unseen = to;
    }
  }

  #trigger(index: number, outputFrame: number): void {
    this.#startedAt[index] = outputFrame;
    for (let voice = 0; voice < this.#voiceCount; voice++) if (this.#voices[voice] === index) return;
    this.#voices[this.#voiceCount++] = index;
  }

  #end(voice: number): void {
    this.#voices[voice] = this.#voices[--this.#voiceCount]!;
  }
}
