import type { AudioClip, AudioTrack, PcmAudio, VoiceShift } from '../../core/index.js';
import { analysisOf } from '../loading/analysis-cache.js';
import { inSlices } from '../loading/time-slices.js';
import { sourceOf, voiceShiftKey } from '../renderer/soundtrack.js';

type ShiftedClip = AudioClip & { readonly voiceShift: VoiceShift };

const shiftedClips = new WeakMap<readonly AudioTrack[], ShiftedClip[]>();

/** For each file, the keys of the voice shifts that some stems apply to it, as `ClipVariants.retain` takes them. */
export function voiceShiftsByFile(stems: readonly AudioTrack[]): Map<string, string[]> {
  const keys = new Map<string, string[]>();
  for (const { src, voiceShift } of shiftedClipsOf(stems))
    keys.set(src, [...(keys.get(src) ?? []), voiceShiftKey(voiceShift)]);
  return keys;
}

/** The copies of one file at another pitch or length. Each is rendered once, and kept while a timeline retains it. */
export class ClipVariants {
  readonly #variants = new Map<string, { holders: number; audio?: Promise<PcmAudio> }>();

  retain(keys: readonly string[] = []): void {
    for (const key of keys) {
      if (!this.#variants.has(key)) this.#variants.set(key, { holders: 0 });
      this.#variants.get(key)!.holders++;
    }
  }

  release(keys: readonly string[] = []): void {
    for (const key of keys) if (--this.#variants.get(key)!.holders === 0) this.#variants.delete(key);
  }

  /** The variants of the file that some stems need, by the source key of their clips. */
  of(stems: readonly AudioTrack[], src: string, { sampleRate, channels }: PcmAudio): Map<string, Promise<PcmAudio>> {
    const wanted = new Map<string, Promise<PcmAudio>>();
    for (const clip of shiftedClipsOf(stems)) {
      if (clip.src !== src || wanted.has(sourceOf(clip))) continue;
      const { voiceShift } = clip;
      const [from, to] = [voiceShift.from, voiceShift.to].map((seconds) => Math.round(seconds * sampleRate));
      const part = { sampleRate, channels: channels.map((samples) => samples.subarray(from, to)) };
      const variant = this.#variants.get(voiceShiftKey(voiceShift)) ?? { audio: undefined };
      wanted.set(sourceOf(clip), (variant.audio ??= renderVoiceShift(part, voiceShift)));
    }
    return wanted;
  }
}

/**
 * The clips that have a voice shift. The list is cached, because every play needs it for every file, and it is short.
 */
function shiftedClipsOf(stems: readonly AudioTrack[]): ShiftedClip[] {
  const isShifted = (clip: AudioClip): clip is ShiftedClip => Boolean(clip.voiceShift);
  const found = shiftedClips.get(stems) ?? stems.flatMap(({ clips }) => clips.filter(isShifted));
  shiftedClips.set(stems, found);
  return found;
}

/**
 * Applies a voice shift to the part of a file that the shift covers. The stretcher is loaded lazily, because a page
 * otherwise needs it only inside the worklet.
 */
export async function renderVoiceShift(part: PcmAudio, voiceShift: VoiceShift): Promise<PcmAudio> {
  const [{ shiftVoice }, analysis] = await Promise.all([import('../renderer/shift-voice.js'), analysisOf(part)]);
  return inSlices(shiftVoice(part, analysis, voiceShift));
}
