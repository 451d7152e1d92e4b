import { fromEvent, Subscription } from 'rxjs';
import { make } from './dom.js';

/** The gap between the overlay and the window's edges. All lengths here are CSS pixels. */
export const MARGIN = 8;
/** Near the bottom of the window the overlay shrinks and scrolls, down to this height. Then it moves up. */
const LEAST_HEIGHT = 120;
/** A pointer that moves less than this makes a click, which folds the overlay. */
const DRAG_THRESHOLD = 4;
const KEY_STEP = 16;
const SHIFT_KEY_STEP = 80;
const DIRECTIONS: Readonly<Record<string, Point | undefined>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface Point {
  readonly x: number;
  readonly y: number;
}

const clamp = (value: number, most: number): number => Math.max(MARGIN, Math.min(value, most));

/**
 * Lets the tester move the overlay, and keeps it inside the window. It never writes to the element's `style`, which
 * is the game's: the game's `inset` gives the place at which the overlay starts.
 */
export class Placement {
  readonly grip = make('button', {
    type: 'button',
    id: 'grip',
    ariaLabel: 'Move the overlay',
    title: 'Drag to move, or press the arrow keys. A double click or Home puts it back.',
  });
  /** The style sheet that positions the overlay. The shadow tree adopts it. */
  readonly sheet = new CSSStyleSheet();

  /** Where the tester has put the top left corner. A window that is too small does not change this. */
  #wanted: Point | undefined;
  #frameRequest = 0;
  readonly #subscription = new Subscription(() => cancelAnimationFrame(this.#frameRequest));

  /** `scroller` is the part of `host` that scrolls. The overlay can be dragged by `titleBar` as by the grip. */
  constructor(
    private readonly host: HTMLElement,
    private readonly scroller: HTMLElement,
    titleBar: HTMLElement,
  ) {
    for (const handle of [this.grip, titleBar]) this.#dragBy(handle);
    this.grip.addEventListener('keydown', (event) => this.#press(event));
    this.grip.addEventListener('dblclick', () => this.#moveTo(undefined));

    // Fitting waits for the next frame, because a change of size inside this callback raises an error on the game's page.
    const sizes = new ResizeObserver(() => {
      cancelAnimationFrame(this.#frameRequest);
      this.#frameRequest = requestAnimationFrame(() => this.fit());
    });
    const styles = new MutationObserver(() => this.fit());
    sizes.observe(host);
    styles.observe(host, { attributes: true });
    this.#subscription.add(fromEvent(window, 'resize').subscribe(() => this.fit()));
    this.#subscription.add(() => [sizes, styles].forEach((observer) => observer.disconnect()));
  }

  /** Moves the overlay as near to its wanted position as it can be while it stays inside the window. */
  fit(): void {
    const { host, scroller, sheet } = this;
    const { scrollTop } = scroller;
    // Unlike the window's size, these sizes leave out the page's scroll bars.
    const { clientWidth = innerWidth, clientHeight = innerHeight } = document.scrollingElement ?? {};
    const bottom = clientHeight - MARGIN;

    sheet.replaceSync('');
    const free = host.getBoundingClientRect();
    const corner = this.#wanted ?? free;
    const x = clamp(corner.x, clientWidth - MARGIN - free.width);
    const y = clamp(corner.y, bottom - Math.min(free.height, LEAST_HEIGHT));
    const limit = y + free.height > bottom ? `details { max-height: ${bottom - y}px; }` : '';

    // If the game has anchored the overlay by its bottom, the height limit moves its top, so it is measured again.
    sheet.replaceSync(limit);
    const limited = host.getBoundingClientRect();
    sheet.replaceSync(`${limit} :host { translate: ${x - limited.x}px ${y - limited.y}px; }`);
    scroller.scrollTop = scrollTop;
  }

  dispose(): void {
    this.#subscription.unsubscribe();
  }

  #moveTo(corner: Point | undefined): void {
    this.#wanted = corner;
    this.fit();
  }

  #press(event: KeyboardEvent): void {
    const direction = DIRECTIONS[event.key];
    if ((!direction && event.key !== 'Home') || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const { x, y } = this.host.getBoundingClientRect();
    const step = event.shiftKey ? SHIFT_KEY_STEP : KEY_STEP;
    this.#moveTo(direction && { x: x + step * direction.x, y: y + step * direction.y });
  }

  #dragBy(handle: HTMLElement): void {
    let start: { readonly pointerId: number; readonly pointer: Point; readonly corner: Point } | undefined;
    let hasDragged = false;
    // The browser ends the capture when the pointer is lifted or cancelled.
    const isDragging = (): boolean => start !== undefined && handle.hasPointerCapture(start.pointerId);
    handle.addEventListener('pointerdown', ({ button, pointerId, clientX, clientY }) => {
      if (button !== 0 || isDragging()) return;
      start = { pointerId, pointer: { x: clientX, y: clientY }, corner: this.host.getBoundingClientRect() };
      hasDragged = false;
      handle.setPointerCapture(pointerId);
    });
    handle.addEventListener('pointermove', (event) => {
      if (event.pointerId !== start?.pointerId || !isDragging()) return;
      event.stopPropagation();
      const [dx, dy] = [event.clientX - start.pointer.x, event.clientY - start.pointer.y];
      hasDragged ||= Math.hypot(dx, dy) >= DRAG_THRESHOLD;
      if (hasDragged) this.#moveTo({ x: start.corner.x + dx, y: start.corner.y + dy });
    });
    // The click that ends a drag must not fold the overlay. A click that a key makes has a `detail` of 0.
    handle.addEventListener('click', (event) => hasDragged && event.detail > 0 && event.preventDefault());
  }
}
