/** Checks the JSON of OpenTimelineIO, and turns it into a tree of items whose times are in seconds. */
import { fieldOf, type Fields, listAt, textAt, valueAt } from '../../compiler/index.js';
import {
  type DocumentPath,
  EPSILON,
  formatPath,
  type FrameRate,
  frameRate,
  isRecord,
  secondsOfFrames,
} from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { checkCount } from '../importer.js';
import { quoteShort } from '../quote-for-messages.js';

/** Each clip counts as a track when the sequence is compiled, so a longer edit would come near the limit on tracks. */
const MOST_CLIPS = 10_000;
/** `Sequence` and `Filler` are the names of `Track` and `Gap` in old files. */
const KINDS = new Map<string, Item['kind']>([
  ['Stack', 'stack'],
  ['Track', 'track'],
  ['Sequence', 'track'],
  ['Clip', 'clip'],
  ['Gap', 'gap'],
  ['Filler', 'gap'],
]);

interface Range {
  readonly start: number;
  readonly duration: number;
  /** The rate in which the file counts the duration. */
  readonly rate: FrameRate | undefined;
}

/** A transition takes no time on its track. It covers `before` seconds before the cut, and `after` seconds after it. */
export interface Transition {
  readonly kind: 'transition';
  readonly before: number;
  readonly after: number;
}

export interface Item {
  readonly kind: 'stack' | 'track' | 'clip' | 'gap';
  readonly fields: Fields;
  readonly name: string;
  /** The part of the item that is used, in the item's own time. A clip's own time is the timecode of its media. */
  readonly range: Range;
  /** A clip's media reference, and the range that the media has. */
  readonly media: unknown;
  readonly available: Range | undefined;
  readonly children: readonly (Item | Transition)[];
  readonly markers: readonly { readonly fields: unknown; readonly range: Range }[];
}

/** The name of an object's schema, without its version. */
export function schemaOf(value: unknown): string | undefined {
  return textAt(value, 'OTIO_SCHEMA')?.replace(/\.\d+$/, '');
}

export function parseItems(root: unknown, rootPath: DocumentPath): Item {
  let [clips, markerCount] = [0, 0];

  function parseItem(fields: unknown, path: DocumentPath): Item {
    const schema = schemaOf(fields);
    const kind = KINDS.get(schema ?? '');
    if (!kind || !isRecord(fields))
      return refuseAt(
        path,
        `is ${schema ? `a ${quoteShort(schema)}, which is ` : ''}not a track, a stack, a clip or a gap`,
      );
    if (kind === 'clip' && ++clips > MOST_CLIPS)
      throw new FormatError(
        `The edit has more than ${MOST_CLIPS.toLocaleString('en')} clips, which is the most that are read. Split it.`,
      );
    const children = listAt(fields, ['children']).map((child, index): Item | Transition => {
      const childPath = [...path, 'children', index];
      if (schemaOf(child) !== 'Transition') return parseItem(child, childPath);
      const [before = 0, after = 0] = ['in_offset', 'out_offset'].map(
        (field) => timeAt(child, field, childPath)?.seconds,
      );
      return { kind: 'transition', before, after };
    });
    const markers = listAt(fields, ['markers']).map((marker, index) => {
      checkCount(++markerCount, 'markers');
      const markerPath = [...path, 'markers', index];
      const range = rangeAt(marker, 'marked_range', markerPath) ?? rangeAt(marker, 'range', markerPath);
      return { fields: marker, range: range ?? refuseAt(markerPath, 'has no "marked_range"') };
    });

    // Clip.1 has one media reference, and Clip.2 has several, of which one is active.
    const activeKey = textAt(fields, 'active_media_reference_key') ?? 'DEFAULT_MEDIA';
    const mediaPath = 'media_references' in fields ? ['media_references', activeKey] : ['media_reference'];
    const media = valueAt(fields, mediaPath);
    const available =
      kind === 'clip' ? rangeAt(media, 'available_range', [...path, ...mediaPath]) : rangeOfChildren(kind, children);
    let range = rangeAt(fields, 'source_range', path) ?? available;
    if (!range)
      return refuseAt(path, 'has no length: it has no "source_range", and its media has no "available_range"');
    // A track that was converted from an EDL has minus its start timecode as its start, and is not meant to be trimmed.
    if (kind === 'track' && range.start < 0 && Math.abs(range.duration - available!.duration) < EPSILON)
      range = { ...range, duration: range.duration - range.start };
    return { kind, fields, name: textAt(fields, 'name')?.trim() ?? '', range, media, available, children, markers };
  }

  return parseItem(root, rootPath);
}

/** The children of a track follow one another, and those of a stack all start at once. */
function rangeOfChildren(kind: Item['kind'], children: Item['children']): Range {
  const durations = children.map((child) => (child.kind === 'transition' ? 0 : child.range.duration));
  const duration = durations.reduce((all, each) => (kind === 'track' ? all + each : Math.max(all, each)), 0);
  return { start: 0, duration, rate: undefined };
}

function rangeAt(holder: unknown, field: string, path: DocumentPath): Range | undefined {
  const range = fieldOf(holder, field) ?? undefined;
  if (range === undefined) return undefined;
  const [start, duration] = ['start_time', 'duration'].map((part) => timeAt(range, part, [...path, field]));
  if (!start || !duration || duration.seconds < 0)
    return refuseAt([...path, field], 'needs a "start_time", and a "duration" of 0 or more');
  return { start: start.seconds, duration: duration.seconds, rate: duration.rate };
}

/** Reads a `RationalTime`. Tools round NTSC rates in different ways, and all of those mean the exact fraction. */
export function timeAt(
  holder: unknown,
  field: string,
  path: DocumentPath,
): { seconds: number; rate: FrameRate } | undefined {
  const time = fieldOf(holder, field) ?? undefined;
  if (time === undefined) return undefined;
  const [value, perSecond] = [fieldOf(time, 'value'), fieldOf(time, 'rate')];
  if (
    typeof value !== 'number' ||
    typeof perSecond !== 'number' ||
    !(perSecond > 0) ||
    !Number.isFinite(value / perSecond)
  )
    return refuseAt([...path, field], 'needs a number for its "value", and one above 0 for its "rate"');
  const rate = frameRate(perSecond);
  return { seconds: secondsOfFrames(value, rate), rate };
}

function refuseAt(path: DocumentPath, fault: string): never {
  throw new FormatError(
    `${path.length > 0 ? formatPath(path) : 'The top object'} ${fault}. Correct it, or export the timeline again.`,
  );
}
