/** Reads where a stem is, for the code that joins one play's sound to another's. */
import { mappedFrame } from '../../dsp/player.js';
import type { Clip } from '../../renderer/clip.js';
import type { Renderer } from '../../renderer/renderer.js';

/** The stem's own frame at an output frame. The stem's clips are placed in these frames. */
export function positionOf({ stems, transport }: Renderer, stem: number, outputFrame: number): number {
  const { isSounding, layout } = stems[stem]!;
  const { positions } = layout;
  if (!isSounding && positions.segment !== transport.segment) positions.follow(transport.segment);
  const position = positions.loop.wrap(mappedFrame(positions, outputFrame));
  return position < positions.stop ? position : Math.floor(positions.stop);
}

/** The stem's frame at the end of the timeline, if there are no more waits after an output frame. */
export function endPositionOf(renderer: Renderer, stem: number, outputFrame: number): number {
  const { score, stems, runningDuration, sampleRate } = renderer;
  const position = positionOf(renderer, stem, outputFrame);
  if (score.stems[stem]!.mode !== 'realtime') return Math.round(score.duration * sampleRate);
  const waited = stems[stem]!.layout.positions.framesWaitedBy(outputFrame);
  return Math.max(position, Math.round(runningDuration * sampleRate) + waited);
}

/** Of the clips that start before a frame, the one that starts last. */
export function latestClip(clips: readonly Clip[], before: number): Clip | undefined {
  let latest: Clip | undefined;
  for (let index = 0; index < clips.length; index++) {
    const clip = clips[index]!;
    if (clip.start < before && (!latest || clip.start >= latest.start)) latest = clip;
  }
  return latest;
}

/** Of the clips that start at or after a frame, the one that starts first. */
export function nextClip(clips: readonly Clip[], from: number): Clip | undefined {
  let next: Clip | undefined;
  for (let index = 0; index < clips.length; index++) {
    const clip = clips[index]!;
    if (clip.start >= from && (!next || clip.start < next.start)) next = clip;
  }
  return next;
}

/** Whether the document ends a clip. Any other clip lasts as long as its file, or loops for ever. */
export function hasWrittenEnd(clip: Clip): boolean {
  return clip.plan.duration !== undefined || clip.openEnd < Infinity;
}
