/**
 * A subtitle overlay for the page.
 *
 * @module twopop/subtitles
 */
export { showSubtitles, type SubtitleOptions, type SubtitleOverlay } from './overlay.js';
