import { type Fields, listAt, MOST_TRACKS, revise, rewrite, textAt } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { fingerprint, inOrder, pairItems } from '../json/pair-items.js';
import { quoteList } from '../quote-for-messages.js';
import type { MergeContext } from './merge-context.js';
import { namesInTracks } from './line-and-marker-names.js';
import { withOldCasts } from './replace-sequence.js';

/** Adds the tracks that the document lacks. A different track of the same type and name needs the option `replace`. */
export function mergeTracks(document: Fields, imported: readonly Fields[], { options, remarks }: MergeContext): Fields {
  const existing = listAt(document, ['tracks']);
  const wanted = new Set(imported.map(identityOf));
  // Of several tracks with one name, the last is replaced, because that is the one that shows.
  const candidates = existing
    .filter(isRecord)
    .filter((track) => wanted.has(identityOf(track)))
    .reverse();
  const pairs = pairItems(imported, candidates, [inOrder(fingerprint), inOrder(identityOf)]);
  const isPresent = (track: Fields): boolean =>
    pairs.has(track) && fingerprint(track) === fingerprint(pairs.get(track));
  const [present, fresh] = [imported.filter(isPresent), imported.filter((track) => !isPresent(track))];
  const clashing = fresh.filter((track) => pairs.has(track) && nameOf(track) !== undefined);
  if (clashing.length > 0 && !options.replace) {
    throw new FormatError(
      `The document has a different track for ${listTracks(clashing)}. Set ${remarks.option('replace')} to overwrite it, or rename or remove the one in the document.`,
    );
  }
  if (present.length > 0) remarks.add(`Already in the document, and left unchanged: ${listTracks(present)}.`);
  if (clashing.length > 0) {
    const kept = clashing.some(({ type }) => type === 'sequence') ? ' Each shot keeps its "cast".' : '';
    remarks.add(`Replaced, with any edits and comments inside: ${listTracks(clashing)}.${kept}`);
  }

  const replacements = new Map<unknown, Fields>(
    clashing.map((track) => {
      const old = pairs.get(track)!;
      return [old, rewrite(old, track.type === 'sequence' ? withOldCasts(track, old, remarks) : track)];
    }),
  );
  const taken = new Set(namesInTracks(existing.filter((track) => !replacements.has(track))));
  const shared = [...new Set(namesInTracks(fresh))].filter((name) => taken.has(name));
  if (shared.length > 0) {
    remarks.add(
      `The document has a line or a marker called ${quoteList(shared)} already. Rename one of each pair, or no time can be given from it.`,
    );
  }
  const added = fresh.filter((track) => !replacements.has(pairs.get(track)));
  const tracks = [...existing.map((track) => replacements.get(track) ?? track), ...added];
  if (tracks.length > MOST_TRACKS)
    throw new FormatError(`The document would have more than ${MOST_TRACKS} tracks. Import into another.`);
  return fresh.length > 0 ? revise(document, { tracks }) : document;
}

function nameOf(track: Fields): string | undefined {
  return textAt(track, track.type === 'property' ? 'target' : 'name');
}

function identityOf(track: Fields): string {
  return JSON.stringify([track.type, nameOf(track)?.normalize()]);
}

function listTracks(tracks: readonly Fields[]): string {
  return quoteList(tracks.map((track) => nameOf(track) ?? String(track.type)));
}
