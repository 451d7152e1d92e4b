/**
 * Reads Ogg without Mediabunny, which does not trim the end of a stream, checks no checksums, stops after the first stream of a
 * chain, and does not know Ogg FLAC. Games also need this reader in a browser that lacks Ogg, and must not download Mediabunny for it.
 */
import { ByteView, MOST_OGG_PAGE_BYTES, type OggPage, playableChannels } from '../../../core/index.js';
import type { Remarks } from '../../remarks.js';
import type { ByteFile } from '../byte-file.js';
import { type Codec, PacketDecoder } from '../decoders/packet-decoder.js';
import { codecOfHeader } from '../decoders/wasm-codecs.js';
import {
  type Blocks,
  checkFormat,
  CUT_SHORT,
  damaged,
  DAMAGED,
  fillGap,
  type Sound,
  speakersFor,
  trim,
  unsupported,
} from '../sound.js';
import { oggPages, PacketAssembler } from './ogg-pages.js';

/** Each stream in a chain costs a new decoder. */
const MOST_CHAINED_STREAMS = 100;
/** The names of the codecs that cannot be read, by the bytes that start a stream's first packet. */
const UNSUPPORTED = {
  'Speex   ': 'an Ogg Speex file',
  '\x80theora': 'an Ogg Theora video with no sound',
  'CELT    ': 'an Ogg CELT file',
};

/** Decodes one logical stream. Its counts are in frames and include the codec's pre-skip. */
class OggStream {
  /**
   * The granule position (Ogg's sample count) at which the stream starts. It is set when the first sound is decoded. A
   * recording of a broadcast may start at any position.
   */
  origin: number | undefined;
  hasEnded = false;
  readonly decoder: PacketDecoder;
  readonly #assembler = new PacketAssembler();
  #position = 0;
  #followsGap = false;

  constructor(
    readonly serial: number,
    readonly codec: Codec,
  ) {
    checkFormat(codec);
    this.decoder = new PacketDecoder(codec);
  }

  async *decode(page: OggPage, remarks: Remarks): Blocks {
    const { codec } = this;
    const { packets, followsGap } = this.#assembler.take(page);
    const blocks: Float32Array[][] = [];
    this.#followsGap ||= followsGap;
    for (const packet of packets) {
      if (packet.length === 0 || codec.takeHeader(packet)) continue;
      const channels = await this.decoder.decode(packet);
      // Each packet is mixed down at once, because a page of many channels may be very large.
      if (channels) blocks.push(playableChannels(channels, speakersFor(codec)));
      else this.#followsGap = true;
    }
    if (this.#followsGap) remarks.addOnce(DAMAGED);
    const frames = blocks.reduce((sum, block) => sum + block[0]!.length, 0);
    this.hasEnded = page.isLast;
    if (frames === 0) return;

    // A granule position below the decoded length trims the start on the first page, and the end on the last.
    const start = page.position === undefined ? undefined : page.position - frames;
    this.origin ??= page.isLast || this.#followsGap ? 0 : (start ?? 0);
    if (this.#followsGap && start !== undefined) {
      const gap = Math.max(0, start - this.origin - this.#position);
      yield* fillGap(gap - Math.max(0, codec.preSkip - this.#position), codec);
      this.#position += gap;
      this.#followsGap = false;
    }
    const from = Math.max(codec.preSkip, -this.origin);
    const to = page.isLast && page.position !== undefined ? page.position - this.origin : Infinity;
    for (const block of blocks) {
      yield trim(block, from - this.#position, to - this.#position);
      this.#position += block[0]!.length;
    }
  }
}

export async function openOgg(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const chain: OggStream[] = [];
  await decodeChain(file, remarks, chain).next();
  const { codec, serial, origin = 0 } = chain[0]!;

  let last: OggPage | undefined;
  let isJoined = false;
  for await (const page of oggPages(file, Math.max(0, file.size - 2 * MOST_OGG_PAGE_BYTES))) {
    // Joined files may share a serial number, and then only the page numbers show the join.
    isJoined ||= last !== undefined && page.sequence <= last.sequence;
    last = page;
  }
  const end = last?.serial === serial && !isJoined ? (last.position ?? 0) : 0;
  const length = end - Math.max(0, origin) - codec.preSkip;
  return { ...codec, length: length > 0 ? length : undefined, blocks: () => decodeChain(file, remarks, []) };
}

/** Decodes the first audio stream and the streams that are chained after it, and adds each to `chain`. */
async function* decodeChain(file: ByteFile, remarks: Remarks, chain: OggStream[]): Blocks {
  let otherKind: string | undefined;
  let stream: OggStream | undefined;
  for await (const page of oggPages(file)) {
    const codec = page.isFirst ? codecOfHeader(page.body) : undefined;
    if (page.isFirst) otherKind ??= Object.entries(UNSUPPORTED).find(([id]) => new ByteView(page.body).has(id))?.[1];
    if (codec && stream && stream.origin === undefined && !stream.hasEnded) {
      remarks.addOnce('It has several streams of sound side by side, and only the first is read.');
    } else if (codec) {
      const { sampleRate, channelCount } = stream?.codec ?? codec;
      const isAlike = codec.sampleRate === sampleRate && codec.channelCount === channelCount;
      if (!isAlike || chain.length === MOST_CHAINED_STREAMS) {
        const what = isAlike
          ? `more than ${MOST_CHAINED_STREAMS} Ogg streams`
          : 'Ogg streams that differ in their rate or channels';
        remarks.addOnce(`It is ${what}, one after another, and the later ones are left out. Export it as one stream.`);
        return;
      }
      if (stream && !stream.hasEnded) remarks.addOnce(DAMAGED);
      chain.push((stream = new OggStream(page.serial, codec)));
    }
    if (stream?.serial === page.serial) yield* stream.decode(page, remarks);
    if (stream?.decoder.hasGivenUp) return;
  }
  if (!stream) throw otherKind ? unsupported(otherKind) : damaged('This Ogg file has no Vorbis, Opus or FLAC header');
  if (!stream.hasEnded) remarks.addOnce(CUT_SHORT);
}
