import type { Compilation } from './compilation.js';
import type { DocumentPath } from './document-error.js';
import type { TrackOf } from './schema.js';

/** A named instant that the game is told of. */
export interface Cue {
  /** What the game knows it by. */
  readonly name: string;
  /** Its story time. */
  readonly at: number;
  /** A moment fires when it is played through. A state also fires when it is skipped. */
  readonly kind: 'moment' | 'state';
  /** Whatever the document attached to it. */
  readonly data: unknown;
}

export function compileCues(track: TrackOf<'cue'>, path: DocumentPath, compilation: Compilation): Cue[] {
  return track.cues.map(({ name, at: time, kind = 'moment', data }, index) => {
    const at = compilation.seconds(time, [...path, 'cues', index], 'at');
    compilation.reach(at);
    return { name, at, kind, data };
  });
}
