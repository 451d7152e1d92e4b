import { nativeContext, type SpatialPose } from '../../runtime/index.js';
import { type GamePlacement, recordPlacement } from './legacy-listener.js';
import { Glide } from './smoothed-params.js';

/** Position, forward and up, as a context starts with them. */
const AT_REST = [0, 0, 0, 0, 0, -1, 0, 1, 0];

const HOMING_SECONDS = 0.25;

/** A context has one listener. Of the plays that want it, the last to ask has it, and the game gets it back as it was. */
export class Listener {
  readonly #context: AudioContext;
  readonly #claims: SpatialPose[] = [];
  /** Position, forward and up. Firefox has none, and neither has a virtual device. */
  readonly #params: readonly AudioParam[] | undefined;
  readonly #legacy: GamePlacement | undefined;
  readonly #position = new Float64Array(3);
  #glide: Glide | undefined;
  #found: readonly number[] = AT_REST;
  /** The context time until which it is still gliding back there. */
  #homeAt = 0;

  /** The listener of Tone's wrapper only imitates the browser's, which it stands for. */
  constructor(context: AudioContext) {
    this.#context = nativeContext(context);
    const { listener } = this.#context as Partial<AudioContext>;
    this.#params = listener && paramsOf(listener);
    this.#legacy = listener && !this.#params ? recordPlacement(listener, AT_REST) : undefined;
  }

  /** Where the game has put the listener, if the browser lets that be known. The next call overwrites the result. */
  get gamePosition(): ArrayLike<number> | undefined {
    if (!this.#params) return this.#legacy?.hasPosition ? this.#legacy.values : undefined;
    for (let axis = 0; axis < 3; axis++) this.#position[axis] = this.#params[axis]!.value;
    return this.#position;
  }

  /** Call it at each pose. */
  follow(placement: SpatialPose): void {
    if (!placement.isKnown) {
      this.release(placement);
      return;
    }
    if (this.#claims.length === 0) {
      const params = this.#params;
      if (this.#context.currentTime >= this.#homeAt)
        this.#found = params?.map(({ value }) => value) ?? this.#legacy?.values ?? AT_REST;
      this.#glide = params && new Glide(this.#context, params);
    }
    if (!this.#claims.includes(placement)) this.#claims.push(placement);
    if (this.#claims.at(-1) === placement) this.#move(placement.values);
  }

  release(placement: SpatialPose): void {
    const index = this.#claims.indexOf(placement);
    if (index < 0) return;
    this.#claims.splice(index, 1);
    if (this.#claims.length > 0) return;
    this.#move(this.#found);
    this.#homeAt = this.#context.currentTime + HOMING_SECONDS;
  }

  #move(to: ArrayLike<number>): void {
    if (this.#glide) {
      this.#glide.setAll(to);
      return;
    }
    for (let index = 0; index < to.length; index++) if (!Number.isFinite(to[index])) return;
    const listener = this.#legacy?.unrecorded;
    listener?.setPosition(to[0]!, to[1]!, to[2]!);
    listener?.setOrientation(to[3]!, to[4]!, to[5]!, to[6]!, to[7]!, to[8]!);
  }
}

/** Params that a library has put on a listener which has none of its own move nothing, so only the prototype's count. */
function paramsOf(listener: AudioListener): AudioParam[] | undefined {
  if (!('positionX' in (Object.getPrototypeOf(listener) as object))) return undefined;
  return (['position', 'forward', 'up'] as const).flatMap((vector) =>
    (['X', 'Y', 'Z'] as const).map((axis) => listener[`${vector}${axis}`]),
  );
}
