import type { DocumentPath } from '../../core/index.js';
import { fieldOf, listAt, textAt } from '../json/immutable-json.js';
import { DEEPEST_SHOTS, MOST_SHOT_FILES } from '../limits.js';
import { srcFrom } from './shot-src.js';

/**
 * Reads the shots of a document, and their shots in turn, for the option `documents`. `read` gets each `src` once,
 * relative to the main document. If it fails, the error takes the document's place, and the compiler reports it.
 * The documents need not be valid.
 */
export async function loadShots(
  document: unknown,
  read: (src: string) => Promise<unknown>,
): Promise<Record<string, unknown>> {
  const documents = new Map<string, unknown>();
  async function readShotsOf(parent: unknown, parentSrc: string | undefined, depth: number): Promise<void> {
    const readShot = async (src: string): Promise<void> => {
      if (documents.has(src) || documents.size > MOST_SHOT_FILES) return;
      documents.set(src, undefined);
      const shot = await read(src).catch((cause: unknown) => (cause instanceof Error ? cause : Error(String(cause))));
      documents.set(src, shot);
      if (depth <= DEEPEST_SHOTS) await readShotsOf(shot, src, depth + 1);
    };
    await Promise.all(shotClipsOf(parent).map(({ src }) => readShot(srcFrom(parentSrc, src))));
  }
  await readShotsOf(document, undefined, 1);
  return Object.fromEntries(documents);
}

/** A clip of a sequence track, as a document writes it. */
interface WrittenShotClip {
  readonly id: string | undefined;
  readonly src: string;
  readonly path: DocumentPath;
}

/** The clips of a document's sequence tracks that have a `src`. The document need not be valid. */
export function shotClipsOf(document: unknown): WrittenShotClip[] {
  return listAt(document, ['tracks']).flatMap((track, index) =>
    (fieldOf(track, 'type') === 'sequence' ? listAt(track, ['clips']) : []).flatMap((clip, row) => {
      const src = textAt(clip, 'src');
      return src ? { id: textAt(clip, 'id'), src, path: ['tracks', index, 'clips', row] } : [];
    }),
  );
}
