import { EPSILON } from '../time/epsilon.js';
import { TimeMap } from '../time/time-map.js';
import { type Anchor, type Command, Transport } from '../time/transport.js';
import { Clip } from './clip.js';
import { StemCourse } from './course.js';
import { PagedSource } from './paged-source.js';
import type { Soundtrack } from './soundtrack.js';
import { Stem } from './stem.js';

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
  readonly #runningDuration: number;
  /** The anchor that the stems are playing from. */
  #sounding: Anchor | undefined;
  #nextFrame = 0;
  #lastDilationFrame = 0;

  constructor(
    { duration, segments, stems, sources }: Soundtrack,
    private readonly sampleRate: number,
  ) {
    const map = new TimeMap(segments);
    const paged = new Map([...sources].map(([src, data]) => [src, new PagedSource(data)]));
    this.#runningDuration = map.runningTime(duration);
    this.#stems = stems.map((plan) => {
      const isRealTime = plan.mode === 'realtime';
      const stemTime = (storyTime: number): number => (isRealTime ? map.runningTime(storyTime) : storyTime);
      const clips = plan.clips
        .filter((clip) => clip.at < duration && paged.has(clip.src))
        .map((clip) => new Clip(clip, paged.get(clip.src)!, sampleRate, stemTime(clip.at), stemTime(duration)));
      return new Stem(plan, clips, new StemCourse(this.#transport, map, sampleRate, isRealTime), sampleRate);
    });
  }

  /** Whether nothing is playing, and no fade is left. */
  get isSilent(): boolean {
    return this.#stems.every((stem) => stem.isSilent);
  }

  /** Takes a command at the first frame from `frame` on that is not yet decided, and gives that context time. */
  apply(command: Command, frame: number): number {
    let effective = frame;
    if (command.kind === 'dilate') {
      for (const stem of this.#stems) effective = Math.max(effective, frame + stem.lookahead);
      effective = this.#lastDilationFrame = Math.max(effective, this.#lastDilationFrame);
    } else {
      this.#release();
      if (command.kind === 'cut') for (const stem of this.#stems) stem.cut();
    }
    this.#transport.apply(command, effective / this.sampleRate);
    return effective / this.sampleRate;
  }

  /** Overwrites one block of each stem's output. If frames were skipped, play goes on from where it should be. */
  render(frame: number, outputs: readonly (readonly Float32Array[])[]): void {
    const contextTime = frame / this.sampleRate;
    const anchor = this.#transport.anchorAt(contextTime);
    const runningTime = this.#transport.unwrappedTime(anchor, contextTime);
    const sounds = anchor.playing && (anchor.loop !== undefined || runningTime < this.#runningDuration);
    if (!sounds || frame !== this.#nextFrame) this.#release();
    if (sounds && !this.#sounding) {
      this.#sounding = anchor;
      for (const stem of this.#stems) stem.start(anchor, frame, runningTime > EPSILON);
    }
    for (let index = 0; index < this.#stems.length; index++) this.#stems[index]!.render(outputs[index]!);
    this.#nextFrame = frame + (outputs[0]?.[0]?.length ?? 0);
  }

  #release(): void {
    this.#sounding = undefined;
    for (const stem of this.#stems) stem.release();
  }
}
