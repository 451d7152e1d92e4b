import { checkSampleRate } from '../../../core/index.js';
import { checkRange } from '../check-option-range.js';

/** A time during which a device renders nothing, though it says that it is running. */
export interface Dropout {
  /** When the dropout starts, in seconds since the device was made. */
  readonly at: number;
  /** How long the dropout lasts, in seconds. */
  readonly duration: number;
}

/** Settings for a {@link VirtualDevice}. All are optional. */
export interface VirtualDeviceOptions {
  /** By default, 48000. A lower rate runs faster. */
  readonly sampleRate?: number;
  /** The seconds from rendering to the ear. By default, 0.04. */
  readonly latency?: number;
  /** The seconds rendered at a time, and so the step of `currentTime`, to the nearest 128 frames. By default, 0.01. */
  readonly granularity?: number;
  /** How much faster the device's clock runs than the page's, in parts per million. By default, 0. */
  readonly driftPpm?: number;
  /** The times during which the device renders nothing. By default, none. */
  readonly dropouts?: readonly Dropout[];
  /** The lengths of the frames that `frames` draws, in milliseconds, over and over. By default, 60 a second. */
  readonly framePattern?: readonly number[];
  /**
   * How `getOutputTimestamp` behaves: exactly, as in Firefox, or missing along with `outputLatency`. By default,
   * `chromium`.
   */
  readonly stamps?: 'chromium' | 'firefox' | 'none';
  /** The largest error of a `chromium` timestamp, in milliseconds. The noise is the same in every run. By default, 0. */
  readonly jitterMs?: number;
  /** Whether autoplay is blocked until `gesture` is called. By default, false. */
  readonly blocked?: boolean;
  /** Whether to keep all that it renders, as `recording`. By default, false. */
  readonly record?: boolean;
}

export const checkLatency = (seconds: number): number => checkRange('latency', seconds, 0, 2, 'seconds');

export function withDefaults(options: VirtualDeviceOptions): Required<VirtualDeviceOptions> {
  const { sampleRate = 48000, latency = 0.04, granularity = 0.01, driftPpm = 0, jitterMs = 0 } = options;
  const { dropouts = [], framePattern = [1000 / 60], stamps = 'chromium', blocked = false, record = false } = options;
  checkSampleRate(sampleRate);
  checkLatency(latency);
  checkRange('granularity', granularity, 0, 0.5, 'seconds');
  checkRange('driftPpm', driftPpm, -1e5, 1e5, 'parts per million');
  checkRange('jitterMs', jitterMs, 0, 100, 'milliseconds');
  dropouts.forEach(({ at, duration }, index) => {
    checkRange(`dropouts[${index}].at`, at, 0, Infinity, 'seconds');
    checkRange(`dropouts[${index}].duration`, duration, 0, Infinity, 'seconds');
  });
  framePattern.forEach((ms, index) => checkRange(`framePattern[${index}]`, ms, 0, Infinity, 'milliseconds'));
  if (!framePattern.some((ms) => ms > 0)) {
    throw new RangeError('framePattern must have a frame longer than 0 milliseconds, as [16.7, 16.7, 50] does.');
  }
  if (!['chromium', 'firefox', 'none'].includes(stamps)) {
    throw new RangeError(`stamps must be "chromium", "firefox" or "none", but it is ${JSON.stringify(stamps)}.`);
  }
  return { sampleRate, latency, granularity, driftPpm, jitterMs, dropouts, framePattern, stamps, blocked, record };
}
