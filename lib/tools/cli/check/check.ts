import { OfflineRender } from '../../../audio/index.js';
import { type CinematicDocument, findRepeatedFields } from '../../../compiler/index.js';
import type { Timeline } from '../../../core/index.js';
import { Cinematic, type DocumentFlags } from '../document/cinematic.js';
import { languagesIn } from '../document/document-parts.js';
import type { Severity } from '../document/findings.js';
import type { Progress } from '../progress.js';
import { isTooLongToMix, mixDown, TOO_LONG_TO_MIX } from '../render/mixdown.js';
import type { Report } from '../report.js';
import { count } from '../terminal.js';
import { checkClips, checkFiles, reportOverloads } from './audio-checks.js';
import { decibelsOf, tenths } from './decibels.js';
import { OverloadWatch } from './overloads.js';
import { type Sound, SoundLevels, soundsOf } from './sounds.js';
import { formatSummary, summarise, type Summary } from './summary.js';
import { checkTargets } from './target-checks.js';

/** Each is compiled, and perhaps mixed. */
const MOST_LANGUAGES = 100;
const SAMPLE_RATE = 48000;

export interface CheckFlags extends DocumentFlags {
  readonly strict?: boolean;
  readonly mix: boolean;
}

/** Finds every problem of a document and its audio, in every language, and sums it up. */
export function check(path: string, flags: CheckFlags, progress: Progress): Promise<Report> {
  return Cinematic.use({ path }, flags, progress, async (cinematic) => {
    const summaries = cinematic.document ? await examine(cinematic, cinematic.document, flags, progress) : [];
    const problems = cinematic.problems();
    const countOf = (severity: Severity): number => problems.filter((found) => found.severity === severity).length;
    const tally = `${count(countOf('error'), 'error')}, ${count(countOf('warning'), 'warning')}`;
    const ok = countOf('error') === 0 && !(flags.strict && countOf('warning') > 0);
    // With stand-ins in it, the timeline is not the one that was meant.
    const shown = problems.some(({ code }) => code === 'invalid') ? [] : summaries;
    return {
      ok,
      problems,
      text: shown.map((summary) => formatSummary(summary, cinematic.document?.name ?? path)).join('\n'),
      closingLine: `${path} ${ok ? 'passes' : 'fails'}${problems.length > 0 ? `: ${tally}` : ''}.`,
      data: { summaries: shown },
    };
  });
}

async function examine(
  cinematic: Cinematic,
  document: CinematicDocument,
  flags: CheckFlags,
  progress: Progress,
): Promise<Summary[]> {
  for (const repeated of findRepeatedFields(cinematic.text))
    cinematic.findings.add('warning', 'repeated-field', repeated);
  const { spoken, written } = languagesOf(cinematic, document, flags.language);
  const everyFile = cinematic.sources.map(({ name }) => name);
  if (flags.language === undefined) await cinematic.load(everyFile, 'warning');

  const levels = new SoundLevels(cinematic.recordings);
  const summaries: Summary[] = [];
  for (const language of spoken) {
    const timeline = await cinematic.compile({ language }, 'warning');
    if (!timeline) continue;
    // The targets are the same in every language.
    if (summaries.length === 0) await checkTargets(cinematic, document, timeline, flags.fromGame ?? []);
    await cinematic.load(
      timeline.audio.flatMap(({ clips }) => clips.map(({ src }) => src)),
      'warning',
    );
    const sounds = soundsOf(timeline, cinematic.recordings);
    checkClips(cinematic, timeline, sounds, levels);
    const mixPeakDb = flags.mix ? await checkMix(cinematic, timeline, sounds, progress) : undefined;
    summaries.push(summarise(timeline, sounds, levels, { language, mixPeakDb }));
  }
  for (const subtitleLanguage of written) await cinematic.compile({ language: spoken[0], subtitleLanguage }, 'warning');
  checkFiles(cinematic);
  return summaries;
}

/** Those that time the scene, and those that only its subtitles have. */
function languagesOf(
  cinematic: Cinematic,
  document: CinematicDocument,
  only: string | undefined,
): { readonly spoken: readonly (string | undefined)[]; readonly written: readonly string[] } {
  if (only !== undefined) return { spoken: [only], written: [] };
  const [audio, text] = [languagesIn(document, 'audio'), languagesIn(document, 'text')];
  const spoken = new Set([document.language ?? [], ...(audio.size > 0 ? audio : text)].flat());
  if (spoken.size + text.size > 2 * MOST_LANGUAGES || spoken.size > MOST_LANGUAGES) {
    const message = `The lines are in more than ${MOST_LANGUAGES} languages. Check one at a time with --language.`;
    cinematic.findings.add('error', 'too-many-languages', { path: ['tracks'], message });
    return { spoken: [], written: [] };
  }
  return { spoken: spoken.size > 0 ? [...spoken] : [undefined], written: [...text].filter((tag) => !spoken.has(tag)) };
}

/** Gives the mix's peak. */
async function checkMix(
  cinematic: Cinematic,
  timeline: Timeline,
  sounds: readonly Sound[],
  progress: Progress,
): Promise<number | undefined> {
  const heard = sounds.filter(({ clips }) => clips.some(({ src }) => cinematic.recordings.fileOf(src)));
  if (heard.length === 0) return undefined;
  if (isTooLongToMix(timeline)) {
    const message = `The timeline ${TOO_LONG_TO_MIX}, so its mix is not checked.`;
    cinematic.findings.add('warning', 'not-mixed', { path: ['duration'], message });
    return undefined;
  }
  const render = new OfflineRender(timeline, SAMPLE_RATE);
  const watch = new OverloadWatch();
  for (const chunk of await mixDown(render, cinematic.recordings, progress, { label: 'Checking the mix' }))
    watch.add(chunk);
  reportOverloads(cinematic, timeline, render, watch.overloads, sounds);
  return tenths(decibelsOf(watch.peak));
}
