/**
 * Reads the index of an MP4 file. Mediabunny does not give the offsets that `decodeInBrowser` has to patch, and a game
 * whose short M4A files have iTunes' gapless tag comes here and must not download it.
 */
import { ByteView, type Mp4Box, mp4BoxAt, mp4BoxesIn } from '../../../core/index.js';
import { FormatError } from '../../format-error.js';
import { roundTime } from '../../importer.js';
import type { Remarks } from '../../remarks.js';
import { type ByteFile, FileWindow } from '../byte-file.js';
import { statedAacRate } from '../decoders/aac-rate.js';
import { damaged, notGapless, unsupported } from '../sound.js';

/** The index of a day of AAC is 16 MB. */
const MOST_MOVIE_BYTES = 64 * 2 ** 20;
const CODECS: Readonly<Record<string, string>> = { mp4a: 'AAC', Opus: 'Opus', fLaC: 'FLAC' };
const UNSUPPORTED: Readonly<Record<string, string>> = {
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
  /** Whether the track may be HE-AAC that does not say so, which decodes at twice `sampleRate`. */
  readonly mayHaveSbr?: boolean;
  /** The length without the encoder's silence, if the file states it. */
  readonly seconds?: number | undefined;
  /** iTunes' gapless tag, unless an edit list overrules it. `offset` is that of its name in the file. */
  readonly iTunesTag?: { readonly offset: number; readonly skipSeconds: number };
  /** The duration of the track's only edit. `offset` is that of its last 4 bytes in the file. */
  readonly editDuration?: { readonly offset: number; readonly ticksPerSecond: number };
}

export async function readMp4(file: ByteFile, remarks: Remarks): Promise<Mp4Track> {
  const { movie, isCut } = await readMovieBox(file);
  const find = (box: Mp4Box | undefined, ...path: string[]): Mp4Box | undefined =>
    path.reduce((parent, type) => parent && mp4BoxesIn(movie, parent, type).next().value, box);
  /** The time scale and the duration of a movie or a track follow two dates, whose size depends on the version. */
  const timingOf = ({ start } = { start: movie.end }): [scale: number, duration: number] =>
    movie.byte(start) === 1
      ? [movie.uint(start + 20, 4), movie.uint(start + 24, 8)]
      : [movie.uint(start + 12, 4), movie.uint(start + 16, 4)];

  function* soundTracks(): Generator<{ track: Mp4Box; descriptions: Mp4Box }, void> {
    for (const track of mp4BoxesIn(movie, movie, 'trak')) {
      const handler = find(track, 'mdia', 'hdlr');
      const descriptions = find(track, 'mdia', 'minf', 'stbl', 'stsd');
      if (handler && descriptions && movie.has('soun', handler.start + 8)) yield { track, descriptions };
    }
  }
  const [first, second] = soundTracks();
  if (isCut && (!first || first.track.end === movie.end)) throw damaged('This MP4 file ends inside its index');
  if (!first) throw new FormatError('This MP4 file has no sound track. Export its sound by itself.');
  if (second) remarks.addOnce('Only the first of its sound tracks is read. Export each of the others by itself.');

  const { track, descriptions } = first;
  const type = movie.fourCc(descriptions.start + 12);
  const codec = CODECS[type];
  if (!codec) throw unsupported(`an MP4 file of ${UNSUPPORTED[type] ?? `codec "${type.replace(/[^ -~]/g, '?')}"`}`);
  const [scale, duration] = timingOf(find(track, 'mdia', 'mdhd'));
  const [movieScale] = timingOf(find(movie, 'mvhd'));
  if (scale === 0 || movieScale === 0) throw damaged('This MP4 file has no time scale');
  // The sample entry has 16 bits for the rate, so only the time scale can state a higher one.
  const entryRate = (scale === 88200 || scale === 96000 ? 0 : movie.uint(descriptions.start + 40, 2)) || scale;
  // The "esds" box is searched for, because QuickTime files nest it deeper than MP4 files do.
  const esds = codec === 'AAC' && search(movie, 'esds', descriptions);
  const aacRate = esds ? statedAacRate(new ByteView(movie.subarray(esds + 4, descriptions.end))) : undefined;
  const format = { codec, sampleRate: aacRate ?? entryRate, mayHaveSbr: codec === 'AAC' && aacRate === undefined };

  const edit = firstEdit(movie, find(track, 'edts', 'elst'));
  if (edit?.delay)
    remarks.addOnce(`Its sound starts ${roundTime(edit.delay / movieScale)} s into the file. That wait is left out.`);
  const offset = edit?.start ? undefined : search(movie, 'iTunSMPB', movie);
  // The tag's numbers are 0, then the frames before the sound, after the sound, and of the sound.
  const tagText = offset ? new TextDecoder().decode(movie.subarray(offset, offset + 128)) : '';
  const [, skip, length] = / [\da-f]{8} ([\da-f]{8}) [\da-f]{8} ([\da-f]{16})/i.exec(tagText) ?? [];
  if (offset && skip && length) {
    const iTunesTag = { offset, skipSeconds: parseInt(skip, 16) / scale };
    return { ...format, seconds: parseInt(length, 16) / scale || undefined, iTunesTag };
  }
  if (codec === 'AAC' && !edit?.start) remarks.addOnce(notGapless(codec));
  if (!edit?.duration) return format;
  // The edit counts in the movie's coarse ticks. The track's duration, with or without the silence, is exact.
  const coarse = edit.duration / movieScale;
  const exact = [(duration - edit.start) / scale, duration / scale].find(
    (time) => Math.abs(time - coarse) <= 1 / movieScale,
  );
  const editDuration = { offset: edit.durationEnd - 4, ticksPerSecond: movieScale };
  return { ...format, seconds: exact ?? coarse, editDuration };
}

async function readMovieBox(file: ByteFile): Promise<{ movie: ByteView; isCut: boolean }> {
  const window = new FileWindow(file);
  for (let at = 0; at + 8 <= file.size;) {
    if (!window.holds(at, 16)) await window.move(at, 16);
    const { start, end } = mp4BoxAt(window, at, file.size);
    const size = Math.min(end, file.size) - start;
    if (size < 0) break;
    if (window.has('moov', at + 4)) {
      if (size > MOST_MOVIE_BYTES)
        throw new FormatError('The index of this MP4 file is over 64 MB. Export its sound by itself.');
      return { movie: new ByteView((await window.read(start, size)).bytes, start), isCut: end > file.size };
    }
    at = end;
  }
  throw damaged('This MP4 file has no "moov" box, which is its index and is often written last');
}

function search(view: ByteView, text: string, { start, end }: Mp4Box): number | undefined {
  for (let at = start; at < end; at++) if (view.has(text, at)) return at;
  return undefined;
}

/** The first edit that plays anything. `delay` is the empty ticks before it, and `duration` is set if it is the only edit. */
function firstEdit(
  movie: ByteView,
  list: Mp4Box | undefined,
): { start: number; delay: number; duration?: number; durationEnd: number } | undefined {
  if (!list) return undefined;
  const width = movie.byte(list.start) === 1 ? 8 : 4;
  let delay = 0;
  for (let at = list.start + 8; at + 2 * width <= list.end; at += 2 * width + 4) {
    const isEmpty = movie.byte(at + width) >= 0x80;
    const duration = movie.uint(list.start + 4, 4) === 1 ? movie.uint(at, width) : undefined;
    if (!isEmpty) return { start: movie.uint(at + width, width), delay, duration, durationEnd: at + width };
    delay += movie.uint(at, width);
  }
  return undefined;
}
