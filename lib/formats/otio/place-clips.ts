/** Works out where on the timeline each clip and marker of a tree of items lies. */
import { fieldOf, listAt, textAt, valueAt } from '../../compiler/index.js';
import { type FrameRate, secondsOfFrames } from '../../core/index.js';
import { Timecodes } from '../editors/timecodes.js';
import type { TimelineMarker } from '../editors/timeline-markers.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import { mediaPathOf } from './media-files.js';
import { type Item, schemaOf, type Transition } from './parse-items.js';

/** Times that differ by fewer seconds than this are the same. It is far less than a sample, and more than rounding. */
export const SAME_TIME = 1e-6;

/** The part of a clip that is on the timeline, in seconds. */
export interface PlacedClip {
  /** The path of the clip's media, with `/` between its steps. */
  readonly path: string;
  readonly at: number;
  readonly end: number;
  /** The seconds from the start of the media to the first frame that is used. */
  readonly offset: number;
  readonly fadeIn: number;
  readonly fadeOut: number;
  readonly trackName: string;
  /** Resolve gives the same number to a picture and to the sound that is linked to it. */
  readonly link: unknown;
  readonly rate: FrameRate | undefined;
}

export interface PlacedEdit {
  /** From the lowest track to the highest. */
  readonly pictures: PlacedClip[];
  readonly sounds: PlacedClip[];
  readonly markers: TimelineMarker[];
}

/** What an item gets from the tracks and stacks around it. */
interface Place {
  /** The time on the timeline at which the item starts. */
  readonly at: number;
  /** The part of the timeline that the trims of those tracks and stacks leave. */
  readonly from: number;
  readonly to: number;
  readonly isAudio: boolean;
  readonly trackName: string | undefined;
  readonly transitionIn?: Transition;
  readonly transitionOut?: Transition;
}

/**
 * `start` is the time at which the root item starts. If it is negative, what comes before 0 is trimmed.
 * `globalStart` is the timecode of that start, in seconds.
 */
export function placeClips(
  root: Item,
  { start: rootStart, globalStart }: { readonly start: number; readonly globalStart: number },
  remarks: Remarks,
): PlacedEdit {
  const edit: PlacedEdit = { pictures: [], sounds: [], markers: [] };
  let audioTracks = 0;

  function place(item: Item, outer: Place): void {
    const { kind, fields, range, children } = item;
    const trackKind = kind === 'track' ? textAt(fields, 'kind')?.trim().toLowerCase() : undefined;
    // A nested timeline is on a video track and on an audio track, with all of its own tracks in both places.
    if (trackKind === 'video' && outer.isAudio) return;
    if (trackKind && trackKind !== 'video' && trackKind !== 'audio') {
      remarks.add(`A track of the kind ${quoteShort(trackKind)} is left out.`);
      return;
    }
    if (trackKind === 'audio' && outer.trackName === undefined) audioTracks++;
    if (fields.enabled === false) {
      remarks.add('A disabled clip or track is left out.');
      return;
    }
    remarkOnEffects(item, remarks);

    /** The time on the timeline of the item's own time 0. */
    const origin = outer.at - range.start;
    const inner = {
      from: Math.max(outer.from, outer.at),
      to: Math.min(outer.to, outer.at + range.duration),
      isAudio: outer.isAudio || trackKind === 'audio',
      trackName: outer.trackName ?? (trackKind === 'audio' ? item.name || `A${audioTracks}` : undefined),
    };
    // The timeline and its tracks may have markers after their last clip.
    const isTrimmed = kind === 'clip' || Boolean(fields.source_range);
    placeMarkers(item, origin, isTrimmed ? inner : outer);
    if (kind === 'clip') placeClip(item, outer);

    let at = origin;
    const transitionAt = (index: number): Transition | undefined => {
      const child = children[index];
      return child?.kind === 'transition' ? child : undefined;
    };
    for (const [index, child] of children.entries()) {
      if (child.kind !== 'transition') {
        place(child, { ...inner, at, transitionIn: transitionAt(index - 1), transitionOut: transitionAt(index + 1) });
        if (kind === 'track') at += child.range.duration;
      } else if (!inner.isAudio) remarks.add('A transition between pictures becomes a cut.');
    }
  }

  function placeMarkers({ kind, markers }: Item, origin: number, { from, to }: Pick<Place, 'from' | 'to'>): void {
    for (const { fields, range } of markers) {
      // Some tools write the timeline's markers as timecodes, which would put them long after its end.
      const isTimecode = kind !== 'clip' && globalStart > root.range.duration && range.start > globalStart - SAME_TIME;
      const start = origin + range.start - (isTimecode ? globalStart : 0);
      if (start < from - SAME_TIME || start > to + SAME_TIME) {
        remarks.add('A marker on a part that is trimmed off is left out.');
        continue;
      }
      // Resolve gives a marker with no length a duration of one frame.
      const isPoint = range.duration < secondsOfFrames(1, range.rate!) + SAME_TIME && range.rate!.frames > 1;
      const note = textAt(fields, 'comment') || textAt(valueAt(fields, ['metadata', 'Resolve_OTIO']), 'Note');
      const name = textAt(fields, 'name')?.trim() ?? '';
      edit.markers.push({
        name,
        note: note ?? '',
        start: Math.max(0, start),
        end: Math.max(0, start) + (isPoint ? 0 : range.duration),
      });
    }
  }

  function placeClip(clip: Item, { at, from, to, isAudio, trackName = '', transitionIn, transitionOut }: Place): void {
    const path = mediaPathOf(clip.media, clip.name);
    if (path === undefined) {
      remarks.add('A title, a generator or another clip with no media is left out.');
      return;
    }
    const offset = offsetOf(clip, remarks);
    // Sound plays through the whole of a crossfade, as far as its media reaches.
    const [fadeIn, fadeOut] = isAudio ? [transitionIn, transitionOut] : [];
    const start = Math.max(from, at - Math.min(offset, fadeIn?.before ?? 0));
    const end = Math.min(to, at + clip.range.duration + (fadeOut?.after ?? 0));
    if (end - start < SAME_TIME) return;
    (isAudio ? edit.sounds : edit.pictures).push({
      path,
      at: start,
      end,
      offset: offset + start - at,
      fadeIn: fadeIn ? Math.max(0, at + fadeIn.after - start) : 0,
      fadeOut: fadeOut ? Math.max(0, end - (at + clip.range.duration - fadeOut.before)) : 0,
      trackName,
      link: valueAt(clip.fields, ['metadata', 'Resolve_OTIO', 'Link Group ID']) ?? undefined,
      rate: clip.range.rate,
    });
  }

  place(root, { at: rootStart, from: 0, to: Infinity, isAudio: false, trackName: undefined });
  return edit;
}

/** A clip's range is in the timecode of its media, which may start at 01:00:00:00 or at frame 1001. */
function offsetOf({ range: { start, rate }, available }: Item, remarks: Remarks): number {
  if (available && start > available.start - SAME_TIME) return Math.max(0, start - available.start);
  if (available) {
    // Some converters count the clip from 0, although they give the media a timecode.
    const countsFromZero = start >= 0 && start < available.duration && start < available.start / 2;
    const reading = countsFromZero ? 'is taken to count from 0' : 'starts with its first frame instead';
    remarks.add(`A clip starts before its media does, and ${reading}. Check its "offset".`);
    return countsFromZero ? start : 0;
  }
  if (start <= 0) return 0;
  const hour = start < 3600 ? 0 : new Timecodes(rate!, false).guessStart([start]).seconds;
  const reading = hour > 0 ? 'on the whole hour before the clip' : 'at 0';
  remarks.add(
    `The file does not say at which timecode a clip's media starts, so it is taken to start ${reading}. Check the clip's "offset".`,
  );
  return start - hour;
}

/** A change of speed does not alter an item's length on its track, so the cuts around it stay right. */
function remarkOnEffects({ fields, name }: Item, remarks: Remarks): void {
  for (const effect of listAt(fields, ['effects'])) {
    const schema = schemaOf(effect);
    if (fieldOf(effect, 'enabled') === false || (schema === 'LinearTimeWarp' && fieldOf(effect, 'time_scalar') === 1))
      continue;
    if (schema === 'LinearTimeWarp' || schema === 'FreezeFrame' || schema === 'TimeEffect') {
      const message = `The change of speed on ${quoteShort(name)} is left out, so it plays at normal speed between the same cuts. For slow motion, give the shot a "dilation".`;
      remarks.add(message, undefined, { severity: 'warning' });
    } else remarks.addOnce('Effects, such as a zoom or a change of volume, are left out.');
  }
}
