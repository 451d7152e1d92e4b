import type { CinematicDocument } from '../../compiler/index.js';
import { exactNumber, frameRate, snapToFrame } from '../../core/index.js';
import type { Track } from '../importer.js';

/** In seconds: one sample at 44.1 kHz. A WAV file holds its markers in whole samples, and Audacity in microseconds. */
const ROUNDING = 1 / 44_100;

/**
 * Moves each imported marker that misses a frame only by its file's rounding onto that frame. Without this, a marker
 * at 4.166667 s would be reached on frame 251 at 60 fps, and not on frame 250.
 */
export function withMarkersOnFrames(document: CinematicDocument, fps: number | undefined): CinematicDocument {
  if (fps === undefined || !document.tracks) return document;
  const snap = (seconds: number): number => snapToFrame(seconds, frameRate(fps), ROUNDING);
  const tracks = document.tracks.map((track): Track => {
    if (track.type !== 'marker') return track;
    const markers = track.markers.map((marker) => {
      // An importer writes every time as plain seconds.
      const { at, duration } = marker as { at: number; duration?: number };
      const length = duration === undefined ? 0 : exactNumber(snap(at + duration) - snap(at));
      return { ...marker, at: exactNumber(snap(at)), ...(length > 0 && { duration: length }) };
    });
    return { ...track, markers };
  });
  return { ...document, tracks };
}
