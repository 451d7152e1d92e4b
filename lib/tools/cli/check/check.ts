import { OfflineRender } from '../../../audio/index.js';
import { type CinematicDocument, findRepeatedFields } from '../../../compiler/index.js';
import type { Severity, Timeline } from '../../../core/index.js';
import { tagListsOf } from '../../../formats/index.js';
import { Cinematic, type DocumentFlags } from '../document/open-and-compile.js';
import type { Progress } from '../progress.js';
import { isTooLongToMix, mixDown, TOO_LONG_TO_MIX } from '../render/mixdown.js';
import type { Report } from '../report.js';
import { count } from '../terminal.js';
import { checkFilesForClipping, MixMeter } from './clipping.js';
import { checkTargets } from './scene-targets.js';
import { peakDbOf, type Sound, soundsOf } from './measure-sounds.js';
import { formatSummary, summarise, type Summary } from './summary.js';
import { checkClipsAreHeard } from './unheard-clips.js';

/** Each language is compiled and mixed separately, so their number needs a limit. */
const MOST_LANGUAGES = 100;
const SAMPLE_RATE = 48000;

interface CheckFlags extends DocumentFlags {
  readonly strict?: boolean;
  readonly mix: boolean;
}

/** Lists every diagnostic of a document and its audio, in every language, and prints a summary of each language. */
export function check(path: string, flags: CheckFlags, progress: Progress): Promise<Report> {
  return Cinematic.use({ path }, { ...flags, allowsRemoteAudio: true }, progress, async (cinematic) => {
    const { document } = cinematic;
    const all = document ? await checkDocument(cinematic, document, flags) : [];
    const problems = cinematic.problems();
    const countOf = (wanted: Severity): number => problems.filter(({ severity }) => severity === wanted).length;
    const tally = `${count(countOf('error'), 'error')}, ${count(countOf('warning'), 'warning')}`;
    const ok = countOf('error') === 0 && !(flags.strict && countOf('warning') > 0);
    // A timeline with placeholders for invalid values is not what the author meant, so its summary would mislead.
    const summaries = problems.some(({ code }) => code === 'invalid') ? [] : all;
    return {
      ok,
      problems,
      text: summaries.map((summary) => formatSummary(summary, document?.name ?? path)).join('\n'),
      closingLine: `${path} ${ok ? 'passes' : 'fails'}${problems.length > 0 ? `: ${tally}` : ''}.`,
      data: { summaries },
    };
  });
}

async function checkDocument(cinematic: Cinematic, document: CinematicDocument, flags: CheckFlags): Promise<Summary[]> {
  const { diagnostics, recordings } = cinematic;
  for (const repeated of findRepeatedFields(cinematic.text)) diagnostics.add('warning', 'repeated-field', repeated);
  const { spoken, subtitlesOnly } = languagesToCheck(cinematic, document, flags.language);
  if (flags.language === undefined) await cinematic.load(cinematic.sources.map(({ name }) => name));

  const summaries: Summary[] = [];
  for (const language of spoken) {
    const timeline = await cinematic.compile({ language });
    if (!timeline) continue;
    // The targets are the same in every language.
    if (summaries.length === 0) await checkTargets(cinematic, document, timeline, flags.fromGame ?? []);
    await cinematic.load(timeline.audio.flatMap(({ clips }) => clips.map(({ src }) => src)));
    const sounds = soundsOf(timeline, recordings);
    checkClipsAreHeard(cinematic, timeline, sounds);
    const mixPeakDb = flags.mix ? await checkMix(cinematic, timeline, sounds) : undefined;
    summaries.push({ language, mixPeakDb, ...summarise(timeline, sounds, recordings) });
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
  { diagnostics }: Cinematic,
  document: CinematicDocument,
  only: string | undefined,
): { readonly spoken: readonly (string | undefined)[]; readonly subtitlesOnly: readonly string[] } {
  if (only !== undefined) return { spoken: [only], subtitlesOnly: [] };
  const audio = new Set(tagListsOf(document, ['audio']).flat());
  const text = new Set(tagListsOf(document, ['text']).flat());
  const spoken = new Set([document.language ?? [], ...(audio.size > 0 ? audio : text)].flat());
  if (spoken.size + text.size > 2 * MOST_LANGUAGES || spoken.size > MOST_LANGUAGES) {
    const message = `The lines are in more than ${MOST_LANGUAGES} languages. Check one at a time with --language.`;
    diagnostics.add('error', 'too-many-languages', { path: ['tracks'], message });
    return { spoken: [], subtitlesOnly: [] };
  }
  const subtitlesOnly = [...text].filter((tag) => !spoken.has(tag));
  return { spoken: spoken.size > 0 ? [...spoken] : [undefined], subtitlesOnly };
}

/** Renders the mix to look for clipping, and gives its peak in dBFS. */
async function checkMix(
  cinematic: Cinematic,
  timeline: Timeline,
  sounds: readonly Sound[],
): Promise<number | undefined> {
  const { diagnostics, recordings } = cinematic;
  if (!sounds.some(({ clips }) => clips.some(({ src }) => recordings.fileOf(src)))) return undefined;
  if (isTooLongToMix(timeline)) {
    const message = `The timeline ${TOO_LONG_TO_MIX}, so its mix is not checked.`;
    diagnostics.add('warning', 'not-mixed', { path: ['duration'], message });
    return undefined;
  }
  const meter = new MixMeter(timeline, SAMPLE_RATE);
  for (const chunk of await mixDown(new OfflineRender(timeline, SAMPLE_RATE), recordings, 'Checking the mix'))
    meter.add(chunk);
  meter.warnOfClipping(cinematic, sounds);
  return peakDbOf(meter.peak);
}
