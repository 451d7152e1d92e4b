import { type Mixer, safeDisconnect } from '../../../audio/index.js';
import { make, setText } from './dom.js';

const FLOOR_DB = -60;
/** The analyser's window is longer than the time between two readings at 48 kHz, so that no peak is missed. */
const SAMPLES = 8192;

interface Meter {
  readonly source: AudioNode;
  readonly analyser: AnalyserNode;
  readonly bar: HTMLMeterElement;
  readonly figure: HTMLElement;
}

/** The peak level of each stem. */
export class Meters {
  readonly element = make('section', { id: 'meters' });
  readonly #samples = new Float32Array(SAMPLES);
  #meters: Meter[] = [];

  /** Shows a meter for each stem, or none if there is no mixer. */
  watch(mixer: Mixer | undefined, stems: readonly string[]): void {
    for (const { source, analyser } of this.#meters) safeDisconnect(source, analyser);
    this.element.replaceChildren();
    // A virtual device has no analysers.
    this.#meters =
      mixer && 'createAnalyser' in mixer.context ? [...new Set(stems)].map((name) => this.#add(mixer, name)) : [];
  }

  draw(): void {
    for (const { analyser, bar, figure } of this.#meters) {
      analyser.getFloatTimeDomainData(this.#samples);
      let peak = 0;
      // A context that has stopped keeps its last samples.
      if (analyser.context.state === 'running')
        for (const sample of this.#samples) peak = Math.max(peak, Math.abs(sample));
      const db = 20 * Math.log10(peak);
      bar.value = Math.max(FLOOR_DB, db);
      setText(figure, db > FLOOR_DB ? `${Math.round(db)} dB`.replace('-', '−') : '–');
    }
  }

  #add(mixer: Mixer, name: string): Meter {
    const source = mixer.stem(name).output;
    const analyser = Object.assign(mixer.context.createAnalyser(), { fftSize: SAMPLES });
    source.connect(analyser);
    const bar = make('meter', { min: FLOOR_DB, max: 0, high: -3, optimum: -20, value: FLOOR_DB, ariaLabel: name });
    const figure = make('small', {}, '–');
    this.element.append(make('div', { className: 'meter' }, make('bdi', { title: name }, name), bar, figure));
    return { source, analyser, bar, figure };
  }
}
