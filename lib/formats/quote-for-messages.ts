/** Matches characters that a terminal acts on: control characters, line breaks and text-direction marks. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const LONGEST_QUOTE = 80;
const MOST_LISTED = 5;

/** Escapes control characters as JSON does, so that the text is one line and cannot control a terminal or a CI log. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A JSON string that is safe to print. */
export function quote(text: string): string {
  return printable(JSON.stringify(text));
}

/** Quotes, escapes and shortens a text from a file for a message. */
export function quoteShort(text: string): string {
  return quote(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** Lists texts as `"a", "b" and 3 more`, so that a message stays short however many there are. */
export function quoteList(texts: readonly string[]): string {
  const rest = texts.length - MOST_LISTED;
  return texts.slice(0, MOST_LISTED).map(quoteShort).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
