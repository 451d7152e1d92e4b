/** Splits the text of one JSON object or list into pieces that join to exactly the same text. */
import { createScanner } from 'jsonc-parser';

/** A field or an item. Its text is `lead + label + value + gap + "," + note`. */
export interface Member<Value> {
  /** The white space and the comments above the member. */
  readonly lead: string;
  /** An item of a list has no name. */
  readonly name: string | undefined;
  /** The name as it is written, with everything up to the value. */
  readonly label: string;
  readonly value: Value;
  /** The white space and the comments between the value and its comma. */
  readonly gap: string;
  /** The rest of the member's line, which may hold a comment. */
  readonly note: string;
}

export interface Members<Value> {
  /** The rest of the opening bracket's line. */
  readonly head: string;
  readonly members: readonly Member<Value>[];
  readonly endsInComma: boolean;
  /** What comes before the closing bracket. */
  readonly tail: string;
}

/** Matches spaces and comments up to a line end. Each comment can match in only one way, which keeps the search quick. */
const REST_OF_LINE = /^(?:[ \t]|\/\*(?:(?!\*\/)[^])*\*\/|\/\/[^\r\n]*(?![^\r\n]))*(?=[\r\n])/;
export const STARTS_LINE = /^[\r\n]/;

/** The text must be valid JSON with comments, and start at its opening bracket. */
export function splitMembers<Value>(
  text: string,
  toValue: (text: string, key: string | number) => Value,
): Members<Value> {
  const scanner = createScanner(text, true);
  let end = 0;
  let start = 0;
  /** Moves to the next token and returns its first character. `end` becomes the end of the token before. */
  const next = (): string => {
    end = scanner.getPosition();
    scanner.scan();
    return text[(start = scanner.getTokenOffset())]!;
  };
  const isObject = next() === '{';
  let token = next();
  const [head, firstLead] = splitLine(text.slice(end, start));
  const members: Member<Value>[] = [];
  let lead = firstLead;
  let endsInComma = false;

  while (token !== '}' && token !== ']') {
    const from = start;
    const name = isObject ? scanner.getTokenValue() : undefined;
    if (isObject) token = (next(), next());
    const valueFrom = start;
    let depth = 0;
    do {
      if (token === '{' || token === '[') depth++;
      else if (token === '}' || token === ']') depth--;
      token = next();
    } while (depth > 0);
    const value = toValue(text.slice(valueFrom, end), name ?? members.length);
    endsInComma = token === ',';
    const gap = endsInComma ? text.slice(end, start) : '';
    if (endsInComma) token = next();
    const [note, nextLead] = splitLine(text.slice(end, start));
    members.push({ lead, name, label: text.slice(from, valueFrom), value, gap, note });
    lead = nextLead;
  }
  return { head, members, endsInComma, tail: lead };
}

/** Joins the text between the brackets. Adds a line end where an edit has put text after a line comment. */
export function joinMembers({ head, members, endsInComma, tail }: Members<{ text: string }>, lineEnd: string): string {
  let text = head;
  let last = head;
  const add = (lead: string): void => {
    text += last.includes('//') && !STARTS_LINE.test(lead) ? lineEnd + lead : lead;
  };
  members.forEach(({ lead, label, value, gap, note }, index) => {
    add(lead);
    text += label + value.text + gap + (endsInComma || index < members.length - 1 ? ',' : '') + note;
    last = note;
  });
  add(tail);
  return text;
}

/** Finds where the top-level value starts and ends, without the comments around it. */
export function boundsOf(text: string): readonly [start: number, end: number] {
  const scanner = createScanner(text, true);
  scanner.scan();
  const start = scanner.getTokenOffset();
  let end = start;
  for (; scanner.getTokenOffset() < text.length; scanner.scan()) end = scanner.getPosition();
  return [start, end];
}

function splitLine(space: string): readonly [rest: string, next: string] {
  const rest = REST_OF_LINE.exec(space)?.[0] ?? '';
  return [rest, space.slice(rest.length)];
}
