import type { CompiledStem, PcmAudio } from '../../core/index.js';
import { type Analysis, filesPlayedBy } from '../renderer/soundtrack.js';
import { analyseFile } from '../renderer/sources/analyse-file.js';
import { inSlices } from './time-slices.js';

const started = new WeakMap<PcmAudio, Promise<Analysis>>();
const finished = new WeakMap<PcmAudio, Analysis>();

/** Only the files of stems that are time-stretched need an analysis. */
export function filesToAnalyse(stems: readonly CompiledStem[]): Set<string> {
  return filesPlayedBy(stems.filter(({ mode }) => mode === 'stretch'));
}

/** Analyses a file for time-stretching, once. */
export function analysisOf(data: PcmAudio): Promise<Analysis> {
  if (!started.has(data)) started.set(data, inSlices(analyse(data)));
  return started.get(data)!;
}

function* analyse(data: PcmAudio): Generator<void, Analysis> {
  finished.set(data, yield* analyseFile(data));
  return finished.get(data)!;
}

/** The result of `analysisOf`, if the analysis has finished. */
export function knownAnalysis(data: PcmAudio): Analysis | undefined {
  return finished.get(data);
}
