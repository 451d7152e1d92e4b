import { Subscription } from 'rxjs';
import { mixerOf, nativeNode } from '../../../audio/index.js';
import type { Line } from '../../../core/index.js';
import { HeardTime } from '../../../runtime/index.js';
import type { Drawn, Tap } from '../tap.js';
import type { TraceFrame } from '../trace/trace.js';
import { timecodeOf } from '../wording.js';
import { audibleFeed, feedFrom } from './audible.js';
import type { Capture, CaptureOptions } from './capture.js';
import { tapMix } from './mix-tap.js';
import { Slate } from './slate.js';
import { type Block, SoundTape } from './sound-tape.js';
import { TapeClock } from './tape-clock.js';
import type { WebmWriter } from './webm-writer.js';

/** A frame, and its place in the video. */
export interface Stamped {
  readonly frame: TraceFrame;
  readonly seconds: number;
  /** False if the encoder was too far behind to take it. */
  readonly isKept: boolean;
}

/** In seconds. The file is made in memory. */
export const LONGEST_CAPTURE = 600;
/** Past this many frames that the encoder has yet to take, more are dropped rather than the game held up. */
const LONGEST_BACKLOG = 30;
/** WebM counts in milliseconds, and no two frames may share one. */
const SHORTEST_FRAME = 0.0015;
/** The last frame's sound is rendered after it is drawn. */
const RUN_OUT_MS = 120;

/** A capture, with the place of each frame in its video. */
export class Recording implements Capture {
  readonly video: Promise<Blob>;
  readonly stamps: Stamped[] = [];

  readonly #subscription = new Subscription();
  /** It is asked about the start of each frame, and the video starts when the first is shown. */
  readonly #clock = new TapeClock(({ from, offset }) =>
    this.#sound?.splice({ from, offset: offset - this.#firstLead! }),
  );
  readonly #heard: HeardTime | undefined;
  readonly #sound: SoundTape | undefined;
  #untap: (() => void) | undefined;
  #lines: readonly Line[] = [];
  #firstLead: number | undefined;
  #seconds = -Infinity;
  #secondsHeard = 0;
  #end!: () => void;

  static async start(tap: Tap, options: CaptureOptions, tallest: number): Promise<Recording> {
    const slate = new Slate(tap.director, options, tallest);
    const mixer = mixerOf(tap.director);
    const mix = options.mix ?? mixer?.output;
    if (mix && typeof (mix as Partial<AudioNode>).connect !== 'function')
      throw new TypeError('The option "mix" must be an AudioNode, such as the game\'s master gain.');
    const { WebmWriter } = await import('./webm-writer.js');
    const writer = await WebmWriter.open({ canvas: slate.canvas, sound: mix?.context.sampleRate });
    const recording = new Recording(tap, slate, writer, mix?.context);
    try {
      if (mix) {
        const feed = options.mix ? feedFrom(mix) : audibleFeed(mixer!, tap.director.timeline);
        recording.#untap = await tapMix(nativeNode(mix).context, feed, (block) => recording.#hear(block));
      }
    } catch (error) {
      recording.cancel();
      throw error;
    }
    recording.#subscription.add(tap.drawn$.subscribe((drawn) => recording.#add(drawn)));
    return recording;
  }

  private constructor(
    private readonly tap: Tap,
    private readonly slate: Slate,
    private readonly writer: WebmWriter,
    private readonly context: BaseAudioContext | undefined,
  ) {
    this.#heard = context && new HeardTime(context);
    this.#sound = context && new SoundTape(context.sampleRate, (channels) => writer.addSound(channels));
    this.#subscription.add(tap.director.subtitles$.subscribe((lines) => (this.#lines = lines)));
    this.video = new Promise<void>((resolve) => (this.#end = resolve)).then(() => this.#finish());
    this.video.catch(() => undefined); // it may fail before anyone waits for it
  }

  stop(): Promise<Blob> {
    this.#subscription.unsubscribe();
    this.#end();
    return this.video;
  }

  /** Lets go of everything, and makes no file. */
  cancel(): void {
    this.#subscription.unsubscribe();
    this.#untap?.();
    this.#untap = undefined;
    this.writer.cancel();
  }

  /** Sound goes on in a hidden tab, where there is no frame to end the recording. */
  #hear(block: Block): void {
    this.#sound!.add(block);
    this.#secondsHeard += block.channels[0]!.length / this.context!.sampleRate;
    if (this.#secondsHeard >= LONGEST_CAPTURE) void this.stop();
  }

  #add({ frame, beganMs, lead }: Drawn): void {
    const { director } = this.tap;
    const offset = director.options.audio?.audioOffset ?? 0;
    const atEar = this.#heard?.at(beganMs);
    this.#firstLead ??= lead;
    const rendered = this.context?.currentTime ?? 0;
    const began = this.#clock.at(beganMs / 1000, atEar === undefined ? undefined : atEar - offset, rendered);
    const seconds = Math.max(this.#seconds + SHORTEST_FRAME, began + lead - this.#firstLead);
    const isKept = this.writer.backlog < LONGEST_BACKLOG;
    this.#seconds = seconds;
    if (isKept) {
      this.slate.draw(this.#lines);
      this.slate.label(frame, timecodeOf(frame.pictureTime, director.timeline));
      this.writer.addFrame(seconds, director.workings.clock.refreshInterval);
    }
    this.#sound?.writeUpTo(this.#clock.settled);
    this.stamps.push({ frame, seconds, isKept });
    if (this.writer.fault !== undefined || seconds >= LONGEST_CAPTURE) void this.stop();
  }

  async #finish(): Promise<Blob> {
    try {
      if (this.#seconds < 0)
        throw new Error('Nothing was recorded, because director.update() was not called. Keep the game running.');
      if (this.#sound) await new Promise((resolve) => setTimeout(resolve, RUN_OUT_MS));
      const end = this.#seconds + this.tap.director.workings.clock.refreshInterval;
      this.#sound?.writeUpTo(Infinity, end);
      this.#sound?.fill(end);
      return await this.writer.finish();
    } finally {
      this.cancel();
    }
  }
}
