import { EPSILON } from './epsilon.js';
import { entryAt, LiveTimeMap, prune, type Ramp } from './live-time-map.js';
import { isLoopAhead, type Loop, rewoundBy, wrap } from './loop.js';
import { NumberBox } from './number-box.js';

/** The play at whose end a queued play starts. */
export interface Leader {
  /** The key by which the audio thread finds that play. */
  readonly play: string;
  /** How many frames after that end the start is rendered, if the two plays' outputs have different delays. */
  readonly delayFrames: number;
  /** Where the queued play starts. */
  readonly runningTime: number;
}

/** A command from the page to the audio thread. It takes effect at the context time that the audio thread gives it. */
export type Command = Action & {
  /** Set if the audio thread has given the command itself, to follow a `Leader`. Such a command has no epoch. */
  readonly isAutomatic?: true;
};

type Action =
  /**
   * Jumps to a running time. With `asOf`, it also adds the time that has passed since that context time. With a
   * `crossfade`, in real seconds, it is a skip: the story jumps, and real time goes on.
   */
  | { readonly kind: 'seek'; readonly runningTime: number; readonly asOf?: number; readonly crossfade?: number }
  | { readonly kind: 'play' }
  | { readonly kind: 'pause' }
  /** Pauses with no fade, so that nothing is left to be heard when a stopped device starts again. */
  | { readonly kind: 'cut' }
  /** Has a paused play start when another play ends. The page's next play, pause, cut or seek cancels this. */
  | { readonly kind: 'follow'; readonly leader: Leader }
  /** Sets the RTPC at an index. Undefined makes it follow its keys again. */
  | { readonly kind: 'rtpc'; readonly index: number; readonly value: number | undefined }
  /** Sets the next loop, or the running time of the next wait at which the story stands still. */
  | { readonly kind: 'loop'; readonly loop: Loop | undefined; readonly stop?: number }
  | { readonly kind: 'dilate'; readonly dilation: number; readonly rampSeconds: number };

/** A wait or a skip, which has moved the rest of the story against real time. */
export interface Postponement {
  /** Where it happened, as `realTime - waited`. */
  readonly at: number;
  /** The segment's `waited` after it. */
  readonly waited: number;
}

/** The state of play from one command to the next. */
export interface TransportSegment {
  /** The number of commands that have been applied so far. */
  readonly epoch: number;
  /** The context time from which this state applies. */
  readonly start: number;
  /** The elapsed time of the live time map at `start`. */
  readonly elapsed: number;
  /** Whether running time is advancing. */
  readonly playing: boolean;
  /** Whether play has stopped only because a stream's samples have not arrived. */
  readonly isStarved: boolean;
  /** Whether running time has advanced between the last seek and `start`. */
  readonly hasPlayed: boolean;
  readonly runningTime: number;
  /** The position of the real-time stems: the running time as it would be with no live dilation and no waits. */
  readonly realTime: number;
  /** The part of `realTime` that was spent in waits since the last seek, minus the time that was skipped. */
  readonly waited: number;
  /** The waits and the skips that make up `waited`, in order. */
  readonly postponements: readonly Postponement[];
  /** The total running time that loops jumped back between the last seek and `start`. */
  readonly rewound: number;
  /** The loop that play will repeat when it continues from here, if any. */
  readonly loop: Loop | undefined;
  /**
   * The running time of the next wait, where the story stands still while real time goes on. Infinite if there is none.
   */
  readonly stop: number;
}

/** The plain data from which another transport can continue where this one is. */
export interface TransportState {
  readonly segment: TransportSegment;
  readonly epoch: number;
  readonly loop: Loop | undefined;
  readonly stop: number;
  readonly ramps: readonly Ramp[] | undefined;
  readonly leader?: Leader | undefined;
}

const AT_REST: TransportState = {
  segment: {
    epoch: 0,
    start: -Infinity,
    elapsed: 0,
    playing: false,
    isStarved: false,
    hasPlayed: false,
    runningTime: 0,
    realTime: 0,
    waited: 0,
    postponements: [],
    rewound: 0,
    loop: undefined,
    stop: Infinity,
  },
  epoch: 0,
  loop: undefined,
  stop: Infinity,
  ramps: undefined,
};

/**
 * The recent history of play, as a function of context time. The audio thread reads it at the frame being rendered.
 * The page keeps a copy, fed with the same commands at the same times, and reads it at the frame being heard.
 */
export class Transport {
  readonly live: LiveTimeMap;
  leader: Leader | undefined;
  readonly #segments: TransportSegment[];
  readonly #time = new NumberBox();
  #epoch: number;
  #loop: Loop | undefined;
  #stop: number;

  constructor({ segment, epoch, loop, stop, ramps, leader }: TransportState = AT_REST) {
    this.leader = leader;
    this.live = new LiveTimeMap(ramps);
    this.#segments = [segment];
    this.#epoch = epoch;
    this.#loop = loop;
    this.#stop = stop;
  }

  get state(): TransportState {
    const { segment, live, leader } = this;
    return { segment, epoch: this.#epoch, loop: this.#loop, stop: this.#stop, ramps: live.ramps, leader };
  }

  /** Whether play is waiting for the end of its `leader`. */
  get isQueued(): boolean {
    return this.leader !== undefined && !this.segment.playing && !this.segment.isStarved;
  }

  apply(command: Command, contextTime: number): void {
    if (!command.isAutomatic) this.#epoch++;
    if (command.kind === 'follow') this.leader = command.leader;
    if (command.kind === 'rtpc' || command.kind === 'follow') return;
    if (command.kind === 'dilate') {
      this.live.set(contextTime, command.dilation, command.rampSeconds);
      return;
    }
    if (command.kind !== 'loop' && !command.isAutomatic) this.leader = undefined;
    const { playing, isStarved } = this.segment;
    const stops = command.kind === 'pause' || command.kind === 'cut';
    this.#push(command, contextTime, command.kind === 'play' || ((playing || isStarved) && !stops), false);
  }

  /**
   * Stops play because samples are missing, or continues it. The audio thread decides this itself, so it is not a
   * command.
   */
  starve(isStarved: boolean, contextTime: number): void {
    this.#push(undefined, contextTime, !isStarved, isStarved);
  }

  #push(command: Command | undefined, contextTime: number, playing: boolean, isStarved: boolean): void {
    const last = this.segment;
    let unwrapped = this.unwrappedTime(last, contextTime);
    let unwrappedReal = this.toUnwrappedRealTime(last, this.#time.load(contextTime)).value;
    let waited = this.toWaited(last, this.#time.load(contextTime)).value;
    let { loop, rewound, postponements } = last;
    if (waited > last.waited)
      postponements = [...postponements, { at: this.toWaitPosition(last, this.#time).value, waited }];
    if (!loop?.isWait) unwrappedReal -= rewoundBy(loop, unwrappedReal - waited);
    if (command?.kind === 'seek') {
      const from = unwrapped - rewoundBy(loop, unwrapped);
      const late = this.live.elapsedAt(contextTime) - this.live.elapsedAt(command.asOf ?? contextTime);
      unwrapped = Math.min(command.runningTime + late, this.#stopFrom(command.runningTime));
      loop = isLoopAhead(this.#loop, command.runningTime) ? this.#loop : undefined;
      rewound = 0;
      if (command.crossfade === undefined) {
        unwrappedReal = unwrapped - rewoundBy(loop, unwrapped);
        waited = 0;
        postponements = [];
      } else {
        const at = unwrappedReal - waited;
        waited += from - unwrapped;
        postponements = [...postponements, { at, waited }];
      }
    }
    if (command?.kind === 'loop') {
      this.#loop = command.loop;
      this.#stop = command.stop ?? Infinity;
    }

    const runningTime = unwrapped - rewoundBy(loop, unwrapped);
    this.#segments.push({
      epoch: this.#epoch,
      start: contextTime,
      elapsed: this.live.elapsedAt(contextTime),
      playing,
      isStarved,
      hasPlayed: command?.kind !== 'seek' && (last.hasPlayed || (last.playing && contextTime > last.start)),
      runningTime,
      realTime: unwrappedReal,
      waited,
      postponements,
      rewound: rewound + rewoundBy(loop, unwrapped),
      loop: isLoopAhead(this.#loop, runningTime) ? this.#loop : undefined,
      stop: this.#stopFrom(runningTime),
    });
    prune(this.#segments, contextTime);
  }

  #stopFrom(runningTime: number): number {
    return runningTime <= this.#stop + EPSILON ? this.#stop : Infinity;
  }

  segmentAt(contextTime: number): TransportSegment {
    return entryAt(this.#segments, this.#time.load(contextTime));
  }

  /** The newest segment. On the audio thread, this is the segment that applies now. */
  get segment(): TransportSegment {
    return this.#segments[this.#segments.length - 1]!;
  }

  /** The running time that play from `segment` reaches at a context time, before its loop wraps it. */
  unwrappedTime(segment: TransportSegment, contextTime: number): number {
    return Math.min(segment.stop, this.toUnwrappedTime(segment, this.#time.load(contextTime)).value);
  }

  /**
   * Like `unwrappedTime`, but goes past `segment.stop`, so that a stretcher that reads ahead sees no change of speed.
   */
  toUnwrappedTime(segment: TransportSegment, time: NumberBox): NumberBox {
    time.value = segment.runningTime + (segment.playing ? this.live.toElapsed(time).value - segment.elapsed : 0);
    return time;
  }

  /** Like `toUnwrappedTime`, for the real-time stems. */
  toUnwrappedRealTime(segment: TransportSegment, time: NumberBox): NumberBox {
    time.value = segment.realTime + (segment.playing ? time.value - segment.start : 0);
    return time;
  }

  /** Converts a context time to the real time that has been spent in waits by then. */
  toWaited(segment: TransportSegment, time: NumberBox): NumberBox {
    const { loop, stop, playing, waited } = segment;
    const contextTime = time.value;
    if (playing && stop < Infinity) {
      time.value = stop;
      time.value = Math.max(0, contextTime - this.toContextTime(segment, time).value);
    } else time.value = loop?.isWait ? wrap(loop, this.toUnwrappedTime(segment, time)) * (loop.to - loop.from) : 0;
    time.value += waited;
    return time;
  }

  /** Sets `time` to the `Postponement.at` of the wait that a playing segment comes to. */
  toWaitPosition(segment: TransportSegment, time: NumberBox): NumberBox {
    time.value = segment.loop?.isWait ? segment.loop.to : segment.stop;
    time.value =
      segment.realTime - segment.waited + Math.max(0, this.toContextTime(segment, time).value - segment.start);
    return time;
  }

  /**
   * Converts the running time of the timeline's end to the context time at which play gets there. That is infinite while
   * play is paused, or has a loop or a wait ahead.
   */
  toEndTime(time: NumberBox): NumberBox {
    const { segment } = this;
    if (segment.playing && !segment.loop && segment.stop === Infinity) return this.toContextTime(segment, time);
    time.value = Infinity;
    return time;
  }

  /** The inverse of `toUnwrappedTime`, for a segment that is playing. */
  toContextTime(segment: TransportSegment, time: NumberBox): NumberBox {
    time.value += segment.elapsed - segment.runningTime;
    return this.live.toRealTime(time);
  }
}
