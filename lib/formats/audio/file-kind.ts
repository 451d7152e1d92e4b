import { Fields } from './headers/byte-fields.js';
import { isAdtsAt } from './headers/mpeg-header.js';
import { mpegFrameAt, startsMpegRun } from './mpeg-frame.js';
import { isWavAt } from './wav/wav-header.js';

export type FileKind = 'wav' | 'flac' | 'ogg' | 'mpeg' | 'mp4' | 'matroska' | 'adts';

/** What is known by sight and refused by name: the name, then each text with its place. */
const FOREIGN: readonly (readonly [name: string, ...marks: (readonly [string, number])[]])[] = [
  ['an AIFF file', ['FORM', 0], ['AIF', 8]],
  ['a CAF file', ['caff\0\x01', 0]],
  ['a WMA or WMV file', ['\x30\x26\xb2\x75\x8e\x66\xcf\x11', 0]],
  ['a Wave64 file', ['riff\x2e\x91\xcf\x11', 0]],
  ['an AVI video', ['RIFF', 0], ['AVI ', 8]],
  ['an xWMA file', ['RIFF', 0], ['XWMA', 8]],
  ['an FMOD bank', ['RIFF', 0], ['FEV ', 8]],
  ['an FMOD sample bank', ['FSB5', 0], ['\0\0\0', 5]],
  ['a Wwise bank', ['BKHD', 0], ['\0\0', 6]],
  ['a Sun AU file', ['.snd\0', 0]],
  ['a WavPack file', ['wvpk', 0], ['\0', 7]],
  ["a Monkey's Audio file", ['MAC ', 0], ['\x0f', 5]],
  ['an AMR file', ['#!AMR', 0]],
  ['a DSD file', ['DSD \x1c\0', 0]],
  ['a Dolby AC-3 file', ['\x0b\x77', 0]],
  ['a DTS file', ['\x7f\xfe\x80\x01', 0]],
  ['a MIDI file', ['MThd\0', 0]],
  ['a Flash video', ['FLV\x01', 0]],
  ['an MPEG video', ['\0\0\x01\xba', 0]],
  ['an MPEG transport stream', ['G\x40', 0], ['G', 188], ['G', 376], ['G', 564]],
];

export function kindOf(head: Fields): FileKind | undefined {
  if (isWavAt(head, 0)) return 'wav';
  if (head.has('fLaC', 0)) return 'flac';
  if (head.has('OggS\0', 0)) return 'ogg';
  if (head.bytes[0] === 0 && ['ftyp', 'moov', 'mdat', 'wide'].includes(head.code(4))) return 'mp4';
  if (head.has('\x1a\x45\xdf\xa3', 0)) return 'matroska';
  if (isAdtsAt(head, 0)) return 'adts';
  // The byte-order mark of UTF-16 is also the start of a frame of layer I, so only a run of those counts.
  const frame = mpegFrameAt(head, 0);
  return frame && (!head.has('\xff\xfe', 0) || (frame.bytes < head.bytes.length && startsMpegRun(head, 0, 3)))
    ? 'mpeg'
    : undefined;
}

export function foreignKindOf(head: Fields): string | undefined {
  return FOREIGN.find(([, ...marks]) => marks.every(([text, at]) => head.has(text, at)))?.[0];
}

export function hasId3(head: Fields): boolean {
  return head.has('ID3', 0) && head.uint(3, 1) <= 4;
}

/** Whether a file that starts so is sound or video, even of a kind that `openAudio` refuses by name. */
export function looksLikeAudio(head: Uint8Array): boolean {
  const fields = new Fields(head);
  return hasId3(fields) || (kindOf(fields) ?? foreignKindOf(fields)) !== undefined;
}
