// Readers and writers of other tools' files. The entry `twopop/formats` is `public.ts`.
export { type ByteFile, fileOf, viewOf } from './audio/byte-file.js';
export type { BatchDecoder, DecodedBlock, Packet, TrackFormat } from './audio/decoders/track-format.js';
export { looksLikeAudio } from './audio/file-kind.js';
export { openAudio, type OpenAudio } from './audio/open-audio.js';
export { openWavStream } from './audio/wav/read-wav.js';
export { encodeFrames, type WavDepth, wavHeader, writeWav } from './audio/wav/write-wav.js';
export { EXPORT_FORMATS, type ExportOptions, TIME_KINDS } from './export-options.js';
export { exportTimeline } from './export-timeline.js';
export { FormatError, inFile } from './format-error.js';
export { importFrom } from './import-file.js';
export { HIGHEST, IMPORT_FORMATS, type ImportOptions, TIME_UNITS, TIMELINE_START } from './import-options.js';
export { withMarkersOnFrames } from './retime-tracks.js';
export { type ImportedDocument, trackNameOf } from './importer.js';
export { DocumentSource, startingText } from './json/document-source.js';
export {
  byAllBut,
  byFields,
  byRole,
  listNamesOf,
  pairItems,
  type Rule,
  pairBy,
  sameContent,
  sharingItems,
} from './json/pair-items.js';
export { printDocument } from './json/print-document.js';
export { adaptImport, type AdaptOptions, withoutFileLength } from './merge/apply-import-options.js';
export { defaultLanguageOf, isSameLanguage, isVarietyOf, originalLanguageOf, tagListsOf } from './merge/languages.js';
export { clipsIn, sourcesIn } from './merge/line-clips.js';
export { findEqualTrack, withLineAndShotIds } from './merge/generate-line-ids.js';
export {
  fileNameOf,
  fixedEndOf,
  type LineWithTake,
  remarksOnSwap,
  type Take,
  withTake,
} from './merge/set-line-recording.js';
export { matchTimes } from './merge/match-subtitles-to-lines.js';
export type { MergeOptions } from './merge/merge-context.js';
export { mergeImport } from './merge/merge-import.js';
export { namedListOf, namesInTracks } from './merge/line-and-marker-names.js';
export { printable } from './quote-for-messages.js';
export { type Remark, Remarks } from './remarks.js';
export { decodeText, decodeUtf8 } from './text/decode-text.js';
export type { DecodedText } from './text/other-encodings.js';
export { toSrc } from './path-to-src.js';
