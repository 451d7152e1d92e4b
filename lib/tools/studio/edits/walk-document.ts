/** Walks an immutable document and changes values in it. The parts that do not change stay the same objects. */
import { fieldOf, type Fields, revise } from '../../../compiler/index.js';
import { type DocumentPath, isRecord } from '../../../core/index.js';

/** Changes each item of a list, or each field of an object. Any other value is returned as it is. */
export function mapValues<Holder>(holder: Holder, change: (value: unknown, key: string | number) => unknown): Holder {
  if (Array.isArray(holder)) {
    const items = holder.map(change);
    return items.some((item, index) => item !== holder[index]) ? (items as Holder) : holder;
  }
  if (!isRecord(holder)) return holder;
  let revised: Fields = holder;
  for (const [field, value] of Object.entries(holder)) {
    const next = change(value, field);
    if (next !== value) revised = revise(revised, { [field]: next });
  }
  return revised as Holder;
}

/**
 * Changes every value that a pattern matches, such as `tracks.dialogue.lines.*.text|audio`. In an object, a step matches
 * fields by name. In a list, a step matches items by their `type`. `*` matches all, and `|` separates alternatives.
 */
export function reviseMatches(
  document: Fields,
  pattern: string,
  change: (value: unknown, path: DocumentPath) => unknown,
): Fields {
  const steps = pattern.split('.').map((step) => new Set<unknown>(step.split('|')));
  const visit = (holder: unknown, path: DocumentPath): unknown => {
    const step = steps[path.length];
    if (!step) return change(holder, path);
    return mapValues(holder, (value, key) =>
      step.has('*') || step.has(typeof key === 'number' ? fieldOf(value, 'type') : key)
        ? visit(value, [...path, key])
        : value,
    );
  };
  return visit(document, []) as Fields;
}

export function without(object: Fields, fields: readonly string[]): Fields {
  return revise(object, Object.fromEntries(fields.map((field) => [field, undefined])));
}
