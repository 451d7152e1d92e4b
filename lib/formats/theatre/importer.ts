import * as v from 'valibot';
import { LONGEST_SECONDS, MOST_IMPORTED_ITEMS, MOST_TEXT_BYTES } from '../../compiler/index.js';
import { isHexColor } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import type { Importer, Track } from '../importer.js';
import { mention } from '../mention.js';
import { type Keyframe, type Keyframes, readKeyframes } from './keyframes.js';
import { type Channel, clamp, KeyMaker, type Value } from './keys.js';
import { markerTracksOf } from './markers.js';
import { Notes } from './notes.js';
import { withJumpsOnFrames } from './on-frames.js';
import { checkTrackCount, propsOf } from './props.js';
import { chooseSheet, fieldAt, isProjectState } from './sheets.js';

/** With what Theatre.js takes when they are missing or make no sense. */
const lengthSchema = v.fallback(v.pipe(v.number(), v.gtValue(0)), 10);
const rateSchema = v.fallback(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(1000)), 30);

/** Reads one sheet of a Theatre.js project's state into property tracks and markers. */
export const theatreImporter: Importer<unknown> = {
  format: 'theatre',
  recognises: isProjectState,

  read(content, options, remarks) {
    const sheet = chooseSheet(content, options.sheet, remarks);
    const { name, state } = sheet;
    const fps = v.parse(rateSchema, fieldAt(state, 'sequence', 'subUnitsPerUnit'));
    const duration = v.parse(lengthSchema, fieldAt(state, 'sequence', 'length'));
    if (duration > LONGEST_SECONDS) {
      throw new FormatError(
        `The sequence lasts ${duration} s, but a timeline lasts ${LONGEST_SECONDS} s at most. Shorten it.`,
      );
    }

    const notes = new Notes();
    const channels = propsOf(state, notes).flatMap(({ target, keyframes: saved }) => {
      const keyframes = readKeyframes(saved, target, notes);
      return keyframes ? channelsOf(target, keyframes, notes) : [];
    });
    checkSize(channels);
    const maker = new KeyMaker(duration, notes);
    const tracks = channels.map((channel): Track => {
      const { target } = channel;
      const keys = maker.keysOf(withJumpsOnFrames(channel, fps));
      if (keys.at(-1)!.at > duration) notes.add('late', target);
      return { type: 'property', target, ...(isHexColor(keys[0]!.value) && { valueType: 'string' }), keys };
    });

    tracks.push(...markerTracksOf(sheet, fps, remarks));
    checkTrackCount(tracks.length);
    notes.report(remarks);
    remarks.add(
      tracks.length === 0
        ? `The sheet ${mention(name)} has nothing to bring over.`
        : 'What Theatre.js has from code is not in this file: default values, the "range" that clamps a number, custom "interpolate" functions and attached audio.',
    );
    return { version: 1, ...(name !== '' && { name }), fps, duration, tracks };
  },
};

/** The targets follow the shape of Theatre.js's own values: `{ r, g, b, a }` and `{ type, id }`. */
function channelsOf(target: string, { kind, list }: Keyframes, notes: Notes): Channel[] {
  const channel = <Saved>(step: string, from: Keyframe<Saved>[], convert: (value: Saved) => Value): Channel => ({
    target: target + step,
    keyframes: from.map((keyframe) => ({ ...keyframe, value: convert(keyframe.value) })),
  });
  if (kind === 'asset') {
    notes.add('asset', `${target}.id`);
    return [channel('.id', list, ({ id }) => id ?? '')];
  }
  if (kind !== 'color') return [{ target, keyframes: list }];

  notes.add('color', target);
  const color = channel('', list, ({ r, g, b }) => [r, g, b].map(clamp));
  if (list.every(({ value }) => value.a >= 1)) return [color];
  notes.add('alpha', `${target}.a`);
  return [color, { ...channel('.a', list, ({ a }) => clamp(a)), isAlpha: true }];
}

/** Alpha has keys of its own, and props can share a track, so a document can be larger than its state. */
function checkSize(channels: readonly Channel[]): void {
  checkTrackCount(channels.length);
  const keyframes = channels.flatMap((channel) => channel.keyframes);
  const letters = keyframes.reduce((sum, { value }) => sum + (typeof value === 'string' ? value.length : 0), 0);
  if (keyframes.length > MOST_IMPORTED_ITEMS)
    throw new FormatError(`The sheet needs more than ${MOST_IMPORTED_ITEMS} keys. Split it.`);
  if (letters > MOST_TEXT_BYTES / 8) throw new FormatError('The sheet has more text than a document holds. Split it.');
}
