/** What the painters of the sheet share. */
import type { DocumentState } from '../document/document-state.js';
import type { Recordings } from '../sound/recordings.js';
import type { View } from './view.js';

export interface Painting {
  readonly pen: CanvasRenderingContext2D;
  readonly edition: DocumentState;
  readonly view: View;
  readonly recordings: Recordings;
  readonly selection: ReadonlySet<number>;
  readonly width: number;
}

export const INK = {
  sheet: '#15171c',
  ruler: '#1c1f26',
  current: '#1f2531',
  line: '#272b34',
  tick: '#4a5160',
  text: '#dfe3ea',
  hint: '#727a89',
  faint: '#949cab',
  selected: '#ffffff',
  range: '#5aa9ff',
  beyond: 'rgb(0 0 0 / 0.3)',
  fault: '#ff7b72',
};

const COLOURS = new Map(
  Object.entries({
    dilation: '#ffb454',
    audio: '#4cc38a',
    dialogue: '#4fb8d9',
    mouth: '#4fb8d9',
    property: '#a48bfa',
    animation: '#6c9cff',
    camera: '#f283b4',
    cue: '#f0d35a',
    marker: '#8fd06a',
    wait: '#ff8a65',
    note: '#d98cf0',
    rtpc: '#56cfc0',
  }),
);

export const FONT = '11px system-ui, sans-serif';

export function colourOf(type: string): string {
  return COLOURS.get(type) ?? '#a9b2c3';
}

/** Draws as much of a text as fits in `room`. */
export function write(pen: CanvasRenderingContext2D, text: string, x: number, y: number, room: number): void {
  if (room < 14 || text === '') return;
  // No letter is narrower than 2 pixels.
  let shown = text.slice(0, room / 2);
  const { width } = pen.measureText(shown);
  if (width > room) shown = `${shown.slice(0, Math.max(0, (shown.length * (room - 10)) / width))}…`;
  pen.fillText(shown, x, y, room);
}

export function diamond(pen: CanvasPath, x: number, y: number, size: number): void {
  pen.moveTo(x, y - size);
  pen.lineTo(x + size, y);
  pen.lineTo(x, y + size);
  pen.lineTo(x - size, y);
}
