/**
 * Readers and writers of other tools' files, the same in Node and in a browser.
 *
 * @module twopop/formats
 */
export type { PcmAudio } from '../core/index.js';
export { type DecodedAudio, readAudio, type ReadAudioOptions } from './audio/read-audio.js';
export { type WavDepth, writeWav, type WriteWavOptions } from './audio/wav/write-wav.js';
export type { ExportOptions } from './export-options.js';
export { type Exported, exportTimeline } from './export-timeline.js';
export { FormatError } from './format-error.js';
export { type Imported, importFile } from './import-file.js';
export type { ImportFormat, ImportOptions } from './import-options.js';
export type { Remark } from './remarks.js';
