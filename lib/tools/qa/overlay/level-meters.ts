import { type Observable, Subscription } from 'rxjs';
import { mixerOf, peakOf, safeDisconnect } from '../../../audio/index.js';
import type { Director } from '../../../runtime/index.js';
import { make, setText } from './dom.js';

const FLOOR_DB = -60;
/** The analyser's window is longer than the time between two readings at 48 kHz, so that no peak is missed. */
const SAMPLES = 8192;

/** Shows the peak level of each stem in `section` until the subscription ends, and reads it whenever `redraw$` emits. */
export function showLevelMeters(section: HTMLElement, director: Director, redraw$: Observable<void>): Subscription {
  const subscription = new Subscription(() => section.replaceChildren());
  const mixer = mixerOf(director);
  // A virtual device has no analysers.
  if (!mixer || !('createAnalyser' in mixer.context)) return subscription;
  const samples = new Float32Array(SAMPLES);
  for (const name of new Set(director.timeline.audio.map((stem) => stem.name))) {
    const source = mixer.stem(name).output;
    const analyser = Object.assign(mixer.context.createAnalyser(), { fftSize: SAMPLES });
    source.connect(analyser);
    const bar = make('meter', { min: FLOOR_DB, max: 0, high: -3, optimum: -20, value: FLOOR_DB, ariaLabel: name });
    const figure = make('small', {}, '–');
    section.append(make('div', { className: 'meter' }, make('bdi', { title: name }, name), bar, figure));
    const draw = (): void => {
      analyser.getFloatTimeDomainData(samples);
      // A context that has stopped keeps its last samples.
      const db = analyser.context.state === 'running' ? 20 * Math.log10(peakOf(samples)) : -Infinity;
      bar.value = Math.max(FLOOR_DB, db);
      setText(figure, db > FLOOR_DB ? `${Math.round(db)} dB`.replace('-', '−') : '–');
    };
    subscription.add(redraw$.subscribe(draw));
    subscription.add(() => safeDisconnect(source, analyser));
  }
  return subscription;
}
