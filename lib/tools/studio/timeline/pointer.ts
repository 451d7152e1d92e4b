/** The pointer on the timeline canvas, in CSS pixels from the top left corner. */
export interface Pointer {
  readonly x: number;
  readonly y: number;
  /** Whether Shift, Ctrl or Command is held, which adds to the selection. */
  readonly adds: boolean;
  /** Whether Alt is held, which turns snapping off. */
  readonly noSnap: boolean;
}

export interface Drag {
  move(to: Pointer): void;
  /** `isKept` is false if the drag was cancelled. */
  end?(isKept: boolean): void;
}

/** A press that moves by fewer pixels is a click. */
export const DRAG_THRESHOLD = 3;

export function pointerOf({ target, clientX, clientY, shiftKey, ctrlKey, metaKey, altKey }: MouseEvent): Pointer {
  const { left, top } = (target as Element).getBoundingClientRect();
  return { x: clientX - left, y: clientY - top, adds: shiftKey || ctrlKey || metaKey, noSnap: altKey };
}
