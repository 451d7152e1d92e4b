import {
  type TransportSegment,
  type Command,
  EPSILON,
  JUST_BEFORE,
  NumberBox,
  type PcmAudio,
  TimeMap,
  Transport,
  type TransportState,
  wrap,
} from '../../core/index.js';
import type { Clip } from './clip.js';
import { declickFrames } from './declick.js';
import { placeClips } from './place-clips.js';
import { PageLoader } from './prefetch/page-loader.js';
import { RtpcControls } from './rtpc-controls.js';
import { type ScoreChange, withChange } from './score-change.js';
import { type Analysis, filesPlayedBy, type Score, type Soundtrack, type SourceInfo } from './soundtrack.js';
import { SoundFile } from './sources/sound-file.js';
import { StemLayout } from './stem-layout.js';
import { FAR_FRAMES, Stem } from './stem.js';
import { StretchLinks } from './stretch-links.js';

/**
 * Renders a soundtrack into a stereo pair for each stem. The worklet and `renderAudio` both run this class.
 *
 * A renderer starts paused at 0. Apply commands, and then render blocks in order. Frames are counted as the device
 * counts them, so a frame divided by the sample rate is a context time.
 *
 * ```ts
 * renderer.apply({ kind: 'play' }, 0);
 * renderer.render(0, outputs);
 * renderer.render(128, outputs);
 * ```
 */
export class Renderer {
  /** Call its `update` before each block, if any file is streamed. */
  readonly pageLoader: PageLoader;
  readonly files: Map<string, SoundFile>;
  readonly controls: RtpcControls;
  /** Set from the frame at which the timeline ends or is skipped. The stems then fade out, and only `carried` goes on. */
  hasEnded = false;
  /** The sound of the `carryOn` tracks after the end. It is mixed into the stems' outputs before the RTPCs apply. */
  carried: { addTo(frame: number, outputs: readonly (readonly Float32Array[])[]): void } | undefined;

  readonly transport: Transport;
  readonly stems: Stem[];
  readonly #links: StretchLinks;
  score: Score;
  #map: TimeMap;
  readonly #time = new NumberBox();
  runningDuration: number;
  /** The transport segment that the stems are playing from. Undefined while they are stopped. */
  #sounding: TransportSegment | undefined;
  #nextFrame = 0;
  #lastDilationFrame = 0;

  /**
   * `before` is the renderer that this one replaces. It must have the same number of stems. Its files are reused, and
   * its sound fades out.
   */
  constructor(
    soundtrack: Soundtrack,
    readonly sampleRate: number,
    state?: TransportState,
    before?: Renderer,
  ) {
    const { duration, stems, rtpcs, params, sources, playable = filesPlayedBy(stems) } = soundtrack;
    this.score = soundtrack;
    this.transport = new Transport(state);
    this.#map = new TimeMap(soundtrack.segments);
    this.controls = new RtpcControls(rtpcs, params, stems.length, sampleRate);
    this.runningDuration = this.#map.runningTime(duration);
    this.files = new Map(before && [...before.files].filter(([src, { requests }]) => requests ?? playable.has(src)));
    for (const [src, source] of sources) this.files.set(src, new SoundFile(source));
    this.stems = before ? before.stems : stems.map((_, index) => new Stem(this.#layOut(index), sampleRate));
    if (before) this.stems.forEach((stem, index) => stem.replace(this.#layOut(index)));
    this.#links = new StretchLinks(stems.length, sampleRate);
    this.pageLoader = new PageLoader(this.transport, this.stems, sampleRate);
    for (const { requests } of this.files.values()) if (requests) this.pageLoader.add(requests);
    this.#findOpenings();
  }

  /** Adds a file that arrived late. A clip of the file that should be sounding by now fades in. */
  addSource(src: string, source: PcmAudio | SourceInfo): void {
    const file = new SoundFile(source);
    this.files.set(src, file);
    if (file.requests) this.pageLoader.add(file.requests);
    this.stems.forEach((stem, index) => {
      if (!this.score.stems[index]!.clips.some((clip) => clip.src === src)) return;
      this.#updateClips(index);
      // A stem that has to start again, for a clip that is due, must not stop the others while its stream buffers.
      if (file.requests && !stem.isSounding) stem.isCatchingUp = true;
    });
    if (file.requests) this.#findOpenings();
  }

  /** Changes to another path. On a longer one, the sound goes on. For any other, apply a seek before the next block. */
  setPath(change: ScoreChange): void {
    if (!change.isLonger) this.#release();
    this.score = withChange(this.score, change);
    this.#map = new TimeMap(change.segments);
    this.runningDuration = this.#map.runningTime(change.duration);
    this.controls.setPath(change.rtpcs);
    this.stems.forEach((stem, index) => {
      stem.layout.setMap(this.#map);
      this.#updateClips(index);
    });
    this.#findOpenings();
  }

  /** Sets the analysis of a whole file. Until then, stretchers treat the file as steady sound with no attacks. */
  setAnalysis(src: string, analysis: Analysis): void {
    this.files.get(src)?.setAnalysis(0, analysis);
  }

  /** Whether nothing is playing, and no fade is left. */
  get isSilent(): boolean {
    return this.stems.every((stem) => stem.isSilent);
  }

  /** Applies a command at the first frame from `frame` on that no player has computed. Returns its context time. */
  apply(command: Command, frame: number): number {
    let effective = frame;
    const endsWait =
      command.kind === 'loop' && this.#sounding === this.transport.segment && this.#framesUntilStop(frame) === 0;
    if (command.kind === 'rtpc') this.controls.set(command.index, command.value);
    else if (command.kind === 'dilate') {
      for (const stem of this.stems) effective = Math.max(effective, frame + stem.lookahead);
      effective = this.#lastDilationFrame = Math.max(effective, this.#lastDilationFrame);
      this.#links.hurry();
    } else if (command.kind === 'seek') this.#crossfade(Math.round((command.crossfade ?? 0) * this.sampleRate));
    // After a new loop, `render` starts the stems again. Until then they sound, so that a skip can fade them out slowly.
    else if (command.kind !== 'loop' && command.kind !== 'follow') this.#release();
    if (command.kind === 'cut') for (const stem of this.stems) stem.cut();
    this.transport.apply(command, effective / this.sampleRate);
    if (command.kind === 'seek') {
      const isSkip = command.crossfade !== undefined;
      for (const stem of this.stems) {
        stem.seek(isSkip);
        // The transport must not stop while a stream buffers, if the picture or some sound is running already.
        stem.isCatchingUp = (isSkip || command.asOf !== undefined) && stem.layout.prefetch !== undefined;
      }
    }
    if (endsWait) {
      this.#sounding = this.transport.segment;
      // The stems are not restarted, so sound that has played through the wait continues without a break.
      for (const stem of this.stems) stem.layout.positions.follow(this.#sounding);
    }
    this.pageLoader.refresh();
    return effective / this.sampleRate;
  }

  /** Overwrites one block of each stem's output. If the device skipped frames, play continues at the right position. */
  render(frame: number, outputs: readonly (readonly Float32Array[])[]): void {
    const time = this.#time;
    const { segment } = this.transport;
    const untilStop = this.#framesUntilStop(frame);
    time.value = frame / this.sampleRate;
    const runningTime = (time.value = Math.min(segment.stop, this.transport.toUnwrappedTime(segment, time).value));
    const hasLoopOrWait = segment.loop !== undefined || segment.stop < Infinity;
    const sounds = segment.playing && !this.hasEnded && (hasLoopOrWait || runningTime < this.runningDuration);
    if (!sounds || (this.#sounding && (frame !== this.#nextFrame || segment !== this.#sounding))) this.#release();
    if (sounds) this.#sounding = segment;
    for (let index = 0; index < this.stems.length; index++) {
      const stem = this.stems[index]!;
      const plays = stem.playsFor(untilStop) && sounds;
      if (plays && !stem.isSounding && !stem.isCatchingUp) {
        stem.start(segment, frame, runningTime > EPSILON);
        this.#links.set(index, stem.layout.linkable);
      } else if (!stem.isSounding) this.#links.set(index, undefined);
    }
    this.#links.update(frame);
    for (let index = 0; index < this.stems.length; index++) this.stems[index]!.render(frame, outputs[index]!);
    this.carried?.addTo(frame, outputs);
    if (!this.controls.isEmpty && this.hasEnded) this.#applyLastControls(outputs);
    else if (!this.controls.isEmpty) this.#applyControls(frame, outputs);
    this.#nextFrame = frame + (outputs[0]?.[0]?.length ?? 0);
  }

  /** Applies the RTPCs to one block. `#time` must hold the block's running time, not yet wrapped into the loop. */
  #applyControls(frame: number, outputs: readonly (readonly Float32Array[])[]): void {
    const time = this.#time;
    const { segment, live } = this.transport;
    const { moment } = this.controls;
    const isWaiting =
      time.value === segment.stop || (segment.loop?.isQuiet === true && time.value >= segment.loop.from);
    const standsStill = time.value === segment.stop;
    wrap(segment.loop, time);
    moment.storyTime = this.#map.toStoryTime(time).value;
    moment.shownTime = moment.storyTime - (standsStill ? JUST_BEFORE : 0);
    moment.dilation = this.#map.toDilation(time).value;
    time.value = frame / this.sampleRate;
    moment.dilation *= live.toDilation(time).value;
    this.controls.apply(outputs, isWaiting);
  }

  /** Applies the RTPCs as they are at the end of the timeline, but with no dilation and no ducking. */
  #applyLastControls(outputs: readonly (readonly Float32Array[])[]): void {
    const { moment } = this.controls;
    moment.storyTime = this.score.duration;
    moment.shownTime = moment.storyTime - JUST_BEFORE;
    moment.dilation = 1;
    this.controls.apply(outputs, true);
  }

  #framesUntilStop(frame: number): number {
    const { segment } = this.transport;
    if (!segment.playing || segment.stop === Infinity) return FAR_FRAMES;
    this.#time.value = segment.stop;
    const stopFrame = Math.round(this.transport.toContextTime(segment, this.#time).value * this.sampleRate);
    return Math.max(0, Math.min(FAR_FRAMES, stopFrame - frame)) | 0;
  }

  #placeClips(index: number, before?: readonly Clip[]): Clip[] {
    return placeClips(this.score, index, this.files, this.#map, this.sampleRate, before);
  }

  #layOut(index: number, clips: readonly Clip[] = this.#placeClips(index)): StemLayout {
    return new StemLayout(clips, this.score.stems, index, this.transport, this.#map, this.sampleRate);
  }

  #updateClips(index: number): void {
    const stem = this.stems[index]!;
    const before = stem.layout.clips;
    const clips = this.#placeClips(index, before);
    if (clips.length === before.length && clips.every((clip, place) => clip === before[place])) return;
    if (stem.layout.fits(clips)) stem.setClips(clips);
    else stem.replace(this.#layOut(index, clips));
  }

  #findOpenings(): void {
    this.pageLoader.openings = (this.score.openings ?? []).flatMap(({ src, from, to }) => {
      const { requests: stream, sampleRate = 0 } = this.files.get(src) ?? {};
      return stream ? { stream, from: Math.floor(from * sampleRate), to: Math.ceil(to * sampleRate) } : [];
    });
    this.pageLoader.refresh();
  }

  /** Stops the stems for a seek. Those that follow story time fade out over `frames`, if that is longer than usual. */
  #crossfade(frames: number): void {
    this.stems.forEach((stem, index) => {
      const { stopsAtWaits, clips } = stem.layout;
      const isSlow = stopsAtWaits && stem.isSounding && frames > declickFrames(this.sampleRate);
      if (isSlow) stem.crossfadeTo(this.#layOut(index, clips), frames);
      else stem.release();
    });
    this.#sounding = undefined;
  }

  #release(): void {
    this.#sounding = undefined;
    for (let index = 0; index < this.stems.length; index++) this.stems[index]!.release();
  }
}
