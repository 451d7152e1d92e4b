import { buildTimeMap, type DilationKey, type DilationSpan } from '../time/dilation-curve.js';
import { createEase } from '../time/ease.js';
import { EPSILON } from '../time/epsilon.js';
import type { TimeMap } from '../time/time-map.js';
import { byTime, type Compilation } from './compilation.js';
import type { CinematicDocument } from './schema.js';

/** Compiles a document's dilation curve. If it has faults, they are noted and the map is flat. */
export function compileDilation(
  entries: NonNullable<CinematicDocument['dilation']>,
  compilation: Compilation,
): TimeMap {
  const faultsBefore = compilation.problems.length;
  const keys: DilationKey[] = [];
  const spans: (DilationSpan & { index: number })[] = [];

  entries.forEach((entry, index) => {
    const path = ['dilation', index];
    if ((entry.speed === undefined) === (entry.dilation === undefined)) {
      compilation.refuse(path, entry, 'Give either "speed" or "dilation": a speed of 0.1 is a dilation of 10.');
    }
    const dilation = entry.dilation ?? 1 / (entry.speed ?? 1);
    if ('at' in entry) {
      const at = compilation.seconds(entry.at, path, 'at');
      keys.push({ at, dilation, ease: createEase(entry.ease ?? 'step') });
      compilation.reach(at);
      return;
    }

    const from = compilation.seconds(entry.from, path, 'from');
    const to = compilation.seconds(entry.to, path, 'to');
    const ramps = [entry.ramp ?? 0].flat().map((ramp) => compilation.seconds(ramp, path, 'ramp'));
    const rampIn = ramps[0]!;
    const rampOut = ramps[1] ?? rampIn;
    if (to <= from) {
      compilation.refuse(
        [...path, 'to'],
        entry.to,
        `A span must end after its start, ${entry.from}; "to" itself is not in it.`,
      );
    } else if (rampIn + rampOut > to - from + EPSILON) {
      compilation.refuse(
        [...path, 'ramp'],
        entry.ramp,
        'Both ramps lie inside the span: shorten them, or lengthen it.',
      );
    }
    spans.push({ from, to, dilation, rampIn, rampOut, ease: createEase(entry.ease ?? 'linear'), index });
    compilation.reach(to);
  });

  spans.sort((a, b) => a.from - b.from);
  spans.forEach((span, order) => {
    const earlier = spans[order - 1];
    if (earlier && span.from < earlier.to - EPSILON) {
      const fix = `It overlaps the span dilation[${earlier.index}], which ends at ${earlier.to} s. Spans may touch but not overlap.`;
      compilation.refuse(['dilation', span.index], entries[span.index], fix);
    }
  });
  return compilation.problems.length > faultsBefore ? buildTimeMap([], []) : buildTimeMap(byTime(keys), spans);
}
