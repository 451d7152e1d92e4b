import { entryAt, LiveMap, prune } from './live-map.js';
import { isInReach, type Loop, rewoundBy } from './loop.js';
import { Register } from './register.js';

/** What the game asks of the sound. It takes effect when the audio thread gives it a time. */
export type Command =
  /** Jumps to a running time. With `asOf`, as if play had passed that point at that context time. */
  | { readonly kind: 'seek'; readonly runningTime: number; readonly asOf?: number }
  | { readonly kind: 'play' }
  | { readonly kind: 'pause' }
  /** Pauses with no fade, so that nothing is left to be heard when a stopped device starts again. */
  | { readonly kind: 'cut' }
  /** Sets the RTPC at an index; undefined gives it back to its keys. */
  | { readonly kind: 'rtpc'; readonly index: number; readonly value: number | undefined }
  | { readonly kind: 'loop'; readonly loop: Loop | undefined }
  | { readonly kind: 'dilate'; readonly dilation: number; readonly rampSeconds: number };

/** The state of play from one command to the next. */
export interface Anchor {
  /** How many commands came before, this one included. */
  readonly epoch: number;
  /** The context time from which it holds. */
  readonly start: number;
  /** The live map's elapsed time then. */
  readonly elapsed: number;
  readonly playing: boolean;
  readonly runningTime: number;
  /** Running time as it would be with no live dilation: where real-time stems are. */
  readonly realTime: number;
  /** The running time that loops took back between the last seek and `start`. */
  readonly rewound: number;
  /** The loop that play from here will wrap in, if any. */
  readonly loop: Loop | undefined;
}

/**
 * The recent history of play, as a function of context time. The audio thread reads it at the frame being rendered.
 * The page keeps a copy, fed with the same commands at the same times, and reads it at the frame being heard.
 */
export class Transport {
  readonly live = new LiveMap();
  readonly #anchors: Anchor[] = [
    {
      epoch: 0,
      start: -Infinity,
      elapsed: 0,
      playing: false,
      runningTime: 0,
      realTime: 0,
      rewound: 0,
      loop: undefined,
    },
  ];
  readonly #time = new Register();
  #epoch = 0;
  #loop: Loop | undefined;

  apply(command: Command, contextTime: number): void {
    const epoch = ++this.#epoch;
    if (command.kind === 'rtpc') return;
    if (command.kind === 'dilate') {
      this.live.set(contextTime, command.dilation, command.rampSeconds);
      return;
    }

    const last = this.anchor;
    let unwrapped = this.unwrappedTime(last, contextTime);
    let unwrappedReal = this.toUnwrappedRealTime(last, this.#time.load(contextTime)).value;
    let { loop, rewound } = last;
    if (command.kind === 'seek') {
      const late = this.live.elapsedAt(contextTime) - this.live.elapsedAt(command.asOf ?? contextTime);
      unwrapped = unwrappedReal = command.runningTime + late;
      loop = isInReach(this.#loop, command.runningTime) ? this.#loop : undefined;
      rewound = 0;
    }
    if (command.kind === 'loop') this.#loop = command.loop;

    const runningTime = unwrapped - rewoundBy(loop, unwrapped);
    this.#anchors.push({
      epoch,
      start: contextTime,
      elapsed: this.live.elapsedAt(contextTime),
      playing: command.kind === 'play' || (last.playing && command.kind !== 'pause' && command.kind !== 'cut'),
      runningTime,
      realTime: unwrappedReal - rewoundBy(loop, unwrappedReal),
      rewound: rewound + rewoundBy(loop, unwrapped),
      loop: isInReach(this.#loop, runningTime) ? this.#loop : undefined,
    });
    prune(this.#anchors, contextTime);
  }

  anchorAt(contextTime: number): Anchor {
    return entryAt(this.#anchors, this.#time.load(contextTime));
  }

  /** The newest anchor, which on the audio thread is the one in force. */
  get anchor(): Anchor {
    return this.#anchors[this.#anchors.length - 1]!;
  }

  /** The running time that play from `anchor` reaches at a context time, before its loop wraps it. */
  unwrappedTime(anchor: Anchor, contextTime: number): number {
    return this.toUnwrappedTime(anchor, this.#time.load(contextTime)).value;
  }

  toUnwrappedTime(anchor: Anchor, time: Register): Register {
    time.value = anchor.runningTime + (anchor.playing ? this.live.toElapsed(time).value - anchor.elapsed : 0);
    return time;
  }

  /** The same for real-time stems. */
  toUnwrappedRealTime(anchor: Anchor, time: Register): Register {
    time.value = anchor.realTime + (anchor.playing ? time.value - anchor.start : 0);
    return time;
  }

  /** The inverse of `toUnwrappedTime`, for an anchor that is playing. */
  toContextTime(anchor: Anchor, time: Register): Register {
    time.value += anchor.elapsed - anchor.runningTime;
    return this.live.toTime(time);
  }
}
