import {
  type Anchor,
  type Command,
  EPSILON,
  NumberBox,
  type PcmAudio,
  TimeMap,
  Transport,
  type TransportState,
  wrap,
} from '../../core/index.js';
import { layOut } from './create-stem-player.js';
import { PageLoader } from './prefetch/page-loader.js';
import { Controls } from './rtpc-controls.js';
import { type Analysis, filesPlayedBy, type Soundtrack, type StreamShape } from './soundtrack.js';
import { createSoundFile, type SoundFile } from './sources/sound-file.js';
import { BLOCK_FRAMES, FAR_FRAMES, type Layout, Stem } from './stem.js';
import { StretchLinks } from './stretch-links.js';

/**
 * Renders a soundtrack, a stereo pair for each stem. The worklet and `renderAudio` both run this.
 *
 * It starts paused at 0. Give it commands, then render blocks in order; frames are the device's, so a frame divided
 * by the sample rate is a context time.
 *
 * ```ts
 * renderer.apply({ kind: 'play' }, 0);
 * renderer.render(0, outputs);
 * renderer.render(128, outputs);
 * ```
 */
export class Renderer {
  /** What keeps its streams fed. Watch it before each block. */
  readonly supply: PageLoader;

  readonly #transport: Transport;
  readonly #stems: Stem[];
  readonly #links: StretchLinks;
  readonly #files: Map<string, SoundFile>;
  readonly #controls: Controls;
  readonly #map: TimeMap;
  readonly #time = new NumberBox();
  readonly #runningDuration: number;
  /** The anchor that the stems are playing from, if they are. */
  #sounding: Anchor | undefined;
  /** The frame at which the stems last stopped, unless play has jumped since. */
  #leftAt: number | undefined;
  #nextFrame = 0;
  #lastDilationFrame = 0;

  /** `before` has as many stems, and is not used again: this keeps the files that it needs, and fades out what it was playing. */
  constructor(
    private readonly soundtrack: Soundtrack,
    private readonly sampleRate: number,
    state?: TransportState,
    before?: Renderer,
  ) {
    const { duration, segments, stems, rtpcs, params, sources } = soundtrack;
    this.#transport = new Transport(state);
    this.#map = new TimeMap(segments);
    this.#controls = new Controls(rtpcs, params, stems.length, sampleRate, BLOCK_FRAMES);
    this.#runningDuration = this.#map.runningTime(duration);
    const played = filesPlayedBy(stems);
    this.#files = new Map(before && [...before.#files].filter(([src, { demand }]) => demand ?? played.has(src)));
    for (const [src, source] of sources) this.#files.set(src, createSoundFile(source));
    this.#stems = before ? before.#stems : stems.map((_, index) => new Stem(this.#layOut(index), sampleRate));
    if (before) this.#stems.forEach((stem, index) => stem.replace(this.#layOut(index)));
    this.#links = new StretchLinks(stems.length, sampleRate);
    this.supply = new PageLoader(this.#transport, this.#stems, sampleRate);
    for (const { demand } of this.#files.values()) if (demand) this.supply.add(demand);
  }

  file(src: string): SoundFile | undefined {
    return this.#files.get(src);
  }

  /** Takes a file that was not there at the start. The stems that use it cross over to a mix with it. */
  add(src: string, source: PcmAudio | StreamShape): void {
    const file = createSoundFile(source);
    this.#files.set(src, file);
    if (file.demand) this.supply.add(file.demand);
    this.#stems.forEach((stem, index) => {
      if (!this.soundtrack.stems[index]!.clips.some((clip) => clip.src === src)) return;
      stem.replace(this.#layOut(index));
      stem.isExcused = stem.forecast !== undefined;
      this.supply.refresh();
    });
  }

  /** Tells the stretchers what was found in a whole file. Until then they treat it as steady sound with no attacks. */
  learn(src: string, survey: Analysis): void {
    this.#files.get(src)?.findings.set(0, survey);
  }

  /** Sets an RTPC, outside the count of commands. */
  setRtpc(index: number, value: number | undefined): void {
    this.#controls.set(index, value);
  }

  /** Whether nothing is playing, and no fade is left. */
  get isSilent(): boolean {
    return this.#stems.every((stem) => stem.isSilent);
  }

  /** Takes a command at the first frame from `frame` on that is not yet decided, and gives that context time. */
  apply(command: Command, frame: number): number {
    let effective = frame;
    const endsWait = command.kind === 'loop' && this.#sounding !== undefined && this.#framesUntilStop(frame) === 0;
    if (command.kind === 'rtpc') this.setRtpc(command.index, command.value);
    else if (command.kind === 'dilate') {
      for (const stem of this.#stems) effective = Math.max(effective, frame + stem.lookahead);
      effective = this.#lastDilationFrame = Math.max(effective, this.#lastDilationFrame);
      this.#links.hurry();
    } else if (!endsWait) {
      this.#release();
      if (command.kind === 'seek') {
        this.#leftAt = undefined;
        // Sound that joins the picture cannot keep it waiting.
        for (const stem of this.#stems) stem.isExcused = command.asOf !== undefined && stem.forecast !== undefined;
      }
      if (command.kind === 'cut') for (const stem of this.#stems) stem.cut();
    }
    this.#transport.apply(command, effective / this.sampleRate);
    if (endsWait) {
      this.#sounding = this.#transport.anchor;
      for (const stem of this.#stems) stem.follow(this.#sounding);
    }
    this.supply.refresh();
    return effective / this.sampleRate;
  }

  /** Overwrites one block of each stem's output. If frames were skipped, play goes on from where it should be. */
  render(frame: number, outputs: readonly (readonly Float32Array[])[]): void {
    const time = this.#time;
    const { anchor } = this.#transport;
    const untilStop = this.#framesUntilStop(frame);
    time.value = frame / this.sampleRate;
    const runningTime = (time.value = Math.min(anchor.stop, this.#transport.toUnwrappedTime(anchor, time).value));
    const isBarred = anchor.loop !== undefined || anchor.stop < Infinity;
    const sounds = anchor.playing && (isBarred || runningTime < this.#runningDuration);
    if (!sounds || frame !== this.#nextFrame || anchor !== this.#sounding) this.#release();
    const leftAt = this.#sounding ? undefined : this.#leftAt;
    if (sounds) this.#sounding = anchor;
    for (let index = 0; index < this.#stems.length; index++) {
      const stem = this.#stems[index]!;
      const plays = stem.playsFor(untilStop) && sounds;
      if (plays && !stem.isSounding && !stem.isExcused) {
        stem.start(anchor, frame, leftAt, runningTime > EPSILON);
        this.#links.set(index, stem.linkable);
      } else if (!stem.isSounding) this.#links.set(index, undefined);
    }
    this.#links.update(frame);
    for (let index = 0; index < this.#stems.length; index++) this.#stems[index]!.render(outputs[index]!);
    if (!this.#controls.isEmpty) this.#applyControls(frame, outputs);
    this.#nextFrame = frame + (outputs[0]?.[0]?.length ?? 0);
  }

  /** `#time` must hold the block's running time, not yet wrapped. */
  #applyControls(frame: number, outputs: readonly (readonly Float32Array[])[]): void {
    const time = this.#time;
    const { anchor, live } = this.#transport;
    const { moment } = this.#controls;
    const isWaiting = time.value === anchor.stop || (anchor.loop?.isQuiet === true && time.value >= anchor.loop.from);
    wrap(anchor.loop, time);
    moment.storyTime = this.#map.toStoryTime(time).value;
    moment.dilation = this.#map.toDilation(time).value;
    time.value = frame / this.sampleRate;
    moment.dilation *= live.toDilation(time).value;
    this.#controls.apply(outputs, isWaiting);
  }

  #framesUntilStop(frame: number): number {
    const { anchor } = this.#transport;
    if (!anchor.playing || anchor.stop === Infinity) return FAR_FRAMES;
    this.#time.value = anchor.stop;
    const stopFrame = Math.round(this.#transport.toContextTime(anchor, this.#time).value * this.sampleRate);
    return Math.max(0, Math.min(FAR_FRAMES, stopFrame - frame)) | 0;
  }

  #layOut(index: number): Layout {
    return layOut(this.soundtrack, index, this.#files, this.#transport, this.#map, this.sampleRate);
  }

  #release(): void {
    if (!this.#sounding) return;
    this.#sounding = undefined;
    this.#leftAt = this.#nextFrame;
    for (const stem of this.#stems) stem.release();
  }
}
