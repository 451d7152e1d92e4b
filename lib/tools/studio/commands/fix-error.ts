/** Edits that fix an error by its path. They also reach the parts of a document that no lane shows. */
import { type Fields, listAt, reviseAt, valueAt } from '../../../compiler/index.js';
import { type DocumentPath, formatPath } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Session } from '../session.js';
import { EditError } from '../edits/basic-edits.js';

/** One error can hide another, so these edits are allowed to reveal new errors. */
const REJECTS_NOTHING = { rejects: () => false };

export function removeInvalidPart(session: Session, path: DocumentPath): void {
  const part = partToRemove(session.editor.state.value, path);
  session.do(`Remove ${formatPath(part)}`, ({ document }) => reviseAt(document, part, undefined), REJECTS_NOTHING);
}

/** Sets the value at `path` to `text`, which is JSON or an unquoted string. Returns the reason if it is rejected. */
export function replaceInvalidValue(session: Session, path: DocumentPath, text: string): string | undefined {
  const edit = (state: DocumentState): Fields => {
    const document = reviseAt(state.document, path, parse(text));
    const error = state.with(document).errors.find((each) => formatPath(each.path) === formatPath(path));
    if (error) throw new EditError(error.message);
    return document;
  };
  return session.attempt(`Change ${formatPath(path)}`, edit, REJECTS_NOTHING).rejection;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim() === '' ? undefined : text.trim();
  }
}

/**
 * The smallest part whose removal fixes the error at a path: the field, or else its parent, and so on up to the track
 * or the top-level field.
 */
function partToRemove(state: DocumentState, path: DocumentPath): DocumentPath {
  const top = path.slice(0, path[0] === 'tracks' ? 2 : 1);
  for (let part = path; part.length > top.length; part = part.slice(0, -1)) {
    if (valueAt(state.document, part) === undefined) continue;
    const next = state.with(reviseAt(state.document, part, undefined));
    const holder = part.slice(0, -1);
    const isItem = listAt(state.document, holder).length > 0;
    const errorsInHolder = ({ errors }: DocumentState): number =>
      errors.filter((error) => holder.every((step, index) => error.path[index] === step)).length;
    // The items after a deleted item take over its path, so for an item only the number of errors can be compared.
    const isGone = isItem || !next.errors.some((error) => String(error.path) === String(part));
    if (isGone && (errorsInHolder(next) < errorsInHolder(state) || (isItem && part.length === top.length + 2)))
      return part;
  }
  return top;
}
