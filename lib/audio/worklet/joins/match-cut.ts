import { createChannels } from '../../../core/index.js';
import { MAX_MIX_FRAMES } from '../../renderer/clip.js';
import type { Renderer } from '../../renderer/renderer.js';
import { declickFrames } from '../../renderer/declick.js';
import { positionOf } from './stem-position.js';

/** Two signals are the same sound if their correlation is at least this strong. Unrelated sounds are near 0. */
const SAME_SOUND_CORRELATION = 0.5;

/**
 * Prepares the start of a play on the frame at which another ends. Sound that the end cuts off fades out after it. A
 * stem that starts with that same sound fades in meanwhile, so that the two add up to one steady sound. Any other stem
 * starts as it does on its own, and so keeps its attack.
 */
export function fadeInWhatContinues(ending: Renderer, endFrame: number, starting: Renderer, startFrame: number): void {
  const cutOff = ending.score.stems.flatMap(({ carryOn }, stem) => (carryOn ? [] : samplesOf(ending, stem, endFrame)));
  if (cutOff.length === 0) return;
  starting.stems.forEach((stem, index) => {
    const [opening] = samplesOf(starting, index, startFrame);
    if (opening && cutOff.some((samples) => isSameSound(samples, opening))) stem.fadesInAtStart = true;
  });
}

/** A stem's left channel for the length of a fade, as a list of one. The list is empty if no clip sounds there. */
function samplesOf(renderer: Renderer, stem: number, outputFrame: number): Float32Array[] {
  const from = positionOf(renderer, stem, outputFrame);
  const length = Math.min(MAX_MIX_FRAMES, declickFrames(renderer.sampleRate));
  const clips = renderer.stems[stem]!.layout.clips.filter(({ start, end }) => start < from + length && end > from);
  if (clips.length === 0) return [];
  const channels = createChannels(1, length);
  for (const clip of clips) clip.addTo(from, length, channels, 1, 0);
  return channels;
}

function isSameSound(one: Float32Array, other: Float32Array): boolean {
  const product = (a: Float32Array, b: Float32Array): number => a.reduce((sum, sample, i) => sum + sample * b[i]!, 0);
  return Math.abs(product(one, other)) > SAME_SOUND_CORRELATION * Math.sqrt(product(one, one) * product(other, other));
}
