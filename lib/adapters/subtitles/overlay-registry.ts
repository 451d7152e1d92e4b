/**
 * Remembers the overlays that `showSubtitles` has made, so that the QA tools can draw the same subtitles in a video.
 */
import type { Director, Line } from '../../index.js';

/** An overlay's element, and the name that it shows before a line, if any. */
interface RegisteredOverlay {
  readonly element: HTMLElement;
  readonly nameOf: (line: Line) => string | undefined;
}

/** Undefined until the page first calls `showSubtitles`. */
let overlays: WeakMap<Director, RegisteredOverlay[]> | undefined;

export function registerOverlay(director: Director, overlay: RegisteredOverlay): void {
  overlays ??= new WeakMap();
  const others = overlays.get(director)?.filter(({ element }) => element.parentNode) ?? [];
  overlays.set(director, [...others, overlay]);
}

/** A director's overlays, including hidden ones. Undefined if the page has never called `showSubtitles`. */
export function overlaysOf(director: Director): readonly RegisteredOverlay[] | undefined {
  return overlays && (overlays.get(director) ?? []);
}
