import { type Band, BT_1359_ACCEPTED, BT_1359_UNNOTICED, EBU_R37 } from '../drift-limits.js';
import { signedMs } from '../display-text.js';
import { markup, type Markup } from './html-template.js';
import type { ArmReport } from './report-types.js';

/** The bands of the plot, widest first, each with its CSS class. */
export const BANDS: readonly (readonly [Band, string])[] = [
  [BT_1359_ACCEPTED, 'accepted'],
  [BT_1359_UNNOTICED, 'unnoticed'],
  [EBU_R37, 'r37'],
];

const BOX = { left: 74, right: 550, top: 10, bottom: 250 };
/** Each plot shows at least this much either way, so that every band is on it. */
const LEAST_RANGE_MS = 220;

/** Returns a function that plots any of these arms, all to the same scale. */
export function createPlotter(arms: readonly ArmReport[]): (arm: ArmReport, label: string) => Markup {
  const samples = arms.flatMap(({ drift }) => drift);
  const end = samples.reduce((last, [seconds]) => Math.max(last, seconds), 0.1);
  const lowest = samples.reduce((least, [, , ms]) => Math.min(least, 1.08 * (ms ?? 0)), -LEAST_RANGE_MS);
  const highest = samples.reduce((most, [, , ms]) => Math.max(most, 1.08 * (ms ?? 0)), LEAST_RANGE_MS);
  const tenths = (value: number): number => Number(value.toFixed(1));
  const x = (seconds: number): number => tenths(BOX.left + (Math.min(end, seconds) / end) * (BOX.right - BOX.left));
  const y = (ms: number): number => tenths(BOX.top + ((highest - ms) / (highest - lowest)) * (BOX.bottom - BOX.top));
  const box = (kind: string, left: number, right: number, top: number, bottom: number): Markup =>
    markup`<path class="${kind}" d="M${left} ${top}H${right}V${bottom}H${left}Z"/>`;

  return ({ drift, stalls }, label) => {
    const points = drift.map(([seconds, , ms], index) => {
      if (ms === null) return '';
      return `${typeof drift[index - 1]?.[2] === 'number' ? 'L' : 'M'}${x(seconds)} ${y(ms)}`;
    });
    return markup`<svg viewBox="0 0 560 278" role="img" aria-label="${label}">
${BANDS.map(([{ fromMs, toMs }, kind]) => box(kind, BOX.left, BOX.right, y(toMs), y(fromMs)))}
${stalls.map(([from, to]) => box('stall', x(from), x(to), BOX.top, BOX.bottom))}
${ticks(lowest, highest).map(
  (ms) =>
    markup`<path class="rule" d="M${BOX.left} ${y(ms)}H${BOX.right}"/><text x="${BOX.left - 8}" y="${y(ms) + 4}" text-anchor="end">${signedMs(ms)}</text>`,
)}
${ticks(0, end).map((seconds) => markup`<text x="${x(seconds)}" y="${BOX.bottom + 20}" text-anchor="middle">${seconds} s</text>`)}
<path class="drift" d="${points.join('')}"/>
</svg>`;
  };
}

/** Picks four to eight round numbers in a range, to label an axis. */
function ticks(from: number, to: number): number[] {
  const power = 10 ** Math.floor(Math.log10((to - from) / 8));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => (to - from) / size <= 8)!;
  const first = Math.ceil(from / step);
  const length = Math.floor(to / step) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(6)));
}
