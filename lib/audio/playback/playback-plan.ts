import {
  type Anchor,
  type Command,
  countWraps,
  EPSILON,
  NumberBox,
  type Timeline,
  type Transport,
} from '../../core/index.js';

/** A stretch of unbroken play. Its context times are those at which its sound leaves the mixer. */
export interface Passage {
  /** The same for as long as play goes on with no pause, wait, seek or wrap. */
  readonly lap: string;
  /** Whether the lap goes on from where the one before stopped. */
  readonly resumes: boolean;
  /** In context time, [start, end). */
  readonly start: number;
  readonly end: number;
  /** In story time, [from, to). */
  readonly from: number;
  readonly to: number;
  contextTime(storyTime: number): number;
  storyTime(contextTime: number): number;
}

interface PlanSettings {
  readonly timeline: Timeline;
  readonly context: AudioContext;
  readonly desk: { readonly latency: number };
}

/** Play from one anchor, until the next. */
interface Leg {
  readonly anchor: Anchor;
  /** How often play has been broken off, and how often it has wrapped since. */
  readonly breaks: number;
  readonly wraps: number;
  readonly resumes: boolean;
  /** The time of rendering up to which it is heard. */
  end: number;
}

/** Followers read no further back than a stall that they can still make up for. */
const HISTORY_SECONDS = 2;

/**
 * What a play on the mixer will do if no more commands come, for whatever makes sound of its own beside it.
 *
 * The page learns when a command took effect only after that has been rendered, which is too late for a note on that
 * very instant. So a follower asks for notice: the mixer's sound is held back by that long.
 */
export class PlaybackPlan {
  /** In seconds, and a whole number of frames. */
  notice = 0;
  isClosed = false;

  readonly #legs: Leg[] = [];
  readonly #listeners = new Set<(changedFrom: number) => void>();
  readonly #time = new NumberBox();
  /** For each command on its way that will break play off, the earliest context time at which it can. */
  readonly #expected: number[] = [];
  #changedFrom = Infinity;
  #isNoticeFixed = false;
  /** Whether a seek has come since play last moved. */
  #hasJumped = true;

  constructor(
    private readonly transport: Transport,
    private readonly settings: PlanSettings,
  ) {}

  get context(): AudioContext {
    return this.settings.context;
  }

  /** The context time from which a command that has no time yet may have broken play off; or infinity. */
  get doubtfulFrom(): number {
    return Math.min(...this.#expected);
  }

  get #latency(): number {
    return this.notice + this.settings.desk.latency;
  }

  /** Calls back with the context time from which the plan has changed. Notice is given only if no sound has begun. */
  follow(notice: number, onChange: (changedFrom: number) => void): () => void {
    const { sampleRate } = this.context;
    if (!this.#isNoticeFixed) this.notice = Math.max(this.notice, Math.ceil(notice * sampleRate) / sampleRate);
    this.#listeners.add(onChange);
    return () => this.#listeners.delete(onChange);
  }

  /** Those that overlap a range of context time, in order. One that ends before `until` is broken off there. */
  passages(since: number, until: number): Passage[] {
    const found: Passage[] = [];
    for (const leg of this.#legs) {
      for (const passage of this.#lapsOf(leg, since - this.#latency, until - this.#latency)) {
        const last = found.at(-1);
        if (last?.lap === passage.lap) found[found.length - 1] = { ...last, end: passage.end, to: passage.to };
        else found.push(passage);
      }
    }
    return found;
  }

  /** The story time at which the last command left play, if that is at rest. */
  get restsAt(): number | undefined {
    const { playing, runningTime } = this.transport.anchor;
    return playing ? undefined : this.settings.timeline.map.storyTime(runningTime);
  }

  /** Gives the notice, which stays as it is from here on. */
  fixNotice(): number {
    this.#isNoticeFixed = true;
    return this.notice;
  }

  /** Takes note of a command on its way to the audio thread. */
  expect(command: Command): void {
    if (!breaksOff(command)) return;
    const time = this.context.currentTime + (command.kind === 'cut' ? 0 : this.#latency);
    if (command.kind === 'cut') this.#endAt(time);
    this.#expected.push(time);
    this.#announce(time);
  }

  /** Takes note of what the transport has just been given: a command, or with none a change in its supply. */
  record(command: Command | undefined, contextTime: number): void {
    if (command?.kind === 'rtpc') return;
    const expected = command && breaksOff(command) ? this.#expected.shift()! : Infinity;
    this.#changedFrom = Math.min(this.#changedFrom, expected, contextTime + this.#latency);
    const { anchor } = this.transport;
    const last = this.#legs.at(-1);
    if (anchor === last?.anchor) return;
    const reached = last ? this.transport.unwrappedTime(last.anchor, anchor.start) : 0;
    const isSeek = command?.kind === 'seek';
    const goesOn = last && last.anchor.playing && !isSeek && last.end === Infinity && reached < last.anchor.stop;
    if (last && reached > last.anchor.runningTime) this.#hasJumped = false;
    this.#hasJumped ||= isSeek;
    this.#legs.push({
      anchor,
      breaks: (last?.breaks ?? 0) + (goesOn ? 0 : 1),
      wraps: goesOn ? last.wraps + (last.anchor.loop ? countWraps(last.anchor.loop, reached) : 0) : 0,
      resumes: goesOn ? last.resumes : !this.#hasJumped,
      end: Infinity,
    });
    if (last) last.end = Math.min(last.end, anchor.start);
    while (this.#legs[0]!.end < anchor.start - HISTORY_SECONDS) this.#legs.shift();
  }

  /** Tells the followers of all that has been recorded. */
  settle(): void {
    const changedFrom = this.#changedFrom;
    this.#changedFrom = Infinity;
    if (changedFrom < Infinity) this.#announce(changedFrom);
  }

  /** Ends it: after the sound that is being held back if that `fades`, and otherwise at once. */
  close(fades: boolean): void {
    const time = this.context.currentTime + (fades ? this.#latency : 0);
    this.isClosed = true;
    this.#endAt(time);
    this.#announce(time);
    this.#listeners.clear();
  }

  #endAt(time: number): void {
    for (const leg of this.#legs) leg.end = Math.min(leg.end, time - this.#latency);
  }

  #announce(changedFrom: number): void {
    for (const listener of [...this.#listeners]) listener(changedFrom);
  }

  /** `since` and `until` are times of rendering. */
  *#lapsOf({ anchor, breaks, wraps, resumes, end: legEnd }: Leg, since: number, until: number): Generator<Passage> {
    if (!anchor.playing || legEnd <= since) return;
    const { transport } = this;
    const { map, duration } = this.settings.timeline;
    const { loop } = anchor;
    const latency = this.#latency;
    const length = loop ? loop.to - loop.from : 0;
    const renderedAt = (unwrapped: number): number => transport.toContextTime(anchor, this.#time.load(unwrapped)).value;

    const firstLap = loop ? countWraps(loop, transport.unwrappedTime(anchor, Math.max(since, anchor.start))) : 0;
    for (let lap = firstLap; ; lap++) {
      const rewound = lap * length;
      const from = loop && lap > 0 ? loop.from : anchor.runningTime;
      const limit = Math.min(loop?.to ?? map.runningTime(duration), anchor.stop);
      const start = lap > 0 ? renderedAt(from + rewound) : anchor.start;
      if (start >= Math.min(until, legEnd)) return;
      const limitTime = renderedAt(limit + rewound);
      const end = Math.min(legEnd, limitTime);
      const runningAt = (time: number): number => transport.unwrappedTime(anchor, time) - rewound;
      if (end > since && limit > from + EPSILON) {
        yield {
          lap: `${breaks}.${wraps + lap}`,
          resumes: resumes && wraps + lap === 0,
          start: start + latency,
          end: end + latency,
          from: map.storyTime(from),
          to: map.storyTime(end < limitTime ? runningAt(end) : limit),
          contextTime: (storyTime) => renderedAt(map.runningTime(storyTime) + rewound) + latency,
          storyTime: (contextTime) => map.storyTime(runningAt(contextTime - latency)),
        };
      }
      if (!loop || limit < loop.to) return;
    }
  }
}

function breaksOff({ kind }: Command): boolean {
  return kind === 'pause' || kind === 'seek' || kind === 'cut';
}
