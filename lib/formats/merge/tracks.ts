import type { Node } from 'jsonc-parser';
import { FormatError } from '../format-error.js';
import { groupBy } from '../group-by.js';
import type { Track } from '../importer.js';
import { mentionAll } from '../mention.js';
import { fieldOf, itemsOf, textOf, valueOf } from './json-editor.js';
import { fingerprint, type Merging } from './merging.js';

/** An imported track, and what the document has of it. */
interface Pair {
  readonly track: Track;
  /** Whether it has the very same. */
  readonly isPresent: boolean;
  /** A different one of its type and name. */
  readonly rival: Node | undefined;
}

/** Adds the tracks that the document lacks, and gives their number. One that it has in another form, by name, is a clash. */
export function mergeTracks(imported: readonly Track[], merging: Merging): number {
  const { editor, options, remarks } = merging;
  const pairs = pairUp(imported, merging.tracks);
  const tracksThat = (test: (pair: Pair) => unknown): Track[] => pairs.filter(test).map(({ track }) => track);
  const present = tracksThat(({ isPresent }) => isPresent);
  const clashing = tracksThat(({ rival }) => rival);
  const added = tracksThat(({ isPresent, rival }) => !isPresent && !rival);
  if (clashing.length > 0 && !options.replace) {
    throw new FormatError(
      `The document has a different track for ${listTracks(clashing)}. Set ${remarks.option('replace')} to overwrite it, or rename or remove the one in the document.`,
    );
  }
  for (const { track, rival } of pairs) if (rival) editor.replace(rival, track);
  editor.addRows(editor.root, 'tracks', added);

  if (present.length > 0) remarks.add(`Already in the document, and left unchanged: ${listTracks(present)}.`);
  if (clashing.length > 0) remarks.add(`Replaced, with any edits and comments inside: ${listTracks(clashing)}.`);
  const replaced = new Set(pairs.map(({ rival }) => rival));
  const fresh = tracksThat(({ isPresent }) => !isPresent);
  const kept = merging.tracks.filter((node) => !replaced.has(node));
  remarkOnSharedNames(fresh, kept, merging);
  return added.length;
}

/** Each of the document's tracks answers for one imported track at most, and first for one that is the same. */
function pairUp(imported: readonly Track[], written: readonly Node[]): Pair[] {
  const wanted = new Set(imported.map(identityOf));
  const namesakes = written.filter((node) => wanted.has(writtenIdentityOf(node)));
  const twins = groupBy(namesakes, (node) => fingerprint(valueOf(node)));
  const twinOf = imported.map((track) => (twins.size > 0 ? twins.get(fingerprint(track))?.pop() : undefined));
  const unchanged = new Set(twinOf);
  const others = namesakes.filter((node) => !unchanged.has(node));
  const rivals = groupBy(others, writtenIdentityOf);
  return imported.map((track, index) => {
    const isPresent = twinOf[index] !== undefined;
    // Of several it is the last, because that is the one that shows.
    const rival = isPresent || nameOf(track) === undefined ? undefined : rivals.get(identityOf(track))?.pop();
    return { track, isPresent, rival };
  });
}

/** A time that is given from a line or a marker needs its name to be the only one. */
function remarkOnSharedNames(fresh: readonly Track[], kept: readonly Node[], { remarks }: Merging): void {
  const namesIn = (track: Node, list: string, field: string): (string | undefined)[] =>
    itemsOf(fieldOf(track, list)).map((item) => textOf(fieldOf(item, field)));
  const taken = new Set(
    kept.flatMap((track) => [...namesIn(track, 'lines', 'id'), ...namesIn(track, 'markers', 'name')]),
  );
  const names = fresh.flatMap((track) => {
    if (track.type === 'marker') return track.markers.map(({ name }) => name);
    return track.type === 'dialogue' ? track.lines.flatMap(({ id }) => id ?? []) : [];
  });
  const shared = [...new Set(names)].filter((name) => taken.has(name));
  if (shared.length === 0) return;
  remarks.add(
    `The document has a line or a marker called ${mentionAll(shared)} already. Rename one of each pair, or no time can be given from it.`,
  );
}

function nameOf(track: Track): string | undefined {
  if (track.type === 'property') return track.target;
  return 'name' in track ? track.name : undefined;
}

function identityOf(track: Track): string {
  return identify(track.type, nameOf(track));
}

function writtenIdentityOf(track: Node): string {
  const type = textOf(fieldOf(track, 'type'));
  return identify(type, textOf(fieldOf(track, type === 'property' ? 'target' : 'name')));
}

function identify(type: string | undefined, name: string | undefined): string {
  return JSON.stringify([type, name?.normalize()]);
}

function listTracks(tracks: readonly Track[]): string {
  return mentionAll(tracks.map((track) => nameOf(track) ?? track.type));
}
