/** Theatre.js puts keyframes and markers on frames, and then rounds their positions to the millisecond. */
import { exactNumber, frameRate, snapToFrame } from '../../core/index.js';
import type { Channel } from './keys.js';

const ROUNDING_SECONDS = 0.0005;

/** A position that was rounded up would be reached a frame late, so it goes back to its frame. Any other is unchanged. */
export function backOnFrame(position: number, fps: number): number {
  const frame = snapToFrame(position, frameRate(fps), ROUNDING_SECONDS);
  return frame < position ? exactNumber(frame) : position;
}

/** Puts back on its frame each keyframe at which the value jumps. At the end of a curve, the rounding does not show. */
export function withJumpsOnFrames(channel: Channel, fps: number): Channel {
  const keyframes = channel.keyframes.map((keyframe, index) => {
    const before = channel.keyframes[index - 1];
    const position = backOnFrame(keyframe.position, fps);
    return before && !before.curve && before.position < position ? { ...keyframe, position } : keyframe;
  });
  return { ...channel, keyframes };
}
