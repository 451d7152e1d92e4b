import { type CompiledClip, type CompiledStem, lastAtOrBelow } from '../../../core/index.js';
import type { AnalysedSignal, Steadiness } from '../../dsp/analysis/analysed-signal.js';
import { ATTACK_SPACING } from '../../dsp/analysis/attacks.js';
import type { SoundFile } from './sound-file.js';

/** The lowest and the highest steadiness for each `content` of a track. */
const ALLOWED = { speech: [1, 1], music: [2, 3], effects: [1, 3] } as const;

/** A file with its analysis, adjusted by one clip's settings: its marked attacks, and its track's `content`. */
export class ClipSource implements AnalysedSignal {
  readonly channelCount: number;
  readonly #marks: Float64Array;
  readonly #spacing: number;
  readonly #allowed: readonly [Steadiness, Steadiness];
  readonly #loopsWhole: boolean;

  constructor(
    private readonly file: SoundFile,
    private readonly plan: Pick<CompiledClip, 'attacks' | 'findAttacks' | 'loop'>,
    content: CompiledStem['content'],
  ) {
    const { channelCount, sampleRate, length } = file;
    this.channelCount = channelCount;
    this.#marks = Float64Array.from(plan.attacks, (seconds) => Math.round(seconds * sampleRate)).sort();
    this.#spacing = Math.ceil(ATTACK_SPACING * sampleRate);
    this.#allowed = ALLOWED[content ?? 'effects'];
    this.#loopsWhole = plan.loop?.from === 0 && Math.round(plan.loop.to * sampleRate) >= length;
  }

  /**
   * Whether the file loops with no attack where its end meets its start. The clip then starts in the middle of a
   * continuous sound.
   */
  get isSeamless(): boolean {
    return this.#loopsWhole && this.file.isSeamless;
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    this.file.read(start, count, out, offset);
  }

  /** The next attack, marked in the document or detected. A marked attack replaces any detected attack near it. */
  nextAttack(after: number, limit: number): number {
    const mark = this.#nextMark(after, limit);
    if (!this.plan.findAttacks) return mark;
    let found = after;
    do found = this.file.nextAttack(found, mark, this.#loopsWhole);
    while (found < mark && this.#nextMark(found - this.#spacing, found + this.#spacing) < found + this.#spacing);
    return found;
  }

  steadinessAt(frame: number): Steadiness {
    const found = this.file.steadinessAt(frame);
    return Math.max(this.#allowed[0], Math.min(this.#allowed[1], found)) as Steadiness;
  }

  #nextMark(after: number, limit: number): number {
    const index = lastAtOrBelow(this.#marks, after) + 1;
    return index < this.#marks.length ? Math.min(limit, this.#marks[index]!) : limit;
  }
}
