import { batch, signal } from '@preact/signals';

export const UNITS = ['frames', 'timecode', 'seconds'] as const;
export type Unit = (typeof UNITS)[number];

export const SNAPS = ['frames', 'markers', 'lines', 'attacks'] as const;
export type Snap = (typeof SNAPS)[number];

/** In pixels a second: from a day on the screen, to four pixels a millisecond. */
const SCALES = { least: 0.01, most: 4000 };
/** The pixels before time 0, so that a key there can be taken hold of. */
const MARGIN = 14;

/** Which part of the timeline is on the sheet, and how it is measured. Lengths are CSS pixels. */
export class View {
  /** The story time at the left edge, past the margin. */
  readonly start = signal(0);
  readonly scale = signal(60);
  readonly scrollTop = signal(0);
  readonly width = signal(0);
  readonly height = signal(0);
  readonly unit = signal<Unit>('frames');
  readonly isSnapping = signal(true);
  readonly snaps = signal<ReadonlySet<Snap>>(new Set(SNAPS));
  /** The story time that a drag has snapped to, unless that is only a frame. */
  readonly snapped = signal<number | undefined>(undefined);
  /** The box that is being dragged around items: left, top, right, bottom. */
  readonly marquee = signal<readonly [number, number, number, number] | undefined>(undefined);

  /** The story seconds on the sheet. */
  get span(): number {
    return Math.max(1, this.width.value - MARGIN) / this.scale.value;
  }

  /** Further out, the attacks of speech or music run together. */
  get showsAttacks(): boolean {
    return this.scale.value >= 40;
  }

  x(storyTime: number): number {
    return MARGIN + (storyTime - this.start.value) * this.scale.value;
  }

  timeAt(x: number): number {
    return this.start.value + (x - MARGIN) / this.scale.value;
  }

  panTo(start: number): void {
    this.start.value = Math.max(0, start);
  }

  /** A story time stays where it is on the sheet. */
  zoom(factor: number, around: number): void {
    const offset = (around - this.start.value) * this.scale.value;
    batch(() => {
      this.scale.value = Math.min(SCALES.most, Math.max(SCALES.least, this.scale.value * factor));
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

  /** Turns the page if a time is off it. */
  reveal(storyTime: number): void {
    const { span } = this;
    const place = storyTime - this.start.value;
    if (place < 0) this.panTo(storyTime - 0.5 * span);
    else if (place > 0.98 * span) this.panTo(storyTime - 0.1 * span);
  }
}
