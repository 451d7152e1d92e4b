/**
 * Reads the gapless data of an MP4 file. Mediabunny gives neither the end of an edit nor the offsets that
 * `decodeInBrowser` patches, and a game that plays a short M4A file needs this code but must not download Mediabunny.
 */
import { ByteView, type Mp4Box, mp4BoxAt, mp4BoxesIn } from '../../../core/index.js';
import { FormatError } from '../../format-error.js';
import { type ByteFile, FileWindow } from '../byte-file.js';
import { damaged } from '../sound.js';

/** The size limit for the "moov" box, which is the file's index. A day of AAC needs 16 MB. */
const MOST_MOVIE_BYTES = 64 * 2 ** 20;
/** iTunes' gapless tag has four numbers: 0, the frames before the sound, the frames after it, and its length. */
const ITUNES_TAG = /iTunSMPB[^]{0,80}? [\da-f]{8} ([\da-f]{8}) [\da-f]{8} ([\da-f]{16})/i;

/** What an MP4 file states about its first sound track. */
export interface Mp4Gapless {
  /** The rate in the sample entry. HE-AAC may decode at twice this. */
  readonly sampleRate?: number;
  /** Whether the file says how much silence its encoder put before the sound. */
  readonly isGapless?: boolean;
  /** The length without the encoder's silence. */
  readonly seconds?: number | undefined;
  /** iTunes' gapless tag, unless an edit list overrules it. `offset` is that of its name in the file. */
  readonly iTunesTag?: { readonly offset: number; readonly skipSeconds: number };
  /** The duration of the track's only edit. `offset` is that of its last 4 bytes in the file. */
  readonly editDuration?: { readonly offset: number; readonly ticksPerSecond: number };
}

export async function readMp4Gapless(file: ByteFile): Promise<Mp4Gapless> {
  const { movie, isCut } = await readMovieBox(file);
  const find = (box: Mp4Box | undefined, ...path: string[]): Mp4Box | undefined =>
    path.reduce((parent, type) => parent && mp4BoxesIn(movie, parent, type).next().value, box);
  /** The size of the times in a box, which depends on its version. */
  const widthOf = (box: Mp4Box): number => (movie.byte(box.start) === 1 ? 8 : 4);
  /** Reads the time scale and the duration of a movie or a track. In the box, they come after two dates. */
  const timingOf = (box: Mp4Box = { start: movie.end, end: 0 }): [scale: number, duration: number] => {
    const at = box.start + 4 + 2 * widthOf(box);
    return [movie.uint(at, 4), movie.uint(at + 4, widthOf(box))];
  };
  const isSound = (track: Mp4Box): boolean => movie.has('soun', (find(track, 'mdia', 'hdlr') ?? movie).start + 8);
  const track = [...mp4BoxesIn(movie, movie, 'trak')].find(isSound);
  const entries = find(track, 'mdia', 'minf', 'stbl', 'stsd');
  if (isCut && (!entries || track!.end === movie.end)) throw damaged('This MP4 file ends inside its index');
  if (!entries) return {};
  const [scale, duration] = timingOf(find(track, 'mdia', 'mdhd'));
  const [movieScale] = timingOf(find(movie, 'mvhd'));
  if (scale === 0 || movieScale === 0) throw damaged('This MP4 file has no time scale');
  // The sample entry has 16 bits for the rate, so only the time scale can state a higher one.
  const sampleRate = (scale === 88200 || scale === 96000 ? 0 : movie.uint(entries.start + 40, 2)) || scale;

  const edits = find(track, 'edts', 'elst') ?? { start: movie.end, end: 0 };
  const width = widthOf(edits);
  let editAt = edits.start + 8;
  // Skips empty edits. They have a negative start, and only delay the sound.
  while (movie.byte(editAt + width) >= 0x80) editAt += 2 * width + 4;
  const editStart = editAt < edits.end ? movie.uint(editAt + width, width) : 0;
  const tag = editStart ? null : ITUNES_TAG.exec(new TextDecoder('latin1').decode(movie.bytes));
  if (tag) {
    const iTunesTag = { offset: movie.start + tag.index, skipSeconds: parseInt(tag[1]!, 16) / scale };
    return { sampleRate, isGapless: true, seconds: parseInt(tag[2]!, 16) / scale || undefined, iTunesTag };
  }
  const isGapless = editStart > 0;
  const coarse = movie.uint(edits.start + 4, 4) === 1 && editAt < edits.end && movie.uint(editAt, width) / movieScale;
  if (!coarse) return { sampleRate, isGapless };
  // The edit's duration is in the movie's coarse ticks. The track's duration is exact, so it is used instead if it
  // agrees to within one tick, with or without the encoder's silence.
  const exact = [duration - editStart, duration].find((ticks) => Math.abs(ticks / scale - coarse) <= 1 / movieScale);
  const editDuration = { offset: editAt + width - 4, ticksPerSecond: movieScale };
  return { sampleRate, isGapless, seconds: exact === undefined ? coarse : exact / scale, editDuration };
}

async function readMovieBox(file: ByteFile): Promise<{ movie: ByteView; isCut: boolean }> {
  const window = new FileWindow(file);
  for (let at = 0; at + 8 <= file.size;) {
    if (!window.holds(at, 16)) await window.move(at, 16);
    const { start, end } = mp4BoxAt(window, at, file.size);
    const size = Math.min(end, file.size) - start;
    if (size < 0) break;
    if (window.has('moov', at + 4)) {
      if (size <= MOST_MOVIE_BYTES)
        return { movie: new ByteView((await window.read(start, size)).bytes, start), isCut: end > file.size };
      throw new FormatError('The index of this MP4 file is over 64 MB. Export its sound by itself.');
    }
    at = end;
  }
  throw damaged('This MP4 file has no "moov" box, which is its index and is often written last');
}
