/** The colours and the drawing functions that the painters of the timeline canvas share. */
import type { DocumentState } from '../document/document-state.js';
import type { Recordings } from '../sound/recordings.js';
import type { View } from './zoom-and-scroll.js';

/** What is needed to paint one frame. */
export interface Painting {
  readonly ctx: CanvasRenderingContext2D;
  readonly state: DocumentState;
  readonly view: View;
  readonly recordings: Recordings;
  readonly selection: ReadonlySet<number>;
  readonly width: number;
}

export const COLOURS = {
  background: '#15171c',
  ruler: '#1c1f26',
  currentLane: '#1f2531',
  line: '#272b34',
  tick: '#4a5160',
  text: '#dfe3ea',
  hint: '#727a89',
  faint: '#949cab',
  selected: '#ffffff',
  loop: '#5aa9ff',
  error: '#ff7b72',
};

export function fillRect(
  ctx: Painting['ctx'],
  colour: string,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  ctx.fillStyle = colour;
  ctx.fillRect(x, y, width, height);
}

/** Draws as much of a text as fits in `room` pixels. */
export function fillText(ctx: Painting['ctx'], colour: string, text: string, x: number, y: number, room: number): void {
  if (room < 14 || text === '') return;
  // No letter is narrower than 2 pixels.
  let shown = text.slice(0, room / 2);
  const { width } = ctx.measureText(shown);
  if (width > room) shown = `${shown.slice(0, Math.max(0, (shown.length * (room - 10)) / width))}…`;
  ctx.fillStyle = colour;
  ctx.fillText(shown, x, y, room);
}

export function diamond(path: CanvasPath, x: number, y: number, size: number): void {
  path.moveTo(x, y - size);
  path.lineTo(x + size, y);
  path.lineTo(x, y + size);
  path.lineTo(x - size, y);
}
