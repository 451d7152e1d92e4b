/** The render quantum of Web Audio. Offline renders use the same blocks, so that they give the same samples. */
export const BLOCK_FRAMES = 128;

/** Maps output frames to source frames. The source position only moves forwards, at any speed. */
export interface PositionMap {
  /** The fractional source frame that `locate` found. It is a field because returning a double would allocate. */
  readonly position: number;
  locate(outputFrame: number): void;
  /** The output frame nearest to the moment at which a source frame is played. */
  outputFrameAt(sourceFrame: number): number;
}

/** Renders consecutive frames of a stem, following a position map. */
export interface Player {
  readonly channelCount: number;
  /** How many frames past the rendered ones the player may already have computed. The map must not change for those. */
  readonly lookahead: number;
  /** Makes `outputFrame` the next frame to render. After a pause, `pausedAt` is the frame at which play stopped. */
  start(outputFrame: number, pausedAt: number | undefined): void;
  /** Overwrites the first `count` frames of `out`. */
  render(count: number, out: readonly Float32Array[]): void;
}

/** The whole source frame for an output frame. The bias makes x.5 always round up, despite floating-point error. */
export function mappedFrame(positions: PositionMap, outputFrame: number): number {
  positions.locate(outputFrame);
  return Math.floor(positions.position + 0.5001);
}
