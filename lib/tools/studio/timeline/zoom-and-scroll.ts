import { batch, type ReadonlySignal, signal } from '@preact/signals';
import type { DocumentState } from '../document/document-state.js';
import type { Lane } from '../document/lane.js';
import type { Times } from '../document/read-and-write-times.js';
import { clamp, heightOf, PINNED_HEIGHT, type Row, RULER_HEIGHT } from './layout.js';

export const UNITS = ['frames', 'timecode', 'seconds'] as const;
export type Unit = (typeof UNITS)[number];
export const SNAP_KINDS = ['frames', 'markers', 'lines', 'attacks'] as const;

/** How times are shown and typed. */
export interface Ruler {
  readonly unit: Unit;
  readonly times: Times;
}

export type Box = readonly [left: number, top: number, right: number, bottom: number];

/** The limits of the zoom in pixels per second: from a day on the screen to four pixels per millisecond. */
const SCALES = [0.01, 4000] as const;
/** The pixels left of time 0, so that a key at 0 can be grabbed. */
const MARGIN = 14;

/** The zoom and scroll of the timeline canvas. It maps between pixels, story times and lanes. */
export class View {
  /** The story time at the left edge, past the margin. */
  readonly start = signal(0);
  /** CSS pixels per second. */
  readonly scale = signal(60);
  readonly scrollTop = signal(0);
  readonly width = signal(0);
  readonly height = signal(0);
  readonly unit = signal<Unit>('frames');
  readonly isSnapping = signal(true);
  readonly snaps = signal<ReadonlySet<string>>(new Set(SNAP_KINDS));
  /** The story time at which the snap line is drawn during a drag. Snapping to a frame draws no line. */
  readonly snapLine = signal<number | undefined>(undefined);
  /** The selection box that is being dragged. */
  readonly marquee = signal<Box | undefined>(undefined);

  constructor(private readonly state: ReadonlySignal<DocumentState>) {}

  get ruler(): Ruler {
    return { unit: this.unit.value, times: this.state.value.times };
  }

  /** The story seconds that are in view. */
  get span(): number {
    return Math.max(1, this.width.value - MARGIN) / this.scale.value;
  }

  /** Attacks are hidden when the view is zoomed out so far that they would run together. */
  get showsAttacks(): boolean {
    return this.scale.value >= 40;
  }

  /** The height of all tracks together. */
  get fullHeight(): number {
    return this.state.value.lanes.slice(1).reduce((sum, lane) => sum + heightOf(lane), 0);
  }

  readonly x = (storyTime: number): number => MARGIN + (storyTime - this.start.value) * this.scale.value;

  timeAt(x: number): number {
    return this.start.value + (x - MARGIN) / this.scale.value;
  }

  /** The rows of all tracks, at the present scroll position. */
  trackRows({ lanes } = this.state.value): Row[] {
    let bottom = PINNED_HEIGHT - this.scrollTop.value;
    return lanes.slice(1).map((lane) => {
      const [top, height] = [bottom, heightOf(lane)];
      bottom += height;
      return { lane, top, height };
    });
  }

  visibleRows(state = this.state.value): Row[] {
    return this.trackRows(state).filter(({ top, height }) => top + height > PINNED_HEIGHT && top < this.height.value);
  }

  laneAt(y: number, state = this.state.value): Lane | undefined {
    if (y < PINNED_HEIGHT) return y < RULER_HEIGHT ? undefined : state.dilation;
    return this.visibleRows(state).find(({ top, height }) => y >= top && y < top + height)?.lane;
  }

  panTo(start: number): void {
    this.start.value = Math.max(0, start);
  }

  panBy(pixels: number): void {
    this.panTo(this.start.value + pixels / this.scale.value);
  }

  scrollTo(scrollTop: number): void {
    this.scrollTop.value = clamp(scrollTop, 0, this.fullHeight - (this.height.value - PINNED_HEIGHT));
  }

  /** Multiplies the zoom by `factor`. The story time `around` stays at the same pixel. */
  zoom(factor: number, around: number): void {
    const offset = (around - this.start.value) * this.scale.value;
    batch(() => {
      this.scale.value = clamp(this.scale.value * factor, ...SCALES);
      this.panTo(around - offset / this.scale.value);
    });
  }

  fit(from: number, to: number): void {
    const margin = 0.04 * (to - from);
    batch(() => {
      this.zoom(this.span / (to - from + 2 * margin), from);
      this.panTo(from - margin);
    });
  }

  /** Pans by most of a screen if a story time is out of view. */
  revealTime(storyTime: number): void {
    const offset = storyTime - this.start.value;
    if (offset < 0) this.panTo(storyTime - 0.5 * this.span);
    else if (offset > 0.98 * this.span) this.panTo(storyTime - 0.1 * this.span);
  }

  revealLane(lane: Lane | undefined): void {
    const row = this.trackRows().find((each) => each.lane === lane);
    const shift = row && Math.min(Math.max(0, row.top + row.height - this.height.value), row.top - PINNED_HEIGHT);
    this.scrollTo(this.scrollTop.value + (shift ?? 0));
  }
}
