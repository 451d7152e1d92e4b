import { type DilationSegment, EPSILON, MAX_DILATION, MIN_DILATION, TimeMap } from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import { round } from '../times.js';
import type { ShotClip } from '../tracks/sequence.js';
import { useOf } from './shot-use.js';

/** Multiplies a document's dilation by that of each of its shots. */
export function withShotDilation(own: TimeMap, clips: readonly ShotClip[], compilation: Compilation): TimeMap {
  /** Each says that one curve follows a new segment from its `from` on. The document's own curve has no clip. */
  const changes: { clip: ShotClip | undefined; segment: DilationSegment }[] = clips.flatMap((clip) => {
    const { map } = compilation.shot(clip.src);
    const { from, to, shift } = useOf(clip, compilation);
    if (!(to - from > EPSILON) || !map.isDilated(from, to)) return [];
    const after = { from: to + shift, dilation: 1, growth: 0 };
    return [...map.segmentsIn(from, to, shift), after].map((segment) => ({ clip, segment }));
  });
  if (changes.length === 0) return own;
  for (const segment of own.segments) changes.push({ clip: undefined, segment });
  changes.sort((a, b) => a.segment.from - b.segment.from);

  const segments: DilationSegment[] = [];
  const current = new Map<ShotClip | undefined, DilationSegment>();
  const productAt = (time: number): DilationSegment => {
    const product = { from: time, dilation: 1, growth: 0 };
    for (const { from, dilation, growth } of current.values()) {
      product.dilation *= dilation * Math.exp(growth * (time - from));
      product.growth += growth;
    }
    const clip = [...current.keys()].find((key) => key !== undefined);
    if (clip && (product.dilation > MAX_DILATION ** 2 * 1.001 || product.dilation < MIN_DILATION ** 2 / 1.001)) {
      const fix = `Its speed times the speed around it is outside the range from 1/${MAX_DILATION ** 2} to ${MIN_DILATION ** -2}, at ${round(time)} s. Bring one of them nearer to 1.`;
      compilation.refuse([...clip.path, 'src'], clip.src, fix);
    }
    return product;
  };
  for (const [index, { clip, segment }] of changes.entries()) {
    if (segment.dilation === 1 && segment.growth === 0) current.delete(clip);
    else current.set(clip, segment);
    const next = changes[index + 1]?.segment.from ?? Infinity;
    if (next - segment.from > EPSILON) segments.push(productAt(segments.length === 0 ? 0 : segment.from));
  }
  return new TimeMap(segments);
}
