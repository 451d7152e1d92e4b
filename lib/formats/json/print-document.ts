import type { CinematicDocument } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import { quote } from '../quote-for-messages.js';

/** The white space of a JSON text. */
export interface Layout {
  /** The indentation of the line on which a value starts. */
  readonly margin: string;
  /** One more level of indentation. */
  readonly indent: string;
  readonly lineEnd: string;
}

/** Prints a document as JSON, laid out as a person would write it: one key, clip, line or marker to a line. */
export function printDocument(document: CinematicDocument): string {
  const layout = { margin: '  ', indent: '  ', lineEnd: '\n' };
  const fields = fieldsOf(document).map(([name, value]) => `  ${quote(name)}: ${printRows(value, layout)}`);
  return `{\n${fields.join(',\n')}\n}\n`;
}

/** Prints a part of a document on one line, except where it holds a list of several objects. */
export function printValue(value: unknown, layout: Layout): string {
  if (typeof value === 'string') return quote(value);
  if (isObjectList(value) && hasRows(value)) return printRows(value, layout);
  if (Array.isArray(value)) return `[${value.map((item) => printValue(item, layout)).join(', ')}]`;
  if (!isRecord(value)) return JSON.stringify(value ?? null);
  const fields = fieldsOf(value).map(([name, field]) => `${quote(name)}: ${printValue(field, layout)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}

/** Prints a list of objects with a line for each, even if it has only one. */
export function printRows(items: unknown, layout: Layout): string {
  if (!isObjectList(items)) return printValue(items, layout);
  const inner = { ...layout, margin: layout.margin + layout.indent };
  const rows = items.map((item) => layout.lineEnd + inner.margin + printValue(item, inner));
  return `[${rows.join(',')}${layout.lineEnd}${layout.margin}]`;
}

function fieldsOf(object: object): [string, unknown][] {
  return Object.entries(object).filter(([, value]) => value !== undefined);
}

function isObjectList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.some(isRecord);
}

function hasRows(value: unknown): boolean {
  if (isObjectList(value) && value.length > 1) return true;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasRows);
}
