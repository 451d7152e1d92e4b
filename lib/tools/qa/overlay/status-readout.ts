import { Subject, type Subscription } from 'rxjs';
import { speedText, type Timeline } from '../../../core/index.js';
import { gradeOf } from '../drift-limits.js';
import type { FrameMonitor } from '../frame-monitor.js';
import type { TraceFrame } from '../trace/trace-types.js';
import { DRIVER_GRADES, signedMs, timecodeOf } from '../display-text.js';
import { make, setText } from './dom.js';
import { DriftPlot } from './drift-plot.js';
import { showLevelMeters } from './level-meters.js';
import { WarningList } from './warning-list.js';

/** Numbers that change faster than this cannot be read. */
const REFRESH_MS = 100;
/** How long a sync state other than `locked` stays on show, since it may last only one frame. */
const LINGER_MS = 400;
const ENTRIES_SHOWN = 3;

/** Shows the timecode, the driver, the drift, the meters and the latest cues of a director. */
export class Readout {
  readonly #timecode = make('span', { id: 'timecode' }, '--:--:--:--');
  readonly #driver = make('span', { id: 'driver' });
  readonly #state = make('span', { id: 'state' });
  readonly #figures = make('dl');
  readonly #sync = this.#addFigure('Sync');
  readonly #speed = this.#addFigure('Speed');
  readonly #latency = this.#addFigure('Latency');
  readonly #drift = this.#addFigure('Drift');
  readonly #plot = new DriftPlot();
  readonly #meters = make('section', { id: 'meters' });
  readonly #redraw$ = new Subject<void>();
  readonly #line = make('p', { id: 'line', dir: 'auto' });
  readonly #cues = make('ul', { id: 'cues', ariaLabel: 'The last cues, and how late each was' });
  readonly #warnings = new WarningList();
  #last: TraceFrame | undefined;
  #shownMs = -Infinity;
  #syncShown = { state: 'locked', sinceMs: 0 };

  /** What stays in view when the overlay is folded. */
  readonly summary = make('summary', {}, this.#timecode, this.#driver, this.#state);
  readonly sections = [make('section', {}, this.#figures, this.#plot.element), this.#meters];
  /** The line, the cues and the warnings. Their height changes, so they go below the controls. */
  readonly log = make('section', {}, this.#line, this.#cues, this.#warnings.element);

  constructor(private readonly isOpen: () => boolean) {}

  /** Shows a director's frames, until the subscription ends. */
  watch(monitor: FrameMonitor): Subscription {
    const { director } = monitor;
    const { timeline } = director;
    const subscription = showLevelMeters(this.#meters, director, this.#redraw$);
    subscription.add(monitor.updated$.subscribe((frame) => this.#addFrame(frame, timeline)));
    subscription.add(
      director.subtitles$.subscribe((lines) => setText(this.#line, lines.map(({ text }) => `“${text}”`).join(' '))),
    );
    subscription.add(this.#warnings.watch(director));
    return subscription;
  }

  #addFigure(label: string): HTMLElement {
    const value = make('dd', { id: label.toLowerCase() }, '–');
    this.#figures.append(make('div', {}, make('dt', {}, label), value));
    return value;
  }

  #addFrame(frame: TraceFrame, timeline: Timeline): void {
    const nowMs = performance.now();
    const last = this.#last;
    this.#last = frame;
    if (frame.state === 'playing')
      this.#plot.add(frame, last?.state === 'playing' ? Math.max(0, frame.pageMs - last.pageMs) : 0);
    if (frame.sync !== 'locked' || nowMs - this.#syncShown.sinceMs > LINGER_MS)
      this.#syncShown = { state: frame.sync, sinceMs: frame.sync === 'locked' ? 0 : nowMs };
    for (const { name, lateMs } of frame.cues?.slice(-ENTRIES_SHOWN) ?? []) {
      const late = make('small', {}, `${signedMs(lateMs - (frame.driftMs ?? 0))} `);
      const mode = make('small', {}, frame.driver === 'bypass' ? ' in bypass' : '');
      addEntry(this.#cues, make('li', { title: name }, late, make('bdi', {}, name), mode));
    }

    if (nowMs - this.#shownMs < REFRESH_MS && frame.state === last?.state && frame.driver === last.driver) return;
    this.#shownMs = nowMs;
    this.#show(frame, timeline);
  }

  #show({ pictureTime, driver, state, dilation, latencyMs, driftMs }: TraceFrame, timeline: Timeline): void {
    setText(this.#timecode, timecodeOf(pictureTime, timeline));
    setText(this.#driver, driver, DRIVER_GRADES[driver]);
    setText(this.#state, state);
    if (!this.isOpen()) return;

    const sync = this.#syncShown.state;
    if (state === 'playing' && driver === 'audio') setText(this.#sync, sync, sync === 'locked' ? 'good' : 'notice');
    else setText(this.#sync, '–');
    setText(this.#speed, speedText(1 / dilation), dilation === 1 ? '' : 'notice');
    setText(this.#latency, latencyMs === undefined ? '–' : `${Math.round(latencyMs)} ms`);
    setText(this.#drift, signedMs(driftMs), driftMs === undefined ? '' : gradeOf(driftMs));
    this.#plot.draw();
    this.#redraw$.next();
  }
}

/** Puts an entry at the top of a list. An equal entry further down is removed. */
function addEntry(list: HTMLElement, entry: HTMLElement): void {
  const others = Array.from(list.children).filter(({ textContent }) => textContent !== entry.textContent);
  list.replaceChildren(entry, ...others.slice(0, ENTRIES_SHOWN - 1));
}
