import { exactNumber } from '../../../core/index.js';
import { checkEncoding } from '../../import-options.js';
import { roundTime } from '../../importer.js';
import type { Remarks } from '../../remarks.js';
import { decodeUtf8 } from '../../text/decode-text.js';
import type { WavLoop, WavMetadata } from './wav-metadata.js';

const LOOP_TYPES = ['forward', 'ping-pong', 'reverse'];

interface Marker {
  name: string;
  at: number;
  duration?: number;
}

export interface WavMarkers {
  readonly markers: Marker[];
  /** The clip's loop, in seconds. */
  readonly loop: { from: number; to: number } | undefined;
}

interface MarkerOptions {
  readonly sampleRate: number;
  /** The frames before this part of a joined file. Its markers count from its own start. */
  readonly offset: number;
  /** The frames in this part. */
  readonly length: number;
  /** The encoding of labels that are not UTF-8. */
  readonly encoding: string | undefined;
}

/** Turns cue points, regions and loops into markers, in order of time. */
export async function toMarkers(
  metadata: WavMetadata,
  { sampleRate, offset, length, encoding }: MarkerOptions,
  remarks: Remarks,
): Promise<WavMarkers> {
  const { cues, loops, labels, notes, regions } = metadata;
  const regionTexts = [...regions.values()].map(({ text }) => text);
  const decoded = await decodeLabels([...labels.values(), ...regionTexts, ...notes.values()], encoding, remarks);
  const decode = (bytes: Uint8Array | undefined): string | undefined => bytes && decoded.get(bytes);
  const markers: Marker[] = [];
  const add = (name: string, start: number, end: number): void => {
    if (end > length)
      remarks.add(`The marker "${name}" ${start > length ? 'is' : 'ends'} past the end of the sound. It is kept.`);
    markers.push({
      name,
      at: exactNumber((offset + start) / sampleRate),
      ...(end > start && { duration: exactNumber((end - start) / sampleRate) }),
    });
  };
  const nameOf = (id: number, fallback: string): string => {
    const texts = new Set([labels.get(id), regions.get(id)?.text, notes.get(id)].map(decode).filter(Boolean));
    const [name = fallback, ...others] = texts;
    for (const text of others) remarks.add(`The note "${text}" on the marker "${name}" is left out.`);
    return name;
  };

  // A loop and the cue point that names it are one marker.
  const frames = new Map(cues.map(({ id, frame }) => [id, frame]));
  const hasCue = ({ id, start }: WavLoop): boolean => frames.get(id) === start;
  const taken = new Set<number>();
  let loop: WavMarkers['loop'];
  loops.forEach((stated, index) => {
    const { id, type, start, playCount } = stated;
    // Reaper stores each region as a forward loop with a cue point, no sampler fields and an exclusive end. Looping the
    // clip there would cut off the rest of the file.
    const isRegion = stated.lacksSampler && hasCue(stated) && type === 0;
    // A loop's end is inclusive, but some writers give the file's length to mean its last frame.
    const end = isRegion || stated.end === length ? stated.end : stated.end + 1;
    const fallback = `${isRegion ? 'Region' : 'Loop'} ${index + 1}`;
    if (end <= start) {
      remarks.add(`${fallback} does not end after it starts, and is left out.`);
      return;
    }
    const isNamed = !taken.has(id) && (hasCue(stated) || !frames.has(id));
    const name = isNamed ? nameOf(id, fallback) : fallback;
    if (isNamed) taken.add(id);
    add(name, start, end);
    if (isRegion)
      remarks.add(
        'Reaper stores regions as loops. They are range markers here; to repeat one, give the clip a "loop".',
      );
    else if (type !== 0)
      remarks.add(
        `"${name}" is a ${LOOP_TYPES[type] ?? 'special'} loop, which a clip cannot play. It is only a marker.`,
      );
    else if (loop) remarks.add(`A clip has one loop, so "${name}" is only a marker.`);
    else if (start < length) {
      loop = {
        from: roundTime((offset + start) / sampleRate),
        to: roundTime((offset + Math.min(end, length)) / sampleRate),
      };
      if (playCount > 0)
        remarks.add(`The play count of "${name}", ${playCount}, is left out: it repeats for the clip's "duration".`);
    }
  });

  const named = new Set(taken);
  cues.forEach(({ id, frame }, index) => {
    const regionLength = regions.get(id)?.length ?? 0;
    if (taken.delete(id) && frame === frames.get(id)) return;
    const fallback = `${regionLength > 0 ? 'Region' : 'Cue'} ${index + 1}`;
    add(named.has(id) ? fallback : nameOf(id, fallback), frame, frame + regionLength);
    named.add(id);
  });
  for (const id of new Set([...labels.keys(), ...notes.keys(), ...regions.keys()])) {
    if (!named.has(id)) remarks.add(`The label "${nameOf(id, String(id))}" belongs to no cue point, and is left out.`);
  }
  return { markers: markers.sort((a, b) => a.at - b.at), loop };
}

/**
 * Decodes each label as UTF-8 or, if that fails, as `encoding` or Windows-1252. A WAV file does not state the encoding.
 */
async function decodeLabels(
  labels: readonly Uint8Array[],
  encoding: string | undefined,
  remarks: Remarks,
): Promise<Map<Uint8Array, string>> {
  await checkEncoding(encoding, remarks);
  const texts = new Map<Uint8Array, string>();
  for (const bytes of labels) {
    const text = decodeUtf8(bytes);
    if (text === undefined && !encoding)
      remarks.add(
        `A label is not UTF-8, and is read as windows-1252. If it looks wrong, name the right one in ${remarks.option('encoding')}.`,
      );
    const label = text ?? (await import('../../text/other-encodings.js')).decode(bytes, encoding ?? 'windows-1252');
    texts.set(bytes, label.trim());
  }
  return texts;
}
