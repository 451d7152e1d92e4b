import { hasExactSizes, readStatedFormat, type StatedFormat } from '../wav/wav-header.js';
import { Fields } from './byte-fields.js';
import { leadingTagBytes } from './id3.js';
import { findLameTag, isAdtsAt, isMp3At, mpegRate } from './mpeg-header.js';
import { vorbisRate } from './ogg-header.js';

/** The WAV codecs that `readAudio` decodes: integers, floats, A-law, mu-law and IMA ADPCM. */
const READABLE_WAV_TAGS = [1, 3, 6, 7, 0x11];

/** What the loader asks of an audio file, or of its start, to decide how to decode it. It refuses nothing. */
export class FileHeader extends Fields {
  /**
   * The sample rate that a WAV, FLAC, Ogg Vorbis or MP3 file states; undefined for anything else.
   * Opus always decodes at 48 kHz, and AAC may decode at twice what its header says.
   */
  get sampleRate(): number | undefined {
    const start = leadingTagBytes(this);
    if (this.has('fLaC', start)) return this.uint(start + 18, 3) >> 4;
    if (isMp3At(this, start)) return mpegRate(this.uint(start, 4));
    return vorbisRate(this) ?? ifStated(this.#wavFormat?.sampleRate);
  }

  /** Only a WAV file says. */
  get bytesPerSecond(): number | undefined {
    return ifStated(this.#wavFormat?.bytesPerSecond);
  }

  /** Whether a WAV file has 24 bits in 4 bytes, which only its samples can tell the place of. */
  get hasLooseSamples(): boolean {
    const format = this.#wavFormat;
    return format?.bits === 24 && format.blockBytes === 4 * format.channelCount;
  }

  /**
   * Whether a browser may decode a whole file wrongly rather than refuse it. In WAV, Chromium takes big-endian samples
   * for little-endian, Firefox makes noise of 64-bit and loose ones and drops frames of 5.1, and neither gives the channel
   * mask. Of a joined file, browsers read only the first part or play the later headers as sound.
   * In M4A, Firefox ignores iTunes' gapless tag.
   */
  get misleadsBrowsers(): boolean {
    if (this.has('ftyp', 4)) return this.#mp4Start === 'tagged';
    const format = this.#wavFormat;
    if (!format) return this.has('WAVE', 8);
    if (READABLE_WAV_TAGS.includes(format.tag) && !hasExactSizes(this, this.bytes.length)) return true;
    return this.has('RIFX', 0) || format.channelCount > 2 || format.storedBits > 32 || this.hasLooseSamples;
  }

  /** Whether a whole file is MP3 or AAC with no record of the silence that its encoder put before the sound. */
  get isPadded(): boolean {
    if (this.has('ftyp', 4)) return this.#mp4Start === 'unstated';
    const start = leadingTagBytes(this);
    return isAdtsAt(this, start) || (isMp3At(this, start) && this.lameTag === undefined);
  }

  /** Where an MP3 file has its gapless data, if it has any. */
  get lameTag(): number | undefined {
    return findLameTag(this, leadingTagBytes(this));
  }

  get #wavFormat(): StatedFormat | undefined {
    if (!this.has('WAVE', 8)) return undefined;
    const isLittleEndian = !this.has('RIFX', 0);
    for (let at = 12; at < this.bytes.length;) {
      const end = at + 8 + this.uint(at + 4, 4, isLittleEndian);
      if (this.has('fmt ', at)) return readStatedFormat(new Fields(this.bytes.subarray(at + 8, end)), isLittleEndian);
      at = end + (end % 2);
    }
    return undefined;
  }

  /** What says where the sound of an AAC track starts: an edit list, iTunes' tag, or nothing. It searches, to stay small. */
  get #mp4Start(): 'edited' | 'tagged' | 'unstated' | undefined {
    let movie = 0;
    while (!this.has('moov', movie + 4)) {
      const size = this.uint(movie, 4) === 1 ? this.uint(movie + 8, 8) : this.uint(movie, 4);
      if (size < 8) return undefined;
      movie += size;
    }
    const text = new TextDecoder('latin1').decode(this.bytes.subarray(movie, movie + this.uint(movie, 4)));
    if (!text.includes('mp4a')) return undefined;
    const isEdited = [...text.matchAll(/elst/g)].some(({ index }) => {
      const width = this.uint(movie + index + 4, 1) === 1 ? 8 : 4;
      return this.uint(movie + index + 12 + width, width) > 0;
    });
    return isEdited ? 'edited' : text.includes('iTunSMPB') ? 'tagged' : 'unstated';
  }
}

/** A field that is 0 was left blank, or lies past the bytes that are here. */
function ifStated(value: number | undefined): number | undefined {
  return value === 0 ? undefined : value;
}
