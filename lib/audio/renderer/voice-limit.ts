import type { CompiledClip, CompiledStem, TimeMap } from '../../core/index.js';

/** The number of clips that can sound at once on one stem. */
export const MAX_VOICES = 32;

/** The clips that are left out because their stem is full when they start. `secondsOf` gives a file's length. */
export function clipsOverLimit(
  { mode, clips }: CompiledStem,
  map: TimeMap,
  secondsOf: (src: string) => number,
): Set<CompiledClip> {
  const over = new Set<CompiledClip>();
  if (clips.length <= MAX_VOICES) return over;
  let ends: number[] = [];
  for (const clip of [...clips].sort((a, b) => a.at - b.at)) {
    const start = mode === 'trigger' ? map.runningTime(clip.at) : clip.at;
    const length = Math.min(clip.duration ?? Infinity, clip.loop ? Infinity : secondsOf(clip.src) - clip.offset);
    ends = ends.filter((end) => end > start);
    if (ends.length < MAX_VOICES) ends.push(start + length);
    else over.add(clip);
  }
  return over;
}
