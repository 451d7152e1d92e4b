// Readers and writers of other tools' files. The entry `twopop/formats` is `public.ts`.
export { type ByteFile, fileOf } from './audio/byte-file.js';
export { looksLikeAudio } from './audio/file-kind.js';
export { AAC_RATES, HIGHEST_CORE_RATE } from './audio/headers/aac-rates.js';
export {
  checkSampleRate,
  guessSpeakers,
  playableChannels,
  type Speaker,
  speakersOf,
  toPlayable,
} from './audio/headers/audio-data.js';
export { Fields } from './audio/headers/byte-fields.js';
export { FileHeader } from './audio/headers/file-header.js';
export type { ReadableFile } from './audio/headers/file-window.js';
export { leadingTagBytes } from './audio/headers/id3.js';
export { isAdtsAt, isMp3At, mpegRate, readMp3Tags } from './audio/headers/mpeg-header.js';
export { oggPreSkip } from './audio/headers/ogg-header.js';
export type { BatchDecoder, DecodedBlock, Packet, TrackFormat } from './audio/headers/packets.js';
export { openAudio, type OpenAudio } from './audio/open-audio.js';
export { MIXED_DOWN } from './audio/sound.js';
export { asPlainWav, type PlainFile } from './audio/wav/plain-wav.js';
export { countStrayWavBytes, isWavCutShort } from './audio/wav/wav-cut-short.js';
export { isWavAt } from './audio/wav/wav-header.js';
export { readWavLayout } from './audio/wav/wav-layout.js';
export { encodeFrames, type WavDepth, wavHeader, writeWav } from './audio/wav/write-wav.js';
export { EXPORT_FORMATS, type ExportOptions, TIME_KINDS } from './export-options.js';
export { exportTimeline } from './export-timeline.js';
export { FormatError, inFile } from './format-error.js';
export { importFrom } from './import-file.js';
export { HIGHEST, IMPORT_FORMATS, type ImportOptions, TIME_UNITS } from './import-options.js';
export { withMarkersOnFrames } from './imported-times.js';
export { type Reading, trackNameOf } from './importer.js';
export { Source, startingText } from './json/document-source.js';
export {
  byAllBut,
  byFields,
  byRole,
  bySubject,
  listNamesOf,
  pairItems,
  type Rule,
  same,
  sameContent,
  sharingItems,
  type Signature,
} from './json/pair-items.js';
export { printDocument } from './json/print-document.js';
export { adaptImport, type AdaptOptions, withoutFileLength } from './merge/adapt-import.js';
export { defaultLanguageOf, isSameLanguage, isVarietyOf, originalLanguageOf } from './merge/languages.js';
export { findTwin, withLineIds } from './merge/line-ids.js';
export { fileNameOf, fixedEndOf, remarksOnSwap, sourcesIn, type Take, withTake } from './merge/line-take.js';
export { matchTimes } from './merge/match-lines.js';
export type { MergeOptions } from './merge/merge-context.js';
export { mergeImport } from './merge/merge-import.js';
export { namedListOf, namesInTracks } from './merge/named-items.js';
export { printable } from './printable.js';
export { type Remark, Remarks } from './remarks.js';
export { decodeText, markedEncodingOf, unicodeEncodingOf } from './text/decode-text.js';
export { toSrc } from './to-src.js';
