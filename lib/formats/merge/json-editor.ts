import type { Node } from 'jsonc-parser';
import { DEEPEST_NESTING } from '../../compiler/index.js';
import { lastAtOrBelow } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { type Layout, printRows, printValue } from '../print-document.js';
import { quote } from '../printable.js';

interface Edit {
  readonly offset: number;
  readonly length: number;
  readonly text: string;
}

type Print = (layout: Layout) => string;

/** Every new line repeats its margin, so one that nobody would type is not followed in full. */
const WIDEST_MARGIN = 64;

/** The value of an object's field. Of two with one name it is the last, as for `JSON.parse`. */
export function fieldOf(object: Node | undefined, name: string): Node | undefined {
  return fieldsOf(object).get(name);
}

export function fieldsOf(object: Node | undefined): Map<string, Node> {
  const fields = object?.type === 'object' ? (object.children ?? []) : [];
  return new Map(fields.flatMap(({ children: [name, value] = [] }) => (value ? [[String(name!.value), value]] : [])));
}

export function itemsOf(list: Node | undefined): Node[] {
  return list?.type === 'array' ? (list.children ?? []) : [];
}

export function textOf(node: Node | undefined): string | undefined {
  return node?.type === 'string' ? (node.value as string) : undefined;
}

export function numberOf(node: Node | undefined): number | undefined {
  return node?.type === 'number' ? (node.value as number) : undefined;
}

/** A node's data. */
export function valueOf(node: Node, depth = 0): unknown {
  if (depth > DEEPEST_NESTING) throw tooDeep();
  if (node.type === 'array') return itemsOf(node).map((item) => valueOf(item, depth + 1));
  if (node.type !== 'object') return node.value;
  return Object.fromEntries([...fieldsOf(node)].map(([name, value]) => [name, valueOf(value, depth + 1)]));
}

/**
 * Changes a JSON text in place, leaving every other character as it is. The parser's own `modify` reads the whole text
 * again for each change, and lays out the lines around it anew.
 */
export class JsonEditor {
  readonly #edits: Edit[] = [];
  readonly #lineStarts: Float64Array;
  readonly #lineEnd: string;
  readonly #indent: string;

  private constructor(
    private readonly text: string,
    readonly root: Node,
  ) {
    const starts = [0];
    for (const match of text.matchAll(/\r\n?|\n/g)) starts.push(match.index + match[0].length);
    this.#lineStarts = new Float64Array(starts);
    this.#lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    const field = root.children?.find((child) => this.#startsLine(child));
    this.#indent = (field && this.#marginOf(field).slice(this.#marginOf(root).length)) || '  ';
  }

  static async open(text: string): Promise<JsonEditor> {
    const { parseTree } = await import('jsonc-parser');
    let root: Node | undefined;
    try {
      root = parseTree(text, [], { allowTrailingComma: true });
    } catch (error) {
      // The parser recurses, and reports every other fault without throwing.
      throw error instanceof RangeError ? tooDeep() : error;
    }
    if (root?.type !== 'object')
      throw new FormatError(
        'The document to merge into is not an object. The least that it needs is { "version": 1 }.',
      );
    return new JsonEditor(text, root);
  }

  /** The text with every change made. */
  get result(): string {
    let done = 0;
    const parts = [...this.#edits]
      .sort((a, b) => a.offset - b.offset)
      .map(({ offset, length, text }) => {
        const kept = this.text.slice(done, offset);
        done = offset + length;
        return kept + text;
      });
    return parts.join('') + this.text.slice(done);
  }

  replace(node: Node, value: unknown): void {
    const text = printValue(value, this.#layout(this.#marginOf(node)));
    this.#edits.push({ offset: node.offset, length: node.length, text });
  }

  /** Makes a value the field `ownName` of a new object, which has one more field. */
  wrap(node: Node, ownName: string, name: string, value: unknown): void {
    const printed = printValue(value, this.#layout(this.#marginOf(node)));
    this.#insert(node.offset, `{ ${quote(ownName)}: `);
    this.#insert(node.offset + node.length, `, ${quote(name)}: ${printed} }`);
  }

  /** Once for each object. */
  addField(object: Node, name: string, value: unknown): void {
    this.#addField(object, name, (layout) => printValue(value, layout));
  }

  /** Removes a field that is not the only one, with its comma. The comments around it stay. */
  removeField(object: Node, name: string): void {
    const field = fieldOf(object, name)!.parent!;
    const fields = object.children!;
    const index = fields.indexOf(field);
    // The last field has to take the comma before it.
    const [left, right] = index + 1 < fields.length ? [field, fields[index + 1]!] : [fields[index - 1]!, field];
    const start = left.offset + left.length;
    const between = this.text
      .slice(start, right.offset)
      .replace(/\/\/[^\r\n]*|\/\*[^]*?\*\/|,/g, (part) => (part === ',' ? '' : part));
    const offset = Math.min(field.offset, start);
    const end = Math.max(field.offset + field.length, right.offset);
    this.#edits.push({ offset, length: end - offset, text: between.trim() === '' ? '' : between });
  }

  /** Adds to the list that is an object's field, or makes it. Each item gets a line. Once for each list. */
  addRows(object: Node, name: string, items: readonly unknown[]): void {
    if (items.length === 0) return;
    const list = fieldOf(object, name);
    const rows = items.map(
      (item): Print =>
        (layout) =>
          printValue(item, layout),
    );
    if (list) this.#append(list, rows, true);
    else this.#addField(object, name, (layout) => printRows(items, layout));
  }

  #addField(object: Node, name: string, print: Print): void {
    const onOwnLine = object.children?.some((field) => this.#startsLine(field)) ?? false;
    this.#append(object, [(layout) => `${quote(name)}: ${print(layout)}`], onOwnLine);
  }

  #append(container: Node, prints: readonly Print[], onOwnLines: boolean): void {
    const children = container.children ?? [];
    const last = children.at(-1);
    const lastEnd = last ? last.offset + last.length : container.offset + 1;
    // Up to the closing bracket there are only comments, white space and perhaps a comma.
    const tail = this.text.slice(lastEnd, container.offset + container.length - 1);
    const outer = this.#marginOf(container);
    if (!onOwnLines) {
      const items = prints.map((print) => print(this.#layout(outer))).join(', ');
      this.#insert(lastEnd, last ? `, ${items}` : ` ${items} `);
      return;
    }

    const hasComma = tail.replace(/\/\/[^\r\n]*|\/\*[^]*?\*\//g, '').includes(',');
    const model = children.filter((child) => this.#startsLine(child)).at(-1);
    const layout = this.#layout(model ? this.#marginOf(model) : outer + this.#indent);
    const rows = prints.map((print) => this.#lineEnd + layout.margin + print(layout)).join(',') + (hasComma ? ',' : '');
    if (last && !hasComma) this.#insert(lastEnd, ',');
    // After the comments, so that each stays by what it is about.
    const filled = tail.trimEnd().length;
    const lineBreak = tail.slice(filled).search(/[\r\n]/);
    if (lineBreak >= 0) this.#insert(lastEnd + filled + lineBreak, rows);
    else this.#insert(lastEnd + tail.length, rows + this.#lineEnd + outer);
  }

  #insert(offset: number, text: string): void {
    this.#edits.push({ offset, length: 0, text });
  }

  #layout(margin: string): Layout {
    return { margin, indent: this.#indent, lineEnd: this.#lineEnd };
  }

  #lineStartOf({ offset }: Node): number {
    return this.#lineStarts[lastAtOrBelow(this.#lineStarts, offset)]!;
  }

  #marginOf(node: Node): string {
    const start = this.#lineStartOf(node);
    return /^[ \t]*/.exec(this.text.slice(start, start + WIDEST_MARGIN))![0];
  }

  #startsLine(node: Node): boolean {
    return this.#lineStartOf(node) + this.#marginOf(node).length === node.offset;
  }
}

function tooDeep(): FormatError {
  return new FormatError(`The document to merge into is nested more than ${DEEPEST_NESTING} deep. Flatten it.`);
}
