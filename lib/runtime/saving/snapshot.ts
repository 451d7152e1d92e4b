/** Saves a play as a snapshot, and matches a snapshot with a timeline whose lines may have other lengths. */
import {
  type Cue,
  formatPath,
  isRecord,
  MAX_DILATION,
  MIN_DILATION,
  type Timeline,
  type Wait,
} from '../../core/index.js';
import { fromRelativePosition, type RelativePosition, toRelativePosition } from './relative-position.js';
import { type Digest, findDamage, type Snapshot, SNAPSHOT_VERSION } from './snapshot-format.js';

/** A snapshot that cannot be restored. The message says why, and the director is left as it was. */
export class SnapshotError extends Error {
  /** Identifies this kind of error. */
  override readonly name = 'SnapshotError';
}

/** The content of a snapshot, with its times, cues and waits looked up in one timeline. */
export interface SavedPlay extends Pick<
  Snapshot,
  'storyTime' | 'dilation' | 'rtpcs' | 'path' | 'hiddenChoices' | 'secondsWaited'
> {
  readonly loop: boolean | { readonly from: number; readonly to: number };
  readonly passedCues: readonly Cue[];
  readonly owedCues: readonly Cue[];
  readonly passedWaits: readonly Wait[];
}

export function writeSnapshot(play: SavedPlay, timeline: Timeline): Snapshot {
  const { cues, waits } = timeline.authored;
  const { loop } = play;
  const positionAt = (time: number): RelativePosition =>
    toRelativePosition(Math.max(0, Math.min(timeline.duration, time)), timeline);
  return {
    version: SNAPSHOT_VERSION,
    name: timeline.name ?? null,
    outline: outlineOf(timeline),
    duration: timeline.duration,
    // JSON would drop the fields that are undefined, and a snapshot must equal its own JSON.
    ...(Object.fromEntries(Object.entries(play).filter(([, value]) => value !== undefined)) as SavedPlay),
    // The end of a ramp may round to just outside the range.
    dilation: { ...play.dilation, value: Math.min(MAX_DILATION, Math.max(MIN_DILATION, play.dilation.value)) },
    between: positionAt(play.storyTime).between,
    loop: typeof loop === 'object' ? { from: positionAt(loop.from), to: positionAt(loop.to) } : loop,
    passedCues: toRanges(play.passedCues, cues),
    owedCues: play.owedCues.map((cue) => cues.indexOf(cue)),
    passedWaits: toRanges(play.passedWaits, waits),
  };
}

export function readSnapshot(input: unknown, timeline: Timeline): SavedPlay {
  const stored = parse(input);
  checkFit(stored, timeline);
  const { cues, waits } = timeline.authored;
  const { storyTime, between, loop } = stored;
  const damaged = (): never => refuse('It is damaged: it names something that the document does not have.');
  const timeAt = (position: RelativePosition): number => fromRelativePosition(position, timeline) ?? damaged();
  const inRanges = <Item>(ranges: Snapshot['passedCues'], items: readonly Item[]): Item[] =>
    items.filter((_, index) => ranges.some(([start, end]) => start <= index && index < end));
  return {
    dilation: stored.dilation,
    rtpcs: stored.rtpcs,
    path: stored.path,
    hiddenChoices: stored.hiddenChoices,
    secondsWaited: stored.secondsWaited,
    storyTime: timeAt({ time: storyTime, between }),
    loop: typeof loop === 'object' ? { from: timeAt(loop.from), to: timeAt(loop.to) } : loop,
    passedCues: inRanges(stored.passedCues, cues),
    owedCues: stored.owedCues.map((index) => cues[index] ?? damaged()),
    passedWaits: inRanges(stored.passedWaits, waits),
  };
}

export function refuse(reason: string): never {
  throw new SnapshotError(`The snapshot cannot be restored. ${reason}`);
}

function parse(input: unknown): Snapshot {
  if (!isRecord(input) || !('outline' in input || 'storyTime' in input))
    refuse(`Pass the object that save() gave${typeof input === 'string' ? ', after JSON.parse' : ''}.`);
  if (typeof input.version === 'number' && input.version > SNAPSHOT_VERSION)
    refuse(`It is of version ${input.version}, and this twopop reads version ${SNAPSHOT_VERSION}. Update the package.`);
  const path = findDamage(input);
  if (!path) return input as unknown as Snapshot;
  return refuse(`It is damaged at ${formatPath(path)}. Store all that save() gives, unchanged.`);
}

function checkFit({ name, outline, duration }: Snapshot, timeline: Timeline): void {
  const fix = 'Restore it in the cinematic that it was saved in, or play this one from the start.';
  const titleOf = (title: string | null | undefined): string => (title ? `"${title}"` : 'a cinematic with no name');
  if (name !== (timeline.name ?? null))
    refuse(`It was saved in ${titleOf(name)}, and this is ${titleOf(timeline.name)}. ${fix}`);
  const now = outlineOf(timeline);
  for (const part of ['cues', 'lines', 'waits'] as const) {
    if (outline[part] === now[part]) continue;
    const [had, has] = [parseInt(outline[part]), parseInt(now[part])];
    const change = had === has ? `other ${part}, or they had another order` : `${had} ${part}, and this has ${has}`;
    refuse(`Its document had ${change}. ${fix}`);
  }
  if (timeline.lines.length === 0 && duration !== timeline.duration)
    refuse(`Its document lasted ${duration} s, and this lasts ${timeline.duration} s. ${fix}`);
}

function outlineOf({ authored }: Timeline): Snapshot['outline'] {
  return {
    cues: digest(authored.cues.map((cue) => cue.name)),
    lines: digest(authored.lines.map((line) => line.id ?? '')),
    waits: digest(authored.waits.map((wait) => wait.name)),
  };
}

/** The number of names and their 32-bit FNV-1a hash, as one text. */
function digest(names: readonly string[]): Digest {
  const text = JSON.stringify(names);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `${names.length}:${(hash >>> 0).toString(36)}` as Digest;
}

function toRanges<Item>(some: readonly Item[], all: readonly Item[]): [number, number][] {
  const chosen = new Set(some);
  const ranges: [number, number][] = [];
  all.forEach((item, index) => {
    if (!chosen.has(item)) return;
    if (ranges.at(-1)?.[1] === index) ranges.at(-1)![1]++;
    else ranges.push([index, index + 1]);
  });
  return ranges;
}
