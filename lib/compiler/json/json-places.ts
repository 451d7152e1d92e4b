/** Where in a document's text its problems are. A game loads this only for a document that has some. */
import { type JSONVisitor, visit } from 'jsonc-parser';
import { type Diagnostic, DocumentError, errorAt, formatPath } from '../../core/index.js';
import { MOST_DIAGNOSTICS } from '../limits.js';

/** The same problems, each with its line and column. A missing field has no place of its own, so it takes its parent's. */
export function locateProblems<Found extends Diagnostic>(problems: readonly Found[], text: string): Found[] {
  if (problems.length === 0) return [];
  const root: Step = { offset: 0, next: new Map() };
  const trails = problems.map(({ path }) => {
    const trail = [root];
    for (const key of path) {
      const { next } = trail.at(-1)!;
      if (!next.has(key)) next.set(key, { offset: undefined, next: new Map() });
      trail.push(next.get(key)!);
    }
    return trail.reverse();
  });
  findOffsets(text, root);
  const offsets = trails.map((trail) => trail.find(({ offset }) => offset !== undefined)!.offset!);
  return placesOf(text, offsets).map((place, index) => ({ ...problems[index]!, ...place }));
}

/** One step of the paths that are looked for. */
interface Step {
  offset: number | undefined;
  readonly next: Map<string | number, Step>;
}

/** One pass that builds no tree, since that would take many times the memory of a large document. */
function findOffsets(text: string, root: Step): void {
  const open: { readonly step: Step | undefined; key: string | number }[] = [];
  const enter = (offset: number): Step | undefined => {
    const holder = open.at(-1);
    const step = holder ? holder.step?.next.get(typeof holder.key === 'number' ? holder.key++ : holder.key) : root;
    if (step) step.offset = offset;
    return step;
  };
  const visitor: JSONVisitor = {
    onObjectBegin: (offset) => void open.push({ step: enter(offset), key: '' }),
    onArrayBegin: (offset) => void open.push({ step: enter(offset), key: 0 }),
    onObjectProperty: (key) => void (open.at(-1)!.key = key),
    onLiteralValue: (_, offset) => void enter(offset),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
  };
  visit(text, visitor, { allowTrailingComma: true });
}

/** Each field that is written twice in one object. JSON keeps the last in silence, as after a merge gone wrong. */
export function findRepeatedFields(text: string): Diagnostic[] {
  const open: Set<string>[] = [];
  const problems: Diagnostic[] = [];
  const visitor: JSONVisitor = {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line, column, pathOf) {
      if (open.at(-1)!.has(key) && problems.length < MOST_DIAGNOSTICS) {
        const path = [...pathOf(), key];
        const message = `${formatPath(path)} is written twice, and only the last counts. Remove one.`;
        problems.push({
          severity: 'warning',
          code: 'repeated-field',
          path,
          message,
          line: line + 1,
          column: column + 1,
        });
      }
      open.at(-1)!.add(key);
    },
  };
  visit(text, visitor, { allowTrailingComma: true });
  return problems;
}

/** The error for a fault of the text itself, which has a place but no path. */
export function faultAt(text: string, offset: number, message: string, file: string): DocumentError {
  return new DocumentError([{ ...errorAt([], message), ...placesOf(text, [offset])[0] }], file);
}

/** The line and column of each offset, both from 1. */
function placesOf(text: string, offsets: readonly number[]): { line: number; column: number }[] {
  const places = new Map<number, { line: number; column: number }>();
  let line = 1;
  let lineStart = 0;
  let at = 0;
  for (const offset of [...offsets].sort((a, b) => a - b)) {
    for (; at < offset; at++) {
      if (text[at] !== '\n' && (text[at] !== '\r' || text[at + 1] === '\n')) continue;
      line++;
      lineStart = at + 1;
    }
    places.set(offset, { line, column: offset - lineStart + 1 });
  }
  return offsets.map((offset) => places.get(offset)!);
}
