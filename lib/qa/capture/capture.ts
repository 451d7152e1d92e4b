import type { Director } from '../../director/director.js';
import type { Warning } from '../../time/warning.js';
import { tapOf } from '../tap.js';
import { Recording } from './recording.js';
import type { VideoOptions } from './slate.js';

/** Settings for {@link startCapture}. All are optional. */
export interface CaptureOptions extends VideoOptions {
  /** The node that all the sound comes out of. By default, the mixer's `output`; with another clock, none. */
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
  const tap = tapOf(director, 'startCapture');
  for (const warning of captureWarnings(director, options)) director.warn(warning);
  return Recording.start(tap, options, TALLEST);
}

/** What a capture is known to leave out. */
export function captureWarnings({ timeline }: Director, { mix }: CaptureOptions): Warning[] {
  const message =
    'The note tracks are in the capture only if their instruments are connected to the mixer. Connect them to mixer.input, or pass the node that all the sound comes out of as "mix".';
  return !mix && timeline.notes.length > 0 ? [{ code: 'not-captured', message }] : [];
}
