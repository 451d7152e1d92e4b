import { EPSILON, type TimeMap } from '../../core/index.js';
import { Clip } from './clip.js';
import type { Score } from './soundtrack.js';
import type { SoundFile } from './sources/sound-file.js';
import { clipsOverLimit } from './voice-limit.js';

/** Places the clips of one stem whose files have arrived. Those of `before` that have not changed are used again. */
export function placeClips(
  { duration, stems }: Score,
  stem: number,
  files: ReadonlyMap<string, SoundFile>,
  map: TimeMap,
  sampleRate: number,
  before: readonly Clip[] = [],
): Clip[] {
  const { mode, content, clips: plans } = stems[stem]!;
  const over = clipsOverLimit(stems[stem]!, map, (src) => {
    const file = files.get(src);
    return file ? file.length / file.sampleRate : 0;
  });
  const runningDuration = map.runningTime(duration);
  const end = mode === 'realtime' ? runningDuration : duration;
  const known = new Map(before.map((clip) => [clip.index, clip]));
  const clips: Clip[] = [];
  plans.forEach((plan, index) => {
    const file = files.get(plan.src);
    if (!file || plan.at >= end - EPSILON || over.has(plan)) return;
    // A fade-out is meant to be heard, so a clip with one ends with the timeline at the latest.
    let openEnd = plan.duration === undefined && plan.fadeOut > 0 ? end : Infinity;
    if (mode === 'trigger' && openEnd < Infinity) openEnd = plan.at + runningDuration - map.runningTime(plan.at);
    const old = known.get(index);
    const isSame = old?.plan === plan && old.file === file && old.openEnd === openEnd;
    clips.push(isSame ? old : new Clip(index, plan, file, content, sampleRate, openEnd));
  });
  return clips;
}
