// The compiler checks a document and turns it into plain data.
export { ClipLengths } from './clip-lengths.js';
export { isRelative, round } from './compilation.js';
export { type CompileOptions, compileTimeline, compileValid } from './compile.js';
export { DOCUMENT_VERSION, fields, isByLanguage, isRecord, language, LANGUAGE_TAG, NO_SUCH_FIELD } from './fields.js';
export { filesToMeasure } from './files-to-measure.js';
export { TOO_LARGE } from './json/json-limits.js';
export { findRepeatedFields, locateProblems } from './json/json-places.js';
export { parseLenientJson } from './json/lenient-json.js';
export { parseDocument } from './json/parse-document.js';
export { Salvage } from './json/salvage.js';
export { LanguageChoice, listNames } from './languages.js';
export {
  DEEPEST_NESTING,
  LONGEST_SECONDS,
  LONGEST_SOUND_SECONDS,
  MOST_IMPORTED_ITEMS,
  MOST_PROBLEMS,
  MOST_TEXT_BYTES,
  MOST_TRACKS,
  MOST_VALUES,
} from './limits.js';
export { NamedTimes } from './relative-times.js';
export { BUILT_IN_TRACKS, type CinematicDocument, headFields } from './schema.js';
export type { SentenceDocument } from './sentence.js';
export { Placement, REVERB_STEM, type ReverbZone, type Soundscape, type StemSpace } from './spatial.js';
export type { StoredBy, TrackType } from './track-type.js';
export type { AnimationTrack } from './tracks/animation.js';
export { type AudioClip, audioTrack, type AudioTrack, isInRealTime, type Voicing } from './tracks/audio.js';
export type { Cut } from './tracks/camera.js';
export { type Dialogue, dialogueTrack, type Line } from './tracks/dialogue.js';
export type { Marker } from './tracks/marker.js';
export type { MouthTrack } from './tracks/mouth.js';
export { FORBIDDEN_STEP, type PropertyTrack } from './tracks/property.js';
export type { Wait } from './tracks/wait.js';
export { validateDocument } from './validate.js';
export { arePollyVisemes } from './viseme-sets.js';
