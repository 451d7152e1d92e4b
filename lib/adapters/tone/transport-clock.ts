import { type ClockSource, polledClock, type PolledEngine } from '../../index.js';
import { checkTransport, TICK_ROUNDING, type ToneTransport, TransportLoan } from './transport-loan.js';

/** A dilation is handed over once a frame, so this much early it is as often too soon as too late. */
const HALF_A_FRAME = 1 / 120;

/**
 * Makes a clock source of Tone's Transport: story time is its position, at the tempo that it has when the play starts.
 * The director starts, pauses, seeks and slows it, and the picture follows what is at the ear. When a play ends, the
 * Transport is stopped and has its own tempo again.
 *
 * @example
 * ```ts
 * const director = new Director(timeline, { audio: transportClock(Tone.getTransport()) });
 * ```
 */
export function transportClock(transport: ToneTransport): ClockSource {
  checkTransport(transport, 'transportClock');
  return polledClock(new TransportEngine(transport));
}

/** Tone has played its ticks up to `lookAhead` from now, so every command takes effect there, and is heard later. */
class TransportEngine implements PolledEngine {
  readonly context: AudioContext;

  #loan: TransportLoan | undefined;
  #speed = 1;
  /** Whether it stands where a pause left it. A seek may land on the last tick, which must then be played again. */
  #isAtPause = false;
  /** The context time of the last start, unless it has been paused since. */
  #startedAt: number | undefined;

  constructor(private readonly transport: ToneTransport) {
    this.context = transport.context.rawContext as AudioContext;
  }

  /** Makes `polledClock` hand over the authored dilation early, by as long as it takes to have effect. */
  get dilationLead(): number {
    return this.transport.context.lookAhead + HALF_A_FRAME;
  }

  positionMs(): number {
    const { transport, context } = this;
    if (!this.#loan || context.currentTime < (this.#startedAt ?? 0)) return -1;
    const time = this.#startedAt === undefined ? transport.now() : context.currentTime;
    return (transport.getTicksAtTime(time) / this.#loan.ticksPerSecond) * 1000;
  }

  play(ms: number): void {
    if (this.#startedAt !== undefined) return;
    // A tick that it has paused after was played, and must not be again.
    const isResuming = this.#loan !== undefined && ms === this.positionMs();
    const isOnLastTick = isResuming && this.#isAtPause && this.#tickAt(ms, Math.ceil) === this.#loan!.lastTick;
    this.#start(isOnLastTick ? ms + 1000 / this.#loan!.ticksPerSecond : ms, isResuming ? Math.ceil : Math.floor);
  }

  pause(): void {
    if (this.#loan) this.transport.pause(this.transport.now());
    this.#isAtPause ||= this.#startedAt !== undefined;
    this.#startedAt = undefined;
  }

  seek(ms: number): void {
    const wasPlaying = this.#startedAt !== undefined;
    this.pause();
    this.#isAtPause = false;
    if (wasPlaying) this.#start(ms, Math.floor);
    else if (this.#loan) this.transport.setTicksAtTime(this.#tickAt(ms, Math.floor), this.transport.now());
  }

  setDilation(dilation: number): void {
    this.#speed = 1 / dilation;
    this.#loan?.setSpeed(this.#speed, this.transport.now());
  }

  stop(): void {
    this.#loan?.giveBack(this.transport.now());
    this.#loan = this.#startedAt = undefined;
  }

  #start(ms: number, round: (ticks: number) => number): void {
    const time = (this.#startedAt = this.transport.now());
    this.#loan ??= new TransportLoan(this.transport, time);
    this.#loan.start(this.#tickAt(ms, round), this.#speed, time);
  }

  #tickAt(ms: number, round: (ticks: number) => number): number {
    const ticks = (ms / 1000) * this.#loan!.ticksPerSecond;
    return Math.abs(ticks - Math.round(ticks)) < TICK_ROUNDING ? Math.round(ticks) : round(ticks);
  }
}
