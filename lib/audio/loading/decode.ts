import type { PcmAudio } from '../../core/index.js';
import { FileHeader } from '../../formats/index.js';
import { isWebKitOnLinux } from '../../runtime/index.js';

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
  const file = bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes);
  const header = new FileHeader(file);
  // WebKitGTK drops the last packet of an M4A file.
  const isMisread = header.misleadsBrowsers || (header.has('ftyp', 4) && isWebKitOnLinux());
  const isForBrowser = typeof OfflineAudioContext !== 'undefined' && !isMisread;
  // The reader's reason for a refusal is kept rather than the browser's, which names no cause.
  const decoded = isForBrowser ? await decodeInBrowser(file).catch(() => undefined) : undefined;
  // WebKitGTK gives no samples for a file that it cannot read, such as a WAV file with its data before its format.
  if (decoded?.channels[0]?.length) return decoded;
  const { readAudio } = await import('../../formats/audio/read-audio.js');
  const { sampleRate, channels } = await readAudio(file);
  return { sampleRate, channels };
}

async function decodeInBrowser(file: Uint8Array): Promise<PcmAudio> {
  // Decoding takes its buffer away from the caller.
  const copy = new Uint8Array(file);
  const { sampleRate: stated = USUAL_RATE, lameTag } = new FileHeader(copy);
  // Browsers honour an MP3's gapless data only from encoders that they know by name.
  if (lameTag !== undefined) copy.set(new TextEncoder().encode('LAME'), lameTag);
  const sampleRate = Math.min(HIGHEST_RATE, Math.max(LOWEST_RATE, stated));
  const buffer = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(copy.buffer);
  return {
    sampleRate,
    channels: Array.from({ length: buffer.numberOfChannels }, (_, channel) => buffer.getChannelData(channel)),
  };
}
