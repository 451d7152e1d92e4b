import type { AudioClip, AudioTrack, PcmAudio, VoiceShift } from '../../core/index.js';
import { analysisOf } from '../loading/analysis-cache.js';
import { inSlices } from '../loading/time-slices.js';

const voicedClips = new WeakMap<readonly AudioTrack[], AudioClip[]>();

/** A clip as the renderer plays it. */
export function renderedClip(clip: AudioClip): AudioClip {
  const { voiceShift: voiceShift, offset } = clip;
  return voiceShift
    ? { ...clip, src: sourceOf(clip), offset: offset - voiceShift.from * voiceShift.lengthFactor }
    : clip;
}

/** What the renderer knows a clip's samples by. No address has a line break in it. */
export function sourceOf({ src, voiceShift: voiceShift }: AudioClip): string {
  return voiceShift ? `${src}\n${keyOf(voiceShift)}` : src;
}

/** The changes of pitch or length that some stems ask of each file, as `ClipVariants` counts them. */
export function voicingsIn(stems: readonly AudioTrack[]): Map<string, string[]> {
  const voicings = new Map<string, string[]>();
  for (const { src, voiceShift: voiceShift } of voicedIn(stems))
    voicings.set(src, [...(voicings.get(src) ?? []), keyOf(voiceShift!)]);
  return voicings;
}

/** The renditions of one file. Each is made once, and kept only while a timeline that asks for it is held. */
export class ClipVariants {
  readonly #made = new Map<string, Promise<PcmAudio>>();
  readonly #holders = new Map<string, number>();

  retain(voicings: readonly string[] = []): void {
    for (const key of voicings) this.#holders.set(key, (this.#holders.get(key) ?? 0) + 1);
  }

  release(voicings: readonly string[] = []): void {
    for (const key of voicings) {
      const holders = this.#holders.get(key)! - 1;
      if (holders > 0) this.#holders.set(key, holders);
      else this.#holders.delete(key);
    }
    this.#dropUnheld();
  }

  /** As `renditionsOf`, with those that have been made before. */
  of(stems: readonly AudioTrack[], src: string, data: PcmAudio): Map<string, Promise<PcmAudio>> {
    const wanted = renditionsOf(stems, src, data, this.#made);
    this.#dropUnheld();
    return wanted;
  }

  #dropUnheld(): void {
    for (const key of this.#made.keys()) if (!this.#holders.has(key)) this.#made.delete(key);
  }
}

/** Each change of pitch or length that some stems ask of a file, by its `sourceOf`. New ones are added to `made`. */
export function renditionsOf(
  stems: readonly AudioTrack[],
  src: string,
  data: PcmAudio,
  made = new Map<string, Promise<PcmAudio>>(),
): Map<string, Promise<PcmAudio>> {
  const wanted = new Map<string, Promise<PcmAudio>>();
  for (const clip of voicedIn(stems)) {
    if (clip.src !== src || !clip.voiceShift) continue;
    const key = keyOf(clip.voiceShift);
    if (!made.has(key)) made.set(key, render(data, clip.voiceShift));
    wanted.set(sourceOf(clip), made.get(key)!);
  }
  return wanted;
}

/** Each of a script's files is asked about at each play, and few of its clips have a voiceShift. */
function voicedIn(stems: readonly AudioTrack[]): AudioClip[] {
  if (!voicedClips.has(stems))
    voicedClips.set(
      stems,
      stems.flatMap(({ clips }) => clips.filter((clip) => clip.voiceShift)),
    );
  return voicedClips.get(stems)!;
}

function render({ sampleRate, channels }: PcmAudio, voiceShift: VoiceShift): Promise<PcmAudio> {
  const [from, to] = [voiceShift.from, voiceShift.to].map((seconds) => Math.round(seconds * sampleRate));
  return revoicePart({ sampleRate, channels: channels.map((samples) => samples.subarray(from, to)) }, voiceShift);
}

/**
 * Changes the part of a file that a voiceShift names. The stretcher is otherwise only in the worklet, so a page loads it
 * only when a document needs this.
 */
export async function revoicePart(part: PcmAudio, voiceShift: VoiceShift): Promise<PcmAudio> {
  const [{ revoice }, survey] = await Promise.all([import('../renderer/shift-voice.js'), analysisOf(part)]);
  return inSlices(revoice(part, survey, voiceShift));
}

function keyOf({ pitchSemitones, lengthFactor, from, to }: VoiceShift): string {
  return [pitchSemitones, lengthFactor, from, to].join();
}
