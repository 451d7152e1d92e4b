import * as v from 'valibot';
import { fieldOf, LONGEST_SECONDS, MOST_IMPORTED_ITEMS, MOST_TEXT_BYTES, valueAt } from '../../compiler/index.js';
import { exactNumber, frameRate, isHexColor, snapToFrame } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { checkCount, type Importer, type Track } from '../importer.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import { chooseSheet, entriesAt, isProjectState, type Sheet } from './choose-sheet.js';
import { type Channel, clamp, KeyMaker, type Value } from './keyframes-to-keys.js';
import { PropRemarks } from './prop-remarks.js';
import { type Keyframe, type Keyframes, readKeyframes } from './read-keyframes.js';
import { checkTrackCount, propsOf } from './read-props.js';

/** The fallbacks are what Theatre.js uses for a missing or invalid value. */
const lengthSchema = v.fallback(v.pipe(v.number(), v.gtValue(0)), 10);
const rateSchema = v.fallback(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(1000)), 30);
/** Theatre.js puts keyframes and markers on frames, and then rounds their positions to the millisecond. */
const ROUNDING_SECONDS = 0.0005;

/** Reads one sheet of a Theatre.js project's state into property tracks and markers. */
export const theatreImporter: Importer<unknown> = {
  format: 'theatre',
  recognises: isProjectState,

  read(content, options, remarks) {
    const sheet = chooseSheet(content, options.sheet, remarks);
    const { name, state } = sheet;
    const fps = v.parse(rateSchema, valueAt(state, ['sequence', 'subUnitsPerUnit']));
    const duration = v.parse(lengthSchema, valueAt(state, ['sequence', 'length']));
    if (duration > LONGEST_SECONDS) {
      throw new FormatError(
        `The sequence lasts ${duration} s, but a timeline lasts ${LONGEST_SECONDS} s at most. Shorten it.`,
      );
    }

    const propRemarks = new PropRemarks();
    const channels = propsOf(state, propRemarks).flatMap(({ target, keyframes: saved }) => {
      const keyframes = readKeyframes(saved, target, propRemarks);
      return keyframes ? channelsOf(target, keyframes, propRemarks) : [];
    });
    checkSize(channels);
    const maker = new KeyMaker(duration, propRemarks);
    const tracks = channels.map((channel): Track => {
      const { target } = channel;
      const keys = maker.keysOf(withJumpsOnFrames(channel, fps));
      if (keys.at(-1)!.at > duration) propRemarks.add('late', target);
      return { type: 'property', target, ...(isHexColor(keys[0]!.value) && { valueType: 'string' }), keys };
    });

    tracks.push(...markerTracksOf(sheet, fps, remarks));
    checkTrackCount(tracks.length);
    propRemarks.report(remarks);
    remarks.add(
      tracks.length === 0
        ? `The sheet ${quoteShort(name)} has nothing to bring over.`
        : 'What Theatre.js has from code is not in this file: default values, the "range" that clamps a number, custom "interpolate" functions and attached audio.',
    );
    return { version: 1, ...(name !== '' && { name }), fps, duration, tracks };
  },
};

/**
 * Splits a prop into the channels that become tracks. Their targets follow the shape of Theatre.js's own values, `{ r,
 * g, b, a }` and `{ type, id }`: alpha goes to `.a`, and an asset to `.id`.
 */
function channelsOf(target: string, { kind, list }: Keyframes, propRemarks: PropRemarks): Channel[] {
  const channel = <Saved>(step: string, from: Keyframe<Saved>[], convert: (value: Saved) => Value): Channel => ({
    target: target + step,
    keyframes: from.map((keyframe) => ({ ...keyframe, value: convert(keyframe.value) })),
  });
  if (kind === 'asset') {
    propRemarks.add('asset', `${target}.id`);
    return [channel('.id', list, ({ id }) => id ?? '')];
  }
  if (kind !== 'color') return [{ target, keyframes: list }];

  propRemarks.add('color', target);
  const color = channel('', list, ({ r, g, b }) => [r, g, b].map(clamp));
  if (list.every(({ value }) => value.a >= 1)) return [color];
  propRemarks.add('alpha', `${target}.a`);
  return [color, { ...channel('.a', list, ({ a }) => clamp(a)), isAlpha: true }];
}

/**
 * Throws if the document would be too large. It can be larger than the Theatre.js file, because alpha gets its own
 * keys, and props that share one track each get a copy.
 */
function checkSize(channels: readonly Channel[]): void {
  checkTrackCount(channels.length);
  const keyframes = channels.flatMap((channel) => channel.keyframes);
  const letters = keyframes.reduce((sum, { value }) => sum + (typeof value === 'string' ? value.length : 0), 0);
  if (keyframes.length > MOST_IMPORTED_ITEMS)
    throw new FormatError(`The sheet needs more than ${MOST_IMPORTED_ITEMS} keys. Split it.`);
  if (letters > MOST_TEXT_BYTES / 8) throw new FormatError('The sheet has more text than a document holds. Split it.');
}

/** Moves a position that was rounded up back to its frame, because it would be reached a frame late. */
function backOnFrame(position: number, fps: number): number {
  const frame = snapToFrame(position, frameRate(fps), ROUNDING_SECONDS);
  return frame < position ? exactNumber(frame) : position;
}

/**
 * Applies `backOnFrame` to each keyframe at which the value jumps. At the end of a curve, the rounding is not visible.
 */
function withJumpsOnFrames(channel: Channel, fps: number): Channel {
  const keyframes = channel.keyframes.map((keyframe, index) => {
    const before = channel.keyframes[index - 1];
    const position = backOnFrame(keyframe.position, fps);
    return before && !before.curve && before.position < position ? { ...keyframe, position } : keyframe;
  });
  return { ...channel, keyframes };
}

/**
 * Makes one track of a sheet's markers, if it has any. Only Theatre.js's studio stores markers, and an export has none.
 */
function markerTracksOf({ name, studioState }: Sheet, fps: number, remarks: Remarks): Track[] {
  const saved = entriesAt(studioState, 'sequenceEditor', 'markerSet', 'byId');
  checkCount(saved.length, 'markers');
  const placed = saved.flatMap(([, marker]) => {
    const [at, label] = [fieldOf(marker, 'position'), fieldOf(marker, 'label')];
    if (typeof at === 'number' && at >= 0 && at <= LONGEST_SECONDS) return { at: backOnFrame(at, fps), label };
    remarks.add('A marker with no position on the sequence is left out.');
    return [];
  });
  const markers = placed
    .sort((a, b) => a.at - b.at)
    .map(({ at, label }, index) => ({ name: (typeof label === 'string' && label.trim()) || `M${index + 1}`, at }));
  return markers.length > 0 ? [{ type: 'marker', ...(name !== '' && { name }), markers }] : [];
}
