/** Imports subtitles as a translation, when they are dropped while another language than the document's is chosen. */
import { type CinematicDocument, type Fields, recordsAt, revise, valueAt } from '../../../compiler/index.js';
import { isRecord } from '../../../core/index.js';
import { isVarietyOf, matchTimes, originalLanguageOf, type Remarks } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item } from '../document/lane.js';
import { reviseItems } from '../edits/items.js';
import { findLanguage } from '../edits/languages.js';
import type { Imported } from './takes.js';

/**
 * Matches subtitles to lines as `twopop import --into --language` does, and returns the edit that adds their text to
 * the lines. Returns undefined if the subtitles are not a translation, because no line is spoken at their times.
 */
export async function planTranslation(
  state: DocumentState,
  imported: CinematicDocument,
  language: string | undefined,
  remarks: Remarks,
): Promise<((state: DocumentState) => Imported) | undefined> {
  const original = originalLanguageOf(state.document);
  if (language === undefined || original === undefined || isVarietyOf(language, original)) return undefined;
  const lines = state.itemsOfType('dialogue');
  const cues = recordsAt(imported, ['tracks', 0, 'lines']).map(({ at, duration }) => ({
    at: Number(at),
    end: Number(at) + Number(duration),
  }));
  const spans = lines.map(({ at, end }) => ({ at, end }));
  if (matchTimes(spans, cues).matched.size === 0) return undefined;

  const { mergeImport } = await import('../../../formats/merge/merge-import.js');
  const byPlace = new Map(lines.map((line) => [String(line.path), line]));
  const lineTimes = (track: number, index: number): Item | undefined =>
    byPlace.get(String(['tracks', track, 'lines', index]));
  const options = { language, lineTimes, replace: true };
  const merged = mergeImport({ ...state.document, language: original }, imported, options, remarks);
  const texts = new Map(lines.map(({ id, path }) => [id, valueAt(merged, [...path, 'text'])]));

  // The lines may be edited before the edit is made, so only their text in this language is taken from `merged`.
  const translate = ({ id, value }: Item): Fields => {
    const all = texts.get(id);
    const tag = isRecord(all) ? findLanguage(Object.keys(all), language) : undefined;
    if (tag === undefined) return value;
    const table = isRecord(value.text) ? value.text : { [original]: value.text };
    return revise(value, { text: revise(table, { [tag]: valueAt(all, [tag]) }) });
  };
  return (latest) => {
    const changes = latest.itemsWith(new Set(texts.keys())).map((item) => ({ item, value: translate(item) }));
    return { document: reviseItems(latest.document, changes), remarks: [] };
  };
}
