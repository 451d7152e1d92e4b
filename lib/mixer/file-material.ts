import { ATTACK_SPACING } from '../dsp/attacks.js';
import { type Material, type Steadiness, USUAL_STEADINESS } from '../dsp/material.js';
import { cellFrames } from '../dsp/steadiness.js';
import { lastAtOrBelow } from '../time/search.js';
import type { PagedSource } from './paged-source.js';
import type { ClipPlan, StemPlan, Survey } from './soundtrack.js';

/** The steadiness that a hint allows, least and most. Until a file is surveyed, the nearest to the usual holds. */
const ALLOWED = { speech: [1, 1], music: [2, 3], effects: [1, 3] } as const;

/** A file as one clip's stretcher sees it: what was found in it, and what the document says of it. */
export class FileMaterial implements Material {
  readonly channelCount: number;
  readonly #marks: readonly number[];
  readonly #allowed: readonly [Steadiness, Steadiness];
  readonly #cellFrames: number;
  #attacks: Float64Array;
  #steadiness: Uint8Array = new Uint8Array(0);

  constructor(
    readonly source: PagedSource,
    private readonly plan: ClipPlan,
    content: StemPlan['content'],
  ) {
    this.channelCount = source.channelCount;
    this.#marks = plan.attacks.map((seconds) => Math.round(seconds * source.sampleRate));
    this.#attacks = Float64Array.from(this.#marks).sort();
    this.#allowed = ALLOWED[content ?? 'effects'];
    this.#cellFrames = cellFrames(source.sampleRate);
  }

  /** A mark in the document replaces whatever was found near it. */
  learn({ attacks, steadiness }: Survey): void {
    const spacing = ATTACK_SPACING * this.source.sampleRate;
    const isUnmarked = (attack: number): boolean => this.#marks.every((mark) => Math.abs(mark - attack) >= spacing);
    this.#steadiness = steadiness;
    if (this.plan.findAttacks)
      this.#attacks = Float64Array.from([...this.#marks, ...attacks.filter(isUnmarked)]).sort();
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    this.source.read(start, count, out, offset);
  }

  nextAttack(after: number, limit: number): number {
    const index = lastAtOrBelow(this.#attacks, after) + 1;
    return index < this.#attacks.length ? Math.min(limit, this.#attacks[index]!) : limit;
  }

  steadinessAt(frame: number): Steadiness {
    const cells = this.#steadiness;
    const found =
      cells.length === 0
        ? USUAL_STEADINESS
        : cells[Math.max(0, Math.min(cells.length - 1, (frame / this.#cellFrames) | 0))]!;
    return Math.max(this.#allowed[0], Math.min(this.#allowed[1], found)) as Steadiness;
  }
}
