/** Which subtitles the page is showing, so that a video can show the same. */
import type { Director } from '../../index.js';

/** One result of `showSubtitles`. */
export interface ShownSubtitles {
  readonly element: HTMLElement;
  readonly speakers: boolean;
}

/** Undefined until the page first calls `showSubtitles`. */
let overlays: WeakMap<Director, ShownSubtitles[]> | undefined;

export function noteSubtitles(director: Director, overlay: ShownSubtitles): void {
  overlays ??= new WeakMap();
  const others = overlays.get(director)?.filter(({ element }) => element.parentNode) ?? [];
  overlays.set(director, [...others, overlay]);
}

/** The director's overlays, visible or not. Undefined on a page that does not use `showSubtitles`. */
export function subtitlesOf(director: Director): readonly ShownSubtitles[] | undefined {
  return overlays && (overlays.get(director) ?? []);
}
