import type { Soundtrack } from '../mixer/soundtrack.js';
import type { Timeline } from '../timeline/timeline.js';

/** What the renderer needs of a timeline, with no files and no AudioParams. */
export function toSoundtrack({ duration, map, rtpcs }: Timeline, stems: Timeline['audio']): Soundtrack {
  return { duration, segments: map.segments, stems, rtpcs, params: [], sources: new Map() };
}
