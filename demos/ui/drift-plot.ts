import { element, setText } from './element.js';

const WINDOW_MS = 10_000;
/** A frame that takes longer than this is drawn as a stall. */
const STALL_MS = 350;
/** The plot's half height is the first of these that holds every point. */
const RANGES_MS = [50, 250, 500, 1000, 2000, 5000, 10_000, 30_000];

interface Point {
  /** Milliseconds of play. The plot stands still in a pause. */
  readonly atMs: number;
  readonly frameMs: number;
  readonly driftMs: number | undefined;
}

/** The last ten seconds of drift, over the stalls that happened in them. */
export class DriftPlot {
  readonly #line = element('plot-line');
  readonly #stalls = element('plot-stalls');
  readonly #range = element('plot-range');
  #points: Point[] = [];

  add(frameMs: number, driftMs: number | undefined): void {
    this.#points.push({ atMs: (this.#points.at(-1)?.atMs ?? 0) + frameMs, frameMs, driftMs });
  }

  /** The SVG is 100 wide, and runs from -1 to 1 downwards. */
  draw(): void {
    const startMs = Math.max(0, (this.#points.at(-1)?.atMs ?? 0) - WINDOW_MS);
    const points = (this.#points = this.#points.filter(({ atMs }) => atMs >= startMs));
    const largest = points.reduce((max, { driftMs = 0 }) => Math.max(max, Math.abs(driftMs)), 0);
    const rangeMs = RANGES_MS.find((range) => range >= largest) ?? Math.ceil(largest);
    const x = (atMs: number): string => ((100 * (atMs - startMs)) / WINDOW_MS).toFixed(2);

    let line = '';
    let stalls = '';
    points.forEach(({ atMs, frameMs, driftMs }, i) => {
      if (frameMs > STALL_MS) stalls += `M${x(atMs - frameMs)} -2H${x(atMs)}V2H${x(atMs - frameMs)}Z`;
      if (driftMs === undefined) return;
      line += `${points[i - 1]?.driftMs === undefined ? 'M' : 'L'}${x(atMs)} ${(-driftMs / rangeMs).toFixed(3)}`;
    });
    this.#line.setAttribute('d', line);
    this.#stalls.setAttribute('d', stalls);
    setText(this.#range, rangeMs < 1000 ? `±${rangeMs} ms` : `±${rangeMs / 1000} s`);
  }
}
