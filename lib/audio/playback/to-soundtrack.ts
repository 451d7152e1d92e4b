import type { Timeline } from '../../core/index.js';
import type { Soundtrack } from '../renderer/soundtrack.js';
import { renderedClip } from './clip-variants.js';

/** What the renderer needs of a timeline, with no files and no AudioParams. */
export function toSoundtrack({ duration, map, rtpcs, waits }: Timeline, tracks: Timeline['audio']): Soundtrack {
  const stems = tracks.map(({ content, mode, clips }) => ({ content, mode, clips: clips.map(renderedClip) }));
  return { duration, segments: map.segments, hasWaits: waits.length > 0, stems, rtpcs, params: [], sources: new Map() };
}
