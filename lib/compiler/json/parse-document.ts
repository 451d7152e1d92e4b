import { findExcess } from './json-limits.js';

/** Reads JSON that may have comments and trailing commas. The code for those, and for faults, loads only on need. */
export async function parseDocument(text: string, file: string): Promise<unknown> {
  try {
    if (!findExcess(text)) return JSON.parse(text);
  } catch {
    // The other reader takes comments, and explains a fault.
  }
  return (await import('./lenient-json.js')).parseLenientJson(text, file);
}
