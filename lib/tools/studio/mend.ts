/** Edits that reach a fault by its path, wherever it is, also in a part that has no place on a lane. */
import { type DocumentPath, formatPath } from '../../core/index.js';
import type { DocumentState } from './document/document-state.js';
import { Refusal } from './edits/items.js';
import type { Session } from './session.js';
import { type Fields, listAt, reviseAt, valueAt } from './text/fields.js';

/** One fault can hide another, so an edit that brings others to light is let through. */
export function removeFaultyPart(session: Session, path: DocumentPath): void {
  const part = partToRemove(session.editor.edition.value, path);
  session.do(`Remove ${formatPath(part)}`, ({ document }) => reviseAt(document, part, undefined), {
    refuses: () => false,
  });
}

/** `text` is JSON, or else a text without its quotes. Gives why the value was refused, if it was. */
export function replaceFaultyValue(session: Session, path: DocumentPath, text: string): string | undefined {
  const edit = (edition: DocumentState): Fields => {
    const document = reviseAt(edition.document, path, parse(text));
    const fault = edition.with(document).faults.find((each) => formatPath(each.path) === formatPath(path));
    if (fault) throw new Refusal(fault.message);
    return document;
  };
  return session.attempt(`Change ${formatPath(path)}`, edit, { refuses: () => false }).refusal;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim() === '' ? undefined : text.trim();
  }
}

/**
 * The least that has to be deleted to be rid of the fault at a path: the field, or else what holds the field, and so on
 * up to the track or the field of the document.
 */
function partToRemove(edition: DocumentState, path: DocumentPath): DocumentPath {
  const top = path.slice(0, path[0] === 'tracks' ? 2 : 1);
  for (let part = path; part.length > top.length; part = part.slice(0, -1)) {
    if (valueAt(edition.document, part) === undefined) continue;
    const next = edition.with(reviseAt(edition.document, part, undefined));
    const holder = part.slice(0, -1);
    const isItem = listAt(edition.document, holder).length > 0;
    const within = (faults: DocumentState['faults']): number =>
      faults.filter((fault) => holder.every((step, index) => fault.path[index] === step)).length;
    // The items after a deleted one take its place, so there only the number of faults tells.
    const isGone = isItem || !next.faults.some((fault) => String(fault.path) === String(part));
    if (isGone && (within(next.faults) < within(edition.faults) || (isItem && part.length === top.length + 2)))
      return part;
  }
  return top;
}
