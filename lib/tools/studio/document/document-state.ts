import { ClipLengths, LanguageChoice, type TrackType } from '../../../compiler/index.js';
import { type Diagnostic, isRecord, type Timeline } from '../../../core/index.js';
import { TargetFinder } from '../scene/target-finder.js';
import { type Fields, idOf, listAt } from '../text/fields.js';
import type { Compiler } from './compiler.js';
import { type Conflict, findConflicts } from './conflicts.js';
import { type Item, Lane } from './lane.js';
import { timedListsOf } from './schemas.js';
import { Times } from './times.js';

/** One state of the document, compiled and laid out in lanes. It never changes. */
export class DocumentState {
  readonly timeline: Timeline;
  /** Empty exactly when a game can load the document, in each of its languages. */
  readonly faults: readonly Diagnostic[];
  readonly times: Times;
  readonly voice: LanguageChoice;
  /** The game's own track types. */
  readonly ownTypes: readonly TrackType[];
  /** The dilation's comes first. */
  readonly lanes: readonly Lane[];
  /** What the targets name in the scene. */
  readonly targets: TargetFinder;
  #clipLengths: ClipLengths | undefined;
  #conflicts: readonly Conflict[] | undefined;

  constructor(
    readonly document: Fields,
    readonly compiler: Compiler,
  ) {
    ({ timeline: this.timeline, faults: this.faults } = compiler.compile(document));
    const { language, trackTypes = [] } = compiler.settings.options();
    this.targets = compiler.settings.scene?.().targets ?? new TargetFinder(undefined);
    this.ownTypes = trackTypes;
    this.voice = new LanguageChoice(
      'audio',
      language,
      typeof document.language === 'string' ? document.language : undefined,
    );
    this.times = new Times(this.timeline, this.voice);
    const paths = listAt(document, ['tracks']).flatMap((track, index) => {
      const lists = isRecord(track) ? timedListsOf(track, trackTypes) : undefined;
      return lists?.length === 0 ? [['tracks', index]] : (lists ?? []).map((list) => ['tracks', index, list]);
    });
    this.lanes = [['dilation'], ...paths].map((path) => new Lane(this, path));
  }

  get dilation(): Lane {
    return this.lanes[0]!;
  }

  /** The tracks that are valid, but do not show as they are written. */
  get conflicts(): readonly Conflict[] {
    return (this.#conflicts ??= findConflicts(this));
  }

  with(document: Fields): DocumentState {
    return document === this.document ? this : new DocumentState(document, this.compiler);
  }

  lane(id: string | undefined): Lane | undefined {
    return this.lanes.find((lane) => lane.id === id);
  }

  /** Only the lanes that have any of them are laid out. */
  itemsWith(ids: ReadonlySet<number>): Item[] {
    if (ids.size === 0) return [];
    const has = (value: unknown): boolean => isRecord(value) && ids.has(idOf(value));
    return this.lanes
      .filter((lane) => (lane.hasList ? listAt(this.document, lane.path).some(has) : has(lane.track)))
      .flatMap((lane) => lane.items.filter(({ id }) => ids.has(id)));
  }

  /** The seconds in the file or the animation that a clip plays, if that is known. */
  lengthOfClip({ src, clip }: Fields, { track }: Lane): number | undefined {
    const { options, address, lengthOf } = this.compiler.settings;
    if (typeof src === 'string') return lengthOf(address(src));
    if (typeof clip !== 'string') return undefined;
    this.#clipLengths ??= new ClipLengths(options().animations ?? []);
    return this.#clipLengths.of(clip, typeof track?.target === 'string' ? track.target : undefined)[0];
  }
}
