import {
  ADTS,
  type AudioSample,
  AudioSampleSink,
  BlobSource,
  CustomSource,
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
import { toPlayable } from '../../files/audio-data.js';
import type { StreamShape } from '../../mixer/soundtrack.js';
import { type ByteFile, exactLength } from './exact-length.js';
import { RemoteFile } from './remote-file.js';

const FORMATS = [WAVE, OGG, FLAC, WEBM, MATROSKA, MP4, QTFF, MP3, ADTS];
/** Of the file's own bytes. */
const CACHE_BYTES = 8 * 2 ** 20;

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

  readonly #file: ByteFile;
  readonly #input: Input;
  #sink!: AudioSampleSink;
  /** The time of its first sample. A recording of a broadcast starts wherever that was. */
  #origin = 0;

  constructor(file: string | Blob) {
    // A read that fails ahead of need is made again, and reported, when it is needed.
    const options = { maxCacheSize: CACHE_BYTES, handleUnhandledError: () => undefined };
    let source: BlobSource | CustomSource;
    if (typeof file === 'string') {
      // Mediabunny's own source fetches half a megabyte for each of the many probes that a seek in Ogg takes.
      const remote = (this.#file = new RemoteFile(file, () => this.readers > 0));
      source = new CustomSource({
        ...options,
        prefetchProfile: 'fileSystem',
        getSize: () => remote.size(),
        read: (start, end) => remote.read(start, end),
        dispose: () => remote.close(),
      });
    } else {
      source = new BlobSource(file, options);
      this.#file = {
        size: () => Promise.resolve(file.size),
        read: async (start, end) => new Uint8Array(await file.slice(start, end).arrayBuffer()),
      };
    }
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
    const { sampleRate, numberOfChannels, timestamp } = first;
    first.close();
    this.#origin = Math.max(0, timestamp);
    const length = (await this.#end(track, sampleRate)) - Math.round(this.#origin * sampleRate);
    this.shape = { sampleRate, channelCount: Math.min(2, numberOfChannels), length };
    // Gapless data shows as sound that starts before time 0.
    const isPadded = (codec === 'mp3' || codec === 'aac') && (await track.getFirstTimestamp()) >= 0;
    return { shape: this.shape, isPadded };
  }

  /** Decodes on from a little before a frame. */
  async *decode(frame: number): AsyncGenerator<Run, void> {
    const { sampleRate } = this.shape;
    for await (const sample of this.#sink.samples(frame > 0 ? this.#origin + frame / sampleRate : undefined)) {
      const run = { start: Math.round((sample.timestamp - this.#origin) * sampleRate), channels: channelsOf(sample) };
      sample.close();
      yield run;
    }
  }

  /** Makes `work` that waits for the network fail with an `Interruption`, as may any other that does so meanwhile. */
  async interrupt(work: Promise<unknown>): Promise<void> {
    if (this.#file instanceof RemoteFile) await this.#file.interrupt(work);
  }

  close(): void {
    this.#input.dispose();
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

function channelsOf(sample: AudioSample): readonly Float32Array[] {
  const channels = Array.from({ length: sample.numberOfChannels }, (_, planeIndex) => {
    const samples = new Float32Array(sample.numberOfFrames);
    sample.copyTo(samples, { planeIndex, format: 'f32-planar' });
    return samples;
  });
  return toPlayable({ sampleRate: sample.sampleRate, channels }).channels;
}
