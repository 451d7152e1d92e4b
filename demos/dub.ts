import type { CinematicDocument } from 'twopop';
import { decodeFile } from './decode-file.js';

/** The line that a dub replaces. Every later time follows from its end. */
const DUBBED_LINE = 'slate';

/** A recording of the user's. */
export interface Dub {
  readonly name: string;
  readonly src: string;
}

/** Rejects if the file is not audio, which the film would otherwise play through in silence. */
export async function openDub(file: File): Promise<Dub> {
  await decodeFile(file);
  return { name: file.name, src: URL.createObjectURL(file) };
}

/** A shot with a recording in place of the film's first line, in every language. */
export function withDub(script: CinematicDocument, { name, src }: Dub): CinematicDocument {
  const tracks = script.tracks?.map((track) => {
    if (track.type !== 'dialogue') return track;
    const lines = track.lines.map((line) => (line.id === DUBBED_LINE ? { ...line, text: name, audio: src } : line));
    return { ...track, lines };
  });
  return { ...script, tracks };
}
