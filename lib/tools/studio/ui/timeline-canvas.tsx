import { effect, useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { addSpeed, addTo } from '../actions.js';
import { commandFor, COMMANDS } from '../commands.js';
import type { Session } from '../session.js';
import { cursorAt, pan, startDrag } from '../timeline/drags.js';
import { speedAtY } from '../timeline/layout.js';
import { hitAt } from '../timeline/hit-test.js';
import { paintSheet } from '../timeline/paint-timeline.js';
import { type Drag, type Press, spotUnder } from '../timeline/pointer.js';
import { revealLane, rowAt, RULER, scrollTo } from '../sheet/rows.js';
import type { Props } from './props.js';

/** A wheel that counts in lines moves this many pixels for each. */
const LINE_PIXELS = 16;
const MIDDLE_BUTTON = 1;

export function pressOf(event: MouseEvent, canvas: Element): Press {
  const { left, top } = canvas.getBoundingClientRect();
  const { clientX, clientY, shiftKey, ctrlKey, metaKey, altKey } = event;
  return { x: clientX - left, y: clientY - top, adds: shiftKey || ctrlKey || metaKey, isFree: altKey };
}

/** The ruler and the lanes, on one canvas. */
export function Sheet({ session }: Props): JSX.Element {
  const { view, player, editor } = session;
  const canvas = useRef<HTMLCanvasElement>(null);
  const playhead = useRef<HTMLDivElement>(null);
  const drag = useRef<Drag>(undefined);
  useLayoutEffect(
    () => keepDrawn(session, canvas.current!, playhead.current!, () => drag.current !== undefined),
    [session],
  );

  const at = (event: MouseEvent): Press => pressOf(event, canvas.current!);
  const end = (isKept: boolean): void => {
    drag.current?.end(isKept);
    drag.current = undefined;
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button > MIDDLE_BUTTON || drag.current) return;
    // A field that is being typed in belongs to what was selected until now.
    canvas.current!.focus();
    canvas.current!.setPointerCapture(event.pointerId);
    drag.current = (event.button === MIDDLE_BUTTON ? pan : startDrag)(session, at(event));
  };
  const onPointerMove = (event: PointerEvent): void => {
    const press = at(event);
    if (!drag.current) return void (canvas.current!.style.cursor = cursorAt(session, press));
    const beyond = Math.min(0, press.x) + Math.max(0, press.x - view.width.value);
    if (beyond !== 0 && event.buttons === 1)
      view.panTo(view.start.value + Math.max(-40, Math.min(40, beyond)) / view.scale.value);
    drag.current.move(press);
  };
  const onDblClick = (event: MouseEvent): void => {
    const press = at(event);
    const edition = editor.edition.value;
    const lane = rowAt(edition, view, press.y)?.lane;
    const hit = hitAt(edition, view, editor.selection.value, press);
    if (hit && lane?.type !== 'camera') session.focus('inspector');
    else if (lane === edition.dilation) addSpeed(session, spotUnder(session, press), speedAtY(press.y));
    else if (lane) addTo(session, spotUnder(session, press));
  };
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const [across, down] = [event.deltaX, event.deltaY].map(
      (delta) => delta * (event.deltaMode === 0 ? 1 : LINE_PIXELS),
    ) as [number, number];
    const { x, y } = at(event);
    if (event.ctrlKey || event.metaKey || event.altKey || (y < RULER && across === 0 && !event.shiftKey)) {
      view.zoom(2 ** (-Math.max(-60, Math.min(60, down)) / 150), Math.max(0, view.timeAt(x)));
      return;
    }
    view.panTo(view.start.value + (across + (event.shiftKey ? down : 0)) / view.scale.value);
    if (!event.shiftKey) scrollTo(editor.edition.value, view, view.scrollTop.value + down);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!drag.current || event.key === ' ') return;
    if (commandFor(event) === COMMANDS.save) {
      end(true);
      return;
    }
    event.stopPropagation();
    if (commandFor(event)) event.preventDefault();
    if (event.key === 'Escape') end(false);
  };

  return (
    <div class="sheet">
      <canvas
        ref={canvas}
        id="sheet"
        tabIndex={0}
        role="application"
        aria-label="Timeline. Press the question mark for its keys."
        data-start={view.start}
        data-scale={view.scale}
        data-origin={useComputed(() => view.x(0))}
        {...{ onPointerDown, onPointerMove, onDblClick, onWheel, onKeyDown }}
        onPointerUp={() => end(true)}
        onLostPointerCapture={() => end(true)}
        onPointerCancel={() => end(false)}
      />
      <div ref={playhead} class="playhead" />
      {player.wait.value && player.rate.value > 0 && (
        <button type="button" class="primary release" onClick={() => COMMANDS.release.run(session)}>
          Release <bdi>{player.wait.value.name}</bdi> (E)
        </button>
      )}
    </div>
  );
}

/** Paints at most once a frame, and keeps the playhead and the current lane in view. Gives what ends that. */
function keepDrawn(
  session: Session,
  canvas: HTMLCanvasElement,
  playhead: HTMLElement,
  isDragging: () => boolean,
): () => void {
  const { view, player, editor, recordings } = session;
  let frame: number | undefined;
  const paint = (): void => {
    frame = undefined;
    paintSheet(canvas, session);
  };
  const repaint = (): void => void (frame ??= requestAnimationFrame(paint));
  let isFitted = false;
  const resize = new ResizeObserver(() => {
    view.width.value = canvas.clientWidth;
    view.height.value = canvas.clientHeight;
    if (!isFitted && canvas.clientWidth > 0) COMMANDS.fit.run(session);
    isFitted ||= canvas.clientWidth > 0;
    paint();
  });
  resize.observe(canvas);
  let fittedFor = editor.edition.value.timeline.duration;
  const { start, scale, scrollTop, unit, snapped, marquee } = view;
  const shown = [editor.edition, editor.selection, editor.laneId, player.range, player.loops, recordings.drawn];
  const ends = [
    ...[...shown, start, scale, scrollTop, unit, snapped, marquee].map((each) => each.subscribe(repaint)),
    effect(() => void (playhead.style.transform = `translateX(${Math.round(view.x(player.time.value))}px)`)),
    player.time.subscribe((time) => !isDragging() && isFitted && view.reveal(time)),
    editor.lane.subscribe((lane) => isDragging() || !isFitted || revealLane(editor.edition.value, view, lane)),
    // The length is known only once the files have loaded, or the first has been dropped.
    editor.edition.subscribe(({ timeline: { duration } }) => {
      const isNews = editor.past.value.length === 0 || fittedFor === 0;
      if (isNews && isFitted && !isDragging() && duration > view.span && duration !== fittedFor) view.fit(0, duration);
      fittedFor = duration;
    }),
  ];
  return () => {
    resize.disconnect();
    if (frame !== undefined) cancelAnimationFrame(frame);
    for (const end of ends) end();
  };
}
