import { EBU_R37, GRADE_COLOURS, gradeOf } from '../drift-limits.js';
import { isOverdue, frameGapLimits } from '../stalled-frames.js';
import type { TraceFrame } from '../trace/trace-types.js';
import { make } from './dom.js';

const WINDOW_MS = 10_000;
/** A frame that takes longer than this is drawn as a stall. */
const STALL_MS = 100;
/** The possible scales of the plot, as ± milliseconds. The smallest that fits every point is used. */
const RANGES_MS = [80, 250, 500, 1000, 2000, 5000, 10_000, 30_000];
/** The canvas has twice its size on the page, to be sharp on any screen. */
const SIZE = { width: 540, height: 144 };

interface Point {
  /** Milliseconds of play. The plot stands still in a pause. */
  readonly atMs: number;
  readonly frameMs: number;
  /** The frame is kept, and not only its drift, because the drift may be corrected once the frame has been drawn. */
  readonly frame: TraceFrame;
}

/** The last ten seconds of drift, over the band of EBU R37 and the stalls. */
export class DriftPlot {
  readonly element = make('canvas', { ...SIZE, role: 'img', ariaLabel: 'Drift in the last ten seconds of play' });
  readonly #points: Point[] = [];

  add(frame: TraceFrame, frameMs: number): void {
    const points = this.#points;
    const atMs = (points.at(-1)?.atMs ?? 0) + frameMs;
    points.push({ atMs, frameMs, frame });
    while (points[0]!.atMs < atMs - WINDOW_MS) points.shift();
  }

  draw(): void {
    const { width, height } = SIZE;
    const { longestMs } = frameGapLimits(this.#points.map(({ frameMs }) => frameMs));
    const points = this.#points.filter(({ frame }) => !isOverdue(frame) || frame.overdueMs! < longestMs);
    const ctx = this.element.getContext('2d');
    if (!ctx) return;
    const startMs = Math.max(0, (points.at(-1)?.atMs ?? 0) - WINDOW_MS);
    const largest = points.reduce((most, { frame }) => Math.max(most, 1.05 * Math.abs(frame.driftMs ?? 0)), 0);
    const rangeMs = RANGES_MS.find((range) => range >= largest) ?? Math.ceil(largest);
    const x = (atMs: number): number => (width * (atMs - startMs)) / WINDOW_MS;
    const y = (driftMs: number): number => (height / 2) * (1 - driftMs / rangeMs);

    ctx.clearRect(0, 0, width, height);
    ctx.fillStyle = 'rgb(110 231 160 / 0.14)';
    ctx.fillRect(0, y(EBU_R37.toMs), width, y(EBU_R37.fromMs) - y(EBU_R37.toMs));
    ctx.fillStyle = 'rgb(255 123 114 / 0.2)';
    for (const { atMs, frameMs } of this.#points)
      if (frameMs > Math.max(STALL_MS, longestMs))
        ctx.fillRect(x(atMs - frameMs), 0, x(atMs) - x(atMs - frameMs), height);

    ctx.beginPath();
    points.forEach(({ atMs, frame: { driftMs } }, index) => {
      if (driftMs === undefined) return;
      if (points[index - 1]?.frame.driftMs === undefined) ctx.moveTo(x(atMs), y(driftMs));
      else ctx.lineTo(x(atMs), y(driftMs));
    });
    ctx.lineWidth = 3;
    ctx.lineJoin = 'round';
    ctx.strokeStyle = GRADE_COLOURS[gradeOf(points.at(-1)?.frame.driftMs ?? 0)];
    ctx.stroke();
    ctx.fillStyle = '#9aa4b2';
    ctx.font = '20px system-ui, sans-serif';
    ctx.fillText(rangeMs < 1000 ? `±${rangeMs} ms` : `±${rangeMs / 1000} s`, 8, 24);
  }
}
