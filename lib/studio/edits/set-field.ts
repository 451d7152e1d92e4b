import type { DocumentPath } from '../../timeline/document-error.js';
import type { Edition } from '../edition/edition.js';
import type { Item, Lane } from '../edition/lane.js';
import { type Fields, revise, reviseAt } from '../text/fields.js';
import { reviseItems } from './items.js';
import { reviseNamed } from './references.js';

/** Of each of these, an item or a track of a built-in type has one, so to set it takes the others away. */
const RIVALS = { item: [['duration', 'to']], dilation: [['speed', 'dilation']], mouth: [['speaker', 'stem', 'keys']] };
const WITH_EXTENTS = ['audio', 'animation', 'dialogue', 'marker', 'wait', 'note'];

export function setOnItems(edition: Edition, items: readonly Item[], path: DocumentPath, value: unknown): Fields {
  const revisions = items.map((item) => {
    const rivals = item.lane.track ? (WITH_EXTENTS.includes(item.lane.type) ? RIVALS.item : []) : RIVALS.dilation;
    return { item, value: setField(item.value, path, value, rivals) };
  });
  const [only] = revisions;
  return revisions.length === 1
    ? reviseNamed(edition, only!.item, only!.value)
    : reviseItems(edition.document, revisions);
}

export function setOnTrack({ document }: Edition, lane: Lane, path: DocumentPath, value: unknown): Fields {
  return reviseAt(
    document,
    lane.trackPath,
    setField(lane.track!, path, value, lane.type === 'mouth' ? RIVALS.mouth : []),
  );
}

function setField(object: Fields, path: DocumentPath, value: unknown, rivals: readonly (readonly string[])[]): Fields {
  const [name] = path;
  const others =
    value === undefined
      ? []
      : (rivals.find((set) => set.includes(String(name))) ?? []).filter((other) => other !== name);
  return revise(reviseAt(object, path, value), Object.fromEntries(others.map((other) => [other, undefined])));
}
