import * as v from 'valibot';
import { EASE_NAMES } from '../time/ease.js';
import { DocumentError, type Problem, problem } from './document-error.js';
import { type CinematicDocument, DOCUMENT_VERSION, documentSchema } from './schema.js';
import { suggest } from './suggest.js';

/** Checks the shape of a document, or throws a {@link DocumentError} with every fault in it. */
export function validateDocument(input: unknown): CinematicDocument {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) {
    const fix = 'A document is an object such as { "version": 1, "tracks": [] }. For a URL, use loadTimeline.';
    throw new DocumentError([problem([], input, fix)]);
  }
  // Checked first and alone: a newer format's fields would otherwise be reported as mistakes.
  if ('version' in input && typeof input.version === 'number' && input.version > DOCUMENT_VERSION) {
    const fix = `It was written for a newer version of twopop; this one reads version ${DOCUMENT_VERSION}. Update the package.`;
    throw new DocumentError([problem(['version'], input.version, fix)]);
  }
  const result = v.safeParse(documentSchema, input);
  if (result.success) return result.output;
  // One value can fail several checks that share a fix.
  const problems = new Map(result.issues.map(toProblem).map((found) => [found.message, found]));
  throw new DocumentError([...problems.values()]);
}

function toProblem(issue: v.BaseIssue<unknown>): Problem {
  const path = issue.path?.map(({ key }) => key as string | number) ?? [];
  const last = issue.path?.at(-1);
  return problem(path, last ? last.value : issue.input, issue.message + hintFor(issue, last?.key));
}

function hintFor({ type, input }: v.BaseIssue<unknown>, key: unknown): string {
  if (typeof input !== 'string') return '';
  if (type === 'number' && Number.isFinite(parseFloat(input))) return ' A number has no quotes.';
  return key === 'ease' ? suggest(input, EASE_NAMES) : '';
}
