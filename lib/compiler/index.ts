// The compiler checks a document and turns it into plain data.
export { ClipLengths } from './clip-lengths.js';
export { compileTimeline, compileValid } from './compile.js';
export { DOCUMENT_VERSION, fields, isByLanguage, language, LANGUAGE_FIX, LANGUAGE_TAG } from './fields.js';
export { filesToMeasure } from './files-to-measure.js';
export {
  fieldOf,
  type Fields,
  giveId,
  idOf,
  isRewritten,
  isSame,
  isSameInAnyOrder,
  listAt,
  recordsAt,
  revise,
  reviseAt,
  rewrite,
  textAt,
  valueAt,
} from './json/immutable-json.js';
export { TOO_LARGE } from './json/json-limits.js';
export { findRepeatedFields, locateProblems } from './json/json-places.js';
export { parseLenientJson } from './json/lenient-json.js';
export { parseDocument } from './json/parse-document.js';
export { ErrorRecovery } from './json/error-recovery.js';
export { LanguageChoice, listNames } from './languages.js';
export {
  DEEPEST_NESTING,
  LONGEST_SECONDS,
  LONGEST_SOUND_SECONDS,
  MOST_DIAGNOSTICS,
  MOST_IMPORTED_ITEMS,
  MOST_SHOT_FILES,
  MOST_TEXT_BYTES,
  MOST_TRACKS,
  MOST_VALUES,
} from './limits.js';
export type { CompileOptions } from './options.js';
export { NamedTimes } from './relative-times.js';
export { BUILT_IN_TRACKS, type CinematicDocument, headFields } from './schema.js';
export { type DocumentFile, gatherShots } from './shots/gather-shots.js';
export { loadShots, shotClipsOf } from './shots/load-shots.js';
export { srcFrom } from './shots/shot-src.js';
export { arePollyVisemes } from './sound/viseme-sets.js';
export { isRelative, round } from './times.js';
export type { StoredBy, TrackContext, TrackType } from './track-type.js';
export type { ShotClip } from './tracks/sequence.js';
export { validateDocument } from './validate.js';
