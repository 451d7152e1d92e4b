import { batch, signal } from '@preact/signals';
import { Subscription } from 'rxjs';
import { MAX_DILATION, MIN_DILATION, SHORTEST_LOOP, type Wait } from '../../core/index.js';
import type { Director, Frame, StoryRange } from '../../runtime/index.js';
import { FrameGrid } from './document/times.js';
import { Feeder } from './sound/timeline-updater.js';
import { Scrubber } from './sound/scrubber.js';

const FASTEST = 1 / MIN_DILATION;
/** The story seconds that an audition plays on either side of its subject. */
const AUDITION_MARGIN = 0.4;

/** The editor's transport. It works the game's own director, which it keeps in a play that never ends. */
export class Player {
  /** The story time of the playhead. While stopped, it may lie past the end. */
  readonly time = signal(0);
  /** How many times as fast as normal it is going: 0 when stopped, and negative backwards. */
  readonly rate = signal(0);
  /** From the in point to the out point. */
  readonly range = signal<StoryRange | undefined>(undefined);
  readonly loops = signal(false);
  readonly wait = signal<Wait | undefined>(undefined);
  readonly feeder: Feeder;

  readonly #scrubber: Scrubber;
  readonly #subscription = new Subscription();
  /** What is being auditioned, and where the playhead goes back to. */
  #audition: { readonly range: StoryRange; readonly home: number } | undefined;
  #lastMs = 0;

  constructor(readonly director: Director) {
    const { options, loop } = director;
    const dilation = director.workings.run?.follower.liveRamp.target ?? 1;
    if (dilation !== 1) director.setDilation(1);
    // A track that is deleted has to leave its target as it found it.
    director.options = { ...options, revert: true };
    director.pausesAtEnd = true;
    this.#scrubber = new Scrubber(director);
    this.feeder = new Feeder(director, (change, isHeard) => {
      if (isHeard) this.#scrubber.stop();
      change();
      this.#setLoop();
      if (this.rate.peek() <= 0) this.#pose();
    });
    this.time.value = director.workings.playhead.storyTime;
    this.stop();
    this.#subscription.add(director.frame$.subscribe((frame) => this.#follow(frame)));
    this.#subscription.add(director.wait$.subscribe((wait) => (this.wait.value = wait)));
    this.#subscription.add(() => {
      this.feeder.flush();
      const storyTime = this.time.peek();
      this.stop();
      director.seek(storyTime);
      director.options = options;
      director.pausesAtEnd = false;
      director.loop =
        typeof loop === 'boolean' || loop.from + SHORTEST_LOOP < director.timeline.duration ? loop : false;
      if (dilation !== 1) director.setDilation(dilation);
      this.feeder.dispose();
      director.resume();
    });
  }

  /** Backwards there are only grains of sound, since the stretcher plays one way. */
  play(rate = 1): void {
    const { director } = this;
    if (rate <= 0) {
      this.stop();
      this.rate.value = Math.max(-FASTEST, rate);
      return;
    }
    this.feeder.flush();
    this.#scrubber.stop();
    if (this.rate.peek() <= 0) {
      const { from, to } = this.#loopRange() ?? { from: 0, to: director.timeline.duration };
      if (this.time.peek() >= to) this.time.value = from;
      this.#setLoop();
      director.seek(this.time.peek());
    }
    this.#setRate(Math.min(FASTEST, Math.max(1 / MAX_DILATION, rate)));
    void director.play();
  }

  /** A playhead that was moving stops at the start of the frame that it is in, or else at the end of the timeline. */
  stop(): void {
    const { director } = this;
    const wasMoving = this.rate.peek() !== 0;
    if (!director.workings.run) {
      director.seek(this.time.peek());
      void director.play();
    }
    director.pause();
    this.#setRate(0);
    const { fps, duration } = director.timeline;
    if (wasMoving && this.time.peek() < duration) this.seek(new FrameGrid(fps).frameStart(this.time.peek()));
  }

  /** While stopped, a grain of the sound there is played if it `isHeard`. */
  seek(storyTime: number, isHeard = false): void {
    this.time.value = Math.max(0, storyTime);
    if (this.rate.peek() > 0) {
      this.director.seek(storyTime);
      return;
    }
    this.#pose();
    if (isHeard) this.#scrubber.play(this.time.peek());
  }

  setRange(range: StoryRange | undefined, loops = this.loops.peek()): void {
    batch(() => {
      this.range.value = range;
      this.loops.value = loops;
    });
    this.#setLoop();
  }

  /** If it is stopped, plays round and round a range until this is called with none. */
  audition(subject: StoryRange | undefined): void {
    const current = this.#audition;
    if (!current && (!subject || this.rate.peek() !== 0)) return;
    const range = subject && { from: Math.max(0, subject.from - AUDITION_MARGIN), to: subject.to + AUDITION_MARGIN };
    const home = current?.home ?? this.time.peek();
    this.#audition = range && { range, home };
    if (!range) this.stop();
    this.#setLoop();
    if (!range) {
      this.seek(home);
      return;
    }
    if (!current || this.time.peek() > range.to || this.time.peek() < range.from - AUDITION_MARGIN)
      this.seek(range.from);
    if (!current) this.play();
  }

  /** Gives the director back, playing on from the playhead. */
  dispose(): void {
    this.#scrubber.stop();
    this.#subscription.unsubscribe();
  }

  #setRate(rate: number): void {
    const old = this.rate.peek();
    if ((rate || 1) !== (old > 0 ? old : 1)) this.director.setDilation(1 / (rate || 1));
    this.rate.value = rate;
  }

  /** The director's own seek would cut a grain short. */
  #pose(): void {
    if (!this.director.workings.run) this.stop();
    this.director.workings.playhead.seek(this.time.peek());
  }

  #loopRange(): StoryRange | undefined {
    const { duration } = this.director.timeline;
    const wanted =
      this.#audition?.range ?? (this.loops.peek() ? (this.range.peek() ?? { from: 0, to: duration }) : undefined);
    const range = wanted && { from: wanted.from, to: Math.min(duration, wanted.to) };
    return range && range.to - range.from >= SHORTEST_LOOP ? range : undefined;
  }

  /** Each loop that is set breaks the sound off for an instant. */
  #setLoop(): void {
    const range = this.#loopRange() ?? false;
    if (JSON.stringify(range) !== JSON.stringify(this.director.loop)) this.director.loop = range;
  }

  /** The game may play, pause or stop its director too. */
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
