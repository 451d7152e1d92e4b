import { lastAtOrBelow, type PcmAudio } from '../../../core/index.js';
import { type Steadiness, USUAL_STEADINESS } from '../../dsp/analysis/analysed-signal.js';
import { cellFrames } from '../../dsp/analysis/steadiness.js';
import { PageRequests } from '../prefetch/page-requests.js';
import type { Analysis, SourceInfo } from '../soundtrack.js';
import { PAGE_FRAMES, PagedSource, type StoredFile } from './paged-source.js';

/** The samples and the analysis of one file on the audio thread. All the clips that use the file share it. */
export class SoundFile extends PagedSource {
  /** Undefined unless the file is streamed. */
  readonly requests: PageRequests | undefined;

  /** A whole file is one part, and a stream has a part for each page. A part is undefined until it is analysed. */
  readonly #parts: (Analysis | undefined)[];
  readonly #partFrames: number;
  readonly #cellFrames = cellFrames(this.sampleRate);

  constructor(file: PcmAudio | SourceInfo | StoredFile) {
    super(file);
    const isWhole = 'channels' in file || 'page' in file;
    this.requests = isWhole ? undefined : new PageRequests(this);
    this.#partFrames = isWhole ? Math.max(1, this.length) : PAGE_FRAMES;
    this.#parts = Array.from({ length: Math.max(1, Math.ceil(this.length / this.#partFrames)) }, () => undefined);
  }

  setAnalysis(part: number, analysis: Analysis | undefined): void {
    this.#parts[part] = analysis;
  }

  /** Whether the file is cut from a low tone, which continues from the file's end into its start. */
  get isSeamless(): boolean {
    return this.#parts[0]?.loopAttacks !== undefined;
  }

  /** Like `AnalysedSignal.nextAttack`. `loops` says that the whole file repeats. */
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
