import { type CompiledClip, type CompiledStem, lastAtOrBelow } from '../../../core/index.js';
import type { AnalysedSignal, Steadiness } from '../../dsp/analysis/analysed-signal.js';
import { ATTACK_SPACING } from '../../dsp/analysis/attacks.js';
import type { SoundFile } from './sound-file.js';

/** The steadiness that a hint allows, least and most. Until a file is surveyed, the nearest to the usual holds. */
const ALLOWED = { speech: [1, 1], music: [2, 3], effects: [1, 3] } as const;

/** A file as one clip's stretcher sees it: what was found in it, and what the document says of it. */
export class FileMaterial implements AnalysedSignal {
  readonly channelCount: number;
  readonly #marks: Float64Array;
  readonly #spacing: number;
  readonly #allowed: readonly [Steadiness, Steadiness];
  readonly #loopsWhole: boolean;

  constructor(
    readonly file: SoundFile,
    private readonly plan: Pick<CompiledClip, 'attacks' | 'findAttacks' | 'loop'>,
    content: CompiledStem['content'],
  ) {
    const { channelCount, sampleRate, length } = file.source;
    this.channelCount = channelCount;
    this.#marks = Float64Array.from(plan.attacks, (seconds) => Math.round(seconds * sampleRate)).sort();
    this.#spacing = Math.ceil(ATTACK_SPACING * sampleRate);
    this.#allowed = ALLOWED[content ?? 'effects'];
    this.#loopsWhole = plan.loop?.from === 0 && Math.round(plan.loop.to * sampleRate) >= length;
  }

  /** Whether it loops with no attack at its seam. The start of its clip then cuts into the sound. */
  get isSeamless(): boolean {
    return this.#loopsWhole && this.file.findings.isSeamless;
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    this.file.source.read(start, count, out, offset);
  }

  /** A mark in the document replaces whatever was found near it. */
  nextAttack(after: number, limit: number): number {
    const mark = this.#nextMark(after, limit);
    if (!this.plan.findAttacks) return mark;
    let found = after;
    do found = this.file.findings.nextAttack(found, mark, this.#loopsWhole);
    while (found < mark && this.#nextMark(found - this.#spacing, found + this.#spacing) < found + this.#spacing);
    return found;
  }

  steadinessAt(frame: number): Steadiness {
    const found = this.file.findings.steadinessAt(frame);
    return Math.max(this.#allowed[0], Math.min(this.#allowed[1], found)) as Steadiness;
  }

  #nextMark(after: number, limit: number): number {
    const index = lastAtOrBelow(this.#marks, after) + 1;
    return index < this.#marks.length ? Math.min(limit, this.#marks[index]!) : limit;
  }
}
