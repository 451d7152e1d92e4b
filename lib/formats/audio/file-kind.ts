import { ByteView, isAdtsAt, isWavAt, mpegFrameAt } from '../../core/index.js';

/** Formats that are recognised only to be refused by name. Each signature is a text and its offset. */
const UNSUPPORTED: readonly (readonly [name: string, ...signatures: (readonly [string, number])[]])[] = [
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

export function kindOf(head: ByteView): 'wav' | 'flac' | 'ogg' | 'mpeg' | 'mp4' | 'matroska' | 'adts' | undefined {
  if (isWavAt(head)) return 'wav';
  if (head.has('fLaC')) return 'flac';
  if (head.has('OggS\0')) return 'ogg';
  if (head.has('\0') && ['ftyp', 'moov', 'mdat', 'wide'].includes(head.fourCc(4))) return 'mp4';
  if (head.has('\x1a\x45\xdf\xa3')) return 'matroska';
  if (isAdtsAt(head, 0)) return 'adts';
  // The byte-order mark of UTF-16 looks like the start of an MPEG layer I frame. So a file that starts with it counts
  // as MPEG only if several frames follow each other.
  const frame = mpegFrameAt(head, 0);
  const isMpeg = frame && (!head.has('\xff\xfe') || (frame.bytes < head.end && startsMpegRun(head, 0, 3)));
  return isMpeg ? 'mpeg' : undefined;
}

export function unsupportedKindOf(head: ByteView): string | undefined {
  return UNSUPPORTED.find(([, ...signatures]) => signatures.every(([text, at]) => head.has(text, at)))?.[0];
}

/** Whether `count` frames of one MPEG stream follow each other from `at` on. A header that occurs by chance fails this. */
export function startsMpegRun(view: ByteView, at: number, count: number): boolean {
  const first = mpegFrameAt(view, at);
  for (let i = 0; first && i < count; i++) {
    const frame = mpegFrameAt(view, at);
    if (frame?.streamBits !== first.streamBits) return at === view.end;
    at += frame.bytes;
  }
  return first !== undefined;
}

export function hasId3(head: ByteView): boolean {
  return head.has('ID3') && head.byte(3) <= 4;
}

/** Whether a file with this start is sound or video, including the kinds that `openAudio` refuses by name. */
export function looksLikeAudio(start: Uint8Array): boolean {
  const head = new ByteView(start);
  return hasId3(head) || (kindOf(head) ?? unsupportedKindOf(head)) !== undefined;
}
