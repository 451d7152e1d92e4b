import { Subscription } from 'rxjs';
import type { Director } from '../../director/director.js';
import { reasonOf } from '../../time/warning.js';
import { compareSync } from '../ab/compare.js';
import { type Capture, startCapture } from '../capture/capture.js';
import { exportVideo } from '../capture/export-video.js';
import { jsonFile, videoFile } from '../files.js';
import type { PlaythroughOptions } from '../loan.js';
import { recordTrace, type TraceRecorder } from '../trace/recorder.js';
import { button, make, setText } from './dom.js';
import type { QaOverlayOptions } from './overlay.js';
import { Shelf } from './shelf.js';

interface Watched {
  readonly director: Director;
  readonly options: QaOverlayOptions;
  readonly recorder: TraceRecorder;
}

/** The buttons that make files for a bug report: a recording, a trace, an A/B and an export. */
export class Evidence {
  readonly shelf = new Shelf();
  #watched: Watched | undefined;
  #isLive = false;
  #capture: Capture | undefined;
  #job: AbortController | undefined;

  readonly #record = button('Record', 'Record the canvas and the mix as they play', () => this.#toggleRecording());
  readonly #trace = button('Save trace', 'Save the latest frames, for a programmer to replay', () => this.#saveTrace());
  readonly #compare = button('A/B', 'Play once in sync and once in bypass, under the same stalls', () =>
    this.#runComparison(),
  );
  readonly #export = button('Export', 'Make a frame-perfect video', () => this.#runExport());
  readonly #work = make('span', { role: 'status' });
  readonly #bar = make('progress', { ariaLabel: 'Progress' });
  readonly #cancel = button('Cancel', 'Give up, and make no file', () => this.#job?.abort());
  readonly #progress = make('div', { className: 'row', hidden: true }, this.#work, this.#bar, this.#cancel);
  readonly #error = make('p', { role: 'alert' });

  readonly element = make(
    'section',
    {},
    make('div', { className: 'row buttons' }, this.#record, this.#trace, this.#compare, this.#export),
    this.#progress,
    this.#error,
  );

  /** `lock` is told when a job takes the director over, and when it gives it back. */
  constructor(private readonly lock: (isLocked: boolean) => void) {}

  /** Traces a director until the subscription ends. Its trace can be saved until the next one has replaced it. */
  watch(director: Director, options: QaOverlayOptions): Subscription {
    const recorder = recordTrace(director, options);
    const last = this.#watched;
    if (last?.recorder.save().frames.some(({ state }) => state === 'playing'))
      this.shelf.add('The cinematic before', [traceOf(last)]);
    this.#watched = { director, options, recorder };
    this.#isLive = true;
    this.#refresh();
    return new Subscription(() => {
      recorder.stop();
      this.#isLive = false;
      void this.#capture?.stop();
      this.#refresh();
    });
  }

  cancel(): void {
    this.#job?.abort();
  }

  #saveTrace(): void {
    this.shelf.add('Trace', [traceOf(this.#watched!)])[0]!.click();
  }

  #toggleRecording(): void {
    if (this.#capture) return void this.#capture.stop();
    this.#run(async (watched) => {
      const capture = (this.#capture = await startCapture(watched.director, watched.options));
      if (!this.#isLive || watched !== this.#watched) void capture.stop();
      this.#refresh();
      const video = await capture.video.finally(() => (this.#capture = undefined));
      this.shelf.add('Recording', [videoOf(watched, video), traceOf(watched)]);
    });
  }

  #runComparison(): void {
    this.#run(async ({ director, options }, job) => {
      this.lock(true);
      const { report, files } = await compareSync(director, { ...options, ...job });
      this.shelf.add(report.verdict.headline, files);
    });
  }

  #runExport(): void {
    this.#run(async (watched, job) => {
      this.lock(true);
      const video = await exportVideo(watched.director, { ...watched.options, ...job });
      this.shelf.add('Export', [videoOf(watched, video)]);
    });
  }

  /** One thing at a time. A failure is shown, and leaves no file. */
  #run(work: (watched: Watched, job: PlaythroughOptions) => Promise<void>): void {
    const { signal } = (this.#job = new AbortController());
    const onProgress = (text: string, share: number): void => {
      this.#progress.hidden = false;
      setText(this.#work, text);
      this.#bar.value = Math.floor(100 * share) / 100;
    };
    setText(this.#error, '');
    this.#refresh();
    void work(this.#watched!, { signal, onProgress })
      .catch((error: unknown) => setText(this.#error, signal.aborted ? '' : reasonOf(error)))
      .finally(() => {
        this.#job = undefined;
        this.#progress.hidden = true;
        this.lock(false);
        this.#refresh();
      });
  }

  #refresh(): void {
    const isFree = this.#isLive && !this.#job;
    this.#compare.disabled = this.#export.disabled = !isFree;
    this.#record.disabled = !isFree && !this.#capture;
    this.#record.classList.toggle('recording', this.#capture !== undefined);
    setText(this.#record, this.#capture ? 'Stop' : 'Record');
  }
}

/** Such as `intro-142501`, by the time of day. */
function stemOf({ director }: Watched): string {
  const name =
    director.timeline.name
      ?.replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 40) ?? '';
  return `${name || 'cinematic'}-${new Date().toTimeString().slice(0, 8).replaceAll(':', '')}`;
}

function traceOf(watched: Watched): File {
  return jsonFile(watched.recorder.save(), `${stemOf(watched)}.trace.json`);
}

function videoOf(watched: Watched, video: Blob): File {
  return videoFile(video, `${stemOf(watched)}.webm`);
}
