/** Firefox's AudioListener has only these methods. It has no AudioParams, so its position cannot be read. */
export interface FirefoxListener {
  setPosition(x: number, y: number, z: number): void;
  setOrientation(x: number, y: number, z: number, upX: number, upY: number, upZ: number): void;
}

/** What the game has set on a listener. */
export interface GamePlacement {
  /** Position, forward and up. */
  readonly values: number[];
  /** False until the game sets a position. It may have set one before there was a mixer. */
  hasPosition: boolean;
  /** The listener's own methods, whose calls are not recorded. */
  readonly unrecorded: FirefoxListener;
}

const recorded = new WeakMap<FirefoxListener, GamePlacement>();

/** Wraps the listener's two methods, once, to record the game's calls. A play can then restore the game's placement. */
export function recordPlacement(listener: FirefoxListener, initial: readonly number[]): GamePlacement {
  const known = recorded.get(listener);
  if (known) return known;
  const setPosition = listener.setPosition.bind(listener);
  const setOrientation = listener.setOrientation.bind(listener);
  const placement = { values: [...initial], hasPosition: false, unrecorded: { setPosition, setOrientation } };
  listener.setPosition = (...position) => {
    setPosition(...position);
    placement.values.splice(0, 3, ...position.slice(0, 3));
    placement.hasPosition = true;
  };
  listener.setOrientation = (...orientation) => {
    setOrientation(...orientation);
    placement.values.splice(3, 6, ...orientation.slice(0, 6));
  };
  recorded.set(listener, placement);
  return placement;
}
