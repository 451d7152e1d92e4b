/** It takes this many readings in a row to change the kind, because one taken during a change of device may be wrong. */
const READINGS_TO_OVERTURN = 3;
/** WebKit renders at most 4096 frames at a time, which is less than this many seconds. */
const LONGEST_WEBKIT_BUFFER = 0.1;
/** Chromium rounds `outputLatency` to 8 ms, so its true timestamps can trail by 4 ms less than it says. */
const ROUNDING = 0.004;

/**
 * Tells what a context's output timestamps mean. By the standard they give the time at which a sample is heard, which
 * trails `currentTime` by at least `outputLatency`. WebKit gives the time at which the sample was rendered,
 * which trails by one buffer at most. The readings decide, so a WebKit that follows the standard works too.
 */
export class TimestampKind {
  /** Whether the timestamps give the time of rendering, so that `outputLatency` has to be subtracted from them. */
  isRenderTime: boolean;

  /** A timestamp that trails by less than this, in seconds, is a render time however short the latency is. */
  readonly #leastLag: number;
  #contraryReadings = READINGS_TO_OVERTURN;

  constructor(isWebKit: boolean) {
    this.isRenderTime = isWebKit;
    this.#leastLag = isWebKit ? LONGEST_WEBKIT_BUFFER : 0;
  }

  /**
   * Updates `isRenderTime` from `lag`, the seconds by which a timestamp trails `currentTime`. The first reading that
   * has an `outputLatency` decides at once.
   */
  add(lag: number, outputLatency: number): void {
    if (outputLatency === 0) return;
    const isRenderTime = lag < Math.max(outputLatency - ROUNDING, this.#leastLag);
    if (isRenderTime !== this.isRenderTime && ++this.#contraryReadings < READINGS_TO_OVERTURN) return;
    this.isRenderTime = isRenderTime;
    this.#contraryReadings = 0;
  }
}
