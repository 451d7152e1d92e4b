import { Subscription } from 'rxjs';
import { mixerOf, nativeNode } from '../../../audio/index.js';
import { type Director, HeardTime } from '../../../runtime/index.js';
import { type DrawnFrame, type FrameMonitor, monitorOf } from '../frame-monitor.js';
import type { TraceFrame } from '../trace/trace-types.js';
import { audibleRoute, routeFrom } from './audible-nodes.js';
import { recordSound } from './recorder-worklet.js';
import { VideoCanvas, type VideoOptions } from './video-canvas.js';
import { type Block, SoundtrackBuilder } from './soundtrack-builder.js';
import { RecordingClock } from './recording-clock.js';
import type { WebmWriter } from './webm-writer.js';

/** Settings for {@link startCapture}. All are optional. */
export interface CaptureOptions extends VideoOptions {
  /** The node that all the sound comes out of. By default, what the mixer's context plays; with another clock, none. */
  readonly mix?: AudioNode;
}

/** A recording under way. */
export interface Capture {
  /** The WebM file, once the recording is stopped or reaches ten minutes. It rejects if the encoder fails. */
  readonly video: Promise<Blob>;
  /** Ends the recording, and returns `video`. */
  stop(): Promise<Blob>;
}

/** A frame, and its time in the video. */
export interface RecordedFrame {
  readonly frame: TraceFrame;
  readonly seconds: number;
  /** False if the encoder was too far behind to take it. */
  readonly isKept: boolean;
}

const TALLEST = 720;
/** In seconds. A capture is limited because its file is made in memory. */
export const LONGEST_CAPTURE = 600;
/** While the encoder is this many frames behind, new frames are dropped so that the game is not held up. */
const LONGEST_BACKLOG = 30;
/** WebM counts in milliseconds, and no two frames may share one. */
const SHORTEST_FRAME = 0.0015;
/** How long to go on recording sound after the last frame, whose sound is rendered after it is drawn. */
const TAIL_MS = 120;

/**
 * Records the canvas and the mix as they really play, stalls included. Each frame is stamped with the time that is
 * being heard as it reaches the screen, and has its mode, timecode and drift burnt in.
 *
 * It rejects if the browser has no encoder.
 */
export async function startCapture(director: Director, options: CaptureOptions = {}): Promise<Capture> {
  return Recording.start(monitorOf(director, 'startCapture'), options, TALLEST);
}

/** A capture that also keeps the time of each frame in its video. */
export class Recording implements Capture {
  readonly video: Promise<Blob>;
  readonly frames: RecordedFrame[] = [];

  #subscription = Subscription.EMPTY;
  /**
   * The clock counts from the start of the first frame, and the video from when that frame is shown, which is a lead
   * later.
   */
  readonly #clock = new RecordingClock(({ from, offset }) =>
    this.#sound?.splice({ from, offset: offset - this.#firstLead! }),
  );
  readonly #heard: HeardTime | undefined;
  readonly #sound: SoundtrackBuilder | undefined;
  #stopSound: (() => void) | undefined;
  #firstLead: number | undefined;
  #seconds = -Infinity;
  #secondsHeard = 0;
  #end!: () => void;

  static async start(monitor: FrameMonitor, options: CaptureOptions, tallest: number): Promise<Recording> {
    const videoCanvas = new VideoCanvas(monitor.director, options, tallest);
    const mixer = mixerOf(monitor.director);
    const mix = options.mix ?? mixer?.output;
    if (mix && typeof (mix as Partial<AudioNode>).connect !== 'function')
      throw new TypeError('The option "mix" must be an AudioNode, such as the game\'s master gain.');
    const { WebmWriter } = await import('./webm-writer.js');
    const writer = await WebmWriter.open({ canvas: videoCanvas.canvas, sound: mix?.context.sampleRate });
    const recording = new Recording(monitor, videoCanvas, writer, mix?.context);
    try {
      if (mix) {
        const route = options.mix ? routeFrom(mix) : audibleRoute(mixer!, monitor.director.timeline);
        recording.#stopSound = await recordSound(nativeNode(mix).context, route, (block) => recording.#hear(block));
      }
    } catch (error) {
      recording.cancel();
      throw error;
    }
    recording.#subscription = monitor.drawn$.subscribe((drawn) => recording.#add(drawn));
    return recording;
  }

  private constructor(
    private readonly monitor: FrameMonitor,
    private readonly videoCanvas: VideoCanvas,
    private readonly writer: WebmWriter,
    private readonly context: BaseAudioContext | undefined,
  ) {
    this.#heard = context && new HeardTime(context);
    this.#sound = context && new SoundtrackBuilder(context.sampleRate, (channels) => writer.addSound(channels));
    this.video = new Promise<void>((resolve) => (this.#end = resolve)).then(() => this.#finish());
    this.video.catch(() => undefined); // It may fail before anyone waits for it.
  }

  stop(): Promise<Blob> {
    this.#subscription.unsubscribe();
    this.#end();
    return this.video;
  }

  /** Stops recording, and makes no file. */
  cancel(): void {
    this.#subscription.unsubscribe();
    this.#stopSound?.();
    this.#stopSound = undefined;
    this.writer.cancel();
  }

  /** Sound goes on in a hidden tab, where there is no frame to end the recording. */
  #hear(block: Block): void {
    this.#sound!.add(block);
    this.#secondsHeard += block.channels[0]!.length / this.context!.sampleRate;
    if (this.#secondsHeard >= LONGEST_CAPTURE) void this.stop();
  }

  #add({ frame, beganMs, lead }: DrawnFrame): void {
    const { director } = this.monitor;
    const offset = director.options.audio?.audioOffset ?? 0;
    const atEar = this.#heard?.at(beganMs);
    this.#firstLead ??= lead;
    const rendered = this.context?.currentTime ?? 0;
    const began = this.#clock.at(beganMs / 1000, atEar === undefined ? undefined : atEar - offset, rendered);
    const seconds = Math.max(this.#seconds + SHORTEST_FRAME, began + lead - this.#firstLead);
    const isKept = this.writer.backlog < LONGEST_BACKLOG;
    this.#seconds = seconds;
    if (isKept) {
      this.videoCanvas.draw();
      this.videoCanvas.label(frame);
      this.writer.addFrame(seconds, director.status.refreshInterval);
    }
    this.#sound?.writeUpTo(this.#clock.settled);
    this.frames.push({ frame, seconds, isKept });
    if (this.writer.error !== undefined || seconds >= LONGEST_CAPTURE) void this.stop();
  }

  async #finish(): Promise<Blob> {
    try {
      if (this.#seconds < 0)
        throw new Error('Nothing was recorded, because director.update() was not called. Keep the game running.');
      if (this.#sound) await new Promise((resolve) => setTimeout(resolve, TAIL_MS));
      const end = this.#seconds + this.monitor.director.status.refreshInterval;
      this.#sound?.writeUpTo(Infinity, end);
      this.#sound?.fill(end);
      return await this.writer.finish();
    } finally {
      this.cancel();
    }
  }
}
