import { OfflineRender } from '../../../audio/index.js';
import { type CinematicDocument, findRepeatedFields, isByLanguage } from '../../../compiler/index.js';
import type { Severity } from '../../../core/index.js';
import { tagListsOf } from '../../../formats/index.js';
import { type Path, wholePath } from '../../../runtime/index.js';
import { Cinematic, type DocumentFlags } from '../document/open-and-compile.js';
import type { Progress } from '../progress.js';
import { isTooLongToMix, mixDown, TOO_LONG_TO_MIX } from '../render/mixdown.js';
import type { Report } from '../report.js';
import { count } from '../terminal.js';
import { checkFilesForClipping, MixMeter } from './clipping.js';
import { coveringChoices } from './covering-paths.js';
import { checkTargets } from './scene-targets.js';
import { peakDbOf } from './measure-sounds.js';
import { formatSummary, summarise, type Summary } from './summary.js';
import { checkClipsAlong, checkSilentClips } from './unheard-clips.js';

/** Each language is compiled and mixed separately, so their number needs a limit. */
const MOST_LANGUAGES = 100;
/** Each path is mixed separately too. */
const MOST_PATHS = 100;
const SAMPLE_RATE = 48000;

interface CheckFlags extends DocumentFlags {
  readonly strict?: boolean;
  readonly mix: boolean;
}

/** Lists every diagnostic of a document, its shots and its audio, in every language, and prints a summary of each language. */
export function check(path: string, flags: CheckFlags, progress: Progress): Promise<Report> {
  return Cinematic.use(
    { path },
    { ...flags, allowsRemoteAudio: true, refusesEndlessLoops: true },
    progress,
    async (cinematic) => {
      const { document } = cinematic;
      const all = document ? await checkDocument(cinematic, document, flags) : [];
      const problems = cinematic.problems();
      const countOf = (wanted: Severity): number => problems.filter(({ severity }) => severity === wanted).length;
      const tally = `${count(countOf('error'), 'error')}, ${count(countOf('warning'), 'warning')}`;
      const ok = countOf('error') === 0 && !(flags.strict && countOf('warning') > 0);
      // A timeline with placeholders for invalid values is not what the author meant, so its summary would mislead.
      const summaries = problems.some(({ code }) => code === 'invalid' || code === 'missing-shot') ? [] : all;
      return {
        ok,
        problems,
        text: summaries.map((summary) => formatSummary(summary, document?.name ?? path)).join('\n'),
        closingLine: `${path} ${ok ? 'passes' : 'fails'}${problems.length > 0 ? `: ${tally}` : ''}.`,
        data: { summaries },
      };
    },
  );
}

async function checkDocument(cinematic: Cinematic, document: CinematicDocument, flags: CheckFlags): Promise<Summary[]> {
  const { diagnostics, recordings } = cinematic;
  for (const repeated of findRepeatedFields(cinematic.text)) diagnostics.add('warning', 'repeated-field', repeated);
  for (const [file, text] of cinematic.shots.texts)
    for (const repeated of findRepeatedFields(text))
      diagnostics.add('warning', 'repeated-field', { ...repeated, file });
  const { spoken, subtitlesOnly } = languagesToCheck(cinematic, document, flags.language);
  if (flags.language === undefined) await cinematic.load(cinematic.sources.map(({ name }) => name));

  const summaries: Summary[] = [];
  for (const language of spoken) {
    const timeline = await cinematic.compile({ language });
    if (!timeline) continue;
    // The targets are the same in every language.
    if (summaries.length === 0) await checkTargets(cinematic, timeline, flags.fromGame ?? []);
    await cinematic.load(timeline.audio.flatMap(({ clips }) => clips.map(({ src }) => src)));
    checkSilentClips(cinematic, timeline);
    const covering = coveringChoices(timeline);
    if (covering.length > MOST_PATHS) {
      const message = `It takes ${covering.length} paths to play every branch, and the sound of only the first ${MOST_PATHS} is checked. Split the cinematic, or check another path with render --choose.`;
      diagnostics.add('warning', 'not-mixed', { path: ['tracks'], message });
    }
    const paths = covering.slice(0, MOST_PATHS).map((choices) => wholePath(timeline, choices));
    for (const path of paths) checkClipsAlong(cinematic, path);
    const mixPeakDb = flags.mix ? await checkMixes(cinematic, paths) : undefined;
    summaries.push({ language, mixPeakDb, ...summarise(timeline, paths, recordings) });
  }
  for (const subtitleLanguage of subtitlesOnly) await cinematic.compile({ language: spoken[0], subtitleLanguage });
  checkFilesForClipping(cinematic);
  return summaries;
}

/**
 * Lists the languages to check. A spoken language affects the times of the lines, so it gets the full check. If no
 * recording has a language, the languages of the text count as spoken.
 */
function languagesToCheck(
  { diagnostics, files }: Cinematic,
  document: CinematicDocument,
  only: string | undefined,
): { readonly spoken: readonly (string | undefined)[]; readonly subtitlesOnly: readonly string[] } {
  if (only !== undefined) return { spoken: [only], subtitlesOnly: [] };
  const audio = new Set(files.flatMap((file) => tagListsOf(file.document, ['audio']).flat()));
  const text = new Set(
    files.flatMap((file) => [...tagListsOf(file.document, ['text']).flat(), ...tagsOfChoices(file.document)]),
  );
  const spoken = new Set([document.language ?? [], ...(audio.size > 0 ? audio : text)].flat());
  if (spoken.size + text.size > 2 * MOST_LANGUAGES || spoken.size > MOST_LANGUAGES) {
    const message = `The lines are in more than ${MOST_LANGUAGES} languages. Check one at a time with --language.`;
    diagnostics.add('error', 'too-many-languages', { path: ['tracks'], message });
    return { spoken: [], subtitlesOnly: [] };
  }
  const subtitlesOnly = [...text].filter((tag) => !spoken.has(tag));
  return { spoken: spoken.size > 0 ? [...spoken] : [undefined], subtitlesOnly };
}

function tagsOfChoices({ tracks = [] }: CinematicDocument): string[] {
  return tracks
    .flatMap((track) => (track.type === 'wait' ? track.waits : []))
    .flatMap(({ choices = [] }) => choices.flatMap(({ text }) => (isByLanguage(text) ? Object.keys(text!) : [])));
}

/** Renders the mix of each path to look for clipping, and gives the highest peak in dBFS. */
async function checkMixes(cinematic: Cinematic, paths: readonly Path[]): Promise<number | undefined> {
  const { diagnostics, recordings } = cinematic;
  const reported = new Set<string>();
  let peak = 0;
  for (const [index, path] of paths.entries()) {
    const { timeline } = path;
    if (!timeline.audio.some(({ clips }) => clips.some(({ src }) => recordings.fileOf(src)))) continue;
    if (isTooLongToMix(timeline)) {
      const message = `The timeline ${TOO_LONG_TO_MIX}, so its mix is not checked.`;
      diagnostics.add('warning', 'not-mixed', { path: ['duration'], message });
      return undefined;
    }
    const label = `Checking the mix${paths.length > 1 ? ` of path ${index + 1} of ${paths.length}` : ''}`;
    const meter = new MixMeter(path, SAMPLE_RATE);
    for (const chunk of await mixDown(new OfflineRender(timeline, SAMPLE_RATE), recordings, label)) meter.add(chunk);
    meter.warnOfClipping(cinematic, reported);
    peak = Math.max(peak, meter.peak);
  }
  return peakDbOf(peak);
}
