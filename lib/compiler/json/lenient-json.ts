import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { DocumentError, errorAt } from '../../core/index.js';
import { findExcess } from './json-limits.js';

/** The advice for each common syntax error, by the parser's error code. */
const SYNTAX_FIXES: Readonly<Record<string, string>> = {
  CommaExpected: 'A comma is missing before this.',
  ColonExpected: 'A colon is missing before this.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  PropertyNameExpected: 'Write the name of a field here, in double quotes.',
  ValueExpected: 'Write a value here.',
  InvalidSymbol: 'Text goes in straight double quotes, and a number has only digits and a point.',
  UnexpectedEndOfString: 'A closing " is missing.',
  UnexpectedEndOfComment: 'A closing */ is missing.',
  InvalidEscapeCharacter: 'Write a backslash as \\\\, or use / in a path.',
  EndOfFileExpected: 'The document has ended before this. Remove it, or an extra } above.',
};

/** Reads JSON with comments and trailing commas, or throws a `DocumentError` for its first error. */
export function parseLenientJson(text: string, file: string): unknown {
  const excess = findExcess(text);
  if (excess) throw errorInText(text, excess.offset, excess.message, file);
  try {
    return JSON.parse(text);
  } catch {
    // Plain JSON is tried first only because that is much faster.
  }
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  // The value is copied through JSON, because the parser's own objects have no prototype.
  if (tree && !first) return JSON.parse(JSON.stringify(getNodeValue(tree)));
  throw errorInText(text, first?.offset ?? 0, describe(first, text), file);
}

function describe(first: ParseError | undefined, text: string): string {
  if (!first || text.trim() === '') return 'The file is empty. The least that it needs is { "version": 1 }.';
  const { error, offset, length } = first;
  const found = length > 0 ? ` at ${JSON.stringify(text.slice(offset, offset + Math.min(length, 40)))}` : '';
  const fix = text.startsWith('```', offset)
    ? 'Remove the lines of backticks, which come from Markdown.'
    : (SYNTAX_FIXES[printParseErrorCode(error)] ?? 'Correct or remove it.');
  return `This is not valid JSON${found}. ${fix}`;
}

/** Makes an error for a character offset in the text. It has a line and a column, but no path. */
function errorInText(text: string, offset: number, message: string, file: string): DocumentError {
  let [line, lineStart] = [1, 0];
  for (let at = 0; at < offset; at++) {
    if (text[at] !== '\n' && (text[at] !== '\r' || text[at + 1] === '\n')) continue;
    line++;
    lineStart = at + 1;
  }
  return new DocumentError([{ ...errorAt([], message), line, column: offset - lineStart + 1 }], file);
}
