/** Imports subtitles as a translation, when they are dropped while another language than the document's is chosen. */
import { type CinematicDocument, recordsAt, revise } from '../../../compiler/index.js';
import { isVarietyOf, matchTimes, originalLanguageOf, type Remarks } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item } from '../document/lane.js';
import type { Imported } from './assign-take.js';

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
  const cues = recordsAt(imported, ['tracks', 0, 'lines']).map(({ at, duration }) => ({
    at: Number(at),
    end: Number(at) + Number(duration),
  }));
  const spans = state.itemsOfType('dialogue').map(({ at, end }) => ({ at, end }));
  if (matchTimes(spans, cues).matched.size === 0) return undefined;

  const { mergeImport } = await import('../../../formats/merge/merge-import.js');
  const subtitles = { ...imported, tracks: imported.tracks!.filter(({ type }) => type === 'dialogue') };
  return (latest) => {
    const byPlace = new Map(latest.itemsOfType('dialogue').map((line) => [String(line.path), line]));
    const lineTimes = (track: number, index: number): Item | undefined =>
      byPlace.get(String(['tracks', track, 'lines', index]));
    const options = { language, lineTimes, replace: true };
    const { tracks } = mergeImport({ ...latest.document, language: original }, subtitles, options, remarks);
    return { document: revise(latest.document, { tracks }), remarks: [] };
  };
}
