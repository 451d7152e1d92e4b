import type { BezierPoints } from '../../core/index.js';
import { roundTime } from '../importer.js';
import { cubic } from './interpolation.js';

export interface Point {
  readonly at: number;
  readonly value: readonly number[];
}

interface Piece {
  readonly from: Point;
  readonly to: Point;
  readonly ease: BezierPoints | undefined;
  readonly fits: boolean;
}

export interface Fit {
  /** The keys from the first point up to, but not including, the last. */
  readonly keys: readonly (Point & { readonly ease: BezierPoints | undefined })[];
  /** Whether the keys stay within the tolerance everywhere but at jumps. */
  readonly isClose: boolean;
}

/** The limit on the pieces between two keyframes. A fade between two colours needs about 25. */
const MOST_PIECES = 256;
/** A piece of this many seconds that still does not fit has a jump in it. */
const SHORTEST_PIECE = 4e-6;
/**
 * A piece is compared with the curve at these fractions of its length. They are denser near the ends, where a blended
 * colour may leave the sRGB range.
 */
const PROBES = Array.from({ length: 23 }, (_, index) => (1 - Math.cos((Math.PI * (index + 1)) / 24)) / 2);
/** With these x values, an ease is a plain cubic in time. They are rounded so that the document is readable. */
const [THIRD, TWO_THIRDS] = [0.3333, 0.6667];

/** Finds keys that follow `valueAt` between two points within `tolerance`, by halving each piece that does not fit. */
export function fitKeys(valueAt: (time: number) => number[], first: Point, last: Point, tolerance: number): Fit {
  const places = Math.min(100, Math.max(0, Math.ceil(-Math.log10(tolerance)) + 1));
  const isOpen = ({ from, to, fits }: Piece): boolean => !fits && to.at - from.at > SHORTEST_PIECE;
  let pieces = [fitPiece(valueAt, first, last, tolerance)];
  while (pieces.some(isOpen) && pieces.length + pieces.filter(isOpen).length <= MOST_PIECES) {
    pieces = pieces.flatMap((piece) => {
      if (!isOpen(piece)) return piece;
      const at = roundTime((piece.from.at + piece.to.at) / 2);
      const middle = { at, value: valueAt(at).map((part) => Number(part.toFixed(places))) };
      return [fitPiece(valueAt, piece.from, middle, tolerance), fitPiece(valueAt, middle, piece.to, tolerance)];
    });
  }
  return { keys: pieces.map(({ from, ease }) => ({ ...from, ease })), isClose: !pieces.some(isOpen) };
}

/** Tries a straight line, and then the ease that meets the curve at a third and at two thirds of the way. */
function fitPiece(valueAt: (time: number) => number[], from: Point, to: Point, tolerance: number): Piece {
  const change = from.value.map((start, index) => to.value[index]! - start);
  const offsetAt = (progress: number): number[] =>
    valueAt(from.at + (to.at - from.at) * progress).map((part, index) => part - from.value[index]!);
  const fitsWith = (ease: (progress: number) => number): boolean =>
    PROBES.every((progress) => {
      const share = ease(progress);
      return offsetAt(progress).every((offset, index) => Math.abs(offset - change[index]! * share) <= tolerance);
    });
  if (fitsWith((progress) => progress)) return { from, to, ease: undefined, fits: true };

  const shareAt = (progress: number): number => dot(offsetAt(progress), change) / dot(change, change);
  const [early, late] = [shareAt(1 / 3), shareAt(2 / 3)];
  const y1 = Number((3 * early - 1.5 * late + 1 / 3).toFixed(4));
  const y2 = Number((3 * late - 1.5 * early - 5 / 6).toFixed(4));
  const fits = fitsWith((progress) => cubic(progress, y1, y2));
  return { from, to, ease: fits ? [THIRD, y1, TWO_THIRDS, y2] : undefined, fits };
}

function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, part, index) => sum + part * b[index]!, 0);
}
