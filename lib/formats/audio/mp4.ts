import { FormatError } from '../format-error.js';
import { tidy } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { statedAacRate } from './aac-rate.js';
import type { ByteFile } from './byte-file.js';
import { Fields } from './headers/byte-fields.js';
import { FileWindow } from './headers/file-window.js';
import { damaged, unsupported } from './sound.js';

/** The index of a day of AAC is 16 MB. */
const MOST_MOVIE_BYTES = 64 * 2 ** 20;
const PLAYABLE: Readonly<Record<string, string>> = { mp4a: 'AAC', Opus: 'Opus', fLaC: 'FLAC' };
const FOREIGN: Readonly<Record<string, string>> = {
  alac: 'Apple Lossless (ALAC)',
  'ac-3': 'Dolby AC-3',
  'ec-3': 'Dolby Digital Plus',
  samr: 'AMR',
  drms: 'protected AAC',
  enca: 'encrypted sound',
  sowt: 'PCM',
  twos: 'PCM',
  lpcm: 'PCM',
  ipcm: 'PCM',
  in24: 'PCM',
};

/** The first sound track of an MP4 file. */
export interface Mp4Track {
  readonly codec: string;
  readonly sampleRate: number;
  /** Whether it may be HE-AAC that does not say so, and decodes at twice that rate. */
  readonly mayHaveSbr?: boolean;
  /** Whether the file says how much of its start is the encoder's silence. */
  readonly isGapless: boolean;
  /** Of the sound itself, if the file says. */
  readonly seconds: number | undefined;
  /** iTunes' gapless tag, where there is no edit list to overrule it: the place of its name in the file, and what it says. */
  readonly tag?: { readonly offset: number; readonly skipSeconds: number };
  /** The place in the file of the last 4 bytes of its only edit's duration, and how many ticks a second has there. */
  readonly editDuration?: { readonly offset: number; readonly ticksPerSecond: number };
}

/** The content of a box. */
interface Box {
  readonly start: number;
  readonly end: number;
}

export async function readMp4(file: ByteFile, remarks: Remarks): Promise<Mp4Track> {
  const { movie, offset, isCut } = await readMovie(file);
  const whole = { start: 0, end: movie.bytes.length };
  const find = (box: Box | undefined, ...path: string[]): Box | undefined =>
    path.reduce((parent, type) => parent && (boxesIn(movie, parent, type).next().value ?? undefined), box);
  /** The time scale and the duration of a movie or a track, which follow two dates. */
  const clockOf = ({ start }: Box = { start: whole.end, end: whole.end }): [number, number] =>
    movie.uint(start, 1) === 1
      ? [movie.uint(start + 20, 4), movie.uint(start + 24, 8)]
      : [movie.uint(start + 12, 4), movie.uint(start + 16, 4)];

  function* soundTracks(): Generator<{ track: Box; descriptions: Box }, void> {
    for (const track of boxesIn(movie, whole, 'trak')) {
      const handler = find(track, 'mdia', 'hdlr');
      const descriptions = find(track, 'mdia', 'minf', 'stbl', 'stsd');
      if (handler && descriptions && movie.has('soun', handler.start + 8)) yield { track, descriptions };
    }
  }
  const [first, second] = soundTracks();
  if (isCut && (!first || first.track.end === whole.end)) throw damaged('This MP4 file ends inside its index');
  if (!first) throw new FormatError('This MP4 file has no sound track. Export its sound by itself.');
  if (second) remarks.addOnce('Only the first of its sound tracks is read. Export each of the others by itself.');

  const { track, descriptions } = first;
  const type = movie.code(descriptions.start + 12);
  const codec = PLAYABLE[type];
  if (!codec) throw unsupported(`an MP4 file of ${FOREIGN[type] ?? `codec "${type.replace(/[^ -~]/g, '?')}"`}`);
  const [scale, duration] = clockOf(find(track, 'mdia', 'mdhd'));
  const [movieScale] = clockOf(find(whole, 'mvhd'));
  if (scale === 0 || movieScale === 0) throw damaged('This MP4 file has no time scale');
  // The field has 16 bits, so a higher rate is left to the time scale.
  const entryRate = (scale === 88200 || scale === 96000 ? 0 : movie.uint(descriptions.start + 40, 2)) || scale;
  const aacRate = codec === 'AAC' ? readAacRate(movie, descriptions) : undefined;
  const shape = { codec, sampleRate: aacRate ?? entryRate, mayHaveSbr: codec === 'AAC' && aacRate === undefined };

  const edit = onlyEdit(movie, find(track, 'edts', 'elst'));
  if (edit?.delay)
    remarks.addOnce(`Its sound starts ${tidy(edit.delay / movieScale)} s into the file. That wait is left out.`);
  const tagged = edit?.start ? undefined : readItunesTag(movie);
  if (tagged) {
    const tag = { offset: offset + tagged.at, skipSeconds: tagged.skip / scale };
    return { ...shape, isGapless: true, seconds: tagged.length / scale || undefined, tag };
  }
  const isGapless = codec !== 'AAC' || (edit !== undefined && edit.start > 0);
  if (!edit?.duration) return { ...shape, isGapless, seconds: undefined };
  // The edit counts in the movie's coarse ticks. The track's duration, with or without the silence, is exact.
  const coarse = edit.duration / movieScale;
  const exact = [(duration - edit.start) / scale, duration / scale].find(
    (time) => Math.abs(time - coarse) <= 1 / movieScale,
  );
  const editDuration = { offset: offset + edit.durationEnd - 4, ticksPerSecond: movieScale };
  return { ...shape, isGapless, seconds: exact ?? coarse, editDuration };
}

async function readMovie(file: ByteFile): Promise<{ movie: Fields; offset: number; isCut: boolean }> {
  const window = new FileWindow(file);
  for (let at = 0; at + 8 <= file.size;) {
    if (!window.holds(at, 16)) await window.move(at, 16);
    const place = at - window.start;
    const { start, end } = boxAt(window.fields, place, file.size - window.start);
    if (end < start) break;
    if (window.fields.has('moov', place + 4)) {
      if (end - start > MOST_MOVIE_BYTES)
        throw new FormatError('The index of this MP4 file is over 64 MB. Export its sound by itself.');
      const offset = window.start + start;
      const isCut = window.fields.uint(place, 4) > 0 && boxAt(window.fields, place, Infinity).end > end;
      return { movie: await window.read(offset, end - start), offset, isCut };
    }
    at += end - place;
  }
  throw damaged('This MP4 file has no "moov" box, which is its index and is often written last');
}

/** The "esds" box is searched for, because QuickTime files nest it deeper than MP4 files do. */
function readAacRate(movie: Fields, { start, end }: Box): number | undefined {
  for (let at = start; at < end; at++)
    if (movie.has('esds', at)) return statedAacRate(new Fields(movie.bytes.subarray(at + 4, end)));
  return undefined;
}

/** A size of 1 means that a longer one follows, and 0 that the box runs to the end. */
function boxAt(fields: Fields, at: number, limit: number): Box {
  const size = fields.uint(at, 4);
  const end = size === 0 ? limit : at + (size === 1 ? fields.uint(at + 8, 8) : size);
  return { start: at + (size === 1 ? 16 : 8), end: Math.min(limit, end) };
}

function* boxesIn(fields: Fields, parent: Box, type: string): Generator<Box, void> {
  for (let at = parent.start; at + 8 <= parent.end;) {
    const box = boxAt(fields, at, parent.end);
    if (box.end < box.start) return;
    if (fields.has(type, at + 4)) yield box;
    at = box.end;
  }
}

/** The first edit that plays anything, and the empty ticks before it. It has a duration only if there is no other. */
function onlyEdit(
  movie: Fields,
  list: Box | undefined,
): { start: number; delay: number; duration?: number; durationEnd: number } | undefined {
  if (!list) return undefined;
  const width = movie.uint(list.start, 1) === 1 ? 8 : 4;
  let delay = 0;
  for (let at = list.start + 8; at + 2 * width <= list.end; at += 2 * width + 4) {
    const isEmpty = movie.uint(at + width, 1) >= 0x80;
    const duration = movie.uint(list.start + 4, 4) === 1 ? movie.uint(at, width) : undefined;
    if (!isEmpty) return { start: movie.uint(at + width, width), delay, duration, durationEnd: at + width };
    delay += movie.uint(at, width);
  }
  return undefined;
}

/** It gives the frames before the sound, after it, and of it. */
function readItunesTag(movie: Fields): { at: number; skip: number; length: number } | undefined {
  for (let at = 0; at < movie.bytes.length; at++) {
    if (!movie.has('iTunSMPB', at)) continue;
    const text = new TextDecoder().decode(movie.bytes.subarray(at, at + 128));
    const [, skip, length] = / [\da-f]{8} ([\da-f]{8}) [\da-f]{8} ([\da-f]{16})/i.exec(text) ?? [];
    return skip && length ? { at, skip: parseInt(skip, 16), length: parseInt(length, 16) } : undefined;
  }
  return undefined;
}
