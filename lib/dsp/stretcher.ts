import { OVERLAP, PhaseVocoder } from './phase-vocoder.js';
import { createChannels, type Signal } from './signal.js';

/** Says which source frame belongs at an output frame. It may be fractional, and may move at any speed. */
export interface Course {
  sourceFrameAt(outputFrame: number): number;
}

/** Plays a signal along a course, in order. */
export interface Player {
  /** How many frames past those rendered it has already asked the course about. */
  readonly lookahead: number;
  /** Forgets what it has played; the next frame rendered is `outputFrame`. */
  start(outputFrame: number): void;
  /** Overwrites the first `count` frames of `out`. */
  render(count: number, out: readonly Float32Array[]): void;
}

interface Grain {
  /** The source frame at its middle. */
  centre: number;
  /** False for the source untouched, whose `samples` are not written. */
  isProcessed: boolean;
  readonly samples: Float32Array[];
}

/** Plays at normal speed from wherever the course starts. */
export class PlainPlayer implements Player {
  readonly lookahead = 0;
  #frame = 0;

  constructor(
    private readonly source: Signal,
    private readonly course: Course,
  ) {}

  start(outputFrame: number): void {
    this.#frame = Math.round(this.course.sourceFrameAt(outputFrame));
  }

  render(count: number, out: readonly Float32Array[]): void {
    this.source.read(this.#frame, count, out, 0);
    this.#frame += count;
  }
}

/**
 * Changes speed and keeps pitch. Every grain takes its place in the source from the course, so drift cannot build up,
 * and there is no latency. At normal speed it copies the source's own samples.
 */
export class Stretcher implements Player {
  readonly lookahead: number;

  readonly #hop: number;
  readonly #vocoder: PhaseVocoder;
  /** Those that overlap the hop being played, oldest first. */
  readonly #grains: Grain[];
  readonly #block: Float32Array[];
  readonly #scratch: Float32Array[];
  /** The output frame at the middle of the next grain. */
  #nextGrain = 0;
  #played = 0;

  /** `size` is the length of a grain, a power of two. Longer tells close partials apart; shorter keeps speech crisp. */
  constructor(
    private readonly source: Signal,
    private readonly course: Course,
    size: number,
  ) {
    this.#hop = size / OVERLAP;
    this.lookahead = size / 2;
    this.#vocoder = new PhaseVocoder(source, size);
    this.#grains = Array.from({ length: OVERLAP }, () => ({
      centre: 0,
      isProcessed: false,
      samples: createChannels(source.channelCount, size),
    }));
    this.#block = createChannels(source.channelCount, this.#hop);
    this.#scratch = createChannels(source.channelCount, this.#hop);
  }

  start(outputFrame: number): void {
    const first = this.#grains[OVERLAP - 1]!;
    this.#vocoder.reset();
    first.centre = Math.round(this.course.sourceFrameAt(outputFrame - this.#hop));
    first.isProcessed = false;
    this.#nextGrain = outputFrame;
    for (let grain = 2; grain < OVERLAP; grain++) this.#addGrain();
    this.#played = this.#hop;
  }

  render(count: number, out: readonly Float32Array[]): void {
    for (let done = 0; done < count;) {
      if (this.#played === this.#hop) {
        this.#addGrain();
        this.#fillBlock();
        this.#played = 0;
      }
      const frames = Math.min(count - done, this.#hop - this.#played);
      for (let channel = 0; channel < this.#block.length; channel++) {
        const block = this.#block[channel]!;
        const target = out[channel]!;
        for (let i = 0; i < frames; i++) target[done + i] = block[this.#played + i]!;
      }
      this.#played += frames;
      done += frames;
    }
  }

  #addGrain(): void {
    const grains = this.#grains;
    const grain = grains[0]!;
    const previous = grains[OVERLAP - 1]!.centre;
    for (let i = 1; i < OVERLAP; i++) grains[i - 1] = grains[i]!;
    grains[OVERLAP - 1] = grain;

    // A course that sits half-way between two frames must not round to either by turns.
    const place = this.course.sourceFrameAt(this.#nextGrain);
    grain.centre = Math.abs(place - previous - this.#hop) < 0.501 ? previous + this.#hop : Math.round(place);
    grain.isProcessed = this.#vocoder.synthesize(grain.centre, previous, grain.samples);
    this.#nextGrain += this.#hop;
  }

  /** Adds up the quarter of each grain that falls in this hop. */
  #fillBlock(): void {
    const grains = this.#grains;
    const hop = this.#hop;
    let isUntouched = true;
    for (let i = 0; i < OVERLAP; i++)
      isUntouched &&= !grains[i]!.isProcessed && grains[i]!.centre === grains[0]!.centre + i * hop;
    if (isUntouched) {
      this.source.read(grains[1]!.centre, hop, this.#block, 0);
      return;
    }

    for (const block of this.#block) block.fill(0);
    const { weights } = this.#vocoder;
    for (let index = 0; index < OVERLAP; index++) {
      const { centre, isProcessed, samples } = grains[index]!;
      const from = (OVERLAP - 1 - index) * hop;
      if (!isProcessed) this.source.read(centre - this.lookahead + from, hop, this.#scratch, 0);
      for (let channel = 0; channel < samples.length; channel++) {
        const block = this.#block[channel]!;
        const part = (isProcessed ? samples : this.#scratch)[channel]!;
        if (isProcessed) for (let i = 0; i < hop; i++) block[i]! += part[from + i]!;
        else for (let i = 0; i < hop; i++) block[i]! += part[i]! * weights[from + i]!;
      }
    }
  }
}
