import type { PropertyTrack, TrackBinder } from '../../core/index.js';

/** A track with no keys compiles to undefined. */
export const propertyBinder: TrackBinder<PropertyTrack | undefined> = {
  type: 'property',
  bind: (track, context) => track && context.bindKeys(track),
};
