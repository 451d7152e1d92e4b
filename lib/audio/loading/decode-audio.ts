import { type PcmAudio, readXingTag } from '../../core/index.js';
import { isWebKitOnLinux } from '../../runtime/index.js';
import { FileHeader } from './file-header.js';

/** Every browser can make a context at these rates. */
const LOWEST_RATE = 8000;
const HIGHEST_RATE = 96000;
const USUAL_RATE = 48000;

/**
 * Decodes an audio file with the browser's own decoders. It needs no running context, and keeps the file's sample
 * rate where the header tells it, so that the only resampling is the mixer's. The bytes are left as they are.
 *
 * In Node, and for a file that the browser refuses or would get wrong, it loads `readAudio` of `twopop/formats`.
 */
export async function decodeAudio(bytes: ArrayBuffer | Uint8Array): Promise<PcmAudio> {
  const header = new FileHeader(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes));
  // The browser's error names no cause, so `readAudio` gives the error instead.
  const decoded = await decodeInBrowser(header).catch(() => undefined);
  // WebKitGTK gives no samples for a file that it cannot read, such as a WAV file with its data before its format.
  if (decoded?.channels[0]?.length) return decoded;
  const { readAudio } = await import('../../formats/audio/read-audio.js');
  const { sampleRate, channels } = await readAudio(header.bytes);
  return { sampleRate, channels };
}

async function decodeInBrowser(file: FileHeader): Promise<PcmAudio | undefined> {
  if (typeof OfflineAudioContext === 'undefined' || file.isWavThatBrowsersMisread) return undefined;
  // Firefox ignores iTunes' gapless tag, and WebKitGTK drops the last packet of an M4A file.
  if (file.has('ftyp', 4) && (file.mp4GaplessData === 'iTunes tag' || isWebKitOnLinux()))
    return (await import('../../formats/audio/decoders/browser-decoder.js')).decodeM4a(file.bytes);
  // `decodeAudioData` detaches the buffer that it is given.
  const copy = new Uint8Array(file.bytes);
  // Browsers honour an MP3's gapless data only from encoders that they know by name.
  const lameAt = readXingTag(file)?.lameAt;
  if (lameAt) copy.set(new TextEncoder().encode('LAME'), lameAt);
  const sampleRate = Math.min(HIGHEST_RATE, Math.max(LOWEST_RATE, file.sampleRate ?? USUAL_RATE));
  const buffer = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(copy.buffer);
  const channels = Array.from({ length: buffer.numberOfChannels }, (_, channel) => buffer.getChannelData(channel));
  return { sampleRate, channels };
}
