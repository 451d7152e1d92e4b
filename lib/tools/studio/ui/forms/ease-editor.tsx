import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type BezierPoints, createEase, type DocumentPath, EASE_NAMES } from '../../../../core/index.js';
import { textIn } from '../../document/lane.js';
import type { Gesture } from '../../editor.js';
import { clamp } from '../../timeline/layout.js';
import { useSession } from '../contexts.js';
import { type Commit, ValueInput } from './inputs.js';
import type { InspectorSubject } from './inspector-subject.js';
import { undoLabelOf } from './set-form-field.js';

interface EaseProps {
  readonly id: string;
  readonly subject: InspectorSubject;
  readonly path: DocumentPath;
  readonly value: unknown;
  readonly onCommit: Commit<unknown>;
}

/** Where the unit square lies in the graph. There is room around it for a curve that overshoots. */
const BOX = { left: 14, right: 166, bottom: 92, top: 28, width: 180, height: 120 };
const SAMPLES = 76;
const CUSTOM = 'Bezier';

const xOf = (share: number): number => BOX.left + share * (BOX.right - BOX.left);
const yOf = (share: number): number => BOX.bottom + share * (BOX.top - BOX.bottom);
const round = (value: number): number => Number(value.toFixed(2));

/** A list of the named eases, over a graph of the curve. Dragging a handle turns any ease into a Bezier curve. */
export function EaseEditor({ id, subject, path, value, onCommit }: EaseProps): JSX.Element {
  const { editor } = useSession();
  const graph = useRef<SVGSVGElement>(null);
  const drag = useRef<{ handle: number; points: BezierPoints; gesture: Gesture }>(undefined);
  const endDrag = (): void => {
    drag.current?.gesture.finish();
    drag.current = undefined;
  };
  // A key press may change the selection during a drag, and a removed element gets no more pointer events.
  useLayoutEffect(() => endDrag, []);
  const fallback = subject.ease ?? 'linear';
  const isBezier = Array.isArray(value) && value.length === 4 && value.every(Number.isFinite);
  const bezier = isBezier ? (value as unknown as BezierPoints) : undefined;
  const ease = createEase(bezier ?? EASE_NAMES.find((name) => name === value) ?? fallback);
  const points = bezier ?? nearestBezier(ease);
  const curve = Array.from({ length: SAMPLES + 1 }, (_, step) => `${xOf(step / SAMPLES)},${yOf(ease(step / SAMPLES))}`);

  const move = ({ clientX, clientY }: PointerEvent): void => {
    if (!drag.current) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(graph.current!.getScreenCTM()!.inverse());
    const across = clamp((x - BOX.left) / (BOX.right - BOX.left), 0, 1);
    const up = (clamp(y, 0, BOX.height) - BOX.bottom) / (BOX.top - BOX.bottom);
    const next = [...drag.current.points];
    next.splice(2 * drag.current.handle, 2, round(across), round(up));
    drag.current.gesture.update((state) => subject.set(state, path, next));
  };
  const choose = (name: string): void => void onCommit(name === CUSTOM ? [...points] : name || undefined);
  return (
    <div class="ease">
      <select
        id={id}
        aria-label="Ease"
        value={isBezier ? CUSTOM : textIn(value)}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        <option value="">default ({fallback})</option>
        {[CUSTOM, ...EASE_NAMES].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <svg
        ref={graph}
        viewBox={`0 0 ${BOX.width} ${BOX.height}`}
        aria-hidden="true"
        onPointerMove={move}
        onLostPointerCapture={endDrag}
      >
        <rect x={BOX.left} y={BOX.top} width={BOX.right - BOX.left} height={BOX.bottom - BOX.top} />
        <polyline points={curve.join(' ')} />
        {[0, 1].map((handle) => {
          const [x, y] = [xOf(points[2 * handle]!), yOf(points[2 * handle + 1]!)];
          const grab = ({ pointerId }: PointerEvent): void => {
            graph.current!.setPointerCapture(pointerId);
            drag.current = { handle, points, gesture: editor.begin(undoLabelOf(path)) };
          };
          return (
            <g key={handle} class={isBezier ? '' : 'faded'}>
              <line x1={xOf(handle)} y1={yOf(handle)} x2={x} y2={y} />
              <circle cx={x} cy={y} r={5} onPointerDown={grab} />
            </g>
          );
        })}
      </svg>
      {isBezier && <ValueInput id={`${id}-points`} label="Bezier" value={value} onCommit={onCommit} />}
    </div>
  );
}

/** The Bezier curve that has the same values as an ease at one third and at two thirds. */
function nearestBezier(ease: (progress: number) => number): BezierPoints {
  const [first, second] = [27 * ease(1 / 3) - 1, 27 * ease(2 / 3) - 8];
  const within = (y: number): number => round(clamp(y, -0.4, 1.4));
  return [0.33, within((2 * first - second) / 18), 0.67, within((2 * second - first) / 18)];
}
