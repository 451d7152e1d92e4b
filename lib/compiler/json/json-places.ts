/** Finds the lines and columns of diagnostics in a document's text. A game loads this only for a document with errors. */
import { type JSONVisitor, visit } from 'jsonc-parser';
import { type Diagnostic, formatPath } from '../../core/index.js';
import { MOST_DIAGNOSTICS } from '../limits.js';

/** One key in a tree that merges the paths of all diagnostics. `place` is set when the key is found in the text. */
interface Step {
  place?: { readonly line: number; readonly column: number };
  readonly next: Map<string | number, Step>;
}

/** Adds a line and a column to each diagnostic. A missing field has no place of its own, so it takes its parent's. */
export function locateProblems<Found extends Diagnostic>(diagnostics: readonly Found[], text: string): Found[] {
  if (diagnostics.length === 0) return [];
  const root: Step = { place: { line: 1, column: 1 }, next: new Map() };
  const trails = diagnostics.map(({ path }) => {
    const trail = [root];
    for (const key of path) {
      const { next } = trail[0]!;
      if (!next.has(key)) next.set(key, { next: new Map() });
      trail.unshift(next.get(key)!);
    }
    return trail;
  });

  // The text is visited without building a tree, which would take many times the memory of a large document.
  const open: { readonly step: Step | undefined; key: string | number }[] = [];
  const enter = (line: number, column: number): Step | undefined => {
    const holder = open.at(-1);
    const step = holder ? holder.step?.next.get(typeof holder.key === 'number' ? holder.key++ : holder.key) : root;
    if (step) step.place = { line: line + 1, column: column + 1 };
    return step;
  };
  const visitor: JSONVisitor = {
    onObjectBegin: (_offset, _length, line, column) => void open.push({ step: enter(line, column), key: '' }),
    onArrayBegin: (_offset, _length, line, column) => void open.push({ step: enter(line, column), key: 0 }),
    onObjectProperty: (key) => void (open.at(-1)!.key = key),
    onLiteralValue: (_value, _offset, _length, line, column) => void enter(line, column),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
  };
  visit(text, visitor, { allowTrailingComma: true });
  return diagnostics.map((found, index) => ({ ...found, ...trails[index]!.find(({ place }) => place)!.place }));
}

/** Warns of each field that is written twice in one object, as after a bad merge. JSON silently keeps the last. */
export function findRepeatedFields(text: string): Diagnostic[] {
  const open: Set<string>[] = [];
  const warnings: Diagnostic[] = [];
  const visitor: JSONVisitor = {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line, column, pathOf) {
      if (open.at(-1)!.has(key) && warnings.length < MOST_DIAGNOSTICS) {
        const path = [...pathOf(), key];
        const message = `${formatPath(path)} is written twice, and only the last counts. Remove one.`;
        const place = { path, line: line + 1, column: column + 1 };
        warnings.push({ severity: 'warning', code: 'repeated-field', message, ...place });
      }
      open.at(-1)!.add(key);
    },
  };
  visit(text, visitor, { allowTrailingComma: true });
  return warnings;
}
