/** Only `import()` may load this file, so that Mediabunny is downloaded only when a video is made. */
import { BlobSource, Input, VideoSampleSink, WEBM } from 'mediabunny';
import type { Timeline } from '../../../core/index.js';
import { WebmWriter } from '../capture/webm-writer.js';
import type { PlaythroughOptions } from '../playthrough-job.js';
import { alignToSound } from './align-videos.js';
import type { Arm } from './play-arm.js';

/** Frames of the two sides that are closer than this, in seconds, become one frame of the result. */
const SAME_FRAME_SECONDS = 0.0015;
/** The width of the line between the two sides, in pixels. */
const DIVIDER = 2;
/** The length of the last frame, in seconds. */
const LAST_FRAME = 1 / 60;
/** Drawing pauses while the encoder is this many frames behind. */
const LONGEST_BACKLOG = 8;

/**
 * Puts both arms in one video, with the sound of the left one. `still` is a JPEG of the moment `stillSeconds`, as a
 * `data:` URL.
 */
export async function sideBySide(
  left: Arm,
  right: Arm,
  timeline: Timeline,
  stillSeconds: number,
  { signal, onProgress }: PlaythroughOptions,
): Promise<{ readonly video: Blob; readonly still: string }> {
  const sides = [left, right];
  const times = [left.frames.map(({ seconds }) => seconds), alignToSound(left.frames, right.frames, timeline)];
  const inputs = sides.map(({ video }) => new Input({ source: new BlobSource(video), formats: [WEBM] }));
  const tracks = await Promise.all(inputs.map(async (input) => (await input.getPrimaryVideoTrack())!));
  const readers = tracks.map((track) => new VideoSampleSink(track).samples());
  let writer: WebmWriter | undefined;
  try {
    const [width, height] = [await tracks[0]!.getDisplayWidth(), await tracks[0]!.getDisplayHeight()];
    const canvas = Object.assign(document.createElement('canvas'), { width: 2 * width, height });
    const ctx = canvas.getContext('2d', { alpha: false })!;
    ctx.fillStyle = '#777';
    const sound = (await inputs[0]!.getPrimaryAudioTrack()) ?? undefined;
    writer = await WebmWriter.open({ canvas, sound });

    const changes = sides
      .map(({ frames }, side) => makeAscending(times[side]!.filter((_, index) => frames[index]!.isKept)))
      .flatMap((kept, side) => kept.map((seconds) => ({ side, seconds: Math.max(0, seconds) })))
      .sort((a, b) => a.seconds - b.seconds);
    let still: string | undefined;
    let since: number | undefined;
    for (const [index, { side, seconds }] of changes.entries()) {
      signal?.throwIfAborted();
      const { value: sample } = await readers[side]!.next();
      sample?.draw(ctx, side * width, 0, width, height);
      sample?.close();
      ctx.fillRect(width - DIVIDER / 2, 0, DIVIDER, height);
      const next = changes[index + 1]?.seconds ?? seconds + LAST_FRAME;
      // When two frames are merged, use the left one's time. It is exact, while the right one's is an estimate.
      since = side === 0 ? seconds : since;
      if (next - (since ?? seconds) < SAME_FRAME_SECONDS) continue;
      writer.addFrame(since ?? seconds, next - seconds);
      since = undefined;
      if (next > stillSeconds || index === changes.length - 1) still ??= canvas.toDataURL('image/jpeg', 0.85);
      if (writer.backlog >= LONGEST_BACKLOG) await writer.drain();
      onProgress?.('Putting them side by side', index / changes.length);
    }
    return { video: await writer.finish(), still: still! };
  } finally {
    writer?.cancel();
    for (const reader of readers) await reader.return();
    for (const input of inputs) input.dispose();
  }
}

/**
 * Lowers any time that is later than the next one, so that the list ascends. A frame whose time is lowered is replaced
 * at once by the next frame, and so is never seen.
 */
function makeAscending(times: readonly number[]): number[] {
  const ordered = [...times];
  for (let index = ordered.length - 2; index >= 0; index--)
    ordered[index] = Math.min(ordered[index]!, ordered[index + 1]!);
  return ordered;
}
