import type { Compilation } from './compilation.js';
import type { DocumentPath } from './document-error.js';
import type { TrackOf } from './schema.js';

/** Something said over [at, end) of story time. */
export interface Line {
  /** What the game knows it by. */
  readonly id: string | undefined;
  /** Who says it. */
  readonly speaker: string | undefined;
  /** Plain text, never markup. */
  readonly text: string;
  /** When it starts. */
  readonly at: number;
  /** When it is over. */
  readonly end: number;
}

/** An unhurried pace, for both speaking and reading. */
const CHARACTERS_PER_SECOND = 15;
const SHORTEST_LINE_SECONDS = 1;

export function compileLines(track: TrackOf<'dialogue'>, path: DocumentPath, compilation: Compilation): Line[] {
  return track.lines.map((line, index) => {
    const linePath = [...path, 'lines', index];
    const at = compilation.seconds(line.at, linePath, 'at');
    const estimate = Math.max(SHORTEST_LINE_SECONDS, line.text.length / CHARACTERS_PER_SECOND);
    const end = at + (compilation.seconds(line.duration, linePath, 'duration') ?? estimate);
    compilation.reach(end);
    return { id: line.id, speaker: line.speaker, text: line.text, at, end };
  });
}
