import { fromEvent, merge } from 'rxjs';
import { type LoadOptions, type Mixer, renderAudio } from '../../../audio/index.js';
import { frameRate, type Line, type PcmAudio } from '../../../core/index.js';
import { type Director, latestOf, type Playback } from '../../../runtime/index.js';
import { checkRange } from '../check-range.js';
import { Interference, MOVED } from '../interference.js';
import { borrow, type Loan, type PlaythroughOptions } from '../loan.js';
import { tapOf } from '../tap.js';
import { NO_ANSWER, ScriptedClock } from '../trace/scripted-clock.js';
import { DEFAULT_FPS, timecodeOf } from '../wording.js';
import { Slate, type VideoOptions } from './slate.js';
import type { WebmWriter } from './webm-writer.js';

/** Settings for {@link exportVideo}. All are optional; `load` and `baseUrl` are by default the mixer's. */
export interface ExportVideoOptions extends VideoOptions, PlaythroughOptions, LoadOptions {
  /** From 1 to 240. 23.976, 29.97 and 59.94 mean the NTSC fractions. By default the document's, or else 60. */
  readonly fps?: number;
}

const HIGHEST_FPS = 240;
const TALLEST = 2160;
/** Opus's own. */
const SAMPLE_RATE = 48000;
/** The game is held while the encoder is this many frames behind. */
const LONGEST_BACKLOG = 8;
/** A frame that would start this close to the end, in frames, is rounding. */
const SLIVER = 1e-6;
/** In story seconds: a picture that is further from its clock has been moved by the game. */
const ASTRAY = 1e-6;

/** Its plays carry a mark, by which `twopop/tone` knows that the game's mixer is silent on purpose. */
class ExportClock extends ScriptedClock {
  override open(): Playback {
    return Object.assign(super.open(), { isExport: true });
  }
}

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
  const tap = tapOf(director, 'exportVideo');
  const { timeline } = director;
  const wanted = options.fps ?? Math.min(HIGHEST_FPS, timeline.fps ?? DEFAULT_FPS);
  const rate = frameRate(checkRange('fps', wanted, 1, HIGHEST_FPS, 'frames a second'));
  const fps = rate.frames / rate.seconds;
  const slate = new Slate(director, options, TALLEST);
  const { WebmWriter } = await import('./webm-writer.js');
  const writer = await WebmWriter.open({ canvas: slate.canvas, fps, sound: SAMPLE_RATE });

  try {
    return await borrow(tap, options.signal, async (loan) => {
      options.onProgress?.('Rendering the soundtrack', 0);
      const loading = (director.options.audio as Partial<Mixer> | undefined)?.loading;
      const { load = loading?.load, baseUrl = loading?.baseUrl } = options;
      const rendering = renderAudio(director.timeline, { load, baseUrl, sampleRate: SAMPLE_RATE, limiter: true });
      const sound = await loan.waitForSound(rendering);
      await loan.prepare(options.reset, false);
      await shoot(loan, { slate, writer, sound, fps }, options);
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

interface Shoot {
  readonly slate: Slate;
  readonly writer: WebmWriter;
  readonly sound: PcmAudio;
  readonly fps: number;
}

/** Plays the director to a clock that moves on by one frame each time that one has been taken. */
async function shoot(
  loan: Loan,
  { slate, writer, sound, fps }: Shoot,
  { onProgress }: PlaythroughOptions,
): Promise<void> {
  const { tap, director } = loan;
  const timeline = latestOf(director.timeline);
  const total = Math.ceil(timeline.runningTime(timeline.duration) * fps - SLIVER);
  const clock = new ExportClock({ wraps: true, stops: true });
  let index = 0;
  let lines: readonly Line[] = [];
  let isDrawing = false;

  const setClock = (): void => {
    const position = index < total ? timeline.storyTime(index / fps) : timeline.duration;
    clock.answer = { ...NO_ANSWER, status: 'open', position };
  };
  const take = (): void => {
    const sample = (frame: number): number => Math.round((frame / fps) * sound.sampleRate);
    const channels = sound.channels.map((samples) => samples.subarray(sample(index), sample(index + 1)));
    slate.draw(lines);
    writer.addFrame(index / fps, 1 / fps);
    if (channels[0]!.length > 0) writer.addSound(channels);
    index++;
    onProgress?.('Drawing the frames', index / total);
    setClock();
  };

  loan.useClock(clock);
  const fault = new Promise((_, reject) => {
    const subscription = tap.drawn$.subscribe(({ frame }) => {
      isDrawing = false;
      if (writer.fault) reject(writer.fault);
      if (writer.fault !== undefined || index === total || !frame.answer) return;
      if (Math.abs(frame.pictureTime - clock.answer.position!) < ASTRAY) take();
      else loan.interfere(MOVED);
    });
    loan.add(subscription);
  });
  loan.add(director.subtitles$.subscribe((shown) => (lines = shown)));
  // The soundtrack has no waits in it.
  loan.skipWaits();
  loan.add(tap.updated$.subscribe(() => (isDrawing = true)));
  const lost$ = merge(fromEvent(slate.source, 'webglcontextlost'), fromEvent(slate.source, 'contextlost'));
  loan.add(lost$.subscribe(() => loan.interfere('the canvas lost its graphics context')));
  tap.mayUpdate = () => !isDrawing && writer.backlog < LONGEST_BACKLOG;
  loan.add(() => (tap.mayUpdate = undefined));
  setClock();
  try {
    await loan.playThrough(fault);
  } catch (error) {
    // What happens after the last frame cannot spoil the video.
    if (index < total || !(error instanceof Interference)) throw error;
  }
  if (index < total) {
    loan.interfere('the cinematic finished before its last frame was drawn');
    throw loan.interference!;
  }
}
