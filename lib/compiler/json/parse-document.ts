import { findExcess } from './json-limits.js';

/** Reads JSON that may have comments and trailing commas. The lenient parser loads only if `JSON.parse` fails. */
export async function parseDocument(text: string, file: string): Promise<unknown> {
  try {
    if (!findExcess(text)) return JSON.parse(text);
  } catch {
    // The lenient parser accepts comments, and explains an error.
  }
  return (await import('./lenient-json.js')).parseLenientJson(text, file);
}
