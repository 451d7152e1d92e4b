import type { AudioData, StemPlan, Survey } from '../mixer/soundtrack.js';
import { survey } from '../mixer/survey.js';

/** The most of a frame that surveying takes at a time. */
const SLICE_MS = 2;

const surveys = new WeakMap<AudioData, Promise<Survey>>();
const known = new WeakMap<AudioData, Survey>();
let queue: Promise<unknown> = Promise.resolve();

/** The files of the stems that are stretched. */
export function filesToSurvey(stems: readonly StemPlan[]): Set<string> {
  return new Set(stems.flatMap((stem) => (stem.mode === 'stretch' ? stem.clips.map((clip) => clip.src) : [])));
}

/** Surveys a file once, in slices short enough not to hold up a frame. Files take turns, or their slices would add up. */
export function surveyOf(data: AudioData): Promise<Survey> {
  if (!surveys.has(data)) {
    const result = queue.then(() => inSlices(survey(data)));
    queue = result.then(
      (found) => void known.set(data, found),
      () => undefined,
    );
    surveys.set(data, result);
  }
  return surveys.get(data)!;
}

/** The result of `surveyOf`, if it has one yet. */
export function knownSurvey(data: AudioData): Survey | undefined {
  return known.get(data);
}

async function inSlices<Result>(work: Generator<void, Result>): Promise<Result> {
  // A message, unlike a timer, is not slowed to one a second in a hidden tab.
  const { port1, port2 } = new MessageChannel();
  try {
    for (let sliceEnd = Date.now() + SLICE_MS; ;) {
      const step = work.next();
      if (step.done) return step.value;
      if (Date.now() < sliceEnd) continue;
      await new Promise((resolve) => {
        port1.onmessage = resolve;
        port2.postMessage(0);
      });
      sliceEnd = Date.now() + SLICE_MS;
    }
  } finally {
    port1.close();
  }
}
