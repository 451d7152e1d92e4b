import { Subscription } from 'rxjs';
import type { Director } from '../../../runtime/index.js';
import type { AbOptions } from '../ab/compare.js';
import type { ExportVideoOptions } from '../capture/export-video.js';
import { exposeToCli } from '../cli-bridge.js';
import { type FrameMonitor, monitorOf } from '../frame-monitor.js';
import type { TraceOptions } from '../trace/recorder.js';
import { make } from './dom.js';
import { FileButtons } from './file-buttons.js';
import { Placement } from './drag-placement.js';
import { Readout } from './status-readout.js';
import { overlayStyle } from './style.js';
import { Switches } from './fault-switches.js';

/** Settings for {@link showOverlay}, and for the files that its buttons make. All are optional. */
export interface QaOverlayOptions extends Omit<AbOptions & ExportVideoOptions, 'signal' | 'onProgress'>, TraceOptions {
  /** The key that flips the bypass, as `KeyboardEvent.key` names it, or false for none. By default, `F8`. */
  readonly hotkey?: string | false;
}

/** The tester's panel. */
export interface QaOverlay {
  /** The panel's element. It starts in the top right corner. Set its `hidden`, or its `style.inset` to start elsewhere. */
  readonly element: HTMLElement;
  /**
   * Takes the panel off the page, and turns off its fault switches. A recording, an A/B or an export goes on, and the
   * next overlay has the files.
   */
  dispose(): void;
}

/** These events and keys operate the overlay, and are kept from the game. */
const OWN_EVENTS = ['pointerdown', 'mousedown', 'touchstart', 'click', 'dblclick', 'wheel'];
const OWN_KEYS = [' ', 'Enter'];

let panel: Panel | undefined;
/** The file buttons outlast each panel, so that closing the overlay ends no job and loses no file. */
let fileButtons: FileButtons | undefined;

/**
 * Shows the tester's overlay for a director. A page has one: a later call hands it to that director. It outlasts a
 * director that is disposed of, so that the trace can still be saved.
 *
 * @example
 * ```ts
 * if (location.search.includes('qa')) (await import('twopop/qa')).showOverlay(director);
 * ```
 */
export function showOverlay(director: Director, options: QaOverlayOptions = {}): QaOverlay {
  if (typeof document === 'undefined') throw new Error('showOverlay needs a page. Without one, use recordTrace.');
  const monitor = monitorOf(director, 'showOverlay');
  panel ??= new Panel();
  panel.attach(monitor, options);
  return panel;
}

class Panel implements QaOverlay {
  readonly element = make('div', { className: 'twopop-overlay' });
  readonly #details = make('details', { open: true, lang: 'en', ariaLabel: 'twopop QA' });
  readonly #readout = new Readout(() => this.#details.open && !this.element.hidden);
  readonly #placement = new Placement(this.element, this.#details, this.#readout.summary);
  readonly #switches = new Switches();
  readonly #fileButtons = (fileButtons ??= new FileButtons());
  #attached = Subscription.EMPTY;

  constructor() {
    const { element } = this;
    const [readout, files] = [this.#readout, this.#fileButtons];
    const controls = [this.#switches.element, files.element, files.downloads];
    this.#details.append(readout.summary, ...readout.sections, ...controls, readout.log);
    const root = element.attachShadow({ mode: 'open' });
    // Unlike a style element, an adopted sheet is allowed by every Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(overlayStyle());
    root.adoptedStyleSheets = [sheet, this.#placement.sheet];
    root.append(this.#placement.grip, this.#details);
    for (const type of OWN_EVENTS)
      element.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
    element.addEventListener('keydown', (event) => OWN_KEYS.includes(event.key) && event.stopPropagation());
    // A control that kept the focus after a click would take the next Space from the game.
    root.addEventListener('pointerup', () => setTimeout(() => (root.activeElement as HTMLElement | null)?.blur()));
  }

  attach(monitor: FrameMonitor, { hotkey = 'F8', ...options }: QaOverlayOptions): void {
    const { director } = monitor;
    this.#attached.unsubscribe();
    const attached = (this.#attached = new Subscription());
    this.#fileButtons.watch(director, options);
    attached.add(this.#readout.watch(monitor));
    attached.add(this.#switches.control(monitor, hotkey, options.mix));
    attached.add(exposeToCli(director, options));
    attached.add(director.frame$.subscribe({ complete: () => attached.unsubscribe() }));
    if (!this.element.isConnected) document.body.append(this.element);
    this.#placement.fit();
  }

  dispose(): void {
    this.#attached.unsubscribe();
    if (panel === this) this.#fileButtons.close();
    this.#switches.lock(true);
    this.element.remove();
    this.#placement.dispose();
    if (panel === this) panel = undefined;
  }
}
