import { element } from '../ui/element.js';
import type { Spectrum } from './spectrum.js';

const SECONDS_SHOWN = 10;
/** A longer frame, as after a pause or in a hidden tab, scrolls no further than this. */
const LONGEST_STEP_SECONDS = 0.1;
const LOWEST_HZ = 30;
const HIGHEST_HZ = 20000;
const LABELLED_HZ = [50, 100, 200, 500, 1000, 2000, 5000, 10000];
const QUIETEST_DB = -100;
const LOUDEST_DB = -25;
/** From quiet to loud, through the colours of the page. */
const HEAT = ['#000000', '#15103a', '#45239a', '#b03f9c', '#ff7a52', '#ffb62e', '#fff6dc'];
const SHADES = 256;

/** The frequency at a share of the height, from the top. */
const hertzAt = (depth: number): number => HIGHEST_HZ * (LOWEST_HZ / HIGHEST_HZ) ** depth;

/** One RGBA pixel for each shade. */
function createPalette(): Uint32Array {
  const pen = Object.assign(document.createElement('canvas'), { width: SHADES, height: 1 }).getContext('2d')!;
  const gradient = pen.createLinearGradient(0, 0, SHADES, 0);
  HEAT.forEach((colour, index) => gradient.addColorStop(index / (HEAT.length - 1), colour));
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, SHADES, 1);
  return new Uint32Array(pen.getImageData(0, 0, SHADES, 1).data.buffer);
}

function frequencyLabel(hertz: number): HTMLElement {
  const label = document.createElement('span');
  label.textContent = hertz < 1000 ? `${hertz} Hz` : `${hertz / 1000} kHz`;
  label.style.top = `${(100 * Math.log(hertz / HIGHEST_HZ)) / Math.log(LOWEST_HZ / HIGHEST_HZ)}%`;
  return label;
}

/** The last ten seconds of sound, newest on the right, with a label where each change was made. */
export class Spectrogram {
  readonly #canvas = element('spectrogram') as HTMLCanvasElement;
  readonly #pen = this.#canvas.getContext('2d', { alpha: false })!;
  readonly #palette = createPalette();
  /** The level of each row in the newest column, from 0 to 1. */
  readonly #levels = new Float32Array(this.#canvas.height);
  /** Each label, with the columns that it has scrolled. */
  readonly #changes = new Map<HTMLElement, number>();
  #columnsDue = 0;
  #lastMs = 0;

  constructor(private readonly spectrum: Spectrum) {
    element('frequencies').append(...LABELLED_HZ.map(frequencyLabel));
  }

  /** Labels what is heard from now on. */
  mark(text: string): void {
    for (const [label, columns] of this.#changes) if (columns === 0) this.#forget(label);
    const label = Object.assign(document.createElement('span'), { textContent: text });
    element('changes').append(label);
    this.#changes.set(label, 0);
  }

  draw(nowMs: number): void {
    const { width, height } = this.#canvas;
    this.#columnsDue += (Math.min(LONGEST_STEP_SECONDS, (nowMs - this.#lastMs) / 1000) * width) / SECONDS_SHOWN;
    this.#lastMs = nowMs;
    const columns = Math.floor(this.#columnsDue);
    if (columns < 1) return;
    this.#columnsDue -= columns;

    const strip = new ImageData(columns, height);
    const pixels = new Uint32Array(strip.data.buffer);
    this.#levels.forEach((before, row) => {
      const level = (this.#levels[row] = this.#levelBetween(hertzAt((row + 1) / height), hertzAt(row / height)));
      for (let column = 0; column < columns; column++) {
        const shade = Math.round((before + ((level - before) * (column + 1)) / columns) * (SHADES - 1));
        pixels[row * columns + column] = this.#palette[shade]!;
      }
    });
    this.#pen.drawImage(this.#canvas, -columns, 0);
    this.#pen.putImageData(strip, width - columns, 0);

    for (const [label, scrolled] of this.#changes) {
      this.#changes.set(label, scrolled + columns);
      label.style.translate = `${(-100 * (scrolled + columns)) / width}cqw`;
      if (scrolled > width) this.#forget(label);
    }
  }

  /** A low row lies between two bins, and a high one spans many. */
  #levelBetween(lowHz: number, highHz: number): number {
    const { bins, binHz } = this.spectrum;
    const dbOf = (bin: number): number => Math.max(QUIETEST_DB, bins[bin] ?? QUIETEST_DB);
    const first = Math.floor(lowHz / binHz);
    let db = dbOf(first) + (dbOf(first + 1) - dbOf(first)) * (lowHz / binHz - first);
    for (let bin = first + 1; bin < highHz / binHz; bin++) db = Math.max(db, dbOf(bin));
    return Math.min(1, (db - QUIETEST_DB) / (LOUDEST_DB - QUIETEST_DB));
  }

  #forget(label: HTMLElement): void {
    label.remove();
    this.#changes.delete(label);
  }
}
