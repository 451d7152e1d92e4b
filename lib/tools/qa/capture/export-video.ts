import { fromEvent, merge } from 'rxjs';
import { type LoadOptions, loadOptionsOf, renderAudio } from '../../../audio/index.js';
import { frameRate, type PcmAudio } from '../../../core/index.js';
import type { Director, Path } from '../../../runtime/index.js';
import { checkRange } from '../check-option-range.js';
import { choicesOf, pathToEnd } from '../chosen-path.js';
import { Interference, type Job, MOVED, runJob, type PlaythroughOptions } from '../playthrough-job.js';
import { monitorOf } from '../frame-monitor.js';
import { NO_ANSWER, ScriptedClock } from '../scripted-clock.js';
import { DEFAULT_FPS, timecodeOf } from '../display-text.js';
import { VideoCanvas, type VideoOptions } from './video-canvas.js';
import type { WebmWriter } from './webm-writer.js';

/** Settings for {@link exportVideo}. All are optional; `load` and `baseUrl` are by default the mixer's. */
export interface ExportVideoOptions extends VideoOptions, PlaythroughOptions, LoadOptions {
  /** From 1 to 240. 23.976, 29.97 and 59.94 mean the NTSC fractions. By default the document's, or else 60. */
  readonly fps?: number;
}

const HIGHEST_FPS = 240;
const MAX_HEIGHT = 2160;
/** The sample rate that Opus works at. */
const SAMPLE_RATE = 48000;
/** The director's updates are blocked while the encoder is this many frames behind. */
const LONGEST_BACKLOG = 8;
/** The tolerance when counting frames, so that a rounding error does not add a frame at the end. */
const ROUNDING_FRAMES = 1e-6;
/** A picture that is more story seconds than this from its clock has been moved by the game. */
const LARGEST_ERROR = 1e-6;

/**
 * Makes a WebM video of a whole cinematic, with the stretched soundtrack and the subtitles. Frame n shows the running
 * time n / fps, however long the game takes to draw it. The game's own loop does the drawing, so leave that running.
 * It rejects with the reason if the cinematic is paused, moved or ended meanwhile.
 *
 * @example
 * ```ts
 * const video = await exportVideo(director, { canvas: renderer.domElement, fps: 30 });
 * ```
 */
export async function exportVideo(director: Director, options: ExportVideoOptions = {}): Promise<Blob> {
  const monitor = monitorOf(director, 'exportVideo');
  const { timeline } = director;
  const wanted = options.fps ?? Math.min(HIGHEST_FPS, timeline.fps ?? DEFAULT_FPS);
  const rate = frameRate(checkRange('fps', wanted, 1, HIGHEST_FPS, 'frames a second'));
  const fps = rate.frames / rate.seconds;
  const choices = choicesOf(pathToEnd(timeline, options));
  const videoCanvas = new VideoCanvas(director, options, MAX_HEIGHT);
  const { WebmWriter } = await import('./webm-writer.js');
  const writer = await WebmWriter.open({ canvas: videoCanvas.canvas, fps, sound: SAMPLE_RATE });

  try {
    return await runJob(monitor, options.signal, async (job) => {
      options.onProgress?.('Rendering the soundtrack', 0);
      const loading = loadOptionsOf(director);
      const { load = loading?.load, baseUrl = loading?.baseUrl } = options;
      const rendering = renderAudio(director.timeline, {
        choices,
        load,
        baseUrl,
        sampleRate: SAMPLE_RATE,
        limiter: true,
      });
      const sound = await job.waitForSound(rendering);
      await job.prepare(options.reset, false);
      // Rendering has corrected any guessed lengths, so the path is laid out again.
      await recordFrames(job, pathToEnd(timeline, { choices }), videoCanvas, writer, sound, fps, options);
      return writer.finish();
    });
  } catch (error) {
    if (!(error instanceof Interference)) throw error;
    throw new Error(
      `The export ended at ${timecodeOf(error.storyTime, timeline)} with no file, because ${error.message}. Start it again, and leave the game running and untouched until it ends.`,
      { cause: error },
    );
  } finally {
    writer.cancel();
  }
}

/** Plays the director to a clock that moves on by one frame whenever a frame has been encoded. */
async function recordFrames(
  job: Job,
  path: Path,
  videoCanvas: VideoCanvas,
  writer: WebmWriter,
  sound: PcmAudio,
  fps: number,
  { onProgress }: PlaythroughOptions,
): Promise<void> {
  const { monitor } = job;
  const { timeline } = path;
  const total = Math.ceil(timeline.runningTime(timeline.duration) * fps - ROUNDING_FRAMES);
  // `isExport` tells `twopop/tone` that the game's mixer is silent on purpose.
  const clock = new ScriptedClock({ wraps: true, stops: true, takesJumps: true, isExport: true });
  let index = 0;
  let isDrawing = false;

  const setClock = (): void => {
    const position = index < total ? timeline.storyTime(index / fps) : timeline.duration;
    clock.answer = { ...NO_ANSWER, status: 'open', position };
  };
  const encodeFrame = (): void => {
    const sample = (frame: number): number => Math.round((frame / fps) * sound.sampleRate);
    const channels = sound.channels.map((samples) => samples.subarray(sample(index), sample(index + 1)));
    videoCanvas.draw();
    writer.addFrame(index / fps, 1 / fps);
    if (channels[0]!.length > 0) writer.addSound(channels);
    index++;
    onProgress?.('Drawing the frames', index / total);
    setClock();
  };

  // Play through the waits, since the soundtrack has none. Block each update until the previous frame has been drawn
  // and the encoder has room.
  job.useClock(clock, () => !isDrawing && writer.backlog < LONGEST_BACKLOG);
  const failure = new Promise<never>((_, reject) => {
    const subscription = monitor.drawn$.subscribe(({ frame }) => {
      isDrawing = false;
      if (writer.error) reject(writer.error);
      if (writer.error !== undefined || index === total || !frame.answer) return;
      if (Math.abs((frame.pathTime ?? frame.pictureTime) - clock.answer.position!) < LARGEST_ERROR) encodeFrame();
      else job.interfere(MOVED);
    });
    job.add(subscription);
  });
  job.add(monitor.updated$.subscribe(() => (isDrawing = true)));
  const lost$ = merge(fromEvent(videoCanvas.source, 'webglcontextlost'), fromEvent(videoCanvas.source, 'contextlost'));
  job.add(lost$.subscribe(() => job.interfere('the canvas lost its graphics context')));
  setClock();
  try {
    await job.playThrough(failure, choicesOf(path));
  } catch (error) {
    // What happens after the last frame cannot spoil the video.
    if (index < total || !(error instanceof Interference)) throw error;
  }
  if (index < total) {
    job.interfere('the cinematic finished before its last frame was drawn');
    throw job.interference!;
  }
}
