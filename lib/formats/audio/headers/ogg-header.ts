/** The first packet of an Ogg stream, which names its codec. */
import type { Fields } from './byte-fields.js';

const VORBIS_HEAD = '\x01vorbis';
const OPUS_HEAD = 'OpusHead';

/** The rate that an Ogg Vorbis file states; undefined for any other file. */
export function vorbisRate(head: Fields): number | undefined {
  const packet = findPacket(head, VORBIS_HEAD);
  return packet && head.uint(packet + 12, 4, true);
}

/** The frames that an Ogg Vorbis or Opus file's positions count before its sound starts; undefined for any other file. */
export function oggPreSkip(head: Fields): number | undefined {
  if (findPacket(head, VORBIS_HEAD)) return 0;
  const packet = findPacket(head, OPUS_HEAD);
  return packet && head.uint(packet + 10, 2, true);
}

/** It follows the page's header and its table of segments. */
function findPacket(head: Fields, mark: string): number | undefined {
  const at = 27 + head.uint(26, 1);
  return head.has('OggS', 0) && head.has(mark, at) ? at : undefined;
}
