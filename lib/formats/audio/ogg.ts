import type { Remarks } from '../remarks.js';
import type { ByteFile } from './byte-file.js';
import { guessSpeakers, playableChannels } from './headers/audio-data.js';
import { Fields } from './headers/byte-fields.js';
import { foreignOggOf, type OggCodec, oggCodecOf } from './ogg-codecs.js';
import { MOST_PAGE_BYTES, type OggPage, oggPages, PacketJoiner } from './ogg-pages.js';
import { PacketDecoder } from './packet-decoder.js';
import {
  type Blocks,
  checkShape,
  cut,
  CUT_SHORT,
  damaged,
  DAMAGED,
  fillGap,
  type Sound,
  unsupported,
} from './sound.js';

/** Streams one after another in a file. Each costs a decoder. */
const MOST_LINKS = 100;

/** One stream of sound in an Ogg file. Its counts are in frames, with the pre-skip. */
class Link {
  /** The position at which it starts, once sound has been decoded. A recording of a broadcast starts anywhere. */
  origin: number | undefined;
  hasEnded = false;
  readonly #joiner = new PacketJoiner();
  readonly #decoder: PacketDecoder;
  #passed = 0;
  #hasLost = false;

  constructor(
    readonly serial: number,
    readonly codec: OggCodec,
    private readonly remarks: Remarks,
  ) {
    checkShape(codec.sampleRate, codec.channelCount);
    this.#decoder = new PacketDecoder(() => codec.createEngine());
  }

  get isSpent(): boolean {
    return this.#decoder.isSpent;
  }

  /** The frames of sound up to a position. */
  lengthTo(position: number): number {
    return position - Math.max(0, this.origin ?? 0) - this.codec.preSkip;
  }

  async *read(page: OggPage): Blocks {
    const { sampleRate, channelCount, preSkip } = this.codec;
    const blocks = await this.#decode(page);
    const frames = blocks.reduce((sum, block) => sum + block[0]!.length, 0);
    const { position, isLast } = page;
    this.hasEnded = isLast;
    if (frames === 0) return;

    // A position short of what was decoded trims the start on the first page, and the end on the last.
    const start = position === undefined ? undefined : position - frames;
    this.origin ??= isLast || this.#hasLost ? 0 : (start ?? 0);
    if (this.#hasLost && start !== undefined) {
      const gap = Math.max(0, start - this.origin - this.#passed);
      yield* fillGap(gap - Math.max(0, preSkip - this.#passed), sampleRate, channelCount);
      this.#passed += gap;
      this.#hasLost = false;
    }
    const from = Math.max(preSkip, -this.origin);
    const to = isLast && position !== undefined ? position - this.origin : Infinity;
    for (const block of blocks) {
      yield cut(block, from - this.#passed, to - this.#passed);
      this.#passed += block[0]!.length;
    }
  }

  /** Each packet is mixed down at once, because a page of many channels may be very large. */
  async #decode(page: OggPage): Promise<Float32Array[][]> {
    const { codec } = this;
    const packets = this.#joiner.take(page);
    const blocks: Float32Array[][] = [];
    this.#hasLost ||= this.#joiner.hasLost;
    for (const packet of packets) {
      if (packet.length === 0 || codec.takeHeader(new Fields(packet))) continue;
      const channels = await this.#decoder.decode(packet);
      if (channels) blocks.push(playableChannels(channels, codec.speakers ?? guessSpeakers(codec.channelCount)));
      else this.#hasLost = true;
    }
    if (this.#hasLost) this.remarks.addOnce(DAMAGED);
    return blocks;
  }
}

export async function openOgg(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const links: Link[] = [];
  const opening = decode(file, remarks, links);
  await opening.next();
  await opening.return();
  const link = links[0]!;
  const { name, sampleRate, channelCount, speakers } = link.codec;

  let last: OggPage | undefined;
  for await (const page of oggPages(file, Math.max(0, file.size - 2 * MOST_PAGE_BYTES))) {
    // Joined files may share a serial number, and then only their pages' numbers show it.
    if (last && page.sequence <= last.sequence) {
      last = undefined;
      break;
    }
    last = page;
  }
  const stated = last?.serial === link.serial && last.position !== undefined ? link.lengthTo(last.position) : 0;
  return {
    codec: name,
    sampleRate,
    channelCount,
    speakers,
    length: stated > 0 ? stated : undefined,
    blocks: () => decode(file, remarks, []),
  };
}

/** The first stream of sound, and those that are chained to it. They are added to `links` as they are met. */
async function* decode(file: ByteFile, remarks: Remarks, links: Link[]): Blocks {
  let foreign: string | undefined;
  for await (const page of oggPages(file)) {
    let link = links.at(-1);
    const codec = page.isFirst ? oggCodecOf(page.body) : undefined;
    if (page.isFirst && !codec) foreign ??= foreignOggOf(page.body);
    if (codec && link && link.origin === undefined && !link.hasEnded) {
      remarks.addOnce('It has several streams of sound side by side, and only the first is read.');
    } else if (codec) {
      const isAlike =
        !link || (codec.sampleRate === link.codec.sampleRate && codec.channelCount === link.codec.channelCount);
      if (!isAlike || links.length === MOST_LINKS) {
        const reason = isAlike
          ? `more than ${MOST_LINKS} Ogg streams`
          : 'Ogg streams that differ in their rate or channels';
        remarks.addOnce(
          `It is ${reason}, one after another, and the later ones are left out. Export it as one stream.`,
        );
        return;
      }
      if (link && !link.hasEnded) remarks.addOnce(DAMAGED);
      links.push((link = new Link(page.serial, codec, remarks)));
    }
    if (link?.serial === page.serial) yield* link.read(page);
    if (link?.isSpent) return;
  }
  if (links.length === 0)
    throw foreign ? unsupported(foreign) : damaged('This Ogg file has no Vorbis, Opus or FLAC header');
  if (!links.at(-1)!.hasEnded) remarks.addOnce(CUT_SHORT);
}
