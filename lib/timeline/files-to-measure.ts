import { LanguageChoice } from './languages.js';
import type { CinematicDocument } from './schema.js';
import { clipsOf, type SentenceDocument } from './sentence.js';

/** The `src` of every clip whose length a time of the document depends on, when one language is spoken. */
export function filesToMeasure(document: CinematicDocument, language: string | undefined): string[] {
  const voice = new LanguageChoice('audio', language, document.language);
  const needsEnd = document.duration === undefined;
  const clips = (document.tracks ?? []).flatMap((track): { readonly src: string; readonly duration?: unknown }[] => {
    if (track.type === 'audio') return track.clips.filter((clip) => needsEnd && !clip.loop && clip.to === undefined);
    if (track.type !== 'dialogue') return [];
    return track.lines.flatMap((line) => {
      const sentence = clipsOf(voice.pick<SentenceDocument>(line.audio).value);
      return needsEnd || (line.duration ?? line.to) === undefined ? sentence : sentence.slice(0, -1);
    });
  });
  return clips.filter((clip) => clip.duration === undefined).map((clip) => clip.src);
}
