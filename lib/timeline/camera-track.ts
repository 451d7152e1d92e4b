import { createEase } from '../time/ease.js';
import { EPSILON } from '../time/epsilon.js';
import type { Compilation } from './compilation.js';
import type { DocumentPath } from './document-error.js';
import type { TrackOf } from './schema.js';

/** The start of a shot. */
export interface Cut {
  /** Its story time. */
  readonly at: number;
  /** The name of a camera, or null for the gameplay camera. */
  readonly camera: string | null;
  /** The object or the point in the world that the camera faces. */
  readonly lookAt: string | readonly [number, number, number] | undefined;
  /** How much of the picture is this shot's at a story time, against the shot before; undefined before the cut. */
  readonly share: (storyTime: number) => number | undefined;
  /** The story seconds that it takes to blend in. */
  readonly blend: number;
}

export function compileCuts(track: TrackOf<'camera'>, path: DocumentPath, compilation: Compilation): Cut[] {
  return track.cuts.map((cut, index) => {
    const cutPath = [...path, 'cuts', index];
    const at = compilation.seconds(cut.at, cutPath, 'at');
    const blend = compilation.seconds(cut.blend, cutPath, 'blend') ?? 0;
    const ease = createEase(cut.ease ?? 'sine-in-out');
    if (cut.camera === null && cut.lookAt !== undefined) {
      compilation.refuse(
        [...cutPath, 'lookAt'],
        cut.lookAt,
        'The game aims its own camera. Remove "lookAt", or name a camera.',
      );
    }
    compilation.reach(at + blend);
    const share = (storyTime: number): number | undefined => {
      if (storyTime + EPSILON < at) return undefined;
      return storyTime + EPSILON >= at + blend ? 1 : ease(Math.max(0, storyTime - at) / blend);
    };
    return { at, camera: cut.camera, lookAt: cut.lookAt, blend, share };
  });
}
