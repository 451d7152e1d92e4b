import { parse } from 'jsonc-parser';
import { type CinematicDocument, compileTimeline, type Timeline } from 'twopop';
import type { AudioData } from 'twopop/audio';
import { decodeFile } from './decode-file.js';

/** The story time at which a dub starts, and the time left after it. */
const MARGIN_SECONDS = 1;

export interface Dub {
  readonly timeline: Timeline;
  readonly audio: AudioData;
  /** The story time of the recording's start. */
  readonly at: number;
}

/** The cinematic with a file in place of its voices, made longer if the file needs that. */
export async function dub(documentUrl: string, file: File): Promise<Dub> {
  const audio = await decodeFile(file);
  const at = MARGIN_SECONDS;
  const duration = audio.channels[0]!.length / audio.sampleRate;
  const original = parse(await (await fetch(documentUrl)).text()) as Required<CinematicDocument>;

  const tracks = original.tracks.map((track) => {
    if (track.type === 'dialogue') return { ...track, lines: [{ at, duration, text: file.name }] };
    if (track.type !== 'audio' || track.name !== 'voices') return track;
    return { ...track, clips: [{ src: URL.createObjectURL(file), at }] };
  });
  const end = Math.max(Number(original.duration), at + duration + MARGIN_SECONDS);
  return { timeline: compileTimeline({ ...original, duration: end, tracks }), audio, at };
}
