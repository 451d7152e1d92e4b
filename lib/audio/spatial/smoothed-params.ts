/**
 * The time constant of the smoothing: short enough for a camera cut, and long enough to hide the steps between frames.
 */
const SMOOTHING_SECONDS = 0.012;

/** AudioParams that smoothly follow values which arrive once a frame. The first values apply at once. */
export class SmoothedParams {
  readonly #targets: Float64Array;

  constructor(
    private readonly context: BaseAudioContext,
    private readonly params: readonly AudioParam[],
  ) {
    this.#targets = new Float64Array(params.length).fill(NaN);
  }

  set(index: number, target: number): void {
    const last = this.#targets[index]!;
    // An AudioParam throws for anything that is not a finite 32-bit number.
    if (target === last || !Number.isFinite(Math.fround(target))) return;
    this.#targets[index] = target;
    const param = this.params[index]!;
    if (!Number.isNaN(last)) param.setTargetAtTime(target, this.context.currentTime, SMOOTHING_SECONDS);
    else param.cancelScheduledValues(0).setValueAtTime(target, 0);
  }

  setAll(targets: ArrayLike<number>): void {
    for (let index = 0; index < this.params.length; index++) this.set(index, targets[index]!);
  }
}
