/**
 * A subtitle overlay for the page.
 *
 * @module twopop/subtitles
 */
export {};
