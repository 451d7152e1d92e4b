/** This many readings in a row overturn the verdict, so that one stamp read during a change of device does not. */
const READINGS_TO_OVERTURN = 3;
/** WebKit renders at most 4096 frames at a time, which is less than this many seconds. */
const LONGEST_WEBKIT_BUFFER = 0.1;
/** Chromium rounds `outputLatency` to 8 ms, so its true stamps can trail by half of that less. */
const ROUNDING = 0.004;

/**
 * Tells what a context's output stamps mean. By the standard a stamp gives the time at which a sample is heard, so it
 * trails `currentTime` by at least `outputLatency`. WebKit's gives the time at which the sample was rendered, and
 * trails by one buffer at most. The stamps themselves decide, so a WebKit that follows the standard is read right too.
 */
export class StampKind {
  /** Whether the stamps give the time of rendering, so that `outputLatency` has to be subtracted from them. */
  isOfRendering: boolean;

  /** A stamp that trails by less than this, in seconds, is of rendering however short the latency is. */
  readonly #leastLag: number;
  #contraryReadings = READINGS_TO_OVERTURN;

  constructor(isWebKit: boolean) {
    this.isOfRendering = isWebKit;
    this.#leastLag = isWebKit ? LONGEST_WEBKIT_BUFFER : 0;
  }

  /** Takes the seconds by which a stamp trails `currentTime`. The first reading with a latency decides at once. */
  add(lag: number, outputLatency: number): void {
    if (outputLatency === 0) return;
    const isOfRendering = lag < Math.max(outputLatency - ROUNDING, this.#leastLag);
    if (isOfRendering !== this.isOfRendering && ++this.#contraryReadings < READINGS_TO_OVERTURN) return;
    this.isOfRendering = isOfRendering;
    this.#contraryReadings = 0;
  }
}
