import { MOST_CHANNELS, type Signal } from '../../../core/index.js';
import { createKernel } from './create-kernel.js';
import { allotter, FLOAT_BYTES, type Kernel, strideOf } from './kernel.js';

/** A value for each bin. */
interface Complex {
  readonly re: Float32Array;
  readonly im: Float32Array;
}

/** The strides of heap that the arrays below take, with some to spare. */
const STRIDES = 36;
/**
 * The window is a sine to this power. A Hann window (2) lets the notes of a chord leak into one another. Like it, this
 * one has side lobes a bin apart, so the skirt of a tone falls smoothly and makes no peaks of its own.
 */
const WINDOW_POWER = 3;

const shared = new Map<number, Spectra>();

/**
 * Windowed transforms of one size, and room to work on them. There is one for each size on a thread, so nothing in it
 * outlasts the call that put it there.
 */
export class Spectra {
  readonly bins: number;
  /** Of the window last analysed, summed over its channels. */
  readonly power: Float32Array;
  /** Of the first channel of the window last analysed. */
  readonly spectrum: Complex;
  /** Of the window last given to `measure`. */
  readonly otherPower: Float32Array;
  /** Of the two windows last compared: the first times the conjugate of the second, and the power of each. */
  readonly cross: Complex;
  readonly firstPower: Float32Array;
  readonly secondPower: Float32Array;
  /** What `synthesize` multiplies by. */
  readonly filter: Complex;

  readonly #kernel: Kernel;
  readonly #samples: Float32Array[];
  readonly #grain: Float32Array;
  /** Addresses in the heap. */
  readonly #at: Record<
    | 'window'
    | 'unwindow'
    | 'grain'
    | 'power'
    | 'otherPower'
    | 'cross'
    | 'firstPower'
    | 'secondPower'
    | 'filter'
    | 'second',
    number
  >;
  readonly #samplesAt: number[];
  readonly #analysedAt: number[];
  readonly #firstAt: number[];

  static of(size: number): Spectra {
    if (!shared.has(size)) shared.set(size, new Spectra(size));
    return shared.get(size)!;
  }

  /** `size` is a power of two, 32 or more. */
  constructor(
    readonly size: number,
    create = createKernel,
  ) {
    const stride = strideOf(size) * FLOAT_BYTES;
    const { kernel, heap, free } = create(size, STRIDES * stride);
    const take = allotter(free, stride);
    const perChannel = (): number[] => Array.from({ length: MOST_CHANNELS }, () => take(2));
    const bins = (this.bins = size / 2 + 1);
    const real = (address: number, length = bins): Float32Array => new Float32Array(heap, address, length);
    const complex = (address: number): Complex => ({ re: real(address), im: real(address + stride) });

    const at = (this.#at = {
      window: take(2),
      unwindow: take(1),
      grain: take(1),
      power: take(1),
      otherPower: take(1),
      cross: take(2),
      firstPower: take(1),
      secondPower: take(1),
      filter: take(2),
      second: take(2),
    });
    this.#kernel = kernel;
    this.#samplesAt = perChannel();
    this.#analysedAt = perChannel();
    this.#firstAt = perChannel();
    this.#samples = this.#samplesAt.map((address) => real(address, size));
    this.#grain = real(at.grain, size / 2);
    this.power = real(at.power);
    this.spectrum = complex(this.#analysedAt[0]!);
    this.otherPower = real(at.otherPower);
    this.cross = complex(at.cross);
    this.firstPower = real(at.firstPower);
    this.secondPower = real(at.secondPower);
    this.filter = complex(at.filter);

    const window = real(at.window, size);
    const unwindow = real(at.unwindow, size / 2);
    for (let i = 0; i < size; i++) window[i] = Math.sin((Math.PI * i) / size) ** WINDOW_POWER;
    for (let i = 0; i < size / 2; i++) unwindow[i] = 1 / (size * window[size / 4 + i]!);
  }

  /** Whether `power` is 0 in every bin. */
  get isSilent(): boolean {
    const { power } = this;
    for (let bin = 0; bin < power.length; bin++) if (power[bin] !== 0) return false;
    return true;
  }

  /** Transforms the window centred on a frame, for `synthesize`, and gives its `power`, or `adds` to that. */
  analyse(signal: Signal, centre: number, adds = false): void {
    if (!adds) this.power.fill(0);
    this.#transform(signal, centre, this.#analysedAt, this.#at.power);
  }

  /** Gives the `otherPower` of the window centred on a frame, or `adds` to that. */
  measure(signal: Signal, centre: number, adds: boolean): void {
    if (!adds) this.otherPower.fill(0);
    this.#transform(signal, centre, this.#firstAt, this.#at.otherPower);
  }

  /** Gives the `cross` spectrum and the powers of the windows centred on two frames. */
  compare(signal: Signal, first: number, second: number): void {
    const at = this.#at;
    this.firstPower.fill(0);
    this.#transform(signal, first, this.#firstAt, at.firstPower);
    signal.read(second - (this.size >> 1), this.size, this.#samples, 0);
    this.secondPower.fill(0);
    this.cross.re.fill(0);
    this.cross.im.fill(0);
    for (let channel = 0; channel < signal.channelCount; channel++) {
      this.#kernel.forward(this.#samplesAt[channel]!, at.window, at.second);
      this.#kernel.addPower(at.second, at.secondPower);
      this.#kernel.addCross(this.#firstAt[channel]!, at.second, at.cross);
    }
  }

  /** Writes the middle half of one channel of the analysed window, through the `filter` and with the window undone. */
  synthesize(channel: number, out: Float32Array, offset: number): void {
    this.#kernel.inverse(this.#analysedAt[channel]!, this.#at.filter, this.#at.unwindow, this.#at.grain);
    out.set(this.#grain, offset);
  }

  #transform(signal: Signal, centre: number, spectraAt: readonly number[], powerAt: number): void {
    signal.read(centre - (this.size >> 1), this.size, this.#samples, 0);
    for (let channel = 0; channel < signal.channelCount; channel++) {
      this.#kernel.forward(this.#samplesAt[channel]!, this.#at.window, spectraAt[channel]!);
      this.#kernel.addPower(spectraAt[channel]!, powerAt);
    }
  }
}
