import {
  type CinematicDocument,
  parseDocument,
  Salvage,
  type TrackType,
  validateDocument,
} from '../../../compiler/index.js';
import { DocumentError, errorAt } from '../../../core/index.js';
import type { Findings } from './findings.js';

/** The parser has better advice for what starts as JSON, a comment or Markdown does. */
const NO_DOCUMENT = /^\s*[^\s{[/`]/;

/** A document with stand-ins for its faults, and the record of where those are. */
export interface Salvaged {
  readonly document: CinematicDocument;
  readonly salvage: Salvage;
}

/** Parses and validates a text, and adds its faults to the findings. Undefined if nothing can be made of it. */
export async function salvageDocument(
  { path, text }: { readonly path: string; readonly text: string },
  trackTypes: readonly TrackType[],
  findings: Findings,
): Promise<Salvaged | undefined> {
  if (NO_DOCUMENT.test(text)) {
    const message =
      'This is no document, which starts with {. To make one of audio, subtitles or markers, use twopop import.';
    findings.addFaults([{ ...errorAt([], message), line: 1, column: 1 }]);
    return undefined;
  }
  try {
    const salvage = new Salvage(await parseDocument(text, path));
    const document = salvage.attempt((input) => validateDocument(input, trackTypes));
    findings.addFaults(salvage.problems);
    return document && { document, salvage };
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    findings.addFaults(error.problems);
    return undefined;
  }
}
