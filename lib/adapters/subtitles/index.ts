/**
 * An overlay for the page, which shows subtitles and choices.
 *
 * @module twopop/subtitles
 */
export type { ChoiceLabels } from './choice-menu.js';
export { showSubtitles, type SubtitleOptions, type SubtitleOverlay } from './overlay.js';
