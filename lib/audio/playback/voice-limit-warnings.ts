import type { PcmAudio, Timeline, Warning } from '../../core/index.js';
import { clipsOverLimit, MAX_VOICES } from '../renderer/voice-limit.js';
import { secondsOf, type Stream } from '../streaming/stream.js';

/** Returns a warning for each stem on which more clips overlap than can sound at once. */
export function voiceLimitWarnings(
  { audio, map }: Pick<Timeline, 'audio' | 'map'>,
  files: ReadonlyMap<string, { readonly source?: PcmAudio | Stream }>,
): Warning[] {
  const lengthOf = (src: string): number => {
    const source = files.get(src)?.source;
    return source ? secondsOf(source) : 0;
  };
  return audio.flatMap((track) => {
    const [first, ...rest] = clipsOverLimit(track, map, lengthOf);
    if (!first) return [];
    const others = rest.length > 0 ? ` and ${rest.length} more are` : ' is';
    const message = `More than ${MAX_VOICES} clips sound at once on "${track.name}", so "${first.src}" at ${first.at} s${others} left out. Shorten them, or move some to another track.`;
    return { code: 'too-many-voices', message };
  });
}
