import {
  analyseFile,
  type Analysis,
  type Chunk,
  type LimiterSetting,
  type OfflineRender,
  PagedSource,
  renderVoiceShift,
  sourceOf,
  type StoredFile,
} from '../../../audio/index.js';
import { LONGEST_SOUND_SECONDS } from '../../../compiler/index.js';
import { type AudioClip, createChannels, type Timeline } from '../../../core/index.js';
import type { Recordings } from '../document/load-recordings.js';

/** The analysis of each file is cached, because the languages of a document share most of their files. */
const analyses = new WeakMap<StoredFile, Analysis>();

export const TOO_LONG_TO_MIX = `runs for longer than ${LONGEST_SOUND_SECONDS / 3600} hours, which is the limit for a render`;

export function isTooLongToMix(timeline: Timeline): boolean {
  return timeline.runningTime(timeline.duration) > LONGEST_SOUND_SECONDS;
}

/** Renders from files on disk. With the same `limiter`, the samples equal those of `renderAudio`. A missing file is silent. */
export async function mixDown(
  render: OfflineRender,
  recordings: Recordings,
  label: string,
  limiter: LimiterSetting = { kind: 'none' },
): Promise<Generator<Chunk, void>> {
  const { progress } = recordings;
  const sources = new Map<string, StoredFile>();
  for (const clip of render.stems.flatMap((stem) => stem.clips)) {
    const file = recordings.fileOf(clip.src);
    if (!file || sources.has(sourceOf(clip))) continue;
    if (clip.voiceShift) progress.show(`Changing the pitch or length of ${clip.src}`);
    sources.set(sourceOf(clip), await applyVoiceShift(file, clip, recordings));
  }

  const stretched = [...render.stretchedFiles].filter((src) => sources.has(src));
  const found = stretched.map((src, index) => {
    const file = sources.get(src)!;
    if (!analyses.has(file))
      analyses.set(file, recordings.scan(analyseFile(file), `Finding the attacks in ${src}`, index / stretched.length));
    return [src, analyses.get(file)!] as const;
  });

  return (function* () {
    for (const chunk of render.chunks(sources, new Map(found), limiter)) {
      recordings.cache.sweep();
      progress.show(label, chunk.start / render.length);
      yield chunk;
    }
  })();
}

async function applyVoiceShift(
  file: StoredFile,
  { voiceShift }: AudioClip,
  recordings: Recordings,
): Promise<StoredFile> {
  if (!voiceShift) return file;
  const { sampleRate, channelCount, length } = file;
  const [from, to] = [voiceShift.from, voiceShift.to].map((seconds) =>
    Math.min(length, Math.round(seconds * sampleRate)),
  );
  const channels = createChannels(channelCount, to! - from!);
  new PagedSource(file).read(from!, to! - from!, channels, 0);
  recordings.cache.sweep();
  return recordings.store(await renderVoiceShift({ sampleRate, channels }, voiceShift));
}
