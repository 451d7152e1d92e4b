/** Limits that no real cinematic comes near. A file past them is refused before it can use up memory or time. */

/** The size of a document, or of an imported text file. */
export const MOST_TEXT_BYTES = 64 * 2 ** 20;
/** The depth of objects and lists inside one another. */
export const DEEPEST_NESTING = 100;
/** The numbers, texts, lists and objects in one JSON file. */
export const MOST_VALUES = 4_000_000;
/** The cues, lines or markers in a file that is imported. */
export const MOST_IMPORTED_ITEMS = 200_000;
/** The tracks of a document and of its shots. A shot's tracks count each time that the shot is used. */
export const MOST_TRACKS = 20_000;
/** The keys, clips, cues and other items of all shots, counted in the same way. */
export const MOST_SHOT_ITEMS = 2_000_000;
/** The same items, each counted once for every shot that it is inside. */
export const MOST_SHOT_COPIES = 4 * MOST_SHOT_ITEMS;
/** The different documents that one cinematic uses as shots. */
export const MOST_SHOT_FILES = 5000;
/** The depth of shots inside one another. */
export const DEEPEST_SHOTS = 100;
/** The length of a timeline in story seconds, which is as far as timecode counts. */
export const LONGEST_SECONDS = 100 * 3600;
/** The length of an audio file, and of a render. */
export const LONGEST_SOUND_SECONDS = 24 * 3600;
/** The number of errors that are collected for one document, and also the number of warnings. */
export const MOST_DIAGNOSTICS = 1000;
