import { type PcmAudio, decodeAudio } from 'twopop/audio';

/** Rejects with a reason that is fit to show after the file's name. */
export async function decodeFile(file: Blob): Promise<PcmAudio> {
  return decodeAudio(await file.arrayBuffer()).catch((cause: unknown) => {
    throw new Error('this browser cannot decode it as audio. Try a WAV, MP3, Ogg or FLAC file.', { cause });
  });
}
