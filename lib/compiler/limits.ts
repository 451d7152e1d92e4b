/** What no real cinematic comes near. Past these, a file is refused before it can use up the memory or the time. */

/** Of a document, or of a text file that is imported. */
export const MOST_TEXT_BYTES = 64 * 2 ** 20;
/** Objects and lists inside one another. */
export const DEEPEST_NESTING = 100;
/** The numbers, texts, lists and objects in one JSON file. */
export const MOST_VALUES = 4_000_000;
/** The cues, lines or markers in a file that is imported. */
export const MOST_IMPORTED_ITEMS = 200_000;
export const MOST_TRACKS = 20_000;
/** Of a timeline, in story seconds: as far as timecode counts. */
export const LONGEST_SECONDS = 100 * 3600;
/** Of an audio file, and of a render. */
export const LONGEST_SOUND_SECONDS = 24 * 3600;
/** The faults that are gathered in one document, and the warnings too. */
export const MOST_DIAGNOSTICS = 1000;
