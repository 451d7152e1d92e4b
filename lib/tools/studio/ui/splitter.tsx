import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';
import { clamp } from '../timeline/layout.js';

const STATUS_BAR_PIXELS = 28;

/** The bar that resizes the timeline. `share` is the timeline's share of the window's height. */
export function Splitter({ share }: { share: Signal<number> }): JSX.Element {
  const set = (wanted: number): void => void (share.value = clamp(wanted, 0.25, 0.85));
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label="Height of the timeline"
      aria-valuenow={Math.round(100 * share.value)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientY }) =>
        currentTarget.hasPointerCapture(pointerId) && set((innerHeight - STATUS_BAR_PIXELS - clientY) / innerHeight)
      }
      onKeyDown={(event) => {
        if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
        event.preventDefault();
        set(share.value + (event.key === 'ArrowUp' ? 0.04 : -0.04));
      }}
    />
  );
}
