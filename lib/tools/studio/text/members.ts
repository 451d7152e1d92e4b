/** One object or list of a JSON text, cut into pieces that join to the very same text. */
import { createScanner } from 'jsonc-parser';

/** A field or an item. Its text is `lead + label + value + gap + "," + note`. */
export interface Member<Value> {
  /** The white space and the comments above it. */
  readonly lead: string;
  /** Undefined in a list. */
  readonly name: string | undefined;
  /** The name as it is written, up to the value. */
  readonly label: string;
  readonly value: Value;
  readonly gap: string;
  /** The rest of its line. */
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

const REST_OF_LINE = /^(?:[ \t]|\/\*[^]*?\*\/|\/\/[^\r\n]*)*(?=[\r\n])/;
const STARTS_LINE = /^[\r\n]/;

/** The text must be valid, and start at its opening bracket. */
export function splitMembers(text: string): Members<string> {
  const scanner = createScanner(text, true);
  let end = 0;
  let start = 0;
  /** Goes to the next token, and gives its first character. `end` is then that of the token before. */
  const next = (): string => {
    end = scanner.getPosition();
    scanner.scan();
    return text[(start = scanner.getTokenOffset())]!;
  };
  const isObject = next() === '{';
  let token = next();
  const [head, firstLead] = splitLine(text.slice(end, start));
  const members: Member<string>[] = [];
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
    const value = text.slice(valueFrom, end);
    endsInComma = token === ',';
    const gap = endsInComma ? text.slice(end, start) : '';
    if (endsInComma) token = next();
    const [note, nextLead] = splitLine(text.slice(end, start));
    members.push({ lead, name, label: text.slice(from, valueFrom), value, gap, note });
    lead = nextLead;
  }
  return { head, members, endsInComma, tail: lead };
}

/** What lies between the brackets. A line comment that an edit has left before more text gets its line's end. */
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

/** Where the one value of a text starts and ends. */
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
