import { nativeContext, type SpatialPose } from '../../runtime/index.js';
import { type GamePlacement, recordPlacement } from './firefox-listener.js';
import { SmoothedParams } from './smoothed-params.js';

/** The position, forward and up vectors of a new context's listener. */
const INITIAL_POSE = [0, 0, 0, 0, 0, -1, 0, 1, 0];

/** The time that the smoothed listener takes to return to the game's pose. */
const RETURN_SECONDS = 0.25;

/** Shares a context's one listener. The play that claimed it last controls it, and the game gets it back unchanged. */
export class Listener {
  readonly #context: AudioContext;
  readonly #claims: SpatialPose[] = [];
  /** Position, forward and up. Firefox and the virtual device have no such params. */
  readonly #params: readonly AudioParam[] | undefined;
  readonly #recorded: GamePlacement | undefined;
  readonly #position = new Float64Array(3);
  #smoothed: SmoothedParams | undefined;
  #gamePose: readonly number[] = INITIAL_POSE;
  /** The context time until which the listener is still returning to `#gamePose`. */
  #returnsUntil = 0;

  /** The listener of Tone's wrapped context only imitates the browser's, so the native context is used. */
  constructor(context: AudioContext) {
    this.#context = nativeContext(context);
    const { listener } = this.#context as Partial<AudioContext>;
    this.#params = listener && paramsOf(listener);
    this.#recorded = listener && !this.#params ? recordPlacement(listener, INITIAL_POSE) : undefined;
  }

  /** Where the game has put the listener, if the browser lets that be known. The next call overwrites the result. */
  get gamePosition(): ArrayLike<number> | undefined {
    if (!this.#params) return this.#recorded?.hasPosition ? this.#recorded.values : undefined;
    for (let axis = 0; axis < 3; axis++) this.#position[axis] = this.#params[axis]!.value;
    return this.#position;
  }

  /** Claims and moves the listener, or releases it if the pose is unknown. Call this in each frame. */
  follow(pose: SpatialPose): void {
    if (!pose.isKnown) {
      this.release(pose);
      return;
    }
    if (this.#claims.length === 0) {
      const params = this.#params;
      if (this.#context.currentTime >= this.#returnsUntil)
        this.#gamePose = params?.map(({ value }) => value) ?? this.#recorded?.values ?? INITIAL_POSE;
      this.#smoothed = params && new SmoothedParams(this.#context, params);
    }
    if (!this.#claims.includes(pose)) this.#claims.push(pose);
    if (this.#claims.at(-1) === pose) this.#move(pose.values);
  }

  release(pose: SpatialPose): void {
    const index = this.#claims.indexOf(pose);
    if (index < 0) return;
    this.#claims.splice(index, 1);
    if (this.#claims.length > 0) return;
    this.#move(this.#gamePose);
    this.#returnsUntil = this.#context.currentTime + RETURN_SECONDS;
  }

  #move(to: ArrayLike<number>): void {
    if (this.#smoothed) {
      this.#smoothed.setAll(to);
      return;
    }
    for (let index = 0; index < to.length; index++) if (!Number.isFinite(to[index])) return;
    const listener = this.#recorded?.unrecorded;
    listener?.setPosition(to[0]!, to[1]!, to[2]!);
    listener?.setOrientation(to[3]!, to[4]!, to[5]!, to[6]!, to[7]!, to[8]!);
  }
}

/**
 * The listener's nine AudioParams, or undefined in Firefox. A library may add fake params to Firefox's listener, which
 * move nothing, so this checks the prototype.
 */
function paramsOf(listener: AudioListener): AudioParam[] | undefined {
  if (!('positionX' in (Object.getPrototypeOf(listener) as object))) return undefined;
  return (['position', 'forward', 'up'] as const).flatMap((vector) =>
    (['X', 'Y', 'Z'] as const).map((axis) => listener[`${vector}${axis}`]),
  );
}
