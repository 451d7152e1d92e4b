import { type CinematicDocument, LONGEST_SOUND_SECONDS } from '../../compiler/index.js';
import type { ImportOptions } from '../import-options.js';
import { baseNameOf, checkCount, roundTime, type Track, trackNameOf } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { toSrc } from '../path-to-src.js';
import { type ByteFile, readView } from './byte-file.js';
import { kindOf } from './file-kind.js';
import { openAudio, throwFormatError } from './open-audio.js';
import { checkDuration, EXPORT_FIX } from './sound.js';
import { lengthOf } from './wav/read-wav.js';
import { findWavParts } from './wav/wav-format.js';
import { toMarkers, type WavMarkers } from './wav/wav-markers.js';
import { readMetadata } from './wav/wav-metadata.js';

interface Contents extends WavMarkers {
  readonly seconds: number;
}

/** Makes a document that plays an audio file, with the markers of a WAV file. Rejects only with a `FormatError`. */
export async function importAudio(
  file: ByteFile,
  options: ImportOptions,
  remarks: Remarks,
): Promise<CinematicDocument> {
  const { seconds, markers, loop } = await readContents(file, options, remarks).catch(throwFormatError);
  const name = trackNameOf(options);
  const clip = {
    src: options.src ?? srcOf(options, remarks),
    at: 0,
    duration: roundTime(seconds),
    ...(loop && { loop }),
  };
  const tracks: Track[] = [{ type: 'audio', ...(name && { name }), clips: [clip] }];
  const inRange = markers.filter(({ at, duration = 0 }) => at + duration <= LONGEST_SOUND_SECONDS);
  if (inRange.length < markers.length) remarks.add('Markers that are more than a day from the start are left out.');
  if (inRange.length > 0) tracks.push({ type: 'marker', ...(name && { name }), markers: inRange });
  return { version: 1, tracks };
}

async function readContents(file: ByteFile, options: ImportOptions, remarks: Remarks): Promise<Contents> {
  if (kindOf(await readView(file, 0, 12)) === 'wav') return readWavContents(file, options, remarks);
  // The whole file is decoded to measure it. The length in its header is wrong if the file was cut or joined later.
  const audio = await openAudio(file, remarks);
  let length = 0;
  for await (const block of audio.blocks()) length += block[0]!.length;
  const head = new TextDecoder('latin1').decode((await readView(file, 0, 2 ** 16)).bytes);
  if (/LOOP_?START=|CHAPTER\d+=|^ID3[^]*CHAP\0\0/i.test(head))
    remarks.add('The loop points or chapters in its tags are left out.');
  return { seconds: length / audio.sampleRate, markers: [], loop: undefined };
}

async function readWavContents(file: ByteFile, { encoding }: ImportOptions, remarks: Remarks): Promise<Contents> {
  const { format, parts } = await findWavParts(file, remarks);
  const { sampleRate, bytesPerSecond, codec } = format;
  const found: WavMarkers[] = [];
  let offset = 0;
  for (const part of parts) {
    const metadata = await readMetadata(file, part, remarks);
    let length = lengthOf([part], format);
    if (length === undefined) {
      remarks.addOnce(`Its sound is ${codec}, which cannot be read. ${EXPORT_FIX}`);
      length = metadata.statedLength ?? (bytesPerSecond && Math.round((part.data.size / bytesPerSecond) * sampleRate));
    }
    checkDuration((offset + length) / sampleRate);
    if (metadata.timeReference > 0 && offset === 0) {
      const start = roundTime(metadata.timeReference / sampleRate);
      remarks.add(`Its Broadcast Wave time reference, ${start} s, is left out: the clip and its markers start from 0.`);
    }
    found.push(await toMarkers(metadata, { sampleRate, offset, length, encoding }, remarks));
    offset += length;
  }
  const [loop, secondLoop] = found.flatMap((part) => part.loop ?? []);
  if (secondLoop) remarks.add('A clip has one loop, so the loops in later parts of the file are only markers.');
  const markers = found.flatMap((part) => part.markers);
  checkCount(markers.length, 'cue points or loops');
  return { seconds: offset / sampleRate, markers, loop };
}

function srcOf({ name = '' }: ImportOptions, remarks: Remarks): string {
  const base = baseNameOf(name);
  if (base) return toSrc(base);
  remarks.add('The file has no name, so the clip\'s "src" is "audio". Write its path there.');
  return 'audio';
}
