/**
 * Lists the clips in a line's `audio`. That may be one clip, a "sentence" (a list of clips that play in turn), or an
 * object that has one of those for each language.
 */
import { isByLanguage, textAt } from '../../compiler/index.js';
import type { DocumentPath } from '../../core/index.js';

export interface LineClip {
  /** The clip as it is written: a `src` alone, or an object that has one. */
  readonly clip: unknown;
  readonly src: string;
  readonly path: DocumentPath;
  /** The language is undefined if the clip serves every language. */
  readonly language: string | undefined;
}

/** `audio` is plain data that may have errors, and `path` is its place in the document. */
export function clipsIn(audio: unknown, path: DocumentPath = [], language?: string): LineClip[] {
  if (Array.isArray(audio)) return audio.flatMap((clip, index) => clipsIn(clip, [...path, index], language));
  if (isByLanguage(audio) && language === undefined)
    return Object.entries(audio as object).flatMap(([tag, sentence]) => clipsIn(sentence, [...path, tag], tag));
  const src = typeof audio === 'string' ? audio : textAt(audio, 'src');
  return src === undefined ? [] : [{ clip: audio, src, path, language }];
}

export function sourcesIn(audio: unknown): string[] {
  return clipsIn(audio).map(({ src }) => src);
}
