import { EPSILON } from '../time/epsilon.js';
import { wrap } from '../time/loop.js';
import { Register } from '../time/register.js';
import { TimeMap } from '../time/time-map.js';
import { type Command, Transport } from '../time/transport.js';
import { Clip } from './clip.js';
import { Controls } from './controls.js';
import { StemCourse } from './course.js';
import { FileMaterial } from './file-material.js';
import { PagedSource } from './paged-source.js';
import type { Soundtrack, Survey } from './soundtrack.js';
import { BLOCK_FRAMES, createPlayer, Stem } from './stem.js';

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
  readonly #transport = new Transport();
  readonly #stems: Stem[];
  readonly #files: { readonly src: string; readonly file: FileMaterial }[] = [];
  readonly #controls: Controls;
  readonly #map: TimeMap;
  readonly #time = new Register();
  readonly #runningDuration: number;
  #isSounding = false;
  /** The frame at which the stems last stopped, unless play has jumped since. */
  #leftAt: number | undefined;
  #nextFrame = 0;
  #lastDilationFrame = 0;

  constructor(
    { duration, segments, stems, rtpcs, params, sources }: Soundtrack,
    private readonly sampleRate: number,
  ) {
    const map = (this.#map = new TimeMap(segments));
    this.#controls = new Controls(rtpcs, params, stems.length, sampleRate, BLOCK_FRAMES);
    const paged = new Map([...sources].map(([src, data]) => [src, new PagedSource(data)]));
    this.#runningDuration = map.runningTime(duration);
    this.#stems = stems.map(({ mode, content, clips: plans }, index) => {
      // A real-time stem is laid out in running time, as if the curve were flat.
      const stemMap = mode === 'realtime' ? new TimeMap([{ from: 0, dilation: 1, growth: 0 }]) : map;
      const end = mode === 'realtime' ? this.#runningDuration : duration;
      const clips = plans
        .filter((plan) => plan.at < end && paged.has(plan.src))
        .map((plan) => {
          const file = new FileMaterial(paged.get(plan.src)!, plan, content);
          this.#files.push({ src: plan.src, file });
          return new Clip(
            plan,
            file,
            sampleRate,
            mode === 'trigger' ? plan.at + this.#runningDuration - map.runningTime(plan.at) : end,
          );
        });
      const course = new StemCourse(this.#transport, stemMap, sampleRate, mode === 'realtime');
      return new Stem(createPlayer(mode, clips, course, sampleRate, index), course, sampleRate);
    });
  }

  /** Tells the stretchers what was found in a file. Until then they treat it as steady sound with no attacks. */
  learn(src: string, survey: Survey): void {
    for (const entry of this.#files) if (entry.src === src) entry.file.learn(survey);
  }

  /** Whether nothing is playing, and no fade is left. */
  get isSilent(): boolean {
    return this.#stems.every((stem) => stem.isSilent);
  }

  /** Takes a command at the first frame from `frame` on that is not yet decided, and gives that context time. */
  apply(command: Command, frame: number): number {
    let effective = frame;
    if (command.kind === 'rtpc') this.#controls.set(command.index, command.value);
    else if (command.kind === 'dilate') {
      for (const stem of this.#stems) effective = Math.max(effective, frame + stem.lookahead);
      effective = this.#lastDilationFrame = Math.max(effective, this.#lastDilationFrame);
    } else {
      this.#release();
      if (command.kind === 'seek') this.#leftAt = undefined;
      if (command.kind === 'cut') for (const stem of this.#stems) stem.cut();
    }
    this.#transport.apply(command, effective / this.sampleRate);
    return effective / this.sampleRate;
  }

  /** Overwrites one block of each stem's output. If frames were skipped, play goes on from where it should be. */
  render(frame: number, outputs: readonly (readonly Float32Array[])[]): void {
    const time = this.#time;
    const { anchor } = this.#transport;
    time.value = frame / this.sampleRate;
    const runningTime = this.#transport.toUnwrappedTime(anchor, time).value;
    const sounds = anchor.playing && (anchor.loop !== undefined || runningTime < this.#runningDuration);
    if (!sounds || frame !== this.#nextFrame) this.#release();
    if (sounds && !this.#isSounding) {
      this.#isSounding = true;
      for (const stem of this.#stems) stem.start(anchor, frame, this.#leftAt, runningTime > EPSILON);
    }
    for (let index = 0; index < this.#stems.length; index++) this.#stems[index]!.render(outputs[index]!);
    if (!this.#controls.isEmpty) {
      const { moment } = this.#controls;
      wrap(anchor.loop, time);
      moment.storyTime = this.#map.toStoryTime(time).value;
      moment.dilation = this.#map.toDilation(time).value;
      time.value = frame / this.sampleRate;
      moment.dilation *= this.#transport.live.toDilation(time).value;
      this.#controls.apply(outputs);
    }
    this.#nextFrame = frame + (outputs[0]?.[0]?.length ?? 0);
  }

  #release(): void {
    if (!this.#isSounding) return;
    this.#isSounding = false;
    this.#leftAt = this.#nextFrame;
    for (const stem of this.#stems) stem.release();
  }
}
