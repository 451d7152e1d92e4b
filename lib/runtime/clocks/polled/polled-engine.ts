import { NoSoundWarning, reasonOf, type TimeMap, type Warning } from '../../../core/index.js';
import type { DeviceClock } from '../safe-clock.js';
import { LoopOverrun } from './loop-overrun.js';

/** Another audio engine, as `polledClock` sees it. Only `positionMs` is needed. */
export interface PolledEngine {
  /** The play position, in milliseconds of the unstretched source, or -1 when there is none. */
  positionMs(): number;
  /**
   * The `AudioContext` of an engine that works out its position from `currentTime`. The picture then follows the
   * moment that is at the ear, and a context that is blocked is resumed at the player's first gesture.
   */
  readonly context?: DeviceClock & Record<'resume', () => unknown>;
  /** The length of the unstretched source, or 0 until it has loaded. `play` is not called before then or past the end. */
  durationMs?(): number;
  /**
   * Why there is no sound, for as long as there is a known reason. The picture then stops waiting for the sound.
   * While its code is `autoplay-blocked`, `play` is called again inside each of the player's gestures.
   */
  fault?(): Warning | undefined;
  /** Starts or resumes from this position. */
  play?(positionMs: number): unknown;
  /** Pauses the sound. */
  pause?(): unknown;
  /** Jumps to this position. An engine that has `seek` is moved to the picture when it falls behind. */
  seek?(positionMs: number): unknown;
  /** Called when the play ends, in any way. */
  stop?(): unknown;
  /** Stretches by this length factor from now on: the authored dilation times the live one. */
  setDilation?(dilation: number): unknown;
}

/** Members that only twopop's own engines have. */
export interface BuiltInEngine extends PolledEngine {
  /** On a ramp, the dilation is passed on only when it has changed by this share. */
  readonly dilationStep?: number;
  /** How long a new dilation takes to reach the position, in real seconds. The engine is given it that much early. */
  readonly dilationLead?: number;
  /** What is wrong with sound that is playing, for as long as that lasts. */
  readonly activeWarning?: Warning | undefined;
}

export const COMMANDS = ['play', 'pause', 'seek', 'stop', 'setDilation'] as const;

const NO_POSITION = /* @__PURE__ */ new NoSoundWarning(
  'no-position',
  (consequence) =>
    `The audio engine reports no position (positionMs() gave -1), ${consequence}. Check that the sound is loaded and playing.`,
);
const STALLED = /* @__PURE__ */ new NoSoundWarning(
  'audio-stalled',
  (consequence) =>
    `The audio engine's position has stalled, ${consequence}. Check that the sound is playing and as long as the timeline.`,
);

/** Calls an engine, with positions in running time. A callback that throws or rejects becomes a warning. */
export class GuardedEngine {
  /** The warning to give if the follower finds the last position missing or standing still. */
  positionWarning: Warning = STALLED;
  /** The dilation that the engine was last given. */
  dilation = 1;
  readonly overrun: LoopOverrun;

  #wantedDilation = 1;

  constructor(
    private readonly engine: BuiltInEngine,
    private readonly map: TimeMap,
    private readonly warn: (warning: Warning) => void,
  ) {
    this.overrun = new LoopOverrun(map);
  }

  position(): number | undefined {
    try {
      const ms = this.engine.positionMs();
      const isValid = Number.isFinite(ms) && ms >= 0;
      this.positionWarning = isValid ? STALLED : NO_POSITION;
      return isValid ? this.overrun.read(ms / 1000) : undefined;
    } catch (cause) {
      const describe = (consequence: string): string => `positionMs() threw, ${consequence}: ${reasonOf(cause)}`;
      this.positionWarning = new NoSoundWarning('no-position', describe, cause);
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
    return (this.call('fault') ?? undefined) as Warning | undefined;
  }

  send(command: 'play' | 'seek', runningTime: number): void {
    this.call(command, this.map.storyTime(runningTime) * 1000);
  }

  /** Call this every frame. A value that comes twice ends a ramp, so it is passed on even if the change is small. */
  setDilation(dilation: number): void {
    const isSteady = dilation === this.#wantedDilation;
    this.#wantedDilation = dilation;
    const least = isSteady ? 0 : (this.engine.dilationStep ?? 0);
    if (Math.abs(dilation / this.dilation - 1) <= least) return;
    this.call('setDilation', (this.dilation = dilation));
  }

  call(name: (typeof COMMANDS)[number] | 'fault', value?: number): unknown {
    const engine = this.engine as Partial<Record<typeof name, (value?: number) => unknown>>;
    try {
      const result = value === undefined ? engine[name]?.() : engine[name]?.(value);
      // An arrow function here would make every call allocate its scope.
      if (result instanceof Promise) result.catch(this.#report.bind(this, name));
      return result;
    } catch (cause) {
      this.#report(name, cause);
      return undefined;
    }
  }

  #report(name: string, cause: unknown): void {
    const message = `The "${name}" callback of polledClock failed: ${reasonOf(cause)}`;
    this.warn({ code: 'handler-failed', message, cause });
  }
}
