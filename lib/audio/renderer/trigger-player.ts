import { type TransportSegment, createChannels, lastAtOrBelow } from '../../core/index.js';
import { BLOCK_FRAMES, type Player } from '../dsp/player.js';
import { type Clip, type ClipList, channelCountOf, SAME_LEVEL } from './clip.js';
import type { StemPositionMap } from './position-map.js';

/** A voice is kept this long after its end, because resuming from a pause replays the frames that the pause faded out. */
const LINGER_FRAMES = 4096;

/** The state of one clip. */
interface Voice {
  clip: Clip;
  /** The output frame at which the clip started. */
  startedAt: number;
  /** For a retriggered clip, its previous start. That sound is fading out. Otherwise infinity. */
  replacedAt: number;
}

/** Plays a `trigger` stem: each clip starts when the story passes it, or passes it again, and plays at normal speed. */
export class TriggerPlayer implements Player, ClipList {
  channelCount = 1;
  readonly lookahead = 0;

  /** One for each clip, sorted by start. */
  #voices: readonly Voice[] = [];
  #starts = new Float64Array(0);
  /** The first `#soundingCount` entries are the voices that are sounding. */
  #sounding: Voice[] = [];
  #soundingCount = 0;
  readonly #fading = createChannels(2, BLOCK_FRAMES);
  #segment: TransportSegment | undefined;
  /** Clips that were due before this output frame have already been started. */
  #earliest = 0;
  #frame = 0;
  /** The first stem frame that has not been searched for clips to start. */
  #searchFrom = 0;
  /** Whether the search has stopped at a wait. */
  #isStopped = false;
  /** The clips before this stem frame are behind the story, as of the last search. */
  #passed = 0;
  #hasSkipped = false;

  constructor(
    clips: readonly Clip[],
    private readonly positions: StemPositionMap,
    private readonly fadeFrames: number,
  ) {
    this.setClips(clips);
  }

  /** Tells the player that its next start follows a skip. */
  skip(): void {
    this.#hasSkipped = true;
  }

  /** The frame of a clip that would be rendered next, in the stem's frames. Undefined if the clip has not started. */
  positionOf(clip: Clip): number | undefined {
    const voice = clip.start < this.#passed ? this.#voices.find((each) => each.clip === clip) : undefined;
    return voice && clip.start + this.#frame - voice.startedAt;
  }

  wouldJump(clips: readonly Clip[], outputFrame: number): boolean {
    const before = this.#voicesByIndex();
    const sounding = new Set(this.#sounding.slice(0, this.#soundingCount));
    return clips.some((clip) => {
      const voice = before.get(clip.index);
      if (voice ? !sounding.has(voice) : clip.start >= this.#passed) return false;
      const frame = clip.start + outputFrame - (voice?.startedAt ?? this.positions.outputFrameOfPast(clip.start));
      return Math.abs(clip.levelAt(frame) - (voice?.clip.levelAt(frame) ?? 0)) > SAME_LEVEL;
    });
  }

  setClips(clips: readonly Clip[]): void {
    const before = this.#voicesByIndex();
    this.#voices = [...clips]
      .sort((a, b) => a.start - b.start)
      .map((clip) => Object.assign(before.get(clip.index) ?? { clip, startedAt: 0, replacedAt: Infinity }, { clip }));
    this.#starts = Float64Array.from(this.#voices, ({ clip }) => clip.start);
    this.channelCount = channelCountOf(clips);
    const kept = new Set(this.#voices);
    const sounding = this.#sounding.slice(0, this.#soundingCount).filter((voice) => kept.has(voice));
    this.#soundingCount = sounding.length;
    // The list has room for all voices, so that it never grows during play.
    this.#sounding = [...sounding, ...this.#voices];
    for (const voice of this.#voices) {
      const { index, start } = voice.clip;
      if (start < this.#passed && !before.has(index)) this.#trigger(voice, this.positions.outputFrameOfPast(start));
    }
  }

  start(outputFrame: number, pausedAt: number | undefined): void {
    const { positions } = this;
    const hasSkipped = this.#hasSkipped;
    this.#hasSkipped = false;
    this.#frame = outputFrame;
    // With the same transport segment, the device has only skipped some frames, and every voice keeps its timing.
    if (positions.segment === this.#segment) return;
    this.#segment = positions.segment;
    // After a wait the search continues where it stopped, so rounding cannot skip a clip at the time of the wait.
    if (pausedAt === undefined || hasSkipped || !this.#isStopped) {
      this.#earliest = outputFrame;
      positions.locate(outputFrame - 1);
      this.#searchFrom = Math.floor(Math.min(positions.position, positions.stop));
    }
    if (pausedAt === undefined) this.#soundingCount = this.#passed = 0;
    else this.#resume(outputFrame, pausedAt, hasSkipped);
    if (pausedAt !== undefined && !hasSkipped) return;

    // The clips that were jumped over join in where they would be by now.
    for (let index = lastAtOrBelow(this.#starts, this.#passed - 1) + 1; index < this.#voices.length; index++) {
      const start = this.#starts[index]!;
      if (start >= positions.stop || positions.outputFrameAt(start) >= outputFrame) break;
      this.#trigger(this.#voices[index]!, positions.outputFrameOfPast(start));
    }
  }

  render(count: number, out: readonly Float32Array[]): void {
    for (let channel = 0; channel < this.channelCount; channel++) out[channel]!.fill(0, 0, count);
    this.#triggerUntil(this.#frame + count);
    for (let slot = this.#soundingCount - 1; slot >= 0; slot--) {
      const voice = this.#sounding[slot]!;
      const { clip } = voice;
      const age = this.#frame - voice.startedAt;
      if (clip.start + age > clip.end + LINGER_FRAMES) this.#end(slot);
      for (let done = 0; done < count; done += BLOCK_FRAMES) {
        const frames = Math.min(BLOCK_FRAMES, count - done);
        clip.addTo(clip.start + age + done, frames, out, this.channelCount, done);
        if (age < this.fadeFrames && voice.replacedAt < Infinity) this.#addReplaced(voice, frames, out, done);
      }
    }
    this.#frame += count;
  }

  /** After a pause each voice continues where it stopped. Under live dilation, story time cannot tell where that is. */
  #resume(outputFrame: number, pausedAt: number, hasSkipped: boolean): void {
    const { map, segment } = this.positions;
    for (let slot = this.#soundingCount - 1; slot >= 0; slot--) {
      const voice = this.#sounding[slot]!;
      const { plan, endsWithStory, start } = voice.clip;
      const hasStarted = voice.startedAt < pausedAt;
      const isSkippedPast =
        hasSkipped && endsWithStory && segment.runningTime - map.runningTime(plan.at) >= (plan.duration ?? Infinity);
      voice.replacedAt = Infinity;
      voice.startedAt += outputFrame - pausedAt;
      if (!hasStarted) this.#passed = Math.min(this.#passed, start);
      if (!hasStarted || isSkippedPast) this.#end(slot);
    }
  }

  #addReplaced(voice: Voice, count: number, out: readonly Float32Array[], offset: number): void {
    const { clip } = voice;
    const frame = this.#frame + offset;
    for (let channel = 0; channel < this.channelCount; channel++) this.#fading[channel]!.fill(0);
    clip.addTo(clip.start + frame - voice.replacedAt, count, this.#fading, this.channelCount, 0);
    for (let i = 0; i < count; i++) {
      const gain = Math.max(0, Math.min(1, 1 - (frame + i - voice.startedAt) / this.fadeFrames));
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
      for (; index < this.#voices.length && this.#starts[index]! + rewound < to; index++) {
        const due = positions.outputFrameAt(this.#starts[index]! + rewound);
        if (due >= this.#earliest) this.#trigger(this.#voices[index]!, due);
      }
      this.#searchFrom = to;
      this.#passed = to - rewound;
    }
    // After a seek to a wait there is nothing to search.
    if (this.#isStopped) this.#passed = limit;
  }

  #trigger(voice: Voice, outputFrame: number): void {
    let slot = 0;
    while (slot < this.#soundingCount && this.#sounding[slot] !== voice) slot++;
    voice.replacedAt = slot < this.#soundingCount ? voice.startedAt : Infinity;
    voice.startedAt = outputFrame;
    if (slot === this.#soundingCount) this.#sounding[this.#soundingCount++] = voice;
  }

  #end(slot: number): void {
    this.#sounding[slot] = this.#sounding[--this.#soundingCount]!;
  }

  #voicesByIndex(): Map<number, Voice> {
    return new Map(this.#voices.map((voice) => [voice.clip.index, voice]));
  }
}
