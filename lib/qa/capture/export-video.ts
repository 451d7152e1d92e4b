import { Subscription } from 'rxjs';
import type { LoadOptions } from '../../audio/load-source.js';
import type { Mixer } from '../../audio/mixer.js';
import { renderAudio } from '../../audio/render-audio.js';
import type { Director } from '../../director/director.js';
import type { PcmAudio } from '../../dsp/signal.js';
import { frameRate } from '../../time/timecode.js';
import { latestOf } from '../../timeline/retiming.js';
import type { Line } from '../../timeline/dialogue-track.js';
import { checkRange } from '../check-range.js';
import { borrow, playThrough, type PlaythroughOptions } from '../loan.js';
import { type Tap, tapOf } from '../tap.js';
import { NO_ANSWER, ScriptedClock } from '../trace/scripted-clock.js';
import { DEFAULT_FPS } from '../wording.js';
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
const MOVED = 'The game moved the cinematic during the export. Leave it to play through, with no seek or loop.';

/**
 * Makes a WebM video of a whole cinematic, with the stretched soundtrack and the subtitles. Frame n shows the running
 * time n / fps, however long the game takes to draw it. The game's own loop does the drawing, so leave that running.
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
  const slate = new Slate(options, TALLEST);
  const { WebmWriter } = await import('./webm-writer.js');
  const writer = await WebmWriter.open({ canvas: slate.canvas, fps, sound: SAMPLE_RATE });

  try {
    return await borrow(tap, async () => {
      options.onProgress?.('Rendering the soundtrack', 0);
      const loading = (director.options.audio as Partial<Mixer> | undefined)?.loading;
      const { load = loading?.load, baseUrl = loading?.baseUrl } = options;
      const sound = await renderAudio(timeline, { load, baseUrl, sampleRate: SAMPLE_RATE, limiter: true });
      await options.reset?.();
      await shoot(tap, { slate, writer, sound, fps }, options);
      return writer.finish();
    });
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
  tap: Tap,
  { slate, writer, sound, fps }: Shoot,
  { signal, onProgress }: PlaythroughOptions,
): Promise<void> {
  const { director } = tap;
  const { options } = director;
  const timeline = latestOf(director.timeline);
  const total = Math.ceil(timeline.runningTime(timeline.duration) * fps - SLIVER);
  const clock = new ScriptedClock({ wraps: true, stops: true });
  const cleanUp = new Subscription();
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

  const fault = new Promise((_, reject) => {
    const subscription = tap.drawn$.subscribe(({ frame }) => {
      isDrawing = false;
      if (writer.fault) reject(writer.fault);
      if (writer.fault !== undefined || index === total || !frame.answer) return;
      if (Math.abs(frame.pictureTime - clock.answer.position!) < ASTRAY) take();
      else reject(new Error(MOVED));
    });
    cleanUp.add(subscription);
  });
  cleanUp.add(director.subtitles$.subscribe((shown) => (lines = shown)));
  // The soundtrack has no waits in it.
  cleanUp.add(director.play$.subscribe(() => timeline.waits.forEach(({ name }) => director.release(name))));
  tap.mayUpdate = () => !isDrawing && writer.backlog < LONGEST_BACKLOG;
  cleanUp.add(tap.updated$.subscribe(() => (isDrawing = true)));
  director.options = { ...options, audio: clock, audioTimeout: undefined };
  director.bypass = false;
  setClock();
  try {
    await playThrough(tap, signal, fault);
  } finally {
    director.options = options;
    tap.mayUpdate = undefined;
    cleanUp.unsubscribe();
  }
}
