import { FALLS_BACK, reasonOf, type TimeMap, type Warning } from '../../../core/index.js';
import type { DeviceClock } from '../heard-time/heard-time.js';
import { PolledOverrun } from './polled-overrun.js';

/** Another audio engine, as `polledClock` sees it. Only `positionMs` is needed. */
export interface PolledEngine {
  /** The play position, in milliseconds of the unstretched source; or -1 when there is none. */
  positionMs(): number;
  /**
   * The `AudioContext` of an engine that works out its position from `currentTime`. The picture then follows the
   * moment that is at the ear, and a context that is blocked is resumed at the player's first gesture.
   */
  readonly context?: DeviceClock & Record<'resume', () => unknown>;
  /** The length of the unstretched source; 0 until it has loaded. `play` is not called before then, or past the end. */
  durationMs?(): number;
  /**
   * Why there is no sound, for as long as there is a known reason. It ends the picture's wait, and is the warning.
   * While its code is `autoplay-blocked`, `play` is called again inside each of the player's gestures.
   */
  fault?(): Warning | undefined;
  /** Start, or go on after a pause, from this position. */
  play?(positionMs: number): unknown;
  /** Pause. */
  pause?(): unknown;
  /** Jump to this position. With it, an engine that falls behind is moved to the picture instead of waited for. */
  seek?(positionMs: number): unknown;
  /** The cinematic is over, by any exit. */
  stop?(): unknown;
  /** Stretch by this length factor from now on: the authored dilation times the live one. */
  setDilation?(dilation: number): unknown;
}

/** What the package's own engines can add. */
export interface TunedEngine extends PolledEngine {
  /** On a ramp, the dilation is handed over only when it has changed by this share. */
  readonly dilationStep?: number;
  /** How long a new dilation takes to reach the position, in real seconds. It is handed over that much early. */
  readonly dilationLead?: number;
  /** What is wrong with the sound that it is playing, for as long as that lasts. */
  readonly caveat?: Warning | undefined;
}

export const COMMANDS = ['play', 'pause', 'seek', 'stop', 'setDilation'] as const;

const NO_POSITION: Warning = {
  code: 'no-position',
  message: `The audio engine reports no position (positionMs() gave -1), ${FALLS_BACK}. Check that the sound is loaded and playing.`,
};
const STALLED: Warning = {
  code: 'audio-stalled',
  message: `The audio engine's position has stalled, ${FALLS_BACK}. Check that the sound is playing and as long as the timeline.`,
};

/** Speaks to an engine in running time. A callback that throws or rejects is a warning, and never reaches the game. */
export class EngineLink {
  /** Why the last position read is of no use, supposing that it is not. */
  excuse = STALLED;
  /** The last that was handed over. */
  dilation = 1;
  /** It is taken off every position. */
  readonly overrun: PolledOverrun;

  #wantedDilation = 1;

  constructor(
    private readonly engine: TunedEngine,
    private readonly map: TimeMap,
    private readonly warn: (warning: Warning) => void,
  ) {
    this.overrun = new PolledOverrun(map);
  }

  position(): number | undefined {
    try {
      const ms = this.engine.positionMs();
      const isValid = Number.isFinite(ms) && ms >= 0;
      this.excuse = isValid ? STALLED : NO_POSITION;
      return isValid ? this.overrun.read(ms / 1000) : undefined;
    } catch (cause) {
      const message = `positionMs() threw, ${FALLS_BACK}: ${reasonOf(cause)}`;
      this.excuse = { code: 'no-position', message, cause };
      return undefined;
    }
  }

  /** The source's length in story seconds: 0 while it is loading, and infinite if the engine does not say. */
  duration(): number {
    try {
      const ms = this.engine.durationMs ? this.engine.durationMs() : Infinity;
      return ms > 0 ? ms / 1000 : 0;
    } catch (cause) {
      this.#report('durationMs', cause);
      return Infinity;
    }
  }

  fault(): Warning | undefined {
    try {
      return this.engine.fault?.() ?? undefined;
    } catch (cause) {
      this.#report('fault', cause);
      return undefined;
    }
  }

  tell(command: 'pause' | 'stop'): void {
    this.#call(command);
  }

  send(command: 'play' | 'seek', runningTime: number): void {
    this.#call(command, this.map.storyTime(runningTime) * 1000);
  }

  /** Call it every frame: a value that comes twice is the end of a ramp, and is handed over however near the last. */
  setDilation(dilation: number): void {
    const isSteady = dilation === this.#wantedDilation;
    this.#wantedDilation = dilation;
    const least = isSteady ? 0 : (this.engine.dilationStep ?? 0);
    if (Math.abs(dilation / this.dilation - 1) <= least) return;
    this.#call('setDilation', (this.dilation = dilation));
  }

  resetDilation(): void {
    if (this.dilation !== 1) this.#call('setDilation', 1);
  }

  #call(command: (typeof COMMANDS)[number], value = 0): void {
    const { engine } = this;
    try {
      const result = command === 'pause' || command === 'stop' ? engine[command]?.() : engine[command]?.(value);
      if (result instanceof Promise) this.#watch(command, result);
    } catch (cause) {
      this.#report(command, cause);
    }
  }

  #watch(name: string, result: Promise<unknown>): void {
    result.catch((cause: unknown) => this.#report(name, cause));
  }

  #report(name: string, cause: unknown): void {
    const message = `The "${name}" callback of polledClock failed: ${reasonOf(cause)}`;
    this.warn({ code: 'handler-failed', message, cause });
  }
}
