import { lastAtOrBelow } from '../../../core/index.js';
import { type Steadiness, USUAL_STEADINESS } from '../../dsp/analysis/analysed-signal.js';
import { cellFrames } from '../../dsp/analysis/steadiness.js';
import type { Analysis, StreamShape } from '../soundtrack.js';

interface Part {
  readonly attacks: Float64Array;
  readonly loopAttacks: Float64Array | undefined;
  readonly steadiness: Uint8Array;
}

/** The surveys of a file's parts: one for all of it, or one for each page of a stream. Any may be missing. */
export class Findings {
  readonly #parts: (Part | undefined)[];
  readonly #partFrames: number;
  readonly #cellFrames: number;

  constructor({ length, sampleRate }: StreamShape, partFrames: number) {
    this.#partFrames = Math.max(1, partFrames);
    this.#parts = Array.from({ length: Math.max(1, Math.ceil(length / this.#partFrames)) }, () => undefined);
    this.#cellFrames = cellFrames(sampleRate);
  }

  set(index: number, survey: Analysis | undefined): void {
    this.#parts[index] = survey && {
      attacks: Float64Array.from(survey.attacks),
      loopAttacks: survey.loopAttacks && Float64Array.from(survey.loopAttacks),
      steadiness: survey.steadiness,
    };
  }

  /** Whether the file is cut out of a low tone, which goes on from its end into its start. */
  get isSeamless(): boolean {
    return this.#parts[0]?.loopAttacks !== undefined;
  }

  /** As `Material.nextAttack`. `loops` says that the whole file repeats. */
  nextAttack(after: number, limit: number, loops: boolean): number {
    for (let index = this.#partOf(after), last = this.#partOf(limit); index <= last; index++) {
      const part = this.#parts[index];
      const attacks = (loops ? part?.loopAttacks : undefined) ?? part?.attacks;
      if (!attacks) continue;
      const next = lastAtOrBelow(attacks, after) + 1;
      if (next < attacks.length) return Math.min(limit, attacks[next]!);
    }
    return limit;
  }

  steadinessAt(frame: number): Steadiness {
    const index = this.#partOf(frame);
    const cells = this.#parts[index]?.steadiness;
    if (!cells || cells.length === 0) return USUAL_STEADINESS;
    const cell = ((frame - index * this.#partFrames) / this.#cellFrames) | 0;
    return cells[Math.max(0, Math.min(cells.length - 1, cell))] as Steadiness;
  }

  #partOf(frame: number): number {
    return Math.max(0, Math.min(this.#parts.length - 1, frame / this.#partFrames)) | 0;
  }
}
