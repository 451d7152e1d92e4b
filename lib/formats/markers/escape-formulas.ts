/** Escapes a marker's name so that a spreadsheet takes it for text and never for a formula, and undoes that. */

/**
 * Matches the start of a formula. A spreadsheet that splits at another delimiter can start a cell inside a name, even a
 * quoted name. Apostrophes are skipped, so that a name's own apostrophe can be told from an escape.
 */
const FORMULA = String.raw`[\s'"]*[-=+@＝＋－＠␉␊␍]`;
/** Matches a name that would be taken for a quoted cell. */
const QUOTED = `'*"[^"]*""`;
const NEEDS_ESCAPE = new RegExp(`^(?=${QUOTED})|(?<=^|[,;|])(?=${FORMULA})`, 'g');
const ESCAPES = new RegExp(`^'(?=${QUOTED})|(?<=^|[,;|])'(?=${FORMULA})`, 'g');

/** The distance from a control character, or a space, to its symbol in Unicode's Control Pictures. */
const TO_PICTURE = 0x2400;

const shift = (by: number) => (character: string) => String.fromCharCode(character.charCodeAt(0) + by);

/**
 * Puts an apostrophe before anything that looks like a formula or a quoted cell. Tabs, line breaks and outer spaces
 * become visible symbols, such as ␉, since Audacity and Reaper do not keep them in a name.
 */
export function escapeName(name: string): string {
  return name
    .replace(/[\0-\c_]/g, shift(TO_PICTURE))
    .replace(NEEDS_ESCAPE, "'")
    .replace(/^ | $/g, shift(TO_PICTURE));
}

export function unescapeName(cell: string): string {
  return cell.replace(/^␠|␠$/g, ' ').replace(ESCAPES, '').replace(/[␀-␟]/g, shift(-TO_PICTURE));
}
