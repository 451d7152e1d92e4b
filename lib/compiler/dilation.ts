import * as v from 'valibot';
import {
  buildTimeMap,
  createEase,
  type DilationKey,
  type DilationSpan,
  EPSILON,
  isRecord,
  type Landmark,
  MAX_DILATION,
  MIN_DILATION,
  type TimeMap,
} from '../core/index.js';
import type { Compilation } from './compilation.js';
import { ease, either, fields, list, NO_REVERSE, time, within } from './fields.js';
import { byTime, isRelative, round } from './times.js';

const pace = {
  speed: v.optional(within(1 / MAX_DILATION, 1 / MIN_DILATION, `Write a speed from 0.0625 to 4. ${NO_REVERSE}`)),
  dilation: v.optional(within(MIN_DILATION, MAX_DILATION, `Write a length factor from 0.25 to 16. ${NO_REVERSE}`)),
  ease,
};

const spanSchema = fields({
  from: time,
  to: time,
  ramp: v.optional(either(Array.isArray, v.strictTuple([time, time], 'Write one time, or two: [in, out].'), time)),
  ...pace,
});

export const dilationSchema = list(
  either((input) => isRecord(input) && 'at' in input, fields({ at: time, ...pace }), spanSchema),
);

interface PlacedSpan extends DilationSpan {
  readonly index: number;
  readonly entry: v.InferOutput<typeof spanSchema>;
}

/**
 * Compiles a document's dilation curve. `landmarks` lists the spans whose times are relative to a line or a marker.
 * `adjustKeys` is given the keys in order of time. After an error, the map has no slow motion.
 */
export function compileDilation(
  entries: v.InferOutput<typeof dilationSchema>,
  compilation: Compilation,
  adjustKeys: (keys: readonly DilationKey[]) => DilationKey[],
): { map: TimeMap; landmarks: Landmark[] } {
  const landmarks: Landmark[] = [];
  const keys: DilationKey[] = [];
  const spans: PlacedSpan[] = [];
  const times = compilation.times(
    entries.map((entry) => ('at' in entry ? entry : undefined)),
    ['dilation'],
  );

  entries.forEach((entry, index) => {
    const path = ['dilation', index];
    if ((entry.speed === undefined) === (entry.dilation === undefined)) {
      compilation.refuse(path, entry, 'Give either "speed" or "dilation": a speed of 0.1 is a dilation of 10.');
    }
    const dilation = entry.dilation ?? 1 / (entry.speed ?? 1);
    if ('at' in entry) {
      keys.push({ at: times[index]!, dilation, ease: createEase(entry.ease ?? 'step') });
      compilation.reach(times[index]!);
      return;
    }

    const from = compilation.time(entry.from, [...path, 'from']);
    const to = compilation.time(entry.to, [...path, 'to']);
    const [rampIn = 0, rampOut = rampIn] = [entry.ramp ?? 0]
      .flat()
      .map((ramp) => compilation.length(ramp, [...path, 'ramp']));
    const ends = [entry.from, entry.to];
    if (to <= from) {
      const fix = `A span must end after its start, ${entry.from}; "to" itself is not in it.`;
      compilation.conflict(ends, [...path, 'to'], entry.to, fix, 'The span is left out.');
      return;
    }
    if (rampIn + rampOut > to - from + EPSILON) {
      const fix = `Both ramps lie inside the span from ${entry.from} to ${entry.to}: shorten them, or lengthen it.`;
      compilation.conflict(ends, [...path, 'ramp'], entry.ramp, fix, 'They are shortened to fit.');
    }
    spans.push({ from, to, dilation, rampIn, rampOut, ease: createEase(entry.ease ?? 'linear'), index, entry });
    compilation.reach(to);
    if (ends.some(isRelative)) landmarks.push({ kind: 'span', key: ends.join(' '), at: from, end: to });
  });

  const apart = keepApart(spans, compilation);
  const map = compilation.hasErrors ? buildTimeMap([], []) : buildTimeMap(adjustKeys(byTime(keys)), apart);
  return { map, landmarks };
}

function keepApart(spans: PlacedSpan[], compilation: Compilation): DilationSpan[] {
  const apart: PlacedSpan[] = [];
  for (const span of spans.sort((a, b) => a.from - b.from)) {
    const earlier = apart.at(-1);
    let { from } = span;
    if (earlier && from < earlier.to - EPSILON) {
      const fix = `It overlaps the span that ends at ${round(earlier.to)} s. Spans may touch but not overlap.`;
      const ends = [span.entry.from, earlier.entry.to];
      compilation.conflict(
        ends,
        ['dilation', span.index],
        span.entry,
        fix,
        'It starts when that one is over.',
        ` The other span is dilation[${earlier.index}].`,
      );
      from = earlier.to;
    }
    if (span.to <= from) continue;
    const squeeze = Math.min(1, (span.to - from) / (span.rampIn + span.rampOut));
    apart.push({ ...span, from, rampIn: span.rampIn * squeeze, rampOut: span.rampOut * squeeze });
  }
  return apart;
}
