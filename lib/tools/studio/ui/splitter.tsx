import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';

/** The share of the height that the timeline takes. */
export const SHARES = { first: 0.52, least: 0.25, most: 0.85 };
/** The status bar lies below the timeline. */
const BELOW_PIXELS = 28;

export function Splitter({ share }: { readonly share: Signal<number> }): JSX.Element {
  const set = (wanted: number): void => void (share.value = Math.min(SHARES.most, Math.max(SHARES.least, wanted)));
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label="Height of the timeline"
      aria-valuenow={Math.round(100 * share.value)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientY }) =>
        currentTarget.hasPointerCapture(pointerId) && set((innerHeight - BELOW_PIXELS - clientY) / innerHeight)
      }
      onKeyDown={(event) => {
        if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
        event.preventDefault();
        set(share.value + (event.key === 'ArrowUp' ? 0.04 : -0.04));
      }}
    />
  );
}
