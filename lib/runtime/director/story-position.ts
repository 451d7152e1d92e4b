import { type Cue, EPSILON, type StoryRange, type Timeline, type Wait } from '../../core/index.js';
import { findPath, type PathPlace } from '../paths/find-path.js';
import type { Answer } from '../paths/legs.js';
import { Path, pathIfValid } from '../paths/path.js';
import type { SavedPosition } from '../saving/corrected-timeline.js';
import { readPath, writePath } from '../saving/saved-path.js';
import type { CueEvent } from './cue-cursor.js';
import { Playhead } from './playhead.js';

/**
 * Where a director is in the story: the path that the choices have made, and the playhead on that path. The game speaks
 * in story time and the playhead in the path's time, and this class converts between them. With no branches they are
 * the same.
 */
export class StoryPosition {
  readonly playhead: Playhead;
  /** The loop that the game has set, in story time. */
  #loop: StoryRange | undefined;

  constructor(timeline: Timeline, fire: (event: CueEvent) => void) {
    this.playhead = new Playhead(new Path(timeline), fire);
    this.#applyLoop();
  }

  get timeline(): Timeline {
    return this.playhead.path.story;
  }

  get storyTime(): number {
    return this.writeStoryTime({ storyTime: 0 }).storyTime;
  }

  /** The frame loop uses this in place of `storyTime`, because returning a fractional number would allocate. */
  writeStoryTime<Target extends { storyTime: number }>(target: Target): Target {
    const { path, pathTime } = this.playhead;
    const { from, to, shift } = path.legs[path.legs.length > 1 ? this.#leg : 0]!;
    target.storyTime = Math.max(from, Math.min(to, pathTime - shift));
    return target;
  }

  /** The choices that have led here, in order. */
  get choices(): string[] {
    const { answers, legs } = this.playhead.path;
    const { answered } = legs[this.#leg]!;
    return answers.filter(({ isAsked }, index) => isAsked || index < answered).map(({ name }) => name);
  }

  /** The index of the leg that the story is in. A wait at a fork is still in the leg before that fork. */
  get #leg(): number {
    const { path, wait, pathTime } = this.playhead;
    return wait ? path.legOf(wait) : path.legAt(pathTime);
  }

  /** Goes back to the start, with no choices made. */
  restart(): void {
    const { path } = this.playhead;
    this.#moveTo(path.answers.length > 0 || path.straightTo ? new Path(path.story) : path, 0, 0, false);
  }

  /**
   * Jumps without firing cues. See `findPath` for what happens to the choices. `handled` is the cue whose handler is
   * seeking. If it seeks ahead, the other cues of that frame are about to be delivered, and must not fire twice.
   */
  seek(seconds: number, handled?: CueEvent, preferredLeg = seconds > 0 ? this.#leg : 0): void {
    const { path: before, cues } = this.playhead;
    const storyTime = Math.max(0, Math.min(this.timeline.duration, seconds));
    const { path, leg } = findPath(before, storyTime, preferredLeg);
    const isAhead =
      handled !== undefined && seconds + EPSILON >= handled.at && leg >= (cues.legOf(handled) ?? this.#leg);
    this.#moveTo(path, leg, storyTime, isAhead && path === before);
  }

  /** The path on which the next questions have these answers. It throws if one does not fit its question. */
  pathWith(answers: readonly Answer[]): Path {
    const { story, answers: before, straightTo } = this.playhead.path;
    return new Path(story, [...before, ...answers], straightTo);
  }

  /** Goes on along a result of `pathWith`. */
  extend(path: Path): void {
    this.playhead.extendPath(path);
    this.#applyLoop();
  }

  /** Forgets the choices that were given in advance and are still ahead. Returns whether there were any. */
  askAhead(): boolean {
    const { story, answers, straightTo } = this.playhead.path;
    const made = answers.slice(0, this.choices.length);
    if (made.length === answers.length) return false;
    this.restore(this.save([]), [], { path: new Path(story, made, straightTo), leg: this.#leg });
    return true;
  }

  setLoop(range: StoryRange | undefined): void {
    this.#loop = range;
    if (this.timeline.branches) this.#applyLoop();
    else this.playhead.setLoop(range);
  }

  /** Changes the timeline, and keeps the story time and, as far as they still fit, the choices. */
  setTimeline(timeline: Timeline, soundsAlike: boolean): void {
    const { playhead } = this;
    if (!timeline.branches && !this.timeline.branches) {
      playhead.setPath(new Path(timeline), soundsAlike);
      return;
    }
    const storyTime = Math.min(this.storyTime, timeline.duration);
    const { path, leg } = findPath(
      pathIfValid(timeline, playhead.path.answers) ?? new Path(timeline),
      storyTime,
      this.#leg,
    );
    playhead.setLoop(undefined);
    this.#moveTo(path, leg, storyTime, false);
    playhead.passCuesShown();
    if (this.#loop && this.#loop.from < timeline.duration)
      this.setLoop({ ...this.#loop, to: Math.min(this.#loop.to, timeline.duration) });
  }

  /** Returns the position for `restore`. `undelivered` are the cues that have fired, but whose handlers have not run. */
  save(undelivered: readonly CueEvent[]): SavedPosition {
    const { path, cues, waits } = this.playhead;
    const leg = this.#leg;
    const passed = new Set(cues.passed);
    // A path may go through a cue or a wait many times, so a position lists only those of its own leg.
    const inLeg = <Item extends object>(items: readonly Item[]): Item[] =>
      items.filter((item) => path.legOf(item) === leg).map((item) => path.original(item));
    const overdue = path.timeline.cues.filter((cue) => path.legOf(cue) < leg && !passed.has(cue));
    const later = waits.releasedEarly.filter((wait) => path.legOf(wait) > leg);
    const released = [...later, ...waits.releasedBeyond].map(({ name }) => name);
    return {
      storyTime: this.storyTime,
      passedCues: inLeg([...passed]),
      owedCues: [...cues.owed(undelivered), ...overdue.map((cue) => path.original(cue))],
      passedWaits: inLeg(waits.passed),
      path: path.story.branches && writePath({ path, leg }, released),
    };
  }

  /** The path and the leg of a saved position. Undefined if its choices do not fit the timeline. */
  locate({ path: saved, storyTime }: SavedPosition): PathPlace | undefined {
    const { timeline } = this;
    if (!timeline.branches) return saved ? undefined : { path: this.playhead.path, leg: 0 };
    return saved ? readPath(saved, timeline) : findPath(new Path(timeline), storyTime, 0);
  }

  /** Jumps to a saved position. Of its own leg, exactly the cues and waits that it lists count as passed. */
  restore(position: SavedPosition, undelivered: readonly CueEvent[], place = this.locate(position)): void {
    // Corrected lengths can change the order of the forks, and then the saved path no longer exists.
    const { path, leg } = place ?? findPath(this.playhead.path, position.storyTime, this.#leg);
    const { from, to, shift } = path.legs[leg]!;
    const { cues, waits } = path.timeline;
    const passed = <Item extends Cue | Wait>(items: readonly Item[], saved: readonly Item[]): Item[] => {
      const listed = new Set(saved);
      return items.filter(
        (item) => path.legOf(item) < leg || (path.legOf(item) === leg && listed.has(path.original(item))),
      );
    };
    // A patch may have given choices to a wait that the snapshot lists as released.
    const passedWaits = passed(waits, position.passedWaits).filter((wait) => wait !== path.question);
    const time = Math.max(from, Math.min(to, position.storyTime)) + shift;
    this.playhead.restore(path, time, passed(cues, position.passedCues), position.owedCues, passedWaits, undelivered);
    for (const name of position.path?.released ?? []) this.playhead.releaseEarly(name, true);
    this.#applyLoop();
  }

  #moveTo(path: Path, leg: number, storyTime: number, keepFired: boolean): void {
    this.playhead.seekOn(path, leg, storyTime + path.legs[leg]!.shift, keepFired);
    this.#applyLoop();
  }

  /** In a timeline with branches, tells the playhead where the path next comes to the end of the game's loop. */
  #applyLoop(): void {
    const { playhead } = this;
    const { path, pathTime } = playhead;
    if (!path.story.branches) return;
    const { from, to } = this.#loop ?? { from: 0, to: Infinity };
    const isWhole = to >= path.story.duration - EPSILON;
    const leg = path.legs.find((leg) =>
      isWhole ? !leg.fork : leg.from < to - EPSILON && to <= leg.to + EPSILON && to + leg.shift >= pathTime - EPSILON,
    );
    if (!leg || !this.#loop) playhead.setLoop(path.loop);
    else if (from >= leg.from - EPSILON && !(leg.fork?.wait && to >= leg.fork.wait.at - EPSILON))
      playhead.setLoop({ from: from + leg.shift, to: to + leg.shift });
    // The loop starts in another leg, so going back there may undo choices.
    else
      playhead.setLoop({ from: 0, to: to + leg.shift }, () =>
        from > 0 ? this.seek(from, undefined, 0) : this.restart(),
      );
  }
}
