import { AudioSampleSink, EncodedPacketSink, type Input, type InputAudioTrack, MP3 } from 'mediabunny';
import { ByteView, checkSampleRate, createChannels, playableChannels } from '../../../core/index.js';
import { openInput } from '../../../formats/audio/containers/demuxer.js';
import { type ByteFile, type DecodedBlock, type Packet, type TrackFormat, viewOf } from '../../../formats/index.js';
import { isWebKitOnLinux } from '../../../runtime/index.js';
import type { StreamInfo } from '../stream.js';
import type { BatchResult, DecoderRequest, PacketBatch } from '../worker-protocol.js';
import { gaplessLength, isCutShort, opusPreSkip } from './track-end.js';

/** Mediabunny keeps this much of the file's own bytes. */
const CACHE_BYTES = 8 * 2 ** 20;
const OPUS_RATE = 48000;
/** A decoder that starts in the middle of a file gives the right samples after this many seconds. */
const PRE_ROLL_SECONDS = 0.3;
/**
 * The length of a batch of packets for the main thread: short enough to decode within a frame, and long enough that a
 * slow frame does not stall the stream.
 */
const BATCH_SECONDS = 0.5;

/** A block of consecutive decoded frames, which begins at the file's frame `start`. */
export interface DecodedRun {
  readonly start: number;
  readonly channels: readonly Float32Array[];
}

export interface SeekableTrack {
  readonly info: StreamInfo;
  /** Decodes the track, starting at a frame or a little before it. */
  decode(frame: number): AsyncGenerator<DecodedRun, void>;
}

/** Decodes a track from a time on, or from its start. */
type Decode = (seconds?: number) => AsyncGenerator<DecodedBlock, void>;

/** Opens the primary audio track of a compressed file. `signal` frees it. */
export async function openTrack(file: ByteFile, head: ByteView, signal: AbortSignal): Promise<SeekableTrack> {
  // Mediabunny reads through `file`, not from the URL. Its own URL reader fetches half a megabyte for each of the many
  // small reads that a seek in Ogg makes.
  const input = openInput(file, CACHE_BYTES);
  signal.addEventListener('abort', () => input.dispose());
  const track = await input.getPrimaryAudioTrack();
  if (!track) throw new Error('it has no audio track');
  const [decodeFrom, preSkip] = await chooseDecoder(track);

  // Only decoding tells the true rate and channels of HE-AAC.
  const opening = decodeFrom();
  const { value: first } = await opening.next();
  await opening.return();
  if (!first) throw new Error('it has no samples');
  const { sampleRate } = first;
  checkSampleRate(sampleRate);
  // The time of the first sample. A recording of a broadcast starts at any time.
  const origin = Math.max(0, first.timestamp + preSkip / OPUS_RATE);
  const end = (await gaplessLength(file, head)) ?? Math.round((await durationOf(input, track)) * sampleRate);
  const codec = await track.getCodec();
  const info = {
    sampleRate,
    channelCount: first.channels.length,
    length: end - Math.round(origin * sampleRate),
    isCutShort: await isCutShort(file, head),
    // Gapless data shows as sound that starts before time 0.
    isPadded: (codec === 'mp3' || codec === 'aac') && (await track.getFirstTimestamp()) >= 0,
  };
  async function* decode(frame: number): AsyncGenerator<DecodedRun, void> {
    const seconds = frame / sampleRate - PRE_ROLL_SECONDS;
    for await (const { timestamp, channels } of decodeFrom(seconds > 0 ? origin + seconds : undefined))
      yield { start: Math.round((timestamp - origin) * sampleRate), channels };
  }
  return { info, decode };
}

async function durationOf(input: Input, track: InputAudioTrack): Promise<number> {
  // An MP3's stated duration may be a guess from its first frames, and a video's may be that of its picture.
  const isReliable = (await input.getFormat()) !== MP3 && !(await input.getPrimaryVideoTrack());
  return (isReliable ? await track.getDurationFromMetadata() : null) ?? track.computeDuration();
}

/**
 * Chooses between decoding in this worker and on the main thread. `preSkip` is the number of frames that the caller
 * must drop from the start of an Opus track. It is 0 with WebCodecs, which drops them by itself.
 */
async function chooseDecoder(track: InputAudioTrack): Promise<[decode: Decode, preSkip: number]> {
  const [codec, config] = [await track.getCodec(), await track.getDecoderConfig()];
  if (!codec || !config) throw new Error('its codec is not known');
  // WebKitGTK's AudioDecoder accepts every codec, and then fails or never answers. PCM does not go through it.
  if ((await track.canDecode()) && (codec.startsWith('pcm-') || codec.endsWith('law') || !isWebKitOnLinux()))
    return [(seconds) => decodeInWorker(track, seconds), 0];
  const description = config.description && viewOf(config.description, 'A decoder').slice();
  const format = { codec, sampleRate: config.sampleRate, channelCount: config.numberOfChannels, description };
  const preSkip = description && opusPreSkip(new ByteView(description));
  return [(seconds) => decodeOnMainThread(track, format, seconds), preSkip ?? 0];
}

async function* decodeInWorker(track: InputAudioTrack, seconds?: number): ReturnType<Decode> {
  for await (const sample of new AudioSampleSink(track).samples(seconds)) {
    const { timestamp, sampleRate, numberOfChannels, numberOfFrames } = sample;
    const channels = createChannels(numberOfChannels, numberOfFrames);
    channels.forEach((samples, planeIndex) => sample.copyTo(samples, { planeIndex, format: 'f32-planar' }));
    sample.close();
    yield { timestamp, sampleRate, channels: playableChannels(channels) };
  }
}

async function* decodeOnMainThread(track: InputAudioTrack, format: TrackFormat, seconds?: number): ReturnType<Decode> {
  const sink = new EncodedPacketSink(track);
  const { port1: port, port2 } = new MessageChannel();
  postMessage({ kind: 'decoder', format, port: port2 } satisfies DecoderRequest, { transfer: [port2] });
  try {
    let packet = (seconds === undefined ? null : await sink.getPacket(seconds)) ?? (await sink.getFirstPacket());
    while (packet) {
      const packets: Packet[] = [];
      for (const end = packet.timestamp + BATCH_SECONDS; packet && packet.timestamp < end;) {
        // The data is copied, because posting a view would copy Mediabunny's whole buffer.
        packets.push({ timestamp: packet.timestamp, data: packet.data.slice() });
        packet = await sink.getNextPacket(packet);
      }
      port.postMessage({ packets, isLast: !packet } satisfies PacketBatch);
      const { data } = await new Promise<MessageEvent<BatchResult>>((resolve) => (port.onmessage = resolve));
      if ('reason' in data) throw new Error(data.reason);
      yield* data.blocks;
    }
  } finally {
    port.postMessage('close' satisfies PacketBatch);
    port.close();
  }
}
