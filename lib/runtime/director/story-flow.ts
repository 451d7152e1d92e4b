import { DECLICK_SECONDS, EPSILON, JUST_BEFORE, type Wait } from '../../core/index.js';
import type { Path } from '../paths/path.js';
import type { SavedPlay } from '../saving/snapshot.js';
import type { EventStreams } from './event-streams.js';
import type { Playhead } from './playhead.js';
import type { Playthrough } from './playthrough.js';
import { Questions } from './questions.js';
import type { StoryPosition } from './story-position.js';
import type { StoryTimeApplier } from './story-time-applier.js';

type SavedQuestions = Pick<SavedPlay, 'hiddenChoices' | 'secondsWaited'>;

/** Moves the story on for the player: releases waits, takes choices, counts down timeouts, and skips ahead. */
export class StoryFlow {
  readonly questions = new Questions();
  readonly #playhead: Playhead;

  constructor(
    private readonly position: StoryPosition,
    private readonly applier: StoryTimeApplier,
    private readonly streams: EventStreams,
    /** Gives the play that is under way. A handler may end it at any moment. */
    private readonly play: () => Playthrough | undefined,
  ) {
    this.#playhead = position.playhead;
  }

  /** The wait that the story is at, if the game has been told of it. A key press must not release any other. */
  get #announced(): Wait | undefined {
    const { wait } = this.#playhead;
    return this.play() && this.questions.isShown(wait) ? wait : undefined;
  }

  publishWait(): void {
    const play = this.play();
    const { wait, path } = this.#playhead;
    // A wait is not announced while the play is queued, or while the picture is held for the sound.
    const isHeldBack = play?.isQueued === true || (play?.state === 'loading' && !this.questions.isShown(wait));
    this.streams.wait.set(play && !isHeldBack ? this.questions.show(wait, path) : undefined);
  }

  /** Counts one frame at a wait. `idleSeconds` is how far idle clips go on in it. */
  countWaiting(play: Playthrough, idleSeconds: number): void {
    const { wait, isWaiting, waited } = this.#playhead;
    if (isWaiting) waited.add(wait!.end - 2 * JUST_BEFORE, idleSeconds);
    if (this.questions.isShown(wait)) this.questions.secondsShown += play.secondsPlayed;
  }

  checkTimeout(): void {
    const wait = this.#announced;
    if (wait?.timeout === undefined || this.questions.secondsShown + EPSILON < wait.timeout) return;
    if (this.play()!.state === 'paused') return;
    if (wait.choices) this.choose(this.questions.fallback!, true);
    else this.release(undefined);
  }

  /** Releases the wait that has been announced or, with a name, the next wait with that name. */
  release(name: string | undefined): void {
    const playhead = this.#playhead;
    const play = this.play();
    const wait = name === undefined ? this.#announced : play && playhead.wait;
    if (wait && !wait.choices && (name ?? wait.name) === wait.name) this.#leave(wait, () => playhead.passWait());
    else if (name !== undefined) {
      playhead.releaseEarly(name, play !== undefined);
      play?.syncPlayback(false);
    }
    // The player cannot answer a question whose choices are all hidden, so that is released like any other wait.
    else if (wait && this.streams.wait.value?.choices?.length === 0) this.choose(this.questions.fallback!, false);
    if (!wait && name === undefined) return;
    this.streams.cues.deliver();
    this.publishWait();
  }

  choose(name: string, timedOut: boolean): void {
    const wait = this.#announced;
    if (!wait?.choices) return;
    this.#leave(wait, () => this.position.extend(this.position.pathWith([{ name, isAsked: true }])));
    this.streams.choices.add({ name, wait: wait.name, timedOut });
    // A handler may hide a choice of the next question, so the handlers run before that question is announced.
    this.streams.choices.deliver();
    this.streams.cues.deliver();
    this.publishWait();
  }

  answerInAdvance(path: Path): void {
    this.position.extend(path);
    this.play()?.syncPlayback(false);
    this.publishWait();
  }

  setHidden(choice: string, wait: string | undefined, isHidden: boolean): void {
    this.questions.setHidden(choice, wait ?? null, isHidden, this.#playhead.path);
    if (this.#announced) this.publishWait();
  }

  /** Skips to the question at which the path ends, unless the story is there. Returns false if there is none. */
  skipToQuestion(): boolean {
    const { path, wait } = this.#playhead;
    if (path.question && wait !== path.question) this.#skipTo(path.question.at, true);
    return path.question !== undefined;
  }

  skipLine(): void {
    const { timeline, pathTime, isWaiting, waits, gameLoop } = this.#playhead;
    const line = timeline.lines.filter(({ at, end }) => at <= pathTime + EPSILON && end > pathTime + EPSILON).at(-1);
    const play = this.play();
    if (!play || play.isQueued || isWaiting || !line) return;
    const nextLine = timeline.lines.find(({ at }) => at > pathTime + EPSILON)?.at ?? Infinity;
    // A wait that repeats the line is not released, so the skip ends with the present pass.
    const { at = Infinity, end = Infinity } = waits.next ?? {};
    const nextWait = at > pathTime + EPSILON ? at : end - 2 * JUST_BEFORE;
    const loopEnd = gameLoop ? timeline.storyTime(gameLoop.to) - 2 * JUST_BEFORE : Infinity;
    const target = Math.min(line.end, nextLine, nextWait, loopEnd > pathTime ? loopEnd : Infinity);
    if (target > pathTime) this.#skipTo(target, false);
  }

  save(): SavedQuestions {
    const { hidden, secondsShown } = this.questions;
    return {
      hiddenChoices: hidden.length > 0 ? hidden : undefined,
      secondsWaited: this.#playhead.wait?.timeout !== undefined && secondsShown > 0 ? secondsShown : undefined,
    };
  }

  restore({ hiddenChoices = [], secondsWaited = 0 }: SavedQuestions): void {
    this.questions.restart(secondsWaited);
    this.questions.setAllHidden(hiddenChoices, this.#playhead.path);
  }

  /** Lets the story go on from a wait. `pass` marks the wait as passed. The caller delivers the cues. */
  #leave(wait: Wait, pass: () => void): void {
    // A wait that is released by name before it has been announced plays its range once, as after an early release.
    const crossfade = wait === this.#announced ? wait.crossfade : undefined;
    const { at, end } = wait;
    const playhead = this.#playhead;
    pass();
    if (crossfade === undefined || playhead.pathTime >= end - EPSILON) {
      this.play()?.syncPlayback(false);
      return;
    }
    this.applier.crossfade(crossfade);
    playhead.waited.add(at, playhead.pathTime - end);
    playhead.skipTo(end, false);
    this.play()?.syncPlayback(true, Math.max(DECLICK_SECONDS, crossfade));
  }

  #skipTo(pathTime: number, passesWaits: boolean): void {
    this.#playhead.skipTo(pathTime, passesWaits);
    this.play()!.syncPlayback(true, DECLICK_SECONDS);
    this.applier.pose();
    this.streams.cues.deliver();
    this.publishWait();
  }
}
