import { MOST_TEXT_BYTES } from '../../../compiler/index.js';
import type { ByteView } from '../../../core/index.js';
import { FormatError } from '../../format-error.js';
import { checkCount } from '../../importer.js';
import type { Remarks } from '../../remarks.js';
import { type ByteFile, FileWindow } from '../byte-file.js';
import type { WavPart } from './wav-layout.js';

/** The size of a cue point, and of a loop. */
const ENTRY_BYTES = 24;
const LOOPS_AT = 36;
const TIME_REFERENCE_AT = 338;

/** The remarks about metadata that a document cannot hold, by chunk id. */
const LEFT_OUT = {
  plst: 'Its playlist is left out: the clip plays the file from start to end.',
  acid: 'Its tempo and beats (an "acid" chunk) are left out.',
  regn: 'Its Pro Tools clip and sync point (a "regn" chunk) are left out.',
  r64m: 'Its RF64 markers (an "r64m" chunk) are left out. Export them as a marker list, and import that.',
  _PMX: 'Markers that are only in its XMP metadata are left out. Export them as a marker list, and import that.',
};

/** A loop of a "smpl" chunk, in frames. */
export interface WavLoop {
  /** The id of the cue point that names the loop. */
  readonly id: number;
  /** 0 is forward, 1 ping-pong and 2 reverse. */
  readonly type: number;
  readonly start: number;
  readonly end: number;
  /** 0 is for ever. */
  readonly playCount: number;
  /** Whether the chunk's sampler fields are all 0, as in Reaper's files. */
  readonly lacksSampler: boolean;
}

/** The cue points, loops and times of a WAV file. The keys of the maps are ids of cue points. */
export interface WavMetadata {
  readonly cues: { readonly id: number; readonly frame: number }[];
  readonly loops: WavLoop[];
  readonly labels: Map<number, Uint8Array>;
  readonly notes: Map<number, Uint8Array>;
  readonly regions: Map<number, { readonly length: number; readonly text: Uint8Array }>;
  /** The frames since midnight at which a Broadcast Wave file starts. */
  timeReference: number;
  /** The frames that a compressed file says it has. */
  statedLength: number | undefined;
}

export async function readMetadata(
  file: ByteFile,
  { metadata, header }: WavPart,
  remarks: Remarks,
): Promise<WavMetadata> {
  if (metadata.reduce((sum, { size }) => sum + size, 0) > MOST_TEXT_BYTES) {
    throw new FormatError(`It has more than ${MOST_TEXT_BYTES / 2 ** 20} MB of metadata. Export it again.`);
  }
  const found: WavMetadata = {
    cues: [],
    loops: [],
    labels: new Map(),
    notes: new Map(),
    regions: new Map(),
    timeReference: 0,
    statedLength: undefined,
  };
  const window = new FileWindow(file);
  for (const { id, start, size } of metadata) {
    const content = await window.read(start, size);
    const uint = (at: number): number => content.uint(at, 4, header.isLittleEndian);
    /** The offsets of the entries that the chunk really has. `earlier` counts those of other chunks. */
    const entries = (first: number, stated: number, earlier: number): number[] => {
      const length = Math.max(0, Math.min(stated, Math.floor((size - first) / ENTRY_BYTES)));
      checkCount(earlier + length, 'cue points or loops');
      if (length < stated)
        remarks.add(`Its "${id}" chunk is cut short, so some of its cue points or loops are missing.`);
      return Array.from({ length }, (_, i) => first + i * ENTRY_BYTES);
    };

    if (id === 'cue ') {
      for (const at of entries(4, uint(0), found.cues.length)) {
        // Some writers fill in only the play position, and others use that field to number their points from 1.
        const position = uint(at + 4) > 1 ? uint(at + 4) : 0;
        found.cues.push({ id: uint(at), frame: uint(at + 20) || position });
      }
    } else if (id === 'smpl') {
      const lacksSampler = [0, 4, 8, 12].every((at) => uint(at) === 0);
      for (const at of entries(LOOPS_AT, uint(28), found.loops.length)) {
        const [id, type, start, end] = [uint(at), uint(at + 4), uint(at + 8), uint(at + 12)];
        found.loops.push({ id, type, start, end, playCount: uint(at + 20), lacksSampler });
      }
    } else if (id.toUpperCase() === 'LIST' && content.has('adtl')) readTexts(content, uint, found, remarks);
    else if (id === 'bext') found.timeReference = content.uint(TIME_REFERENCE_AT, 8, true);
    else if (id === 'fact') found.statedLength = uint(0);
    else if (id === 'plst' && uint(0) > 0) remarks.add(LEFT_OUT.plst);
    else if (id === 'acid' || id === 'regn' || id === 'r64m') remarks.add(LEFT_OUT[id]);
    else if (id === '_PMX' && found.cues.length === 0) {
      if (new TextDecoder().decode(content.bytes).includes('xmpDM:markers')) remarks.add(LEFT_OUT._PMX);
    }
  }
  return found;
}

function readTexts(list: ByteView, uint: (at: number) => number, found: WavMetadata, remarks: Remarks): void {
  for (let at = 4; at + 12 <= list.end;) {
    const end = at + 8 + uint(at + 4);
    const cue = uint(at + 8);
    const textFrom = (offset: number): Uint8Array => {
      const bytes = list.subarray(at + offset, end);
      return bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes;
    };
    if (list.has('labl', at)) found.labels.set(cue, textFrom(12));
    else if (list.has('note', at)) found.notes.set(cue, textFrom(12));
    else if (list.has('ltxt', at)) found.regions.set(cue, { length: uint(at + 12), text: textFrom(28) });
    else if (list.has('file', at)) remarks.add('A file that is attached to a cue point is left out.');
    checkCount(Math.max(found.labels.size, found.notes.size, found.regions.size), 'labels');
    const isUnpadded = ['labl', 'note', 'ltxt'].some((id) => list.has(id, end));
    at = isUnpadded ? end : end + ((end - at) % 2);
  }
}
