/** The time constant of every move in space: short enough for a cut, and long enough to hide the steps of frames. */
const GLIDE_SECONDS = 0.012;

/** Some AudioParams that follow numbers which come once a frame. The first numbers are taken at once. */
export class Glide {
  readonly #goals: Float64Array;

  constructor(
    private readonly context: BaseAudioContext,
    private readonly params: readonly AudioParam[],
  ) {
    this.#goals = new Float64Array(params.length).fill(NaN);
  }

  set(index: number, goal: number): void {
    const last = this.#goals[index]!;
    // An AudioParam throws for anything that is not a finite 32-bit number.
    if (goal === last || !Number.isFinite(Math.fround(goal))) return;
    this.#goals[index] = goal;
    const param = this.params[index]!;
    if (!Number.isNaN(last)) param.setTargetAtTime(goal, this.context.currentTime, GLIDE_SECONDS);
    else param.cancelScheduledValues(0).setValueAtTime(goal, 0);
  }

  setAll(goals: ArrayLike<number>): void {
    for (let index = 0; index < this.params.length; index++) this.set(index, goals[index]!);
  }
}
