import { type ClockSource, polledClock, type PolledEngine } from '../../index.js';
import { checkTransport } from './argument-checks.js';
import { BorrowedTransport, TICK_ROUNDING, type ToneTransport } from './borrowed-transport.js';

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

/**
 * Runs Tone's Transport for `polledClock`. Tone has already played its ticks up to `lookAhead` from now, so every
 * command takes effect that much later.
 */
class TransportEngine implements PolledEngine {
  readonly context: AudioContext;

  #borrowed: BorrowedTransport | undefined;
  #speed = 1;
  /** Whether the position comes from a pause and not from a seek. Only a seek may make the last tick play again. */
  #isAtPause = false;
  /** The context time of the last start, or undefined while the Transport is paused. */
  #startedAt: number | undefined;

  constructor(private readonly transport: ToneTransport) {
    this.context = transport.context.rawContext as AudioContext;
  }

  /** Makes `polledClock` set the authored dilation early, by the time that a change needs to take effect. */
  get dilationLead(): number {
    return this.transport.context.lookAhead;
  }

  positionMs(): number {
    const { transport, context } = this;
    if (!this.#borrowed || context.currentTime < (this.#startedAt ?? 0)) return -1;
    const time = this.#startedAt === undefined ? transport.now() : context.currentTime;
    return (transport.getTicksAtTime(time) / this.#borrowed.ticksPerSecond) * 1000;
  }

  play(ms: number): void {
    if (this.#startedAt !== undefined) return;
    // The last tick before a pause has been played, and must not be played again.
    const isResuming = this.#borrowed !== undefined && ms === this.positionMs();
    const isOnLastTick = isResuming && this.#isAtPause && this.#tickAt(ms, Math.ceil) === this.#borrowed!.lastTick;
    this.#start(isOnLastTick ? ms + 1000 / this.#borrowed!.ticksPerSecond : ms, isResuming ? Math.ceil : Math.floor);
  }

  pause(): void {
    if (this.#borrowed) this.transport.pause(this.transport.now());
    this.#isAtPause ||= this.#startedAt !== undefined;
    this.#startedAt = undefined;
  }

  seek(ms: number): void {
    const wasPlaying = this.#startedAt !== undefined;
    this.pause();
    this.#isAtPause = false;
    if (wasPlaying) this.#start(ms, Math.floor);
    else if (this.#borrowed) this.transport.setTicksAtTime(this.#tickAt(ms, Math.floor), this.transport.now());
  }

  setDilation(dilation: number): void {
    this.#speed = 1 / dilation;
    this.#borrowed?.setSpeed(this.#speed, this.transport.now());
  }

  stop(): void {
    this.#borrowed?.giveBack(this.transport.now());
    this.#borrowed = this.#startedAt = undefined;
  }

  #start(ms: number, round: (ticks: number) => number): void {
    const time = (this.#startedAt = this.transport.now());
    this.#borrowed ??= new BorrowedTransport(this.transport, time);
    this.#borrowed.start(this.#tickAt(ms, round), this.#speed, time);
  }

  #tickAt(ms: number, round: (ticks: number) => number): number {
    const ticks = (ms / 1000) * this.#borrowed!.ticksPerSecond;
    return Math.abs(ticks - Math.round(ticks)) < TICK_ROUNDING ? Math.round(ticks) : round(ticks);
  }
}
