import { batch, signal } from '@preact/signals';
import { Subscription } from 'rxjs';
import { type Choice, MIN_DILATION, SHORTEST_LOOP, type StoryRange, type Wait } from '../../../core/index.js';
import type { Director, DirectorControl, Frame } from '../../../runtime/index.js';
import { FrameGrid } from '../document/read-and-write-times.js';
import { AudioScrubber } from './audio-scrubber.js';
import { TimelineUpdater } from './timeline-updater.js';

const FASTEST = 1 / MIN_DILATION;
/** An audition loops a range while it is being edited. It also plays this many story seconds before and after it. */
const AUDITION_MARGIN = 0.4;

/** Plays, stops and seeks for the studio. It drives the game's own director, which pauses at the end of a play. */
export class Player {
  /** The story time of the playhead. While stopped, it may lie past the end. */
  readonly time = signal(0);
  /** The multiple of normal speed. It is 0 when stopped, and negative when playing backwards. */
  readonly rate = signal(0);
  /** From the in point to the out point. */
  readonly range = signal<StoryRange | undefined>(undefined);
  readonly loops = signal(false);
  readonly wait = signal<Wait | undefined>(undefined);
  readonly updater: TimelineUpdater;

  readonly #control: DirectorControl;
  readonly #scrubber: AudioScrubber;
  readonly #subscription = new Subscription();
  /** The range that is being auditioned, and the story time that the playhead returns to afterwards. */
  #audition: { readonly range: StoryRange; readonly returnTo: number } | undefined;
  #lastMs = 0;

  constructor(readonly director: Director) {
    const { loop } = director;
    const dilation = director.status.play?.dilation.target ?? 1;
    if (dilation !== 1) director.setDilation(1);
    // With `revert`, deleting a track restores its target's original value.
    const control = (this.#control = director.takeControl({ options: { revert: true }, pausesAtEnd: true }));
    this.#scrubber = new AudioScrubber(director, control);
    this.updater = new TimelineUpdater(director, (timeline, options) => {
      if (!options.soundsAlike) this.#scrubber.stop();
      control.setTimeline(timeline, options);
      this.#setLoop();
      if (this.rate.peek() <= 0) this.#pose();
    });
    this.time.value = director.storyTime;
    this.stop();
    this.#subscription.add(director.frame$.subscribe((frame) => this.#follow(frame)));
    this.#subscription.add(director.wait$.subscribe((wait) => (this.wait.value = wait)));
    this.#subscription.add(() => {
      this.updater.flush();
      const storyTime = this.time.peek();
      this.stop();
      director.seek(storyTime);
      control.release();
      director.loop =
        typeof loop === 'boolean' || loop.from + SHORTEST_LOOP < director.timeline.duration ? loop : false;
      if (dilation !== 1) director.setDilation(dilation);
      this.updater.dispose();
      director.resume();
    });
  }

  get isStopped(): boolean {
    return this.rate.peek() === 0;
  }

  /**
   * Plays at a multiple of normal speed. A negative rate plays backwards, with the sound scrubbed in short grains,
   * because the time stretcher cannot play in reverse.
   */
  play(rate = 1): void {
    const { director } = this;
    if (rate <= 0) {
      this.stop();
      this.rate.value = Math.max(-FASTEST, rate);
      return;
    }
    this.updater.flush();
    this.#scrubber.stop();
    if (this.rate.peek() <= 0) {
      const { from, to } = this.#loopRange() ?? { from: 0, to: director.timeline.duration };
      if (this.time.peek() >= to) this.time.value = from;
      this.#setLoop();
      director.seek(this.time.peek());
    }
    this.#setRate(Math.min(FASTEST, rate));
    void director.play();
  }

  /** Pauses. A playhead that was moving goes back to the start of its frame, unless it is at the timeline's end. */
  stop(): void {
    const { director } = this;
    const wasMoving = !this.isStopped;
    if (!director.status.play) {
      director.seek(this.time.peek());
      void director.play();
    }
    director.pause();
    this.#setRate(0);
    const { fps, duration } = director.timeline;
    if (wasMoving && this.time.peek() < duration) this.seek(new FrameGrid(fps).frameStart(this.time.peek()));
  }

  /** Moves the playhead. With `scrubs`, also plays a short grain of sound there, unless playing forwards. */
  seek(storyTime: number, scrubs = false): void {
    this.time.value = Math.max(0, storyTime);
    if (this.rate.peek() > 0) {
      this.director.seek(storyTime);
      return;
    }
    this.#pose();
    if (scrubs) this.#scrubber.play(this.time.peek());
  }

  /** At a question: its default, or else the first choice that it offers. */
  get defaultChoice(): Choice | undefined {
    const { choices = [], default: name } = this.wait.peek() ?? {};
    return choices.find((choice) => choice.name === name) ?? choices[0];
  }

  /** Lets the story go on from a wait or a question. */
  release(): void {
    const choice = this.defaultChoice;
    if (choice) this.director.choose(choice.name);
    else this.director.release();
  }

  setRange(range: StoryRange | undefined, loops = this.loops.peek()): void {
    batch(() => {
      this.range.value = range;
      this.loops.value = loops;
    });
    this.#setLoop();
  }

  /** Loops a range that is being edited, until this is called with undefined. It does not interrupt ordinary play. */
  audition(edited: StoryRange | undefined): void {
    const current = this.#audition;
    if (!current && (!edited || !this.isStopped)) return;
    const range = edited && { from: Math.max(0, edited.from - AUDITION_MARGIN), to: edited.to + AUDITION_MARGIN };
    const returnTo = current?.returnTo ?? this.time.peek();
    this.#audition = range && { range, returnTo };
    if (!range) this.stop();
    this.#setLoop();
    if (!range) {
      this.seek(returnTo);
      return;
    }
    if (!current || this.time.peek() > range.to || this.time.peek() < range.from - AUDITION_MARGIN)
      this.seek(range.from);
    if (!current) this.play();
  }

  /** Returns control of the director to the game. The director resumes from the playhead. */
  dispose(): void {
    this.#scrubber.stop();
    this.#subscription.unsubscribe();
  }

  #setRate(rate: number): void {
    const old = this.rate.peek();
    if ((rate || 1) !== (old > 0 ? old : 1)) this.director.setDilation(1 / (rate || 1));
    this.rate.value = rate;
  }

  /** Moves only the picture, because the director's `seek` would cut a grain of scrubbed sound short. */
  #pose(): void {
    if (!this.director.status.play) this.stop();
    this.#control.scrubPicture(this.time.peek());
  }

  #loopRange(): StoryRange | undefined {
    const { duration } = this.director.timeline;
    const wanted =
      this.#audition?.range ?? (this.loops.peek() ? (this.range.peek() ?? { from: 0, to: duration }) : undefined);
    const range = wanted && { from: wanted.from, to: Math.min(duration, wanted.to) };
    return range && range.to - range.from >= SHORTEST_LOOP ? range : undefined;
  }

  /** Updates the director's loop, but only if it has changed, because setting it interrupts the sound briefly. */
  #setLoop(): void {
    const range = this.#loopRange() ?? false;
    if (JSON.stringify(range) !== JSON.stringify(this.director.loop)) this.director.loop = range;
  }

  /** Runs on each frame. Copies the director's state, which the game may change too. In reverse, moves the playhead. */
  #follow({ state, storyTime }: Frame): void {
    const { timeline } = this.director;
    const rate = this.rate.peek();
    const seconds = Math.min(0.1, (performance.now() - this.#lastMs) / 1000);
    this.#lastMs = performance.now();
    const isMoving = state === 'playing' || state === 'loading' || state === 'waiting';
    batch(() => {
      if (isMoving || rate > 0) this.time.value = storyTime;
      if (isMoving && rate <= 0) this.rate.value = 1;
      else if (!isMoving && rate > 0) this.stop();
      else if (rate < 0) {
        const from = timeline.runningTime(Math.min(timeline.duration, this.time.peek()));
        this.seek(timeline.storyTime(Math.max(0, from + rate * seconds)), true);
        if (this.time.peek() === 0) this.stop();
      }
    });
  }
}
