import {
  ByteView,
  isAdtsAt,
  isMp3At,
  isWavAt,
  mp4BoxesIn,
  mpegRateAt,
  oggPageAt,
  readFlacInfo,
  readFmtChunk,
  readXingTag,
  skipId3,
  WAV_TAGS,
  type WavHeader,
} from '../../core/index.js';

/** A decoder may give this many seconds less than a complete file states. */
const FLAC_SLACK_SECONDS = 0.02;
const MP3_SLACK_SECONDS = 0.1;

/** Answers the loader's questions about an audio file, from all of its bytes or only the first. It never throws. */
export class FileHeader extends ByteView {
  /**
   * The sample rate that a WAV, FLAC, Ogg Vorbis or MP3 file states. Other formats give undefined: Opus always decodes
   * at 48 kHz, and AAC may decode at twice the rate in its header.
   */
  get sampleRate(): number | undefined {
    const start = skipId3(this);
    if (this.has('fLaC', start)) return readFlacInfo(this, start).sampleRate;
    if (isMp3At(this, start)) return mpegRateAt(this, start);
    const packet = new ByteView(oggPageAt(this, 0)?.body ?? new Uint8Array());
    return packet.has('\x01vorbis') ? packet.uint(12, 4, true) : ifStated(this.#wav?.sampleRate);
  }

  /** Only a WAV file states this. */
  get bytesPerSecond(): number | undefined {
    return ifStated(this.#wav?.bytesPerSecond);
  }

  /** Whether a WAV file has 24 bits in 4 bytes. Only its samples show which three of the bytes are used. */
  get has24BitsIn32(): boolean {
    const wav = this.#wav;
    return wav?.validBits === 24 && wav.blockBytes === 4 * wav.channelCount;
  }

  /**
   * Whether a browser may decode a WAV file wrongly instead of refusing it. Chromium takes big-endian samples for
   * little-endian, Firefox makes noise of 64 bits and of 24 bits in 4 bytes and drops frames of 5.1, and neither uses the
   * channel mask. In a joined file, browsers read only the first part or play the later headers as sound.
   */
  get isWavThatBrowsersMisread(): boolean {
    const wav = this.#wav;
    if (!wav) return this.has('WAVE', 8);
    if (Object.values<number>(WAV_TAGS).includes(wav.tag) && !this.hasExactWavSizes(this.end)) return true;
    return !wav.isLittleEndian || wav.channelCount > 2 || wav.storedBits > 32 || this.has24BitsIn32;
  }

  /** Whether the file is MP3 or AAC with no record of the silence that its encoder put before the sound. */
  get isPadded(): boolean {
    if (this.has('ftyp', 4)) return this.mp4GaplessData === 'none';
    const start = skipId3(this);
    return isAdtsAt(this, start) || (isMp3At(this, start) && !readXingTag(this)?.lameAt);
  }

  /** Whether a FLAC or MP3 file states more sound than the `seconds` that it turned out to have. */
  statesMoreThan(seconds: number): boolean {
    const start = skipId3(this);
    const isFlac = this.has('fLaC', start);
    const { length = 0 } = isFlac ? readFlacInfo(this, start) : (readXingTag(this) ?? {});
    return length > (seconds + (isFlac ? FLAC_SLACK_SECONDS : MP3_SLACK_SECONDS)) * (this.sampleRate ?? Infinity);
  }

  /**
   * Whether the chunks of a WAV file add up to exactly `fileSize`. Such a file is whole, is in one part and has no
   * placeholder for a size, so every decoder finds the same sound in it.
   */
  hasExactWavSizes(fileSize: number): boolean {
    if (!this.has('RIFF') || this.uint(4, 4, true) + 8 !== fileSize) return false;
    let hasSound = false;
    for (const { id, start, end } of this.#wavChunks()) {
      if (isWavAt(this, start - 8) || (id === 'data' && end === start)) return false;
      hasSound ||= id === 'data';
      if (end === fileSize || end + (end % 2) === fileSize) return hasSound;
    }
    return false;
  }

  *#wavChunks(): Generator<{ id: string; start: number; end: number }, void> {
    for (let at = 12; this.has('WAVE', 8) && at + 8 <= this.end;) {
      const end = at + 8 + this.uint(at + 4, 4, !this.has('RIFX'));
      yield { id: this.fourCc(at), start: at + 8, end };
      at = end + (end % 2);
    }
  }

  get #wav(): WavHeader | undefined {
    for (const { id, start, end } of this.#wavChunks())
      if (id === 'fmt ') return readFmtChunk(this.subarray(start, end), !this.has('RIFX'));
    return undefined;
  }

  /**
   * Which metadata tells where the sound of an AAC track starts. To keep this code small, the `moov` box is searched as
   * text, and is not parsed.
   */
  get mp4GaplessData(): 'edit list' | 'iTunes tag' | 'none' | undefined {
    const [{ start, end } = { start: 0, end: 0 }] = mp4BoxesIn(this, this, 'moov');
    const text = new TextDecoder('latin1').decode(this.subarray(start, end));
    if (!text.includes('mp4a')) return undefined;
    const isEdited = [...text.matchAll(/elst/g)].some(({ index }) => {
      const width = this.byte(start + index + 4) === 1 ? 8 : 4;
      return this.uint(start + index + 12 + width, width) > 0;
    });
    return isEdited ? 'edit list' : text.includes('iTunSMPB') ? 'iTunes tag' : 'none';
  }
}

/** Turns 0 into undefined. A header field that is 0 was left blank, or lies past the bytes that have arrived. */
function ifStated(value: number | undefined): number | undefined {
  return value === 0 ? undefined : value;
}
