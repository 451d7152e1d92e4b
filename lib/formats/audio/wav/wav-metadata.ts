import { MOST_TEXT_BYTES } from '../../../compiler/index.js';
import { FormatError } from '../../format-error.js';
import { checkCount } from '../../importer.js';
import type { Remarks } from '../../remarks.js';
import type { ByteFile } from '../byte-file.js';
import type { Fields } from '../headers/byte-fields.js';
import { FileWindow } from '../headers/file-window.js';
import type { WavPart } from './wav-layout.js';

/** Of a cue point, and of a loop. */
const ENTRY_BYTES = 24;
const LOOPS_AT = 36;
const TIME_REFERENCE_AT = 338;

/** By the id of its chunk. */
const LEFT_OUT = {
  plst: 'Its playlist is left out: the clip plays the file from start to end.',
  acid: 'Its tempo and beats (an "acid" chunk) are left out.',
  regn: 'Its Pro Tools clip and sync point (a "regn" chunk) are left out.',
  r64m: 'Its RF64 markers (an "r64m" chunk) are left out. Export them as a marker list, and import that.',
  _PMX: 'Markers that are only in its XMP metadata are left out. Export them as a marker list, and import that.',
};

/** In frames, as the file has it. */
export interface WavLoop {
  /** That of the cue point that names it. */
  readonly id: number;
  /** 0 is forward, 1 ping-pong and 2 reverse. */
  readonly type: number;
  readonly start: number;
  readonly end: number;
  /** 0 is for ever. */
  readonly playCount: number;
  /** Whether its chunk says nothing of a sampler, not even a note or a sample period, as Reaper's does not. */
  readonly isBare: boolean;
}

/** What a WAV file says of places in its sound. The maps are by the id of a cue point. */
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
  { others, isLittleEndian }: WavPart,
  remarks: Remarks,
): Promise<WavMetadata> {
  if (others.reduce((sum, { size }) => sum + size, 0) > MOST_TEXT_BYTES) {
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
  for (const { id, start, size } of others) {
    const fields = await window.read(start, size);
    const uint = (at: number): number => fields.uint(at, 4, isLittleEndian);
    /** The places of as many entries as are really there. */
    const entries = (first: number, stated: number, had: number): number[] => {
      const length = Math.max(0, Math.min(stated, Math.floor((size - first) / ENTRY_BYTES)));
      checkCount(had + length, 'cue points or loops');
      if (length < stated)
        remarks.add(`Its "${id}" chunk is cut short, so some of its cue points or loops are missing.`);
      return Array.from({ length }, (_, i) => first + i * ENTRY_BYTES);
    };

    if (id === 'cue ') {
      for (const at of entries(4, uint(0), found.cues.length)) {
        // Some writers fill in only the position in the order of play, and some number their points there from 1.
        const position = uint(at + 4) > 1 ? uint(at + 4) : 0;
        found.cues.push({ id: uint(at), frame: uint(at + 20) || position });
      }
    } else if (id === 'smpl') {
      const isBare = [0, 4, 8, 12].every((at) => uint(at) === 0);
      for (const at of entries(LOOPS_AT, uint(28), found.loops.length)) {
        found.loops.push({
          id: uint(at),
          type: uint(at + 4),
          start: uint(at + 8),
          end: uint(at + 12),
          playCount: uint(at + 20),
          isBare,
        });
      }
    } else if (id.toUpperCase() === 'LIST' && fields.has('adtl', 0)) readTexts(fields, uint, found, remarks);
    else if (id === 'bext') found.timeReference = fields.uint(TIME_REFERENCE_AT, 8, true);
    else if (id === 'fact') found.statedLength = uint(0);
    else if (id === 'plst' && uint(0) > 0) remarks.add(LEFT_OUT.plst);
    else if (id === 'acid' || id === 'regn' || id === 'r64m') remarks.add(LEFT_OUT[id]);
    else if (id === '_PMX' && found.cues.length === 0 && hasXmpMarkers(fields)) remarks.add(LEFT_OUT._PMX);
  }
  return found;
}

function hasXmpMarkers({ bytes }: Fields): boolean {
  return new TextDecoder().decode(bytes).includes('xmpDM:markers');
}

function readTexts(list: Fields, uint: (at: number) => number, found: WavMetadata, remarks: Remarks): void {
  for (let at = 4; at + 12 <= list.bytes.length;) {
    const end = at + 8 + uint(at + 4);
    const cue = uint(at + 8);
    const textFrom = (offset: number): Uint8Array => {
      const bytes = list.bytes.subarray(at + offset, end);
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
