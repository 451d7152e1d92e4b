import type { DocumentPath } from '../timeline/document-error.js';
import { isByLanguage } from '../timeline/fields.js';
import type { CinematicDocument } from '../timeline/schema.js';
import type { SentenceDocument } from '../timeline/sentence.js';

/** A name of something outside the document, and where it is written. */
export interface Reference {
  readonly name: string;
  readonly path: DocumentPath;
}

/** Every `src`, in every language. */
export function sourcesIn({ tracks = [] }: CinematicDocument): Reference[] {
  return tracks.flatMap((track, index): Reference[] => {
    if (track.type === 'audio')
      return track.clips.map(({ src }, clip) => ({ name: src, path: ['tracks', index, 'clips', clip, 'src'] }));
    if (track.type !== 'dialogue') return [];
    return track.lines.flatMap(({ audio = [] }, line) => {
      const path = ['tracks', index, 'lines', line, 'audio'];
      if (!isByLanguage(audio)) return sourcesInSentence(audio as SentenceDocument, path);
      const sentences = Object.entries(audio as Record<string, SentenceDocument>);
      return sentences.flatMap(([language, sentence]) => sourcesInSentence(sentence, [...path, language]));
    });
  });
}

function sourcesInSentence(sentence: SentenceDocument, path: DocumentPath): Reference[] {
  if (Array.isArray(sentence)) return sentence.flatMap((clip, index) => sourcesInSentence(clip, [...path, index]));
  return [typeof sentence === 'string' ? { name: sentence, path } : { name: sentence.src, path: [...path, 'src'] }];
}

/** Every animation clip, and whether a document with no `duration` depends on its length. */
export function animationsIn({ tracks = [] }: CinematicDocument): (Reference & { readonly isOpenEnded: boolean })[] {
  return tracks.flatMap((track, index) =>
    track.type !== 'animation'
      ? []
      : track.clips.map(({ clip, loop, duration, to }, place) => ({
          name: clip,
          path: ['tracks', index, 'clips', place, 'clip'],
          isOpenEnded: !loop && (duration ?? to) === undefined,
        })),
  );
}

/** The languages that lines have their `audio` or their `text` in. */
export function languagesIn({ tracks = [] }: CinematicDocument, field: 'audio' | 'text'): Set<string> {
  const values = tracks.flatMap((track) => (track.type === 'dialogue' ? track.lines.map((line) => line[field]) : []));
  return new Set(values.flatMap((value) => (isByLanguage(value) ? Object.keys(value!) : [])));
}
