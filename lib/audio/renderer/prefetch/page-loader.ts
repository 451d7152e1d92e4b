import type { Anchor, Transport } from '../../../core/index.js';
import type { Stem } from '../stem.js';
import type { PageDemand } from './page-requests.js';

// All in seconds of output.
const WATCH_INTERVAL = 0.04;
/** Play stops without this much: the time to the next watch, a stretcher's look-ahead and a fade. */
const NEEDED = 0.15;
/** It goes on only with this much, or it would stop again at once. */
const ENOUGH = 0.7;
/** What is kept at hand, and so how long a decoder or a network may stall unheard. */
const AHEAD = 6;

/** Orders the pages that the streams of a soundtrack need, and stops the transport while any is missing. */
export class PageLoader {
  readonly #demands: PageDemand[] = [];
  /** The anchor in force as if it were playing, since pages must be there before it does. */
  readonly #supposed: { -readonly [Key in keyof Anchor]: Anchor[Key] };
  readonly #needed: number;
  readonly #enough: number;
  readonly #ahead: number;
  #nextWatch = 0;

  constructor(
    private readonly transport: Transport,
    private readonly stems: readonly Stem[],
    private readonly sampleRate: number,
  ) {
    this.#supposed = { ...transport.anchor, playing: true };
    this.#needed = Math.ceil(NEEDED * sampleRate);
    this.#enough = Math.ceil(ENOUGH * sampleRate);
    this.#ahead = Math.ceil(AHEAD * sampleRate);
  }

  add(demand: PageDemand): void {
    this.#demands.push(demand);
  }

  /** Has the next watch look again, after a command or a delivery. */
  refresh(): void {
    this.#nextWatch = 0;
  }

  /** Gives whether the transport is starved from this frame on, if that has changed. */
  watch(frame: number): boolean | undefined {
    if (this.#demands.length === 0 || frame < this.#nextWatch) return undefined;
    this.#nextWatch = frame + Math.floor(WATCH_INTERVAL * this.sampleRate);
    const { stems, transport } = this;
    const { anchor } = transport;
    this.#suppose(anchor, frame);

    let isStarved = false;
    for (let index = 0; index < stems.length; index++) {
      const stem = stems[index]!;
      stem.forecast?.aim(this.#supposed, frame);
      const isFed = stem.forecast?.wish(anchor.isStarved || stem.isExcused ? this.#enough : this.#needed) ?? true;
      if (isFed) stem.isExcused = false;
      else isStarved ||= !stem.isExcused && (anchor.playing || anchor.isStarved);
    }
    for (let index = 0; index < stems.length; index++) stems[index]!.forecast?.wish(this.#ahead);
    for (let index = 0; index < this.#demands.length; index++) this.#demands[index]!.settle();

    if (isStarved === anchor.isStarved) return undefined;
    transport.starve(isStarved, frame / this.sampleRate);
    return isStarved;
  }

  #suppose(anchor: Anchor, frame: number): void {
    const supposed = this.#supposed;
    supposed.start = anchor.playing ? anchor.start : frame / this.sampleRate;
    supposed.elapsed = anchor.playing ? anchor.elapsed : this.transport.live.elapsedAt(supposed.start);
    supposed.runningTime = anchor.runningTime;
    supposed.realTime = anchor.realTime;
    supposed.loop = anchor.loop;
    supposed.stop = anchor.stop;
  }
}
