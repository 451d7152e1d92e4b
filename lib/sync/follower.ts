import { EPSILON } from '../time/epsilon.js';
import { LiveMap } from '../time/live-map.js';
import type { TimeMap } from '../time/time-map.js';
import type { Warning } from '../time/warning.js';
import type { ClockSource, Playback } from './clock-source.js';

/** How the picture stands to the sound. */
export type SyncState = 'locked' | 'holding' | 'catching-up';

/** Where the picture is. `runningTime + rewound` only ever grows between seeks. */
export interface Picture {
  readonly runningTime: number;
  /** The running time that loops have taken back. */
  readonly rewound: number;
}

/** One frame, as the follower needs it. */
export interface Tick {
  nowMs: number;
  /** The real time to play through. */
  seconds: number;
  displayLead: number;
  bypass: boolean;
}

export interface FollowerSettings {
  readonly map: TimeMap;
  readonly picture: Picture;
  /** Undefined for a cinematic with no clock source. */
  readonly audio:
    { readonly source: Pick<ClockSource, 'getSourcePlayPosition'>; readonly playback: Playback } | undefined;
  readonly audioTimeout: number;
  readonly warn: (warning: Warning) => void;
}

/** Sound that stands still for less than this is waited for; the audience takes it for a hiccup. */
const STALL_SECONDS = 0.25;
/** The longest frame that plain game time admits: Unity's default `maximumDeltaTime`. */
const LONGEST_BYPASS_FRAME = 1 / 3;
/** A step this much longer than its frame, in real seconds, is a jump rather than the jitter of two clocks. */
const JUMP_SECONDS = 0.01;

/**
 * Decides each frame how far the picture moves: to the sound while there is any, and by frame time while there is
 * none. Whichever clock the audience has been following wins, so sound that returns joins the picture.
 */
export class Follower {
  sync: SyncState = 'locked';
  /** Picture minus sound after the last step, in real seconds. */
  drift: number | undefined;
  /** Whether the first frame is still being held for the sound. */
  isLoading: boolean;

  readonly #settings: FollowerSettings;
  readonly #query = { extrapolate: true, atMs: 0, lead: 0 };
  readonly #live = new LiveMap();
  #phase: 'following' | 'detached' | 'joining';
  #time = 0;
  /** The picture's `rewound` when the sound's was last 0. */
  #base = 0;
  #heard: number | undefined;
  /** Whether the sound has moved since it was last told to start. */
  #hasMoved = false;
  #stillSeconds = 0;
  #stillFrames = 0;
  /** How much longer the picture may hold for sound that is moving but behind. */
  #patience: number | undefined;
  /** Set by sound that was held for and never arrived, such as a short file that loops. */
  #isDistrusted = false;
  /** The sound's `rewound` when the picture last went to it. */
  #rewound: number | undefined;

  constructor(settings: FollowerSettings) {
    this.#settings = settings;
    this.#phase = settings.audio ? 'following' : 'detached';
    this.isLoading = settings.audio !== undefined;
    this.#base = settings.picture.rewound;
  }

  get driver(): 'audio' | 'fallback' {
    return this.#phase === 'following' ? 'audio' : 'fallback';
  }

  /** The live dilation of the moment shown. */
  get liveDilation(): number {
    const heard = this.#phase === 'following' && this.#heard !== undefined;
    return heard ? this.#settings.audio!.playback.liveDilation : this.#live.dilationAt(this.#time);
  }

  play(): void {
    this.#settings.audio?.playback.play();
    this.#expectStart();
  }

  /** Sends the sound to the picture. */
  seek(): void {
    const { audio, picture } = this.#settings;
    audio?.playback.seek(picture.runningTime);
    this.#base = picture.rewound;
    this.#expectStart();
  }

  setDilation(dilation: number, rampSeconds: number): void {
    this.#live.set(this.#time, dilation, rampSeconds);
    this.#settings.audio?.playback.setDilation(dilation, rampSeconds);
  }

  /** Polls the sound, and gives the running time by which the picture should move. Never negative. */
  step(tick: Tick): number {
    const { audio, picture } = this.#settings;
    const shown = picture.runningTime + picture.rewound;
    this.#time += tick.seconds;
    const freeSeconds = audio ? this.#listen(audio, tick, shown) : tick.seconds;
    const heard = this.#heard;
    const follows = this.#phase === 'following' && !tick.bypass;

    let step: number;
    if (follows) step = heard === undefined ? 0 : Math.max(0, heard - shown);
    else if (this.#phase === 'following' && audio?.playback.status === 'pending') step = 0;
    else step = this.#played(tick.bypass ? Math.min(tick.seconds, LONGEST_BYPASS_FRAME) : freeSeconds);
    if (this.#phase === 'detached' && audio?.playback.status === 'ready') this.#join(audio.playback, tick, step);

    const dilation = this.liveDilation;
    const isHeld = step <= EPSILON && (tick.seconds > 0 || heard === undefined);
    if (follows && isHeld) this.sync = 'holding';
    else this.sync = follows && step * dilation > tick.seconds + JUMP_SECONDS ? 'catching-up' : 'locked';
    this.drift = heard === undefined ? undefined : (shown + step - heard) * dilation;
    this.#rewound = follows && step > 0 ? audio!.playback.rewound + this.#base : undefined;
    if (!follows ? this.#phase !== 'following' || audio?.playback.status !== 'pending' : heard !== undefined)
      this.isLoading = false;
    return step;
  }

  /** Polls, and moves between the phases. Gives the real seconds of this frame that no sound accounts for. */
  #listen({ source, playback }: NonNullable<FollowerSettings['audio']>, tick: Tick, shown: number): number {
    const { map, picture, audioTimeout } = this.#settings;
    if (this.#rewound !== undefined && Math.abs(this.#rewound - picture.rewound) > EPSILON) {
      // The loop changed after the sound had passed its end but before the picture had: they took different turns.
      this.#detach(playback);
    }

    this.#query.atMs = tick.nowMs;
    this.#query.lead = tick.displayLead;
    const story = source.getSourcePlayPosition(playback.id, this.#query);
    const isValid = story !== undefined && Number.isFinite(story) && story > -EPSILON && this.#phase !== 'detached';
    const heard = isValid ? map.runningTime(story) + playback.rewound + this.#base : undefined;
    const moved = heard !== undefined && this.#heard !== undefined && heard > this.#heard;
    this.#heard = heard;
    if (this.#phase === 'detached') return tick.seconds;

    this.#hasMoved ||= moved;
    this.#stillSeconds = moved ? 0 : this.#stillSeconds + tick.seconds;
    this.#stillFrames = moved ? 0 : this.#stillFrames + 1;
    const isStarting = !this.#hasMoved || playback.status === 'pending';
    if (playback.status === 'failed' || (heard === undefined && !isStarting))
      return this.#giveUp(playback, tick.seconds);
    // One still frame proves nothing, however long: an engine may only refresh its position between frames.
    const overdue = this.#stillSeconds - (isStarting ? audioTimeout : STALL_SECONDS);
    if (overdue >= -EPSILON && (this.#stillFrames > 1 || heard === undefined)) {
      return this.#giveUp(playback, this.#phase === 'joining' ? tick.seconds : Math.max(0, overdue));
    }

    const behind = heard === undefined ? 0 : (shown - heard) * playback.liveDilation;
    if (this.#phase === 'joining') {
      if (moved && (!this.#isDistrusted || behind < STALL_SECONDS)) this.#phase = 'following';
    } else if (behind <= 0 || tick.bypass) {
      this.#patience = undefined;
    } else if ((this.#patience = (this.#patience ?? behind + audioTimeout + STALL_SECONDS) - tick.seconds) < 0) {
      this.#isDistrusted = true;
      return this.#giveUp(playback, tick.seconds);
    }
    return tick.seconds;
  }

  #giveUp(playback: Playback, freeSeconds: number): number {
    this.#settings.warn(playback.explain());
    this.#detach(playback);
    return freeSeconds;
  }

  #detach(playback: Playback): void {
    playback.detach();
    this.#phase = 'detached';
    this.#heard = undefined;
  }

  #join(playback: Playback, tick: Tick, step: number): void {
    const { picture } = this.#settings;
    playback.join(picture.runningTime + step, tick.nowMs + tick.displayLead * 1000);
    this.#base = picture.rewound;
    this.#phase = 'joining';
    this.#expectStart();
  }

  #expectStart(): void {
    this.#heard = this.#patience = this.#rewound = undefined;
    this.#hasMoved = false;
    this.#stillSeconds = this.#stillFrames = 0;
  }

  /** The running time in the last `seconds` of real time. */
  #played(seconds: number): number {
    return this.#live.elapsedAt(this.#time) - this.#live.elapsedAt(this.#time - seconds);
  }
}
