import { type FrameRate, parseTime } from '../time/timecode.js';
import { type DocumentPath, type Problem, problem } from './document-error.js';

/** A time as a document gives it. */
export type DocumentTime = number | string;

/** What the compilers of a document's parts share: the reading of times, the faults found, and the extent so far. */
export class Compilation {
  readonly problems: Problem[] = [];
  /** The end of the last thing on the timeline, in story time. */
  end = 0;

  constructor(
    private readonly rate: FrameRate | undefined,
    private readonly hasDuration: boolean,
  ) {}

  refuse(path: DocumentPath, value: unknown, fix: string): void {
    this.problems.push(problem(path, value, fix));
  }

  /** The seconds in the field `key` under `parent`. A faulty time is NaN, which no later comparison reports again. */
  seconds(time: DocumentTime, parent: DocumentPath, key: string | number): number;
  seconds(time: DocumentTime | undefined, parent: DocumentPath, key: string | number): number | undefined;
  seconds(time: DocumentTime | undefined, parent: DocumentPath, key: string | number): number | undefined {
    if (typeof time !== 'string') return time;
    const parsed = parseTime(time, this.rate);
    if ('fix' in parsed) this.refuse([...parent, key], time, parsed.fix);
    else if (!Number.isFinite(parsed.seconds)) this.refuse([...parent, key], time, 'Write a shorter time.');
    else return parsed.seconds;
    return NaN;
  }

  /** Notes that something lasts until `storyTime`. */
  reach(storyTime: number): void {
    if (storyTime > this.end) this.end = storyTime;
  }

  /** Notes a clip of unknown length, which is a fault only if the timeline's own length depends on it. */
  reachUnknown(path: DocumentPath, clip: string, option: string): void {
    if (this.hasDuration) return;
    const fix = `The timeline's length depends on this clip's, which is unknown. Give the clip or the document a "duration", or ${option}.`;
    this.refuse(path, clip, fix);
  }
}

/** Sorts by time. The sort is stable, so equal times keep their authored order. */
export function byTime<Item extends { readonly at: number }>(items: Item[]): Item[] {
  return items.sort((a, b) => a.at - b.at);
}
