/** The format of a saved play, and how it is matched with a timeline whose lines may have other lengths. */
import * as v from 'valibot';
import { MAX_DILATION, MIN_DILATION } from '../time/time-map.js';
import type { Cue } from './cue-track.js';
import { formatPath } from './document-error.js';
import { isRecord } from './fields.js';
import type { Timeline } from './timeline.js';
import type { Wait } from './wait-track.js';

const SNAPSHOT_VERSION = 1;

const finite = v.pipe(v.number(), v.finite());
const seconds = v.pipe(finite, v.minValue(0));
const index = v.pipe(seconds, v.integer());
const dilation = v.pipe(finite, v.minValue(MIN_DILATION), v.maxValue(MAX_DILATION));
const landmark = v.tuple([index, seconds]);
const ranges = v.array(v.tuple([index, index]));

const snapshotSchema = v.object({
  version: v.literal(SNAPSHOT_VERSION),
  name: v.nullable(v.string()),
  /** Of the names of each, as a count and a hash. */
  outline: v.object({ cues: v.string(), lines: v.string(), waits: v.string() }),
  duration: seconds,
  storyTime: seconds,
  /** The landmarks on either side, with the times that they had. */
  between: v.tuple([landmark, landmark]),
  /** Cues go by their place in the document and waits by their name, as half-open ranges. */
  passedCues: ranges,
  owedCues: v.array(index),
  passedWaits: ranges,
  loop: v.union([v.boolean(), v.object({ from: finite, to: finite })]),
  dilation: v.object({ value: dilation, target: dilation, ramp: seconds }),
  rtpcs: v.array(v.tuple([v.string(), finite])),
});

type Stored = v.InferOutput<typeof snapshotSchema>;

/** A saved play: a few hundred bytes of plain JSON. Store it whole; its other fields are not for reading. */
export interface Snapshot {
  /** Of its format. Later releases read it too. */
  readonly version: number;
  /** Where it was saved. */
  readonly storyTime: number;
}

/** A snapshot that cannot be restored. The message says why, and the director is left as it was. */
export class SnapshotError extends Error {
  /** Tells it from other errors. */
  override readonly name = 'SnapshotError';
}

/** What a snapshot stands for, in one timeline. */
export interface SavedPlay extends Pick<Stored, 'storyTime' | 'loop' | 'dilation' | 'rtpcs'> {
  readonly passedCues: readonly Cue[];
  readonly owedCues: readonly Cue[];
  readonly passedWaits: readonly Wait[];
}

export function writeSnapshot(play: SavedPlay, timeline: Timeline): Snapshot {
  const { cues } = timeline.authored;
  const stored: Stored = {
    version: SNAPSHOT_VERSION,
    name: timeline.name ?? null,
    outline: outlineOf(timeline),
    duration: timeline.duration,
    ...play,
    // The end of a ramp may round to just outside the range.
    dilation: { ...play.dilation, value: Math.min(MAX_DILATION, Math.max(MIN_DILATION, play.dilation.value)) },
    between: surround(play.storyTime, timeline),
    passedCues: toRanges(play.passedCues, cues),
    owedCues: play.owedCues.map((cue) => cues.indexOf(cue)),
    passedWaits: toRanges(play.passedWaits, byName(timeline.waits)),
  };
  return stored;
}

export function readSnapshot(input: unknown, timeline: Timeline): SavedPlay {
  const stored = parse(input);
  checkFit(stored, timeline);
  const { cues } = timeline.authored;
  const landmarks = landmarksOf(timeline);
  const at = <Item>(items: readonly Item[], place: number): Item =>
    items[place] ?? refuse('It is damaged: it points past the end of the document.');

  const [[first, oldFrom], [second, oldTo]] = stored.between;
  const [from, to] = [at(landmarks, first), at(landmarks, second)];
  const share = oldTo > oldFrom ? (stored.storyTime - oldFrom) / (oldTo - oldFrom) : 0;
  const inRanges = <Item>(ranges: Stored['passedCues'], items: readonly Item[]): Item[] =>
    items.filter((_, place) => ranges.some(([start, end]) => start <= place && place < end));
  return {
    ...stored,
    storyTime: from === oldFrom && to === oldTo ? stored.storyTime : from + share * (to - from),
    passedCues: inRanges(stored.passedCues, cues),
    owedCues: stored.owedCues.map((place) => at(cues, place)),
    passedWaits: inRanges(stored.passedWaits, byName(timeline.waits)),
  };
}

export function refuse(reason: string): never {
  throw new SnapshotError(`The snapshot cannot be restored. ${reason}`);
}

function parse(input: unknown): Stored {
  if (!isRecord(input) || !('outline' in input || 'storyTime' in input))
    refuse(`Pass the object that save() gave${typeof input === 'string' ? ', after JSON.parse' : ''}.`);
  if (typeof input.version === 'number' && input.version > SNAPSHOT_VERSION)
    refuse(`It is of version ${input.version}, and this twopop reads version ${SNAPSHOT_VERSION}. Update the package.`);
  const result = v.safeParse(snapshotSchema, input);
  if (result.success) return result.output;
  const path = result.issues[0].path?.map(({ key }) => key as string | number) ?? [];
  return refuse(`It is damaged at ${formatPath(path)}. Store all that save() gives, unchanged.`);
}

function checkFit({ name, outline, duration }: Stored, timeline: Timeline): void {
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

function outlineOf({ authored, waits }: Timeline): Stored['outline'] {
  return {
    cues: digest(authored.cues.map((cue) => cue.name)),
    lines: digest(authored.lines.map((line) => line.id ?? '')),
    waits: digest(byName(waits).map((wait) => wait.name)),
  };
}

/** The count, and the 32-bit FNV-1a hash. */
function digest(names: readonly string[]): string {
  const text = JSON.stringify(names);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `${names.length}:${(hash >>> 0).toString(36)}`;
}

/** Pairs of a start and an end: those of the waits, the lines and last the timeline. */
function landmarksOf({ authored, waits, duration }: Timeline): number[] {
  return [...byName(waits), ...authored.lines, { at: 0, end: duration }].flatMap(({ at, end }) => [at, end]);
}

/** The ends of the wait or the line that a time is in, or else the nearest landmarks. */
function surround(storyTime: number, timeline: Timeline): Stored['between'] {
  const times = landmarksOf(timeline);
  const last = times.length - 1;
  let [before, after] = [last - 1, last];
  for (let place = 0; place < last - 1; place++) {
    const time = times[place]!;
    const end = place % 2 === 0 ? times[place + 1]! : -Infinity;
    if (time <= storyTime && (storyTime < end || (storyTime === time && end === time))) {
      [before, after] = [place, place + 1];
      break;
    }
    if (time <= storyTime && time >= times[before]!) before = place;
    if (time > storyTime && time <= times[after]!) after = place;
  }
  if (storyTime === timeline.duration && times[after] !== storyTime) before = after = last;
  return [
    [before, times[before]!],
    [after, times[after]!],
  ];
}

function byName(waits: readonly Wait[]): Wait[] {
  return [...waits].sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
}

function toRanges<Item>(some: readonly Item[], all: readonly Item[]): [number, number][] {
  const chosen = new Set(some);
  const ranges: [number, number][] = [];
  all.forEach((item, place) => {
    if (!chosen.has(item)) return;
    if (ranges.at(-1)?.[1] === place) ranges.at(-1)![1]++;
    else ranges.push([place, place + 1]);
  });
  return ranges;
}
