import {
  Fields,
  guessSpeakers,
  isWavAt,
  type ReadableFile,
  readWavLayout,
  type Speaker,
  speakersOf,
} from '../../formats/index.js';

/**
 * How to mix a WAV file of more than two channels down to stereo, as `readAudio` does: by its channel mask, which the
 * demuxer does not report. It is undefined for other formats, whose decoders give their channels in the usual order.
 */
export async function statedSpeakers(file: ReadableFile, channelCount: number): Promise<Speaker[] | undefined> {
  if (channelCount <= 2 || !isWavAt(new Fields(await file.read(0, 12)), 0)) return undefined;
  const mask = (await readWavLayout(file)).parts[0]?.stated.channelMask;
  return mask ? speakersOf(channelCount, mask) : guessSpeakers(channelCount);
}
