import {
  ADTS,
  type AudioSample,
  AudioSampleSink,
  CustomSource,
  EncodedPacketSink,
  FLAC,
  Input,
  type InputAudioTrack,
  MATROSKA,
  MP3,
  MP4,
  OGG,
  QTFF,
  WAVE,
  WEBM,
} from 'mediabunny';
import {
  asPlainWav,
  checkSampleRate,
  type DecodedBlock,
  Fields,
  type PlainFile,
  playableChannels,
  type Speaker,
  type TrackFormat,
} from '../../formats/index.js';
import { isWebKitOnLinux } from '../../runtime/index.js';
import { containerEnding } from '../loading/container-ending.js';
import { HEAD_BYTES } from '../loading/download.js';
import type { StreamShape } from '../renderer/soundtrack.js';
import { type ByteFile, exactLength } from './exact-length.js';
import { decodeOnMainThread } from './fallback-client.js';
import { isFlacCutShort } from './flac-ending.js';
import { RemoteFile } from './remote-file.js';
import { statedSpeakers } from './stated-speakers.js';
import type { StreamFlaws } from './stream.js';

const FORMATS = [WAVE, OGG, FLAC, WEBM, MATROSKA, MP4, QTFF, MP3, ADTS];
/** Of the file's own bytes. */
const CACHE_BYTES = 8 * 2 ** 20;
/** An MP4 file that is not fragmented has fewer boxes than this at its top level. Each may cost a request. */
const MOST_CHECKED_BOXES = 8;
const OPUS_RATE = 48000;
/** In an Opus header. */
const OPUS_PRE_SKIP_AT = 10;

/** Decoded frames, from the file's frame `start` on. */
export interface Run {
  readonly start: number;
  readonly channels: readonly Float32Array[];
}

/** Decodes a track from a time on, or from its start. */
type Decode = (seconds?: number) => AsyncGenerator<DecodedBlock, void>;

/** A file in any container, which can be decoded from anywhere: by WebCodecs if that has the codec, or else on the main thread. */
export class Demuxer {
  shape!: StreamShape;
  /** How many plays are reading it. While any is, a network that fails is tried again for as long as it takes. */
  readers = 0;

  readonly #file: ByteFile;
  /** The file as the demuxer reads it, with true sizes if it is a WAV file that lacks them. */
  #plain: Promise<PlainFile> | undefined;
  readonly #input: Input;
  #decode!: Decode;
  /** The time of its first sample. A recording of a broadcast starts wherever that was. */
  #origin = 0;

  /** `openFallback` gives a port to a decoder on the main thread. */
  constructor(
    file: string | Blob,
    private readonly openFallback: (format: TrackFormat) => MessagePort,
  ) {
    this.#file = typeof file === 'string' ? new RemoteFile(file, () => this.readers > 0) : blobFile(file);
    // Mediabunny's own source for a URL fetches half a megabyte for each of the many probes that a seek in Ogg takes.
    const source = new CustomSource({
      maxCacheSize: CACHE_BYTES,
      // A read that fails ahead of need is made again, and reported, when it is needed.
      handleUnhandledError: () => undefined,
      prefetchProfile: 'fileSystem',
      getSize: async () => (await this.#plainFile()).size,
      read: async (start, end) => (await this.#plainFile()).read(start, end),
    });
    this.#input = new Input({ source, formats: FORMATS });
  }

  async open(): Promise<{ shape: StreamShape; flaws: StreamFlaws }> {
    const file = await this.#plainFile();
    const head = new Fields(await file.read(0, Math.min(file.size, HEAD_BYTES)));
    const track = await this.#input.getPrimaryAudioTrack();
    if (!track) throw new Error('it has no audio track');
    const codec = await track.getCodec();
    const { decode, skipSeconds } = await this.#chooseDecoder(track);
    this.#decode = decode;

    // Only decoding tells the true rate and channels of HE-AAC.
    const blocks = decode();
    const { value: first } = await blocks.next();
    await blocks.return();
    if (!first) throw new Error('it has no samples');
    const { sampleRate, channels, timestamp } = first;
    checkSampleRate(sampleRate);
    this.#origin = Math.max(0, timestamp + skipSeconds);
    const length = (await this.#end(track, sampleRate)) - Math.round(this.#origin * sampleRate);
    this.shape = { sampleRate, channelCount: channels.length, length };
    const isCutShort =
      (await containerEnding(file, head, MOST_CHECKED_BOXES)) === 'cut' || (await isFlacCutShort(file, head));
    // Gapless data shows as sound that starts before time 0.
    const isPadded = (codec === 'mp3' || codec === 'aac') && (await track.getFirstTimestamp()) >= 0;
    return { shape: this.shape, flaws: { isPadded, isCutShort, strayBytes: file.strayBytes } };
  }

  /** Decodes on from a little before a frame. */
  async *decode(frame: number): AsyncGenerator<Run, void> {
    const { sampleRate } = this.shape;
    for await (const { timestamp, channels } of this.#decode(frame > 0 ? this.#origin + frame / sampleRate : undefined))
      yield { start: Math.round((timestamp - this.#origin) * sampleRate), channels };
  }

  /** Makes `work` that waits for the network fail with an `Interruption`, as may any other that does so meanwhile. */
  async interrupt(work: Promise<unknown>): Promise<void> {
    if (this.#file instanceof RemoteFile) await this.#file.interrupt(work);
  }

  close(): void {
    this.#input.dispose();
    if (this.#file instanceof RemoteFile) this.#file.close();
  }

  #plainFile(): Promise<PlainFile> {
    const file = this.#file;
    return (this.#plain ??= file
      .size()
      .then((size) => asPlainWav({ size, read: (start, end) => file.read(start, end) })));
  }

  /** `skipSeconds` is Opus's pre-skip, which WebCodecs drops by itself and the fallback decoder does not. */
  async #chooseDecoder(track: InputAudioTrack): Promise<{ decode: Decode; skipSeconds: number }> {
    const [codec, config] = [await track.getCodec(), await track.getDecoderConfig()];
    if (!codec || !config) throw new Error('its codec is not known');
    // WebKitGTK's AudioDecoder accepts every codec, and then fails or never answers. PCM does not go through it.
    if ((await track.canDecode()) && (codec.startsWith('pcm-') || codec.endsWith('law') || !isWebKitOnLinux())) {
      const speakers = await statedSpeakers(await this.#plainFile(), config.numberOfChannels);
      return { decode: (seconds) => decodeInWorker(new AudioSampleSink(track), speakers, seconds), skipSeconds: 0 };
    }
    const description = config.description && bytesOf(config.description);
    const format = { codec, sampleRate: config.sampleRate, channelCount: config.numberOfChannels, description };
    const preSkip = codec === 'opus' && description ? new Fields(description).uint(OPUS_PRE_SKIP_AT, 2, true) : 0;
    return {
      decode: (seconds) => decodeOnMainThread(new EncodedPacketSink(track), this.openFallback(format), seconds),
      skipSeconds: preSkip / OPUS_RATE,
    };
  }

  async #end(track: InputAudioTrack, sampleRate: number): Promise<number> {
    const format = await this.#input.getFormat();
    const exact = format === OGG || format === MP3 ? await exactLength(this.#file) : undefined;
    if (exact !== undefined) return exact;
    // An MP3's is then a guess from its first frames, and a video's may be that of its picture.
    const isStated = format !== MP3 && !(await this.#input.getPrimaryVideoTrack());
    const stated = isStated ? await track.getDurationFromMetadata() : null;
    return Math.round((stated ?? (await track.computeDuration())) * sampleRate);
  }
}

function blobFile(blob: Blob): ByteFile {
  return {
    size: () => Promise.resolve(blob.size),
    read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
  };
}

async function* decodeInWorker(
  sink: AudioSampleSink,
  speakers: readonly Speaker[] | undefined,
  seconds: number | undefined,
): AsyncGenerator<DecodedBlock, void> {
  for await (const sample of sink.samples(seconds)) {
    const { timestamp, sampleRate } = sample;
    const channels = playableChannels(channelsOf(sample), speakers);
    sample.close();
    yield { timestamp, sampleRate, channels };
  }
}

function channelsOf(sample: AudioSample): Float32Array[] {
  return Array.from({ length: sample.numberOfChannels }, (_, planeIndex) => {
    const samples = new Float32Array(sample.numberOfFrames);
    sample.copyTo(samples, { planeIndex, format: 'f32-planar' });
    return samples;
  });
}

function bytesOf(source: AllowSharedBufferSource): Uint8Array {
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice()
    : new Uint8Array(source);
}
