import { DECLICK_SECONDS } from '../../core/index.js';

export function declickFrames(sampleRate: number): number {
  return Math.ceil(DECLICK_SECONDS * sampleRate);
}
