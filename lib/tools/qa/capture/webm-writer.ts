/** Only `import()` may load this file, so that Mediabunny is downloaded only when a video is made. */
import {
  AudioSample,
  AudioSampleSource,
  BufferTarget,
  canEncodeAudio,
  CanvasSource,
  EncodedAudioPacketSource,
  EncodedPacketSink,
  getFirstEncodableVideoCodec,
  type InputAudioTrack,
  Output,
  Quality,
  type VideoCodec,
  WebMOutputFormat,
} from 'mediabunny';
import { reasonOf } from '../../../core/index.js';
import { isWebKitOnLinux } from '../../../runtime/index.js';

export interface WebmSettings {
  /** The canvas that each frame is copied from. */
  readonly canvas: HTMLCanvasElement;
  /** The frame rate, or undefined if it is variable. */
  readonly fps?: number;
  /** The sample rate of the sound to be added; or a track to copy; or undefined for none. */
  readonly sound: number | InputAudioTrack | undefined;
}

/** In order of preference. VP8 cannot mark its levels as full range, so players outside the browser show it too dark. */
const CODECS: VideoCodec[] = ['vp9', 'vp8', 'av1'];
const BITS_PER_PIXEL = 0.1;
const AUDIO_QUALITY = /* @__PURE__ */ new Quality({ bitrate: 160_000 });
const KEY_FRAME_SECONDS = 2;
const OTHER_BROWSER = 'Use a current Chrome, Edge or Firefox, on https or localhost.';

/** Encodes a WebM file in memory, so that no half-written file is ever left. */
export class WebmWriter {
  /** The frames that the encoder has not yet taken. */
  backlog = 0;
  /** The first error of an encoder. Nothing is added after it. */
  error: Error | undefined;

  readonly #output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  readonly #video: CanvasSource;
  readonly #audio: AudioSampleSource | EncodedAudioPacketSource | undefined;
  /** Resolves when the encoders have taken everything so far. It never rejects. */
  #pending = Promise.resolve();
  #samples = 0;

  /** Rejects if the browser has no encoder for these settings. */
  static async open(settings: WebmSettings): Promise<WebmWriter> {
    if (isWebKitOnLinux()) throw new Error(`WebKitGTK's video encoder can crash the page. ${OTHER_BROWSER}`);
    const { canvas, fps = 60, sound } = settings;
    const { width, height } = canvas;
    const quality = new Quality({
      bitrate: Math.round(Math.max(1e6, BITS_PER_PIXEL * width * height * Math.max(30, fps))),
    });
    const codec = await getFirstEncodableVideoCodec(CODECS, { width, height, quality });
    if (!codec)
      throw new Error(`This browser has no WebCodecs encoder for WebM video of ${width}×${height}. ${OTHER_BROWSER}`);
    if (typeof sound === 'number' && !(await canEncodeAudio('opus', { sampleRate: sound, quality: AUDIO_QUALITY })))
      throw new Error(`This browser has no WebCodecs encoder for Opus sound at ${sound} Hz. ${OTHER_BROWSER}`);
    const writer = new WebmWriter(settings, codec, quality);
    await writer.#output.start();
    if (typeof sound === 'object') writer.#watch(writer.#copy(sound));
    return writer;
  }

  private constructor(
    private readonly settings: WebmSettings,
    codec: VideoCodec,
    quality: Quality,
  ) {
    const { canvas, fps, sound } = settings;
    this.#video = new CanvasSource(canvas, { codec, quality, keyFrameInterval: KEY_FRAME_SECONDS });
    this.#output.addVideoTrack(this.#video, { frameRate: fps });
    if (sound === undefined) return;
    this.#audio =
      typeof sound === 'number'
        ? new AudioSampleSource({ codec: 'opus', quality: AUDIO_QUALITY })
        : new EncodedAudioPacketSource('opus');
    this.#output.addAudioTrack(this.#audio);
  }

  /** Adds the canvas's present picture as a frame. Both times are in seconds. */
  addFrame(seconds: number, length: number): void {
    if (this.error) return;
    this.backlog++;
    const add = async (): Promise<void> => this.#video.add(seconds, length);
    this.#watch(add().finally(() => this.backlog--));
  }

  /** Adds stereo samples at the end of the soundtrack. */
  addSound(channels: readonly Float32Array[]): void {
    if (this.error) return;
    const sampleRate = this.settings.sound as number;
    const { length } = channels[0]!;
    const data = new Float32Array(2 * length);
    channels.forEach((samples, channel) => data.set(samples, channel * length));
    const timestamp = this.#samples / sampleRate;
    const sample = new AudioSample({ data, format: 'f32-planar', numberOfChannels: 2, sampleRate, timestamp });
    this.#samples += length;
    this.#watch((this.#audio as AudioSampleSource).add(sample).finally(() => sample.close()));
  }

  /** Resolves when the encoders have taken all that was added, and rejects after an error. */
  async drain(): Promise<void> {
    await this.#pending;
    if (this.error) throw this.error;
  }

  async finish(): Promise<Blob> {
    await this.drain();
    this.#watch(this.#output.finalize());
    await this.drain();
    return new Blob([this.#output.target.buffer!], { type: 'video/webm' });
  }

  /** Closes the encoders. It does nothing once the file is finished. */
  cancel(): void {
    if (this.#output.state === 'started') this.#output.cancel().catch(() => undefined);
  }

  async #copy(track: InputAudioTrack): Promise<void> {
    const decoderConfig = (await track.getDecoderConfig())!;
    for await (const packet of new EncodedPacketSink(track).packets())
      await (this.#audio as EncodedAudioPacketSource).add(packet, { decoderConfig });
  }

  #watch(work: Promise<void>): void {
    const settled = work.catch((cause: unknown) => void (this.error ??= explain(cause)));
    this.#pending = this.#pending.then(() => settled);
  }
}

function explain(cause: unknown): Error {
  const message =
    (cause as Partial<Error> | undefined)?.name === 'SecurityError'
      ? 'The canvas cannot be captured, because it shows an image or a video from another origin. Serve that with CORS headers, and load it with crossOrigin.'
      : `The video could not be encoded: ${reasonOf(cause)}. Try a smaller "height", or a shorter recording.`;
  return new Error(message, { cause });
}
