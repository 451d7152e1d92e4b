import { type Fields, idOf, listAt } from '../../../compiler/index.js';
import { isRecord } from '../../../core/index.js';
import { CompiledDocument } from './compiled-document.js';
import { type Item, Lane } from './lane.js';
import { timedListsOf } from './schema-shapes.js';
import { findConflicts, type TrackConflict } from './track-conflicts.js';

/** One version of the document, compiled and laid out in lanes. It is immutable. */
export class DocumentState extends CompiledDocument {
  readonly dilation = new Lane(this, ['dilation']);
  /** The dilation's lane, and then a lane for each list of timed items. A track with no such list has one lane. */
  readonly lanes: readonly Lane[] = [
    this.dilation,
    ...listAt(this.document, ['tracks']).flatMap((track, index) => {
      if (!isRecord(track)) return [];
      const lanes = timedListsOf(track, this.ownTypes).map((list) => new Lane(this, ['tracks', index, list]));
      return lanes.length > 0 ? lanes : new Lane(this, ['tracks', index]);
    }),
  ];
  #conflicts: readonly TrackConflict[] | undefined;

  /** The tracks that are valid but have no effect. */
  get conflicts(): readonly TrackConflict[] {
    return (this.#conflicts ??= findConflicts(this.lanes, this.targets));
  }

  with(document: Fields): DocumentState {
    return document === this.document ? this : new DocumentState(document, this.compiler);
  }

  lane(id: string | undefined): Lane | undefined {
    return this.lanes.find((lane) => lane.id === id);
  }

  /** Finds items by their ids. For speed, only the lanes that hold one of the ids work out their items. */
  itemsWith(ids: ReadonlySet<number>): Item[] {
    if (ids.size === 0) return [];
    const has = (value: unknown): boolean => isRecord(value) && ids.has(idOf(value));
    return this.lanes
      .filter((lane) => (lane.hasList ? listAt(this.document, lane.path).some(has) : has(lane.track)))
      .flatMap((lane) => lane.items.filter(({ id }) => ids.has(id)));
  }

  /** The items of all tracks of some types. */
  itemsOfType(...types: readonly string[]): Item[] {
    return this.lanes.flatMap((lane) => (types.includes(lane.type) ? lane.items : []));
  }
}
