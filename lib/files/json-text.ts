import { findExcess } from './json-limits.js';

/** Reads JSON that may have comments and trailing commas. The code for those, and for faults, loads only on need. */
export async function parseDocument(text: string, file: string): Promise<unknown> {
  const excess = findExcess(text);
  if (excess) {
    const { faultAt } = await import('./json-places.js');
    throw faultAt(text, excess.offset, excess.message, file);
  }
  try {
    return JSON.parse(text);
  } catch {
    const { parseLenientJson } = await import('./lenient-json.js');
    return parseLenientJson(text, file);
  }
}
