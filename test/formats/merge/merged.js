import { parseDocument } from '../../../lib/compiler/json/parse-document.js';
import { mergeDocument } from '../../../lib/formats/merge/merge-document.js';
import { Remarks } from '../../../lib/formats/remarks.js';

/** Merges tracks, or a whole import, into a text or an object. */
export async function merged(into, imported, options = {}) {
  const remarks = new Remarks();
  const before = typeof into === 'string' ? into : JSON.stringify({ version: 1, ...into }, undefined, 2);
  const whole = { version: 1, ...(Array.isArray(imported) ? { tracks: imported } : imported) };
  const text = await mergeDocument(before, whole, options, remarks);
  const said = remarks.list.map(({ message }) => message).join('\n');
  return { text, said, isUnchanged: text === before, document: await parseDocument(text, 'merged.json') };
}
