import { firstValueFrom, Subject, Subscription, takeUntil } from 'rxjs';
import { mixerOf, nativeNode } from '../../../audio/index.js';
import { completeChoices, type Director, HeardTime } from '../../../runtime/index.js';
import { answerInAdvance, type ChoiceOptions } from '../chosen-path.js';
import { type DrawnFrame, type FrameMonitor, monitorOf } from '../frame-monitor.js';
import type { TraceFrame } from '../trace/trace-types.js';
import { audibleRoute, routeFrom } from './audible-nodes.js';
import { recordSound } from './recorder-worklet.js';
import { VideoCanvas, type VideoOptions } from './video-canvas.js';
import { type Block, SoundtrackBuilder } from './soundtrack-builder.js';
import { RecordingClock } from './recording-clock.js';

/** Settings for {@link startCapture}. All are optional. */
export interface CaptureOptions extends VideoOptions, ChoiceOptions {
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

/** A capture that also keeps the time of each frame in its video. */
export interface Recording extends Capture {
  readonly frames: readonly RecordedFrame[];
  /** Stops recording, and makes no file. */
  cancel(): void;
}

const MAX_HEIGHT = 720;
/** The longest capture, in seconds. There is a limit because its file is made in memory. */
export const LONGEST_CAPTURE = 600;
/** While the encoder is this many frames behind, new frames are dropped so that the game is not held up. */
const LONGEST_BACKLOG = 30;
/** WebM counts in milliseconds, and no two frames may share one. */
const SHORTEST_FRAME = 0.0015;
/** How long to go on recording sound after the last frame, whose sound is rendered after it is drawn. */
const TAIL_MS = 120;

/**
 * Records the canvas and the mix as they really play, stalls included. Each frame is stamped with the time that is
 * being heard as it reaches the screen, and has its mode, timecode and drift burnt in. Without the option `choices`,
 * the player answers the questions.
 *
 * It rejects if the browser has no encoder.
 */
export async function startCapture(director: Director, options: CaptureOptions = {}): Promise<Capture> {
  const monitor = monitorOf(director, 'startCapture');
  const choices = options.choices && completeChoices(director.timeline, options.choices);
  const recording = await startRecording(monitor, options, MAX_HEIGHT);
  const answering = choices && answerInAdvance(monitor, choices);
  void recording.video.catch(() => undefined).then(() => answering?.unsubscribe());
  return recording;
}

/** `maxHeight` limits the height of the video in pixels, unless the options give a height. */
export async function startRecording(
  monitor: FrameMonitor,
  options: CaptureOptions,
  maxHeight: number,
): Promise<Recording> {
  const { director } = monitor;
  const videoCanvas = new VideoCanvas(director, options, maxHeight);
  const mixer = mixerOf(director);
  const mix = options.mix ?? mixer?.output;
  if (mix && typeof (mix as Partial<AudioNode>).connect !== 'function')
    throw new TypeError('The option "mix" must be an AudioNode, such as the game\'s master gain.');
  const context = mix?.context;
  const { WebmWriter } = await import('./webm-writer.js');
  const writer = await WebmWriter.open({ canvas: videoCanvas.canvas, sound: context?.sampleRate });
  const heard = context && new HeardTime(context);
  const soundtrack = context && new SoundtrackBuilder(context.sampleRate, (channels) => writer.addSound(channels));
  const frames: RecordedFrame[] = [];
  let firstLead = 0;
  let secondsHeard = 0;
  // The clock's zero is when the first frame begins. The video's zero is when that frame is shown, which is `firstLead`
  // seconds later.
  const clock = new RecordingClock(({ from, offset }) => soundtrack?.splice({ from, offset: offset - firstLead }));
  const resources = new Subscription(() => writer.cancel());
  const stop$ = new Subject<void>();

  function addSound(block: Block): void {
    soundtrack!.add(block);
    // Check the length limit here too, because a hidden tab has sound but no frames.
    secondsHeard += block.channels[0]!.length / context!.sampleRate;
    if (secondsHeard >= LONGEST_CAPTURE) stop$.next();
  }

  function addFrame({ frame, beganMs, lead }: DrawnFrame): void {
    const offset = director.options.audio?.audioOffset ?? 0;
    const atEar = heard?.at(beganMs);
    if (frames.length === 0) firstLead = lead;
    const began = clock.at(beganMs / 1000, atEar === undefined ? undefined : atEar - offset, context?.currentTime ?? 0);
    const seconds = Math.max((frames.at(-1)?.seconds ?? -Infinity) + SHORTEST_FRAME, began + lead - firstLead);
    const isKept = writer.backlog < LONGEST_BACKLOG;
    if (isKept) {
      videoCanvas.draw();
      videoCanvas.label(frame);
      writer.addFrame(seconds, director.status.refreshInterval);
    }
    soundtrack?.writeUpTo(clock.settled);
    frames.push({ frame, seconds, isKept });
    if (writer.error !== undefined || seconds >= LONGEST_CAPTURE) stop$.next();
  }

  async function finish(): Promise<Blob> {
    if (frames.length === 0)
      throw new Error('Nothing was recorded, because director.update() was not called. Keep the game running.');
    if (soundtrack) await new Promise((resolve) => setTimeout(resolve, TAIL_MS));
    const end = frames.at(-1)!.seconds + director.status.refreshInterval;
    soundtrack?.writeUpTo(Infinity, end);
    soundtrack?.fill(end);
    return writer.finish();
  }

  const cancel = (): void => resources.unsubscribe();
  try {
    if (mix) {
      const route = options.mix ? routeFrom(mix) : audibleRoute(mixer!, director.timeline);
      resources.add(await recordSound(nativeNode(mix).context, route, addSound));
    }
  } catch (error) {
    cancel();
    throw error;
  }
  resources.add(monitor.drawn$.pipe(takeUntil(stop$)).subscribe(addFrame));
  const video = firstValueFrom(stop$).then(finish).finally(cancel);
  video.catch(() => undefined); // The video may fail before anyone waits for it.
  return { video, frames, cancel, stop: () => (stop$.next(), video) };
}
