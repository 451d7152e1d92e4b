/** About 85 ms at 48 kHz: enough to part the harmonics of a voice, and still show an attack as a line. */
const WINDOW_FRAMES = 4096;
const SILENCE_DB = -70;

/** What a node is putting out, as of the last `update`. */
export class Spectrum {
  /** The level of each bin, in decibels. */
  readonly bins = new Float32Array(WINDOW_FRAMES / 2);
  readonly binHz: number;

  readonly #analyser: AnalyserNode;
  readonly #samples = new Float32Array(WINDOW_FRAMES);

  constructor(node: AudioNode) {
    this.#analyser = new AnalyserNode(node.context, { fftSize: WINDOW_FRAMES, smoothingTimeConstant: 0 });
    this.binHz = node.context.sampleRate / WINDOW_FRAMES;
    node.connect(this.#analyser);
  }

  update(): void {
    this.#analyser.getFloatFrequencyData(this.bins);
    this.#analyser.getFloatTimeDomainData(this.#samples);
  }

  /** The RMS level against full scale. Undefined in silence. */
  get levelDb(): number | undefined {
    const db = 10 * Math.log10(this.#samples.reduce((sum, sample) => sum + sample * sample, 0) / WINDOW_FRAMES);
    return db > SILENCE_DB ? db : undefined;
  }

  /** The frequency of the highest peak, placed between bins by a parabola through its top three. */
  get strongestHz(): number {
    const { bins } = this;
    let top = 1;
    for (let bin = 2; bin < bins.length - 1; bin++) if (bins[bin]! > bins[top]!) top = bin;
    const [below, peak, above] = [bins[top - 1]!, bins[top]!, bins[top + 1]!];
    const offset = (below - above) / (2 * (below - 2 * peak + above));
    return (top + (Math.abs(offset) <= 0.5 ? offset : 0)) * this.binHz;
  }
}
