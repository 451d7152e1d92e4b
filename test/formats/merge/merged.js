import { parseLenientJson } from '../../../lib/compiler/json/lenient-json.js';
import { DocumentSource } from '../../../lib/formats/json/document-source.js';
import { mergeImport } from '../../../lib/formats/merge/merge-import.js';
import { Remarks } from '../../../lib/formats/remarks.js';

/** Merges tracks, or a whole import, into a text or an object. */
export async function merged(into, imported, options = {}) {
  const remarks = new Remarks();
  const before = typeof into === 'string' ? into : JSON.stringify({ version: 1, ...into }, undefined, 2);
  const whole = { version: 1, ...(Array.isArray(imported) ? { tracks: imported } : imported) };
  const source = DocumentSource.of(parseLenientJson(before, 'a.json'), before);
  const { text } = source.with(mergeImport(source.document, whole, options, remarks));
  const said = remarks.list.map(({ message }) => message).join('\n');
  return { text, said, isUnchanged: text === before, document: parseLenientJson(text, 'merged.json') };
}
