import type { Signal } from '../../core/index.js';

/** Says which source frame belongs at which output frame. It only moves forwards, at any speed. */
export interface PositionMap {
  /** The answer of `locate`, which may be fractional. It is a field because a returned double would be allocated. */
  readonly position: number;
  locate(outputFrame: number): void;
  /** The output frame nearest to where the course passes a source frame. */
  outputFrameAt(sourceFrame: number): number;
}

/** Plays a stem along its course, in order. */
export interface Player {
  readonly channelCount: number;
  /** How many frames past those rendered it may already have relied on the course for. */
  readonly lookahead: number;
  /** The next frame rendered is `outputFrame`. If this goes on from an interruption, that came at `leftAt`. */
  start(outputFrame: number, leftAt: number | undefined): void;
  /** Overwrites the first `count` frames of `out`. */
  render(count: number, out: readonly Float32Array[]): void;
}

/** The whole source frame nearest to the course. The bias keeps a course that sits on a half from wavering. */
export function nearestFrame(course: PositionMap, outputFrame: number): number {
  course.locate(outputFrame);
  return Math.floor(course.position + 0.5001);
}

/** Plays at normal speed from wherever the course starts. */
export class PlainPlayer implements Player {
  readonly channelCount: number;
  readonly lookahead = 0;
  #frame = 0;

  constructor(
    private readonly source: Signal,
    private readonly course: PositionMap,
  ) {
    this.channelCount = source.channelCount;
  }

  start(outputFrame: number): void {
    this.#frame = nearestFrame(this.course, outputFrame);
  }

  render(count: number, out: readonly Float32Array[]): void {
    this.source.read(this.#frame, count, out, 0);
    this.#frame += count;
  }
}
