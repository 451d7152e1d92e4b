import type { PcmAudio, StemPlan } from '../../core/index.js';
import { filesPlayedBy, type Survey } from '../renderer/soundtrack.js';
import { survey } from '../renderer/sources/analyse-file.js';
import { inSlices } from './time-slices.js';

const surveys = new WeakMap<PcmAudio, Promise<Survey>>();
const known = new WeakMap<PcmAudio, Survey>();

/** The files of the stems that are stretched. */
export function filesToSurvey(stems: readonly StemPlan[]): Set<string> {
  return filesPlayedBy(stems.filter(({ mode }) => mode === 'stretch'));
}

/** Surveys a file once. */
export function surveyOf(data: PcmAudio): Promise<Survey> {
  if (!surveys.has(data)) {
    const result = inSlices(survey(data));
    result.then(
      (found) => known.set(data, found),
      () => undefined,
    );
    surveys.set(data, result);
  }
  return surveys.get(data)!;
}

/** The result of `surveyOf`, if it has one yet. */
export function knownSurvey(data: PcmAudio): Survey | undefined {
  return known.get(data);
}
