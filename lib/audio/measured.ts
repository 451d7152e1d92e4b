import type { PcmAudio } from '../dsp/signal.js';
import type { Timeline } from '../timeline/timeline.js';
import type { AudioLoader, Playable } from './load-source.js';

export interface Measured {
  /** What served the files; undefined for `fetch`. */
  readonly load: AudioLoader | undefined;
  readonly files: Map<string, Playable<PcmAudio>>;
}

/** What `loadTimeline` decoded in order to measure it, so that nothing is fetched twice. */
export const measured = /* @__PURE__ */ new WeakMap<Timeline, Measured>();
