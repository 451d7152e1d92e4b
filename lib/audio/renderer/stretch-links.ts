import { Coherence } from '../dsp/analysis/coherence.js';
import { columnFrames, COLUMNS, type Spectrogram, spectrogramBins } from '../dsp/analysis/spectrogram.js';
import { nearestFrame } from '../dsp/player.js';
import type { Stretcher } from '../dsp/stretch/stretcher.js';
import type { StemPositionMap } from './position-map.js';
import { DISTINCT_PASSES } from './sources/looped-signal.js';
import type { Submix } from './submix.js';

/** What is needed to link one stretched stem with others. */
export interface Linkable {
  readonly stretcher: Stretcher;
  readonly course: StemPositionMap;
  readonly submix: Submix;
  readonly spectrogram: Spectrogram;
}

/** The comparison reads at most this far ahead of the course and behind it, in seconds. `Forecast` has that much at hand. */
const AHEAD_SECONDS = 0.4;
const BEHIND_SECONDS = 0.28;
const MOST_COLUMNS_AHEAD = 7;
/** Comparing starts this many seconds of output before the speed changes. */
const NOTICE_SECONDS = 0.25;
/** The output from one round to the next, in columns. Pairs grow faster than stems, so more stems get fewer rounds. */
const ROUND_COLUMNS = { least: 2, forEachStem: 0.5, most: 6 };
/** The columns and pairs that one block may work through, at about 20 µs each; and more where there was no notice. */
const WORK_PER_BLOCK = 4;
const WORK_AT_ONCE = 40;

/**
 * Links the stretchers of stems that have sound in common. Each stretcher turns phases in its own way, so one sound on
 * two unlinked stems would cancel itself. Unrelated stems stay apart, each with the window that suits it.
 *
 * It works in rounds, each spread over some blocks: it measures the stems around the present position, compares them
 * in pairs, and then links them. Two stems have sound in common if they play the same part of one file, or if their
 * spectrograms say so. It looks ahead, so a stem that starts later is linked before it is heard. At normal
 * speed it does nothing.
 */
export class StretchLinks {
  /** By stem. A stem that is not playing has none. */
  readonly #stems: (Linkable | undefined)[];
  /** The group of each stem, named by its first stem: as it is linked, and as this round has found it so far. */
  readonly #groups: Int32Array;
  readonly #found: Int32Array;
  /** The stems with a clip in this round's columns. */
  readonly #sounding: Int32Array;
  #soundingCount = 0;
  /** How many of those have been measured, and the next pair of them to compare. */
  #measured = 0;
  #first = 0;
  #second = 0;
  #isInRound = false;
  #lastColumn = 0;
  /** Whether the links are those of `#lastColumn`. */
  #isUpToDate = false;
  #isUrgent = false;
  /** Whether the stretchers have yet to be told of a change in the groups. */
  #isLinkingStale = false;
  #nextRoundFrame = 0;

  readonly #coherence: Coherence;
  readonly #hop: number;
  readonly #columnsAhead: number;
  readonly #behind: number;
  readonly #notice: number;

  constructor(stemCount: number, sampleRate: number) {
    const hop = (this.#hop = columnFrames(sampleRate));
    this.#stems = Array.from({ length: stemCount }, () => undefined);
    this.#groups = Int32Array.from(this.#stems, (_, index) => index);
    this.#found = new Int32Array(stemCount);
    this.#sounding = new Int32Array(stemCount);
    this.#coherence = new Coherence(spectrogramBins(sampleRate));
    this.#columnsAhead = Math.min(MOST_COLUMNS_AHEAD, Math.floor((AHEAD_SECONDS * sampleRate) / hop) - 1);
    this.#behind = Math.floor(BEHIND_SECONDS * sampleRate);
    this.#notice = Math.ceil(NOTICE_SECONDS * sampleRate);
  }

  /** Says that a stem starts to play; or, with undefined, that it is not playing. Either takes it out of its group. */
  set(index: number, stem: Linkable | undefined): void {
    if (!stem && !this.#stems[index]) return;
    stem?.spectrogram.forget();
    this.#stems[index] = stem;
    const groups = this.#groups;
    const heir = groups.indexOf(index, index + 1);
    for (let other = index + 1; other < groups.length; other++) if (groups[other] === index) groups[other] = heir;
    groups[index] = index;
    this.#isLinkingStale = true;
    this.#isInRound = this.#isUpToDate = false;
    this.hurry();
  }

  /** Has the next block look again, because the speed is about to change. */
  hurry(): void {
    this.#nextRoundFrame = 0;
    this.#isUrgent = !this.#isUpToDate;
  }

  /** Call it before each block, after `set`. */
  update(frame: number): void {
    if (!this.#isInRound && frame >= this.#nextRoundFrame) this.#beginRound(frame);
    let work = this.#isUrgent ? WORK_AT_ONCE : WORK_PER_BLOCK;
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
    let course: StemPositionMap | undefined;
    let isProcessing = false;
    for (let index = 0; index < stems.length; index++) {
      course ??= stems[index]?.course;
      isProcessing ||= stems[index]?.stretcher.isProcessing === true;
      this.#found[index] = index;
    }
    this.#nextRoundFrame = frame + ROUND_COLUMNS.least * hop;
    if (!course) return;

    const position = nearestFrame(course, frame);
    if (!isProcessing && nearestFrame(course, frame + this.#notice) - position === this.#notice) {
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

  /** Links at once the sounding stems that play the same part of one file. Gives how many groups that leaves. */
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

  /** Gives the work done. */
  #measureNext(frame: number): number {
    const { spectrogram, course } = this.#stems[this.#sounding[this.#measured]!]!;
    for (let column = this.#lastColumn - COLUMNS + 1; column <= this.#lastColumn; column++) {
      if (spectrogram.has(column)) continue;
      // Fast motion may have left the column so far behind that a stream has let go of it.
      const isGone = (column - 1.5) * this.#hop < nearestFrame(course, frame) - this.#behind;
      if (isGone) spectrogram.skip(column);
      else spectrogram.measure(column);
      return 1;
    }
    this.#measured++;
    return 0;
  }

  /** Gives the work done. */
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

  /** Whether a stem has a clip in this round's columns; and if `doubled` is given, one that doubles a clip of that stem. */
  #hasClip({ course: { loop }, submix }: Linkable, doubled: Linkable | undefined): boolean {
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

  /** Makes a list of each group, in the order of the stems. */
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

/** Makes one group of the groups of two stems. */
function join(groups: Int32Array, first: number, second: number): void {
  const kept = Math.min(groups[first]!, groups[second]!);
  const merged = Math.max(groups[first]!, groups[second]!);
  for (let index = merged; index < groups.length; index++) if (groups[index] === merged) groups[index] = kept;
}
