import type { CompiledStem, PcmAudio } from '../../core/index.js';
import { type Analysis, filesPlayedBy } from '../renderer/soundtrack.js';
import { analyseFile } from '../renderer/sources/analyse-file.js';
import { inSlices } from './time-slices.js';

const surveys = new WeakMap<PcmAudio, Promise<Analysis>>();
const known = new WeakMap<PcmAudio, Analysis>();

/** The files of the stems that are stretched. */
export function filesToAnalyse(stems: readonly CompiledStem[]): Set<string> {
  return filesPlayedBy(stems.filter(({ mode }) => mode === 'stretch'));
}

/** Surveys a file once. */
export function analysisOf(data: PcmAudio): Promise<Analysis> {
  if (!surveys.has(data)) {
    const result = inSlices(analyseFile(data));
    result.then(
      (found) => known.set(data, found),
      () => undefined,
    );
    surveys.set(data, result);
  }
  return surveys.get(data)!;
}

/** The result of `analysisOf`, if it has one yet. */
export function knownAnalysis(data: PcmAudio): Analysis | undefined {
  return known.get(data);
}
