import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type BezierPoints, createEase, EASE_NAMES, type EaseName } from '../../../../core/index.js';
import { type Commit, ValueInput } from './inputs.js';

interface EaseProps {
  readonly id: string;
  readonly value: unknown;
  /** What it is when the document names none. */
  readonly fallback: EaseName;
  readonly onCommit: Commit<unknown>;
  /** Starts a drag, and gives what takes its values and what ends it. */
  readonly onDrag: () => { readonly set: (value: unknown) => void; readonly end: () => void };
}

/** The unit square lies inside the picture, with room for a curve that overshoots. */
const BOX = { left: 14, right: 166, bottom: 92, top: 28, width: 180, height: 120 };
const SAMPLES = 76;
const CUSTOM = 'Bezier';

const xOf = (share: number): number => BOX.left + share * (BOX.right - BOX.left);
const yOf = (share: number): number => BOX.bottom + share * (BOX.top - BOX.bottom);
const round = (value: number): number => Number(value.toFixed(2));

/** A list of the named eases, over their curve. To drag a handle of any makes it a Bezier. */
export function EaseEditor({ id, value, fallback, onCommit, onDrag }: EaseProps): JSX.Element {
  const picture = useRef<SVGSVGElement>(null);
  const drag = useRef<{ readonly handle: number; readonly points: BezierPoints } & ReturnType<typeof onDrag>>(
    undefined,
  );
  const endDrag = (): void => {
    drag.current?.end();
    drag.current = undefined;
  };
  // A key may change the selection during a drag, and a picture that has gone is told nothing of the pointer.
  useLayoutEffect(() => endDrag, []);
  const isBezier = Array.isArray(value) && value.length === 4 && value.every(Number.isFinite);
  const ease = createEase(
    isBezier ? (value as unknown as BezierPoints) : (EASE_NAMES.find((name) => name === value) ?? fallback),
  );
  const points = isBezier ? (value as unknown as BezierPoints) : nearestBezier(ease);
  const curve = Array.from(
    { length: SAMPLES + 1 },
    (_, index) => `${xOf(index / SAMPLES)},${yOf(ease(index / SAMPLES))}`,
  );

  const move = ({ clientX, clientY }: PointerEvent): void => {
    if (!drag.current) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.current!.getScreenCTM()!.inverse());
    const across = Math.min(1, Math.max(0, (x - BOX.left) / (BOX.right - BOX.left)));
    const up = (Math.min(BOX.height, Math.max(0, y)) - BOX.bottom) / (BOX.top - BOX.bottom);
    const next = [...drag.current.points];
    next.splice(2 * drag.current.handle, 2, round(across), round(up));
    drag.current.set(next);
  };
  const choose = (name: string): void => void onCommit(name === CUSTOM ? [...points] : name || undefined);
  return (
    <div class="ease">
      <select
        id={id}
        aria-label="Ease"
        value={isBezier ? CUSTOM : typeof value === 'string' ? value : ''}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        <option value="">default ({fallback})</option>
        {[CUSTOM, ...EASE_NAMES].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <svg
        ref={picture}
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
            picture.current!.setPointerCapture(pointerId);
            drag.current = { handle, points, ...onDrag() };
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

/** The cubic that agrees with an ease at a third and at two thirds of the way. */
function nearestBezier(ease: (progress: number) => number): BezierPoints {
  const [first, second] = [27 * ease(1 / 3) - 1, 27 * ease(2 / 3) - 8];
  const within = (y: number): number => round(Math.max(-0.4, Math.min(1.4, y)));
  return [0.33, within((2 * first - second) / 18), 0.67, within((2 * second - first) / 18)];
}
