/** Only `import()` may load this file, since it brings the demuxer. */
import { BlobSource, Input, VideoSampleSink, WEBM } from 'mediabunny';
import { WebmWriter } from '../capture/webm-writer.js';
import type { PlaythroughOptions } from '../playthrough-job.js';

/** A capture, and for each of its frames the time at which it belongs in the result. */
export interface Side {
  readonly video: Blob;
  readonly times: readonly number[];
}

export interface SideBySide {
  readonly video: Blob;
  /** A JPEG of the moment that was asked for, as a `data:` URL. */
  readonly still: string;
}

/** Frames of the two sides that are closer than this, in seconds, become one frame of the result. */
const TOGETHER = 0.0015;
/** The width of the line between the two sides, in pixels. */
const DIVIDER = 2;
const LAST_FRAME = 1 / 60;
const LONGEST_BACKLOG = 8;

/** Puts two captures of one size in one video, each frame at its own time, with the sound of the left one. */
export async function sideBySide(
  sides: readonly [Side, Side],
  stillSeconds: number,
  { signal, onProgress }: PlaythroughOptions,
): Promise<SideBySide> {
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
      .flatMap(({ times }, side) => inOrder(times).map((seconds) => ({ side, seconds: Math.max(0, seconds) })))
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
      // A joined frame takes the left side's time, which is exact, while the right side's time is fitted.
      since = side === 0 ? seconds : since;
      if (next - (since ?? seconds) < TOGETHER) continue;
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

/** Makes times ascend. A frame that comes after a later frame gets that frame's time, and so is never seen. */
function inOrder(times: readonly number[]): number[] {
  const ordered = [...times];
  for (let index = ordered.length - 2; index >= 0; index--)
    ordered[index] = Math.min(ordered[index]!, ordered[index + 1]!);
  return ordered;
}
