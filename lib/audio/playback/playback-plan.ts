import {
  type TransportSegment,
  type Command,
  countWraps,
  EPSILON,
  JUST_BEFORE,
  NumberBox,
  type Transport,
} from '../../core/index.js';
import type { Path } from '../../runtime/index.js';
import type { PlaybackSettings } from './playback-settings.js';

/** A span of uninterrupted play. Its context times are the times at which its sound leaves the mixer. */
export interface PlaySpan {
  /** An id that stays the same until there is a pause, a wait, a seek, a jump or a wrap of a loop. */
  readonly passId: string;
  /** Whether play continues from the story time at which the previous span stopped. */
  readonly resumes: boolean;
  /** In context time, [start, end). */
  readonly start: number;
  readonly end: number;
  /** In story time, [from, to). */
  readonly from: number;
  readonly to: number;
  /** The story time at which the last jump landed, or -Infinity. What starts before it was jumped over. */
  readonly landedAt: number;
  contextTime(storyTime: number): number;
  storyTime(contextTime: number): number;
}

/** A segment of the transport, with what the plan has to remember about the play before it. */
interface PlannedSegment {
  readonly segment: TransportSegment;
  readonly path: Path | undefined;
  /** How many times play has been interrupted, and how many times it has looped since the last interruption. */
  readonly breaks: number;
  readonly wraps: number;
  readonly resumes: boolean;
  /** The context time, before `latency` is added, at which the segment ends. */
  end: number;
}

/** The one stretch of a timeline with no branches. */
const NO_JUMPS = [{ from: 0, shift: 0 }];

/** How long past segments are kept. A listener looks back only to catch up after a stall, and no further than this. */
const HISTORY_SECONDS = 2;

/**
 * Predicts what a play will do if no more commands come. The Tone.js adapter schedules its own sound from this.
 *
 * The page learns when a command took effect only after that moment has been rendered, which is too late to schedule a
 * note there. So a listener can ask for the mixer's output to be delayed, which gives the listener time to react.
 */
export class PlaybackPlan {
  /** The delay of the output that listeners have asked for, in seconds. It is a whole number of frames. */
  outputDelay = 0;
  /** Set when the worklet is connected. From then on, `outputDelay` cannot change. */
  isDelayFixed = false;
  isClosed = false;
  /** The path that the worklet plays, if the timeline has branches. The transport runs in that path's time. */
  path: Path | undefined;

  readonly #planned: PlannedSegment[] = [];
  readonly #listeners = new Set<(changedFrom: number) => void>();
  readonly #time = new NumberBox();
  /** For each interrupting command that the worklet has not confirmed, the earliest context time of its effect. */
  readonly #expected: number[] = [];
  /** Whether there has been a seek since play last advanced. */
  #hasJumped = true;

  constructor(
    private readonly transport: Transport,
    private readonly settings: PlaybackSettings,
  ) {}

  get context(): AudioContext {
    return this.settings.device.context;
  }

  /** The context time from which an unconfirmed command may have interrupted play, or infinity. */
  get uncertainFrom(): number {
    return Math.min(...this.#expected);
  }

  /** The seconds from the rendering of a sample until the sample leaves the mixer. */
  get latency(): number {
    return this.outputDelay + this.settings.graph.master.delaySeconds;
  }

  /** Calls `onChange` with the context time from which the plan changed. `delay` is ignored once sound has begun. */
  follow(delay: number, onChange: (changedFrom: number) => void): () => void {
    const { sampleRate } = this.context;
    if (!this.isDelayFixed) this.outputDelay = Math.max(this.outputDelay, Math.ceil(delay * sampleRate) / sampleRate);
    this.#listeners.add(onChange);
    return () => this.#listeners.delete(onChange);
  }

  /** The spans that overlap a range of context time, in order. Play is interrupted where a span ends before `until`. */
  spans(since: number, until: number): PlaySpan[] {
    const found: PlaySpan[] = [];
    for (const planned of this.#planned) {
      for (const span of this.#spansOf(planned, since - this.latency, until - this.latency)) {
        const last = found.at(-1);
        if (last?.passId === span.passId) found[found.length - 1] = { ...last, end: span.end, to: span.to };
        else found.push(span);
      }
    }
    return found;
  }

  /** The story time at which play is paused, or undefined if it is playing. */
  get pausedAt(): number | undefined {
    const { playing, runningTime } = this.transport.segment;
    return playing ? undefined : this.storyTimeAt(runningTime, this.transport.segment);
  }

  /** Converts a running time of the transport to story time. A wait at a jump is before that jump. */
  storyTimeAt(runningTime: number, { stop }: TransportSegment): number {
    const { path } = this;
    if (!path) return this.settings.timeline.map.storyTime(runningTime);
    const pathTime = path.timeline.map.storyTime(runningTime);
    return path.storyTime(pathTime, path.legAt(pathTime - (runningTime < stop ? 0 : JUST_BEFORE)));
  }

  /** Records a command that has been sent to the audio thread. */
  expect(command: Command): void {
    if (!interrupts(command)) return;
    const time = this.context.currentTime + (command.kind === 'cut' ? 0 : this.latency);
    if (command.kind === 'cut') this.#endAt(time);
    this.#expected.push(time);
    this.announce(time);
  }

  /**
   * Records a command that the transport has just applied. An undefined command means that the transport has stopped
   * for missing stream data, or has continued. Returns the context time from which the plan has changed, for
   * `announce`.
   */
  record(command: Command | undefined, contextTime: number): number {
    if (command?.kind === 'rtpc' || command?.kind === 'follow') return Infinity;
    const expected = command && interrupts(command) ? this.#expected.shift()! : Infinity;
    const changedFrom = Math.min(expected, contextTime + this.latency);
    const { segment } = this.transport;
    const last = this.#planned.at(-1);
    if (segment === last?.segment) return changedFrom;
    const reached = last ? this.transport.unwrappedTime(last.segment, segment.start) : 0;
    const isSeek = command?.kind === 'seek';
    const continues = last && last.segment.playing && !isSeek && last.end === Infinity && reached < last.segment.stop;
    if (last && reached > last.segment.runningTime) this.#hasJumped = false;
    this.#hasJumped ||= isSeek;
    this.#planned.push({
      segment,
      path: this.path,
      breaks: (last?.breaks ?? 0) + (continues ? 0 : 1),
      wraps: continues ? last.wraps + (last.segment.loop ? countWraps(last.segment.loop, reached) : 0) : 0,
      resumes: continues ? last.resumes : !this.#hasJumped,
      end: Infinity,
    });
    if (last) last.end = Math.min(last.end, segment.start);
    while (this.#planned[0]!.end < segment.start - HISTORY_SECONDS) this.#planned.shift();
    return changedFrom;
  }

  /** Tells the listeners that the plan has changed from a context time on. Infinity means no change. */
  announce(changedFrom: number): void {
    if (changedFrom < Infinity) for (const listener of [...this.#listeners]) listener(changedFrom);
  }

  /** Ends the plan. If the sound `fades`, the plan ends after the delayed output has played, and otherwise at once. */
  close(fades: boolean): void {
    const time = this.context.currentTime + (fades ? this.latency : 0);
    this.isClosed = true;
    this.#endAt(time);
    this.announce(time);
    this.#listeners.clear();
  }

  #endAt(time: number): void {
    for (const planned of this.#planned) planned.end = Math.min(planned.end, time - this.latency);
  }

  /**
   * Yields a span for each pass of a segment through its loop, and for each stretch between jumps in that pass. `since`
   * and `until` do not include `latency`.
   */
  *#spansOf(
    { segment, path, breaks, wraps, resumes, end: segmentEnd }: PlannedSegment,
    since: number,
    until: number,
  ): Generator<PlaySpan> {
    if (!segment.playing || segmentEnd <= since) return;
    const { transport } = this;
    const { map, duration } = path?.timeline ?? this.settings.timeline;
    const { loop } = segment;
    const { latency } = this;
    const length = loop ? loop.to - loop.from : 0;
    const renderedAt = (unwrapped: number): number =>
      transport.toContextTime(segment, this.#time.load(unwrapped)).value;

    const firstPass = loop ? countWraps(loop, transport.unwrappedTime(segment, Math.max(since, segment.start))) : 0;
    for (let pass = firstPass; ; pass++) {
      const rewound = pass * length;
      const from = loop && pass > 0 ? loop.from : segment.runningTime;
      const limit = Math.min(loop?.to ?? map.runningTime(duration), segment.stop);
      const passStart = pass > 0 ? renderedAt(from + rewound) : segment.start;
      if (passStart >= Math.min(until, segmentEnd)) return;

      const runningAt = (time: number): number => transport.unwrappedTime(segment, time) - rewound;
      for (const [index, stretch] of (path?.stretches ?? NO_JUMPS).entries()) {
        const { shift } = stretch;
        const landsAt = index > 0 ? map.runningTime(stretch.from + shift) : -Infinity;
        const next = path?.stretches[index + 1];
        const first = Math.max(from, landsAt);
        const last = next ? Math.min(limit, map.runningTime(next.from + next.shift)) : limit;
        if (last <= first + EPSILON) continue;
        const start = first > from ? renderedAt(first + rewound) : passStart;
        if (start >= Math.min(until, segmentEnd)) return;
        const lastTime = renderedAt(last + rewound);
        const end = Math.min(segmentEnd, lastTime);
        if (end <= since) continue;
        yield {
          passId: `${breaks}.${wraps + pass}.${index}`,
          resumes: resumes && wraps + pass === 0 && from > landsAt + EPSILON,
          start: start + latency,
          end: end + latency,
          from: map.storyTime(first) - shift,
          to: map.storyTime(end < lastTime ? runningAt(end) : last) - shift,
          landedAt: index > 0 ? stretch.from : -Infinity,
          contextTime: (storyTime) => renderedAt(map.runningTime(storyTime + shift) + rewound) + latency,
          storyTime: (contextTime) => map.storyTime(runningAt(contextTime - latency)) - shift,
        };
      }
      if (!loop || limit < loop.to) return;
    }
  }
}

/** Whether a command of the page's interrupts play. The plan expects each of those until it is confirmed. */
function interrupts({ kind, isAutomatic }: Command): boolean {
  return !isAutomatic && (kind === 'pause' || kind === 'seek' || kind === 'cut');
}
