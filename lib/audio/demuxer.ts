import {
  ADTS,
  type AudioSample,
  AudioSampleSink,
  BlobSource,
  FLAC,
  Input,
  MATROSKA,
  MP3,
  MP4,
  OGG,
  QTFF,
  UrlSource,
  WAVE,
  WEBM,
} from 'mediabunny';
import type { StreamShape } from '../mixer/soundtrack.js';
import { toPlayable } from './audio-data.js';
import { exactLength } from './exact-length.js';

const FORMATS = [WAVE, OGG, FLAC, WEBM, MATROSKA, MP4, QTFF, MP3, ADTS];
/** Of the file's own bytes. */
const CACHE_BYTES = 4 * 2 ** 20;
const LONGEST_RETRY_DELAY = 2;
/** No encoder adds more frames than this at the end. A file that says so is chained or cut. */
const MOST_PADDING = 8192;

/** Decoded frames, from the file's frame `start` on. */
export interface Run {
  readonly start: number;
  readonly channels: readonly Float32Array[];
}

/** A file in any container, which can be decoded from anywhere. WebCodecs does the decoding, except of PCM. */
export class Demuxer {
  shape!: StreamShape;
  /** How many plays are reading it. While any is, a network that fails is tried again for as long as it takes. */
  readers = 0;

  readonly #input: Input;
  #sink!: AudioSampleSink;

  constructor(private readonly file: string | Blob) {
    // A read that fails ahead of need is made again, and reported, when it is needed.
    const options = { maxCacheSize: CACHE_BYTES, handleUnhandledError: () => undefined };
    const getRetryDelay = (attempts: number, cause: unknown): number | null =>
      this.readers > 0 && !(cause instanceof NoRanges) ? Math.min(LONGEST_RETRY_DELAY, 0.1 * 2 ** attempts) : null;
    const source =
      typeof file === 'string'
        ? new UrlSource(file, { ...options, getRetryDelay, fetchFn: fetchRange })
        : new BlobSource(file, options);
    this.#input = new Input({ source, formats: FORMATS });
  }

  async open(): Promise<{ shape: StreamShape; isPadded: boolean }> {
    const track = await this.#input.getPrimaryAudioTrack();
    if (!track) throw new Error('it has no audio track');
    const codec = await track.getCodec();
    if (!(await track.canDecode()))
      throw new Error(`this browser has no WebCodecs decoder for ${codec ?? 'its codec'}`);
    this.#sink = new AudioSampleSink(track);

    // Only decoding tells the true rate and channels of HE-AAC.
    const samples = this.#sink.samples();
    const { value: first } = await samples.next();
    await samples.return();
    if (!first) throw new Error('it has no samples');
    const { sampleRate, numberOfChannels } = first;
    first.close();
    const seconds = (await track.getDurationFromMetadata()) ?? (await track.computeDuration());
    const length = await this.#withoutPadding(Math.round(seconds * sampleRate));
    this.shape = { sampleRate, channelCount: Math.min(2, numberOfChannels), length };
    // Gapless data shows as sound that starts before time 0.
    const isPadded = (codec === 'mp3' || codec === 'aac') && (await track.getFirstTimestamp()) >= 0;
    return { shape: this.shape, isPadded };
  }

  /** Decodes on from a little before a frame. */
  async *decode(frame: number): AsyncGenerator<Run, void> {
    const { sampleRate } = this.shape;
    for await (const sample of this.#sink.samples(frame > 0 ? frame / sampleRate : undefined)) {
      const run = { start: Math.round(sample.timestamp * sampleRate), channels: channelsOf(sample) };
      sample.close();
      yield run;
    }
  }

  close(): void {
    this.#input.dispose();
  }

  async #withoutPadding(length: number): Promise<number> {
    const { file } = this;
    const format = await this.#input.getFormat();
    const size = await this.#input.source.getSizeOrNull();
    if ((format !== OGG && format !== MP3) || size === null) return length;
    const read = async (start: number, end: number): Promise<Uint8Array> => {
      const headers = { Range: `bytes=${start}-${end - 1}` };
      const part = typeof file === 'string' ? await fetchRange(file, { headers }) : file.slice(start, end);
      return new Uint8Array(await part.arrayBuffer());
    };
    const exact = (await exactLength(read, size)) ?? length;
    return exact <= length && length - exact < MOST_PADDING ? exact : length;
  }
}

function channelsOf(sample: AudioSample): readonly Float32Array[] {
  const channels = Array.from({ length: sample.numberOfChannels }, (_, planeIndex) => {
    const samples = new Float32Array(sample.numberOfFrames);
    sample.copyTo(samples, { planeIndex, format: 'f32-planar' });
    return samples;
  });
  return toPlayable({ sampleRate: sample.sampleRate, channels }).channels;
}

class NoRanges extends Error {}

/** A server that is busy counts as a network that is down. One that sends the whole file cannot be sought in. */
async function fetchRange(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request);
  const { status } = response;
  if (status !== 200 && status !== 429 && status < 500) return response;
  await response.body?.cancel();
  throw status === 200
    ? new NoRanges('its server does not answer range requests')
    : new Error(`the server answered ${status}`);
}
