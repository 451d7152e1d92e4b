import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Props } from './props.js';

export function Scrollbar({ session: { view, editor } }: Props): JSX.Element {
  const bar = useRef<HTMLDivElement>(null);
  const grip = useRef<{ x: number; start: number; perPixel: number }>(undefined);
  const total = useComputed(() => Math.max(1.1 * editor.edition.value.timeline.duration, view.start.value + view.span));
  const thumb = useRef<HTMLDivElement>(null);
  const place = useComputed(() => [view.start.value, view.span].map((seconds) => `${(100 * seconds) / total.value}%`));
  useLayoutEffect(
    () => place.subscribe(([left, width]) => Object.assign(thumb.current!.style, { left, width })),
    [place],
  );
  return (
    <div
      ref={bar}
      class="scrollbar"
      onPointerDown={({ clientX, pointerId, target, offsetX }) => {
        const perPixel = total.value / bar.current!.clientWidth;
        if (target === bar.current) view.panTo(offsetX * perPixel - view.span / 2);
        bar.current!.setPointerCapture(pointerId);
        grip.current = { x: clientX, start: view.start.value, perPixel };
      }}
      onPointerMove={({ clientX }) =>
        grip.current && view.panTo(grip.current.start + (clientX - grip.current.x) * grip.current.perPixel)
      }
      onLostPointerCapture={() => (grip.current = undefined)}
    >
      <div ref={thumb} />
    </div>
  );
}
