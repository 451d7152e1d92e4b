import { directionOf } from '../../../adapters/subtitles/text-direction.js';
import { overlaysOf } from '../../../adapters/subtitles/overlay-registry.js';
import { type Line, speedText } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';
import { GRADE_COLOURS, gradeOf } from '../drift-limits.js';
import { checkRange } from '../check-option-range.js';
import type { TraceFrame } from '../trace/trace-types.js';
import { DRIVER_GRADES, MODES, signedMs, timecodeOf } from '../display-text.js';

/** Which picture to record, and how. All are optional. */
export interface VideoOptions {
  /** The game's canvas. By default, the largest on the page. */
  readonly canvas?: HTMLCanvasElement;
  /** The height of the video, in pixels. Its width follows the canvas's shape. */
  readonly height?: number;
  /**
   * Whether to draw the subtitles into the picture, or a function that says so for each frame. By default they are
   * drawn as `showSubtitles` shows them, and always on a page that does not use that function.
   */
  readonly subtitles?: boolean | (() => boolean);
}

const LETTERS_TO_A_ROW = 46;
const MOST_ROWS = 8;

/** Returns the canvas in the options, or else the largest on the page. Throws if there is none. */
function findCanvas({ canvas }: VideoOptions): HTMLCanvasElement {
  if (typeof document === 'undefined')
    throw new Error('A video needs a page. From Node, use twopop ab or twopop video.');
  const area = ({ clientWidth, clientHeight }: HTMLElement): number => clientWidth * clientHeight;
  const found = canvas ?? Array.from(document.querySelectorAll('canvas')).sort((a, b) => area(b) - area(a))[0];
  if (typeof found?.getContext !== 'function')
    throw new Error('There is no canvas to record. Pass the game\'s as the option "canvas".');
  return found;
}

/** Whether an element is shown. A page may hide it with `hidden`, with CSS on it or a parent, or by removing it. */
function isVisible(element: HTMLElement): boolean {
  if (!('checkVisibility' in (element as object))) return element.getClientRects().length > 0;
  return element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
}

/** The canvas that is encoded: a copy of the game's picture, with subtitles and labels drawn over it. */
export class VideoCanvas {
  readonly canvas: HTMLCanvasElement;
  /** The game's canvas. */
  readonly source: HTMLCanvasElement;
  readonly #ctx: CanvasRenderingContext2D;

  /** Unless the options give a height, the video has the height of the game's canvas, up to `maxHeight`. */
  constructor(
    private readonly director: Director,
    private readonly options: VideoOptions,
    maxHeight: number,
  ) {
    const source = (this.source = findCanvas(options));
    if (source.width === 0 || source.height === 0)
      throw new Error('The canvas has no size yet. Record once the game has drawn to it.');
    const height =
      options.height === undefined
        ? Math.min(maxHeight, source.height)
        : checkRange('height', options.height, 16, 4320, 'pixels');
    // Sizes must be even, because encoders store colour for blocks of 2×2 pixels.
    const even = (pixels: number): number => 2 * Math.max(1, Math.round(pixels / 2));
    const size = { width: even((height * source.width) / source.height), height: even(height) };
    this.canvas = Object.assign(document.createElement('canvas'), size);
    this.#ctx = this.canvas.getContext('2d', { alpha: false })!;
  }

  /** Copies the game's picture and draws the subtitles. A canvas that has changed its shape is scaled to fit. */
  draw(): void {
    const lines = this.director.subtitles;
    const { width, height } = this.canvas;
    const [ctx, source] = [this.#ctx, this.source];
    ctx.fillStyle = '#000';
    ctx.fillRect(0, 0, width, height);
    if (source.width > 0 && source.height > 0) {
      const scale = Math.min(width / source.width, height / source.height);
      const [across, down] = [Math.round(source.width * scale), Math.round(source.height * scale)];
      ctx.drawImage(source, (width - across) >> 1, (height - down) >> 1, across, down);
    }
    const style = lines.length > 0 ? this.#subtitleStyle() : undefined;
    if (style) this.#drawSubtitles(lines.map((line) => ({ ...line, speakerName: style.nameOf(line) })));
  }

  /** Draws a frame's mode, timecode and drift in a bar at the top of the picture. */
  label({ driver, driftMs, dilation, state, pictureTime }: TraceFrame): void {
    const { width, height } = this.canvas;
    const ctx = this.#ctx;
    const em = Math.round(Math.min(height / 22, width / 32));
    ctx.fillStyle = 'rgb(0 0 0 / 0.8)';
    ctx.fillRect(0, 0, width, 1.6 * em);
    ctx.font = `bold ${em}px ui-monospace, monospace`;
    ctx.textBaseline = 'middle';
    const write = (text: string, colour: string, align: CanvasTextAlign, x: number): void => {
      ctx.fillStyle = colour;
      ctx.textAlign = align;
      ctx.fillText(text, x, 0.85 * em);
    };
    const note = state === 'playing' ? (dilation === 1 ? '' : speedText(1 / dilation)) : state;
    write(`${MODES[driver]} ${note}`, GRADE_COLOURS[DRIVER_GRADES[driver]], 'left', em / 2);
    write(timecodeOf(pictureTime, this.director.timeline), '#fff', 'center', width / 2);
    const colour = driftMs === undefined ? '#fff' : GRADE_COLOURS[gradeOf(driftMs)];
    write(`drift ${signedMs(driftMs)}`, colour, 'right', width - em / 2);
  }

  /** How to draw the subtitles, or undefined while they are off. */
  #subtitleStyle(): { readonly nameOf: (line: Line) => string | undefined } | undefined {
    const { subtitles } = this.options;
    const overlays = overlaysOf(this.director);
    const visible = overlays?.find(({ element }) => isVisible(element));
    const isOn = (typeof subtitles === 'function' ? subtitles() : subtitles) ?? (!overlays || visible !== undefined);
    return isOn ? (visible ?? overlays?.at(-1) ?? { nameOf: (line) => line.speakerName }) : undefined;
  }

  #drawSubtitles(lines: readonly Line[]): void {
    const { width, height } = this.canvas;
    const ctx = this.#ctx;
    const em = Math.round(Math.min(0.05 * height, 0.036 * width));
    ctx.font = `${em}px system-ui, sans-serif`;
    ctx.textAlign = 'center';
    ctx.textBaseline = 'middle';
    const widest = Math.min(0.9 * width, (LETTERS_TO_A_ROW * em * 2) / 3);
    const rows = lines.flatMap((line) => this.#wrap(line, widest)).slice(0, MOST_ROWS);
    const rowHeight = Math.round(1.4 * em);
    rows.forEach(({ text, direction }, index) => {
      const top = Math.round(0.93 * height) - (rows.length - index) * rowHeight;
      const across = Math.min(widest, ctx.measureText(text).width) + em;
      ctx.fillStyle = 'rgb(0 0 0 / 0.75)';
      ctx.fillRect((width - across) / 2, top, across, rowHeight);
      ctx.fillStyle = '#fff';
      ctx.direction = direction;
      ctx.fillText(text, width / 2, top + rowHeight / 2, widest);
    });
    ctx.direction = 'ltr';
  }

  /** Breaks a line into rows between words. Japanese and Thai have no spaces, so `Intl.Segmenter` finds the words. */
  #wrap({ speakerName, text, language }: Line, widest: number): { text: string; direction: CanvasDirection }[] {
    const rows = [''];
    for (const { segment } of new Intl.Segmenter(undefined, { granularity: 'word' }).segment(
      speakerName === undefined ? text : `\u2068${speakerName}\u2069: ${text}`,
    )) {
      const longer = rows.at(-1)! + segment;
      const mayStartRow = /^[\p{L}\p{N}]/u.test(segment) && rows.at(-1) !== '';
      if (segment.includes('\n')) rows.push('');
      else if (mayStartRow && this.#ctx.measureText(longer).width > widest) rows.push(segment);
      else rows[rows.length - 1] = longer;
      if (rows.length > MOST_ROWS) break;
    }
    const direction = directionOf(language) === 'rtl' ? 'rtl' : 'ltr';
    return rows.flatMap((row) => (row.trim() === '' ? [] : { text: row.trim(), direction }));
  }
}
