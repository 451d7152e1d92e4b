import { MOST_CHANNELS, type Signal } from '../../../core/index.js';
import { sharedInstances } from '../shared-instances.js';
import { createKernel } from './create-kernel.js';
import { type Kernel, strideOf } from './kernel.js';

/** A complex value for each bin. */
interface Complex {
  readonly re: Float32Array;
  readonly im: Float32Array;
}

/** The heap that the arrays below need, in strides, with some to spare. */
const STRIDES = 36;
/**
 * The window is a sine raised to this power. A Hann window (power 2) lets the notes of a chord leak into one another.
 * As in a Hann window, the side lobes are one bin apart, so the spectrum falls smoothly on both sides of a tone and has
 * no false peaks.
 */
const WINDOW_POWER = 3;

/** The thread's shared `Spectra` of a size. The next user overwrites its results, so read them at once. */
export const spectraOfSize = /* @__PURE__ */ sharedInstances((size: number) => new Spectra(size));

/** Windowed FFTs of one size, and the arrays that hold their results. Powers are summed over the channels. */
export class Spectra {
  /** The results of `analyse`: the power of each bin, and the spectrum of the first channel. */
  readonly power: Float32Array;
  readonly spectrum: Complex;
  /** The result of `analyseReference`. */
  readonly referencePower: Float32Array;
  /** The results of `compare`: the reference times the conjugate of the compared window, and that window's power. */
  readonly cross: Complex;
  readonly comparedPower: Float32Array;
  /** `synthesize` multiplies the spectrum by this. */
  readonly filter: Complex;

  readonly #kernel: Kernel;
  readonly #window: Float32Array;
  readonly #inverseWindow: Float32Array;
  readonly #grain: Float32Array;
  readonly #compared: Complex;
  /** These have one entry for each channel. */
  readonly #samples: Float32Array[];
  readonly #analysed: Complex[];
  readonly #reference: Complex[];

  /** `size` is a power of two, 32 or more. */
  constructor(
    readonly size: number,
    create = createKernel,
  ) {
    const stride = strideOf(size);
    const { kernel, allocate } = create(size, STRIDES * stride);
    const real = (length = size / 2 + 1): Float32Array =>
      allocate(stride * Math.ceil(length / stride)).subarray(0, length);
    const complex = (): Complex => ({ re: real(), im: real() });

    this.#kernel = kernel;
    this.#window = real(size);
    this.#inverseWindow = real(size / 2);
    this.#grain = real(size / 2);
    this.#compared = complex();
    this.#samples = Array.from({ length: MOST_CHANNELS }, () => real(size));
    this.#analysed = this.#samples.map(complex);
    this.#reference = this.#samples.map(complex);
    this.power = real();
    this.spectrum = this.#analysed[0]!;
    this.referencePower = real();
    this.cross = complex();
    this.comparedPower = real();
    this.filter = complex();

    for (let i = 0; i < size; i++) this.#window[i] = Math.sin((Math.PI * i) / size) ** WINDOW_POWER;
    for (let i = 0; i < size / 2; i++) this.#inverseWindow[i] = 1 / (size * this.#window[size / 4 + i]!);
  }

  /** Whether `power` is 0 in every bin. */
  get isSilent(): boolean {
    const { power } = this;
    for (let bin = 0; bin < power.length; bin++) if (power[bin] !== 0) return false;
    return true;
  }

  /** Transforms the window centred on a frame, for `synthesize`. Sets `power`, or `adds` to it. */
  analyse(signal: Signal, centre: number, adds = false): void {
    this.#transform(signal, centre, this.#analysed, this.power, adds);
  }

  /** Transforms another window, and keeps the results of `analyse`. Sets `referencePower`, or `adds` to it. */
  analyseReference(signal: Signal, centre: number, adds = false): void {
    this.#transform(signal, centre, this.#reference, this.referencePower, adds);
  }

  /** Computes the cross spectrum and the powers of the windows centred on two frames. */
  compare(signal: Signal, reference: number, compared: number): void {
    const spectrumAt = this.#compared.re.byteOffset;
    this.analyseReference(signal, reference);
    signal.read(compared - (this.size >> 1), this.size, this.#samples, 0);
    this.comparedPower.fill(0);
    this.cross.re.fill(0);
    this.cross.im.fill(0);
    for (let channel = 0; channel < signal.channelCount; channel++) {
      this.#kernel.forward(this.#samples[channel]!.byteOffset, this.#window.byteOffset, spectrumAt);
      this.#kernel.addPower(spectrumAt, this.comparedPower.byteOffset);
      this.#kernel.addCross(this.#reference[channel]!.re.byteOffset, spectrumAt, this.cross.re.byteOffset);
    }
  }

  /** Writes the middle half of one analysed channel, multiplied by `filter` and with the window divided out. */
  synthesize(channel: number, out: Float32Array, offset: number): void {
    const spectrumAt = this.#analysed[channel]!.re.byteOffset;
    this.#kernel.inverse(spectrumAt, this.filter.re.byteOffset, this.#inverseWindow.byteOffset, this.#grain.byteOffset);
    out.set(this.#grain, offset);
  }

  #transform(signal: Signal, centre: number, spectra: readonly Complex[], power: Float32Array, adds: boolean): void {
    if (!adds) power.fill(0);
    signal.read(centre - (this.size >> 1), this.size, this.#samples, 0);
    for (let channel = 0; channel < signal.channelCount; channel++) {
      const spectrumAt = spectra[channel]!.re.byteOffset;
      this.#kernel.forward(this.#samples[channel]!.byteOffset, this.#window.byteOffset, spectrumAt);
      this.#kernel.addPower(spectrumAt, power.byteOffset);
    }
  }
}
