import { Subscription } from 'rxjs';
import { mixerOf } from '../../../audio/index.js';
import { reasonOf } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';
import { type AbOptions, compareSync } from '../ab/compare.js';
import { type Capture, startCapture } from '../capture/record-live-video.js';
import { exportVideo, type ExportVideoOptions } from '../capture/export-video.js';
import { jsonFile, videoFile } from '../result-files.js';
import type { PlaythroughOptions } from '../playthrough-job.js';
import { recordTrace, type TraceOptions, type TraceRecorder } from '../trace/recorder.js';
import { button, make, setText } from './dom.js';
import { addDownloads, hasUnsavedFiles } from './download-list.js';

/** The settings of all the files that the buttons make. */
type FileOptions = AbOptions & ExportVideoOptions & TraceOptions;

interface Watched {
  readonly director: Director;
  options: FileOptions;
  readonly recorder: TraceRecorder;
  /** Unsubscribing ends the trace and any recording. That happens when the director is disposed of or released. */
  readonly subscription: Subscription;
}

/** The buttons that make files for a bug report: a recording, a trace, an A/B and an export. */
export class FileButtons {
  readonly downloads = make('section', { id: 'files' });
  #watched: Watched | undefined;
  /** Whether an overlay is on the page. */
  #isShown = false;
  #capture: Capture | undefined;
  #job: AbortController | undefined;

  readonly #record = button('Record', 'Record the canvas and the mix as they play', () => this.#toggleRecording());
  readonly #trace = button('Save trace', 'Save the latest frames, for a programmer to replay', () => this.#saveTrace());
  readonly #compare = button('A/B', 'Play once in sync and once in bypass, under the same stalls', () =>
    this.#run(async ({ director, options }, job) => {
      const { report, files } = await compareSync(director, { choices: director.choices, ...options, ...job });
      addDownloads(this.downloads, report.verdict.headline, files, report.interference ? 'failure' : undefined);
    }),
  );
  readonly #export = button('Export', 'Make a frame-perfect video', () =>
    this.#run(async ({ director, options }, job) => {
      const video = await exportVideo(director, { choices: director.choices, ...options, ...job });
      const caption =
        director.timeline.notes.length > 0 ? 'Export, without the note tracks. Record has them.' : 'Export';
      addDownloads(this.downloads, caption, [videoFile(video, fileNameOf(director, 'webm'))]);
    }),
  );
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

  constructor() {
    // The browser asks before it leaves the page, if that would lose a job or a file.
    addEventListener('beforeunload', (event) => {
      if (this.#job || hasUnsavedFiles(this.downloads)) event.preventDefault();
    });
  }

  /** Traces a director, and makes the buttons work on it. The trace can still be saved after the director's disposal. */
  watch(director: Director, options: FileOptions): void {
    this.#isShown = true;
    if (this.#watched?.director === director) {
      this.#watched.options = options;
      return;
    }
    const recorder = recordTrace(director, options);
    this.#release('The cinematic before');
    const subscription = new Subscription(() => {
      recorder.stop();
      void this.#capture?.stop();
    });
    this.#watched = { director, options, recorder, subscription };
    const complete = (): void => {
      subscription.unsubscribe();
      this.#refresh();
    };
    subscription.add(director.frame$.subscribe({ complete }));
    this.#refresh();
  }

  /** The overlay has been closed. The director is released once no job is running. */
  close(): void {
    this.#isShown = false;
    this.#refresh();
  }

  /** Stops watching the director. If anything was played, adds its trace to the downloads under `caption`. */
  #release(caption: string): void {
    const last = this.#watched;
    this.#watched = undefined;
    last?.subscription.unsubscribe();
    if (last?.recorder.save().frames.some(({ state }) => state === 'playing'))
      addDownloads(this.downloads, caption, [traceOf(last)], 'automatic');
  }

  #saveTrace(): void {
    addDownloads(this.downloads, 'Trace', [traceOf(this.#watched!)]);
    this.downloads.querySelector('a')!.click();
  }

  #toggleRecording(): void {
    if (this.#capture) return void this.#capture.stop();
    this.#run(async (watched) => {
      const { director, options, subscription } = watched;
      const capture = (this.#capture = await startCapture(director, options));
      if (subscription.closed) void capture.stop();
      this.#refresh();
      const video = await capture.video.finally(() => (this.#capture = undefined));
      const caption = (options.mix ?? mixerOf(director)) ? 'Recording' : 'Recording of the picture only';
      addDownloads(this.downloads, caption, [videoFile(video, fileNameOf(director, 'webm')), traceOf(watched)]);
    });
  }

  /** Runs one piece of work, and disables the buttons meanwhile. A failure is shown, and leaves no file. */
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
        this.#refresh();
      });
  }

  #refresh(): void {
    if (!this.#isShown && !this.#job) this.#release('The trace from before the overlay was closed');
    const isFree = this.#watched?.subscription.closed === false && !this.#job;
    this.#compare.disabled = this.#export.disabled = !isFree;
    this.#record.disabled = !isFree && !this.#capture;
    setText(this.#record, this.#capture ? 'Stop' : 'Record', this.#capture ? 'recording' : '');
  }
}

/** A file name with the cinematic's name and the time of day, such as `intro-142501.webm`. */
function fileNameOf({ timeline }: Director, extension: string): string {
  const words = timeline.name?.match(/[\p{L}\p{N}]+/gu) ?? ['cinematic'];
  return `${words.join('-').slice(0, 40)}-${new Date().toTimeString().slice(0, 8).replaceAll(':', '')}.${extension}`;
}

function traceOf({ director, recorder }: Watched): File {
  return jsonFile(recorder.save(), fileNameOf(director, 'trace.json'));
}
