import { NoSoundWarning, reasonOf, type TimeMap, type Warning } from '../../../core/index.js';
import { LoopOverrun } from './loop-overrun.js';
import type { BuiltInEngine, COMMANDS } from './polled-engine.js';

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

  /**
   * Passes a dilation to the engine, but skips changes under its `dilationStep`. Call this every frame. The same value
   * twice in a row means that a ramp has ended, so that value is passed on even if the change is small.
   */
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
      // `bind` is used because an arrow function would allocate a closure scope on every call of this method.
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
