import { Subscription } from 'rxjs';
import { mixerOf } from '../../../audio/index.js';
import { speedText, type Timeline } from '../../../core/index.js';
import { gradeOf } from '../drift-limits.js';
import type { FrameMonitor } from '../frame-monitor.js';
import type { TraceFrame } from '../trace/trace-types.js';
import { DRIVER_GRADES, signedMs, timecodeOf } from '../display-text.js';
import { make, setText } from './dom.js';
import { DriftPlot } from './drift-plot.js';
import { Meters } from './level-meters.js';
import { WarningList } from './warning-list.js';

/** Numbers that change faster than this cannot be read. */
const REFRESH_MS = 100;
/** How long a hold or a jump stays on show, since it may last only one frame. */
const LINGER_MS = 400;
const ENTRIES_SHOWN = 3;

const field = (id: string): HTMLElement => make('dd', { id }, '–');

/** Shows the timecode, the driver, the drift, the meters and the latest cues of a director. */
export class Readout {
  readonly #timecode = make('span', { id: 'timecode' }, '--:--:--:--');
  readonly #driver = make('span', { id: 'driver' });
  readonly #state = make('span', { id: 'state' });
  readonly #fields = { Sync: field('sync'), Speed: field('speed'), Latency: field('latency'), Drift: field('drift') };
  readonly #plot = new DriftPlot();
  readonly #meters = new Meters();
  readonly #line = make('p', { id: 'line', dir: 'auto' });
  readonly #cues = make('ul', { id: 'cues', ariaLabel: 'The last cues, and how late each was' });
  readonly #warnings = new WarningList();
  #last: TraceFrame | undefined;
  #shownMs = -Infinity;
  #sync = { state: 'locked', sinceMs: 0 };

  /** What stays in view when the overlay is folded. */
  readonly summary = make('summary', {}, this.#timecode, this.#driver, this.#state);
  readonly sections = [
    make(
      'section',
      {},
      make(
        'dl',
        {},
        ...Object.entries(this.#fields).map(([term, value]) => make('div', {}, make('dt', {}, term), value)),
      ),
      this.#plot.element,
    ),
    this.#meters.element,
  ];
  /** The line, the cues and the warnings. Their height changes, so they go below the controls. */
  readonly log = make('section', {}, this.#line, this.#cues, this.#warnings.element);

  constructor(private readonly isOpen: () => boolean) {}

  /** Shows a director's frames, until the subscription ends. */
  watch(monitor: FrameMonitor): Subscription {
    const { director } = monitor;
    const { timeline } = director;
    this.#meters.watch(
      mixerOf(director),
      timeline.audio.map(({ name }) => name),
    );
    const subscription = new Subscription(() => this.#meters.watch(undefined, []));
    subscription.add(monitor.updated$.subscribe((frame) => this.#note(frame, timeline)));
    subscription.add(
      director.subtitles$.subscribe((lines) => setText(this.#line, lines.map(({ text }) => `“${text}”`).join(' '))),
    );
    subscription.add(this.#warnings.watch(director));
    return subscription;
  }

  #note(frame: TraceFrame, timeline: Timeline): void {
    const nowMs = performance.now();
    const last = this.#last;
    this.#last = frame;
    if (frame.state === 'playing')
      this.#plot.add(frame, last?.state === 'playing' ? Math.max(0, frame.pageMs - last.pageMs) : 0);
    if (frame.sync !== 'locked' || nowMs - this.#sync.sinceMs > LINGER_MS)
      this.#sync = { state: frame.sync, sinceMs: frame.sync === 'locked' ? 0 : nowMs };
    for (const { name, lateMs } of frame.cues?.slice(-ENTRIES_SHOWN) ?? []) {
      const late = make('small', {}, `${signedMs(lateMs - (frame.driftMs ?? 0))} `);
      const arm = make('small', {}, frame.driver === 'bypass' ? ' in bypass' : '');
      addEntry(this.#cues, make('li', { title: name }, late, make('bdi', {}, name), arm));
    }

    if (nowMs - this.#shownMs < REFRESH_MS && frame.state === last?.state && frame.driver === last.driver) return;
    this.#shownMs = nowMs;
    this.#show(frame, timeline);
  }

  #show({ pictureTime, driver, state, dilation, latencyMs, driftMs }: TraceFrame, timeline: Timeline): void {
    const put = (element: HTMLElement, text: string, className = ''): void => {
      setText(element, text);
      element.className = className;
    };
    put(this.#timecode, timecodeOf(pictureTime, timeline));
    put(this.#driver, driver, DRIVER_GRADES[driver]);
    put(this.#state, state);
    if (!this.isOpen()) return;

    const { Sync, Speed, Latency, Drift } = this.#fields;
    const sync = this.#sync.state;
    if (state === 'playing' && driver === 'audio') put(Sync, sync, sync === 'locked' ? 'good' : 'notice');
    else put(Sync, '–');
    put(Speed, speedText(1 / dilation), dilation === 1 ? '' : 'notice');
    put(Latency, latencyMs === undefined ? '–' : `${Math.round(latencyMs)} ms`);
    put(Drift, signedMs(driftMs), driftMs === undefined ? '' : gradeOf(driftMs));
    this.#plot.draw();
    this.#meters.draw();
  }
}

/** Puts an entry at the top of a list. An equal entry further down is removed. */
function addEntry(list: HTMLElement, entry: HTMLElement): void {
  const others = Array.from(list.children).filter(({ textContent }) => textContent !== entry.textContent);
  list.replaceChildren(entry, ...others.slice(0, ENTRIES_SHOWN - 1));
}
