import { Coherence } from '../dsp/analysis/coherence.js';
import { columnFrames, COLUMNS, type Spectrogram, spectrogramBins } from '../dsp/analysis/spectrogram.js';
import { mappedFrame } from '../dsp/player.js';
import type { Stretcher } from '../dsp/stretch/stretcher.js';
import type { StemPositionMap } from './position-map.js';
import { DISTINCT_PASSES } from './sources/looped-signal.js';
import type { Submix } from './submix.js';

/** The parts of a stretched stem that linking uses. */
export interface Linkable {
  readonly stretcher: Stretcher;
  readonly positions: StemPositionMap;
  readonly submix: Submix;
  readonly spectrogram: Spectrogram;
}

/** The comparison reads at most this far ahead and behind. `PrefetchPlanner` keeps that much loaded. */
const AHEAD_SECONDS = 0.4;
const BEHIND_SECONDS = 0.28;
const MAX_COLUMNS_AHEAD = 7;
/** Comparing starts this many seconds of output before the speed changes. */
const LEAD_SECONDS = 0.25;
/**
 * The time between two rounds of comparison, in spectrogram columns. More stems get a longer time, because the number
 * of pairs grows fast.
 */
const ROUND_COLUMNS = { least: 2, forEachStem: 0.5, most: 6 };
/** How many columns and pairs one block may process, at about 20 µs each. The second limit is for sudden changes. */
const WORK_PER_BLOCK = 4;
const URGENT_WORK_PER_BLOCK = 40;

/**
 * Links the stretchers of stems that have sound in common. Each stretcher rotates phases differently, so one sound on
 * two unlinked stems would partly cancel itself. Unrelated stems stay unlinked, each with the window that suits it.
 *
 * The work is done in rounds, each spread over several blocks. A round measures the stems around the present position,
 * compares them in pairs, and then links them. Two stems have sound in common if they play the same part of one file,
 * or if their spectrograms are coherent. A round looks ahead, so a stem is linked before it is heard. At normal speed
 * no rounds run.
 */
export class StretchLinks {
  /** Indexed by stem. A stem that is not playing is undefined. */
  readonly #stems: (Linkable | undefined)[];
  /**
   * For each stem, the index of the first stem in its group. `#groups` is in use, and the current round builds
   * `#found`.
   */
  readonly #groups: Int32Array;
  readonly #found: Int32Array;
  /** The stems with a clip in this round's columns. */
  readonly #sounding: Int32Array;
  #soundingCount = 0;
  /** How many sounding stems have been measured, and the next pair of them to compare. */
  #measured = 0;
  #first = 0;
  #second = 0;
  #isInRound = false;
  #lastColumn = 0;
  /** Whether the groups were computed for `#lastColumn`. */
  #isUpToDate = false;
  #isUrgent = false;
  /** Whether the stretchers have yet to be told of a change in the groups. */
  #isLinkingStale = false;
  #nextRoundFrame = 0;

  readonly #coherence: Coherence;
  readonly #hop: number;
  readonly #columnsAhead: number;
  readonly #behind: number;
  readonly #lead: number;

  constructor(stemCount: number, sampleRate: number) {
    const hop = (this.#hop = columnFrames(sampleRate));
    this.#stems = Array.from({ length: stemCount }, () => undefined);
    this.#groups = Int32Array.from(this.#stems, (_, index) => index);
    this.#found = new Int32Array(stemCount);
    this.#sounding = new Int32Array(stemCount);
    this.#coherence = new Coherence(spectrogramBins(sampleRate));
    this.#columnsAhead = Math.min(MAX_COLUMNS_AHEAD, Math.floor((AHEAD_SECONDS * sampleRate) / hop) - 1);
    this.#behind = Math.floor(BEHIND_SECONDS * sampleRate);
    this.#lead = Math.ceil(LEAD_SECONDS * sampleRate);
  }

  /** Registers a stem that starts to play, or undefined for one that has stopped. The stem leaves its group. */
  set(index: number, stem: Linkable | undefined): void {
    if (!stem && !this.#stems[index]) return;
    stem?.spectrogram.forget();
    this.#stems[index] = stem;
    const groups = this.#groups;
    const successor = groups.indexOf(index, index + 1);
    for (let other = index + 1; other < groups.length; other++) if (groups[other] === index) groups[other] = successor;
    groups[index] = index;
    this.#isLinkingStale = true;
    this.#isInRound = this.#isUpToDate = false;
    this.hurry();
  }

  /** Makes the next comparison of the stems due at once. Call it when a stem starts or stops, or before the speed changes. */
  hurry(): void {
    this.#nextRoundFrame = 0;
    this.#isUrgent = !this.#isUpToDate;
  }

  /** Call this before each block, after `set`. */
  update(frame: number): void {
    if (!this.#isInRound && frame >= this.#nextRoundFrame) this.#beginRound(frame);
    let work = this.#isUrgent ? URGENT_WORK_PER_BLOCK : WORK_PER_BLOCK;
    this.#isUrgent = false;
    while (this.#isInRound && work > 0) {
      if (this.#measured < this.#soundingCount) work -= this.#measureNext(frame);
      else if (this.#second < this.#soundingCount) work -= this.#compareNext();
      else this.#endRound();
    }
    if (this.#isLinkingStale) this.#link();
  }

  #beginRound(frame: number): void {
    const stems = this.#stems;
    const hop = this.#hop;
    let positions: StemPositionMap | undefined;
    let isProcessing = false;
    for (let index = 0; index < stems.length; index++) {
      positions ??= stems[index]?.positions;
      isProcessing ||= stems[index]?.stretcher.isProcessing === true;
      this.#found[index] = index;
    }
    this.#nextRoundFrame = frame + ROUND_COLUMNS.least * hop;
    if (!positions) return;

    const position = mappedFrame(positions, frame);
    if (!isProcessing && mappedFrame(positions, frame + this.#lead) - position === this.#lead) {
      if (this.#isUpToDate) this.#endRound();
      this.#isUpToDate = false;
      return;
    }
    const lastColumn = Math.floor(position / hop) + this.#columnsAhead;
    if (this.#isUpToDate && lastColumn === this.#lastColumn) return;

    this.#lastColumn = lastColumn;
    let count = 0;
    for (let index = 0; index < stems.length; index++) {
      const stem = stems[index];
      if (stem && this.#hasClip(stem, undefined)) this.#sounding[count++] = index;
    }
    const columns = Math.min(ROUND_COLUMNS.most, Math.floor(count * ROUND_COLUMNS.forEachStem));
    this.#nextRoundFrame = Math.max(this.#nextRoundFrame, frame + columns * hop);
    this.#soundingCount = this.#joinDoubles(count) > 1 ? count : 0;
    this.#measured = this.#first = 0;
    this.#second = 1;
    this.#isInRound = true;
  }

  /** Links the sounding stems that play the same part of one file. Returns the number of groups that are left. */
  #joinDoubles(count: number): number {
    let groupCount = count;
    for (let later = 1; later < count; later++) {
      for (let earlier = 0; earlier < later; earlier++) {
        const first = this.#sounding[earlier]!;
        const second = this.#sounding[later]!;
        if (this.#found[first] === this.#found[second]) continue;
        if (!this.#hasClip(this.#stems[first]!, this.#stems[second])) continue;
        join(this.#found, first, second);
        join(this.#groups, first, second);
        this.#isLinkingStale = true;
        groupCount--;
      }
    }
    return groupCount;
  }

  /** Computes the next missing column. Returns the units of work done. */
  #measureNext(frame: number): number {
    const { spectrogram, positions } = this.#stems[this.#sounding[this.#measured]!]!;
    for (let column = this.#lastColumn - COLUMNS + 1; column <= this.#lastColumn; column++) {
      if (spectrogram.has(column)) continue;
      // Fast motion may have left the column so far behind that a stream has dropped its page.
      const isGone = (column - 1.5) * this.#hop < mappedFrame(positions, frame) - this.#behind;
      if (isGone) spectrogram.skip(column);
      else spectrogram.measure(column);
      return 1;
    }
    this.#measured++;
    return 0;
  }

  /** Compares the next pair of stems. Returns the units of work done. */
  #compareNext(): number {
    const first = this.#sounding[this.#first]!;
    const second = this.#sounding[this.#second]!;
    if (++this.#first === this.#second) {
      this.#first = 0;
      this.#second++;
    }
    const found = this.#found;
    if (found[first] === found[second]) return 0;
    const areLinked = this.#groups[first] === this.#groups[second];
    if (this.#coherence.shareSound(this.#stems[first]!.spectrogram, this.#stems[second]!.spectrogram, areLinked))
      join(found, first, second);
    return 1;
  }

  /**
   * Whether a stem has a clip in this round's columns. If `doubled` is given, the clip must also play nearly the same
   * part of the same file as a clip of `doubled`.
   */
  #hasClip({ positions: { loop }, submix }: Linkable, doubled: Linkable | undefined): boolean {
    const last = (this.#lastColumn + 1) * this.#hop;
    for (let pass = 0, first = last - (COLUMNS + 1) * this.#hop; pass < DISTINCT_PASSES && first < last; pass++) {
      const end = loop.passEnd(first, last);
      const from = loop.wrap(first);
      const to = from + end - first;
      if (doubled ? submix.doubles(doubled.submix, from, to) : submix.hasClip(from, to)) return true;
      first = end;
    }
    return false;
  }

  #endRound(): void {
    this.#groups.set(this.#found);
    this.#isInRound = false;
    this.#isUpToDate = this.#isLinkingStale = true;
  }

  /** Builds the stretchers' linked list for each group, in the order of the stems. */
  #link(): void {
    const stems = this.#stems;
    for (let index = 0; index < stems.length; index++) if (stems[index]) stems[index]!.stretcher.nextLinked = undefined;
    for (let index = stems.length - 1; index >= 0; index--) {
      const stretcher = stems[index]?.stretcher;
      if (!stretcher) continue;
      const first = (stretcher.firstLinked = stems[this.#groups[index]!]!.stretcher);
      if (first === stretcher) continue;
      stretcher.nextLinked = first.nextLinked;
      first.nextLinked = stretcher;
    }
    this.#isLinkingStale = false;
  }
}

/** Merges the groups of two stems. */
function join(groups: Int32Array, first: number, second: number): void {
  const kept = Math.min(groups[first]!, groups[second]!);
  const merged = Math.max(groups[first]!, groups[second]!);
  for (let index = merged; index < groups.length; index++) if (groups[index] === merged) groups[index] = kept;
}
