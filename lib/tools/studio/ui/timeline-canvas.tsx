import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { addDilationKey, addToLane, zoomToFit } from '../commands/handlers.js';
import { commandFor, COMMANDS } from '../commands/keyboard-shortcuts.js';
import type { Session } from '../session.js';
import { cursorAt, pan, startDrag } from '../timeline/start-drag.js';
import { hitAt } from '../timeline/hit-test.js';
import { clamp, RULER_HEIGHT, speedAtY } from '../timeline/layout.js';
import { paintTimeline } from '../timeline/paint-timeline.js';
import { type Drag, pointerOf } from '../timeline/pointer.js';
import { timeUnder } from '../timeline/snapping.js';
import { useSession } from './contexts.js';
import { WaitButtons } from './wait-buttons.js';

/** A mouse wheel that counts in lines moves this many pixels for each line. */
const LINE_PIXELS = 16;
const MIDDLE_BUTTON = 1;

/** The rulers and the lanes, on one canvas. Its `data-` attributes tell a test where each story time is drawn. */
export function TimelineCanvas(): JSX.Element {
  const session = useSession();
  const { view, player, editor } = session;
  const canvas = useRef<HTMLCanvasElement>(null);
  const playheadStyle = useComputed(() => `transform: translateX(${Math.round(view.x(player.time.value))}px)`);
  const drag = useRef<Drag>(undefined);
  useLayoutEffect(() => keepPainted(session, canvas.current!, () => !!drag.current), []);

  const endDrag = (isKept: boolean): void => {
    drag.current?.end?.(isKept);
    drag.current = undefined;
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button > MIDDLE_BUTTON || drag.current) return;
    // Moving the focus commits any text that is typed in a field. That must happen before the selection changes.
    canvas.current!.focus();
    canvas.current!.setPointerCapture(event.pointerId);
    drag.current = (event.button === MIDDLE_BUTTON ? pan : startDrag)(session, pointerOf(event));
  };
  const onPointerMove = (event: PointerEvent): void => {
    const pointer = pointerOf(event);
    if (!drag.current) return void (canvas.current!.style.cursor = cursorAt(session, pointer));
    const outside = pointer.x - clamp(pointer.x, 0, view.width.value);
    if (event.buttons === 1) view.panBy(clamp(outside, -40, 40));
    drag.current.move(pointer);
  };
  const onDblClick = (event: MouseEvent): void => {
    const pointer = pointerOf(event);
    const lane = view.laneAt(pointer.y);
    if (hitAt(session, pointer) && lane?.type !== 'camera') session.focus('inspector');
    else if (lane?.isDilation) addDilationKey(session, timeUnder(session, pointer), speedAtY(pointer.y));
    else if (lane) addToLane(session, timeUnder(session, pointer));
  };
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const pixels = event.deltaMode === 0 ? 1 : LINE_PIXELS;
    const [across, down] = [event.deltaX * pixels, event.deltaY * pixels];
    const { x, y } = pointerOf(event);
    if (event.ctrlKey || event.metaKey || event.altKey || (y < RULER_HEIGHT && across === 0 && !event.shiftKey))
      view.zoom(2 ** (-clamp(down, -60, 60) / 150), Math.max(0, view.timeAt(x)));
    else if (event.shiftKey) view.panBy(across + down);
    else {
      view.panBy(across);
      view.scrollTo(view.scrollTop.value + down);
    }
  };
  // During a drag, Space still plays, Save ends the drag first, and Escape cancels it. No other command runs.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!drag.current || event.key === ' ') return;
    const command = commandFor(event);
    if (command === COMMANDS.save) endDrag(true);
    else event.stopPropagation();
    if (command && command !== COMMANDS.save) event.preventDefault();
    if (event.key === 'Escape') endDrag(false);
  };

  return (
    <div class="lanes">
      <canvas
        ref={canvas}
        id="timeline"
        tabIndex={0}
        role="application"
        aria-label="Timeline. Press the question mark for its keys."
        data-duration={useComputed(() => editor.state.value.timeline.duration)}
        data-scale={view.scale}
        data-origin={useComputed(() => view.x(0))}
        {...{ onPointerDown, onPointerMove, onDblClick, onWheel, onKeyDown }}
        onPointerUp={() => endDrag(true)}
        onLostPointerCapture={() => endDrag(true)}
        onPointerCancel={() => endDrag(false)}
      />
      <div class="playhead" style={playheadStyle} />
      <WaitButtons />
    </div>
  );
}

/**
 * Repaints after changes, at most once a frame, and keeps the playhead and the current lane in view. Returns a function
 * that stops all this.
 */
function keepPainted(session: Session, canvas: HTMLCanvasElement, isDragging: () => boolean): () => void {
  const { view, player, editor, recordings } = session;
  let frame: number | undefined;
  const paint = (): void => {
    frame = undefined;
    paintTimeline(canvas, session);
  };
  const repaint = (): void => void (frame ??= requestAnimationFrame(paint));
  let isFitted = false;
  const resize = new ResizeObserver(() => {
    view.width.value = canvas.clientWidth;
    view.height.value = canvas.clientHeight;
    if (!isFitted && canvas.clientWidth > 0) zoomToFit(session);
    isFitted ||= canvas.clientWidth > 0;
    paint();
  });
  resize.observe(canvas);
  const mayMove = (): boolean => isFitted && !isDragging();
  let lastDuration = editor.state.value.timeline.duration;
  const { start, scale, scrollTop, unit, snapLine, marquee } = view;
  const shown = [editor.state, editor.selection, editor.laneId, player.range, player.loops, recordings.waveformVersion];
  const stops = [
    ...[...shown, start, scale, scrollTop, unit, snapLine, marquee].map((each) => each.subscribe(repaint)),
    player.time.subscribe((time) => mayMove() && view.revealTime(time)),
    editor.lane.subscribe((lane) => mayMove() && view.revealLane(lane)),
    // Zoom to fit when the timeline first gets its length: after its files load, or after the first file is dropped.
    editor.state.subscribe(({ timeline: { duration } }) => {
      const isFirstLength = duration !== lastDuration && (editor.past.value.length === 0 || lastDuration === 0);
      if (isFirstLength && mayMove() && duration > view.span) view.fit(0, duration);
      lastDuration = duration;
    }),
  ];
  return () => {
    resize.disconnect();
    if (frame !== undefined) cancelAnimationFrame(frame);
    for (const stop of stops) stop();
  };
}
