import type { TransportSegment, Transport } from '../../../core/index.js';
import type { Stem } from '../stem.js';
import type { PageRequests } from './page-requests.js';

// These four times are in seconds of output.
const UPDATE_SECONDS = 0.04;
/** Play stops if less than this is buffered. It covers one update interval, a stretcher's look-ahead and a fade. */
const NEEDED_SECONDS = 0.15;
/** Play continues only when this much is buffered, or it would stop again at once. */
const ENOUGH_SECONDS = 0.7;
/** This much is prefetched, so a decoder or a network may stall for this long without being heard. */
const AHEAD_SECONDS = 6;

/** Some frames of a stream. */
export interface StreamPart {
  readonly stream: PageRequests;
  readonly from: number;
  readonly to: number;
}

/** Requests the pages that a soundtrack's streams need, and stops the transport while a needed page is missing. */
export class PageLoader {
  /** What the answers to the next question would play first. It is kept loaded, so that no answer has to wait. */
  openings: readonly StreamPart[] = [];

  readonly #streams: PageRequests[] = [];
  /** The current transport segment as if it were playing, because pages must arrive before play starts. */
  readonly #playingSegment: { -readonly [Key in keyof TransportSegment]: TransportSegment[Key] };
  readonly #needed: number;
  readonly #enough: number;
  readonly #ahead: number;
  #nextUpdate = 0;

  constructor(
    private readonly transport: Transport,
    private readonly stems: readonly Stem[],
    private readonly sampleRate: number,
  ) {
    this.#playingSegment = { ...transport.segment, playing: true };
    this.#needed = Math.ceil(NEEDED_SECONDS * sampleRate);
    this.#enough = Math.ceil(ENOUGH_SECONDS * sampleRate);
    this.#ahead = Math.ceil(AHEAD_SECONDS * sampleRate);
  }

  add(stream: PageRequests): void {
    this.#streams.push(stream);
  }

  /** Makes the next `update` run at once. Call this after a command, or when a page arrives. */
  refresh(): void {
    this.#nextUpdate = 0;
  }

  /**
   * Requests the pages that are needed soon. Call this before each block. Returns true if the transport has just
   * stopped for a missing page (it is "starved"), false if it has just continued, and otherwise undefined.
   */
  update(frame: number): boolean | undefined {
    if (this.#streams.length === 0 || frame < this.#nextUpdate) return undefined;
    this.#nextUpdate = frame + Math.floor(UPDATE_SECONDS * this.sampleRate);
    const { stems, transport } = this;
    const { segment } = transport;
    this.#updatePlayingSegment(segment, frame);

    let isStarved = false;
    for (let index = 0; index < stems.length; index++) {
      const stem = stems[index]!;
      const { prefetch } = stem.layout;
      prefetch?.startAt(this.#playingSegment, frame);
      const isBuffered =
        prefetch?.request(segment.isStarved || stem.isCatchingUp ? this.#enough : this.#needed) ?? true;
      if (isBuffered) stem.isCatchingUp = false;
      else isStarved ||= !stem.isCatchingUp && (segment.playing || segment.isStarved);
    }
    for (let index = 0; index < stems.length; index++) {
      const { layout, leaving } = stems[index]!;
      leaving?.prefetch?.startAt(leaving.positions.segment, frame);
      leaving?.prefetch?.request(this.#enough);
      layout.prefetch?.request(this.#ahead);
      layout.prefetch?.requestPastWait(this.#enough);
    }
    for (let index = 0; index < this.openings.length; index++) {
      const { stream, from, to } = this.openings[index]!;
      stream.request(from, to);
    }
    for (let index = 0; index < this.#streams.length; index++) this.#streams[index]!.endRound();

    if (isStarved === segment.isStarved) return undefined;
    transport.starve(isStarved, frame / this.sampleRate);
    return isStarved;
  }

  #updatePlayingSegment(segment: TransportSegment, frame: number): void {
    const playing = this.#playingSegment;
    playing.start = segment.playing ? segment.start : frame / this.sampleRate;
    playing.elapsed = segment.playing ? segment.elapsed : this.transport.live.elapsedAt(playing.start);
    playing.runningTime = segment.runningTime;
    playing.realTime = segment.realTime;
    playing.waited = segment.waited;
    playing.loop = segment.loop;
    playing.stop = segment.stop;
  }
}
