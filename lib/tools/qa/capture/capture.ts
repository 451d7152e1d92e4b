import type { Director } from '../../../runtime/index.js';
import { tapOf } from '../tap.js';
import { Recording } from './recording.js';
import type { VideoOptions } from './slate.js';

/** Settings for {@link startCapture}. All are optional. */
export interface CaptureOptions extends VideoOptions {
  /** The node that all the sound comes out of. By default, what the mixer's context plays; with another clock, none. */
  readonly mix?: AudioNode;
}

/** A recording under way. */
export interface Capture {
  /** The WebM file, once it has been stopped or has reached ten minutes. It rejects if the encoder fails. */
  readonly video: Promise<Blob>;
  /** Ends the recording, and gives `video`. */
  stop(): Promise<Blob>;
}

const TALLEST = 720;

/**
 * Records the canvas and the mix as they really play, stalls included. Each frame is stamped with the time that is
 * being heard as it reaches the screen, and has its mode, timecode and drift burnt in.
 *
 * It rejects if the browser has no encoder.
 */
export async function startCapture(director: Director, options: CaptureOptions = {}): Promise<Capture> {
  return Recording.start(tapOf(director, 'startCapture'), options, TALLEST);
}
