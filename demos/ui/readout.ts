import type { Frame } from 'twopop';
import { DriftPlot } from './drift-plot.js';
import { element, setText } from './element.js';

/** Numbers that change faster than this cannot be read. */
const REFRESH_MS = 100;
/** How long a hold or a jump stays on show, since it may last only one frame. */
const LINGER_MS = 400;
/** About where an audience starts to notice that lips and voice disagree. */
const NOTICEABLE_MS = 45;

function put(id: string, text: string, tone: 'good' | 'notice' | 'bad' | 'plain'): void {
  const target = element(id);
  setText(target, text);
  target.className = tone;
}

/** What the director says of each frame. */
export class Readout {
  readonly #plot = new DriftPlot();
  #lastMs = 0;
  #shownMs = -Infinity;
  #sync: Frame['sync'] = 'locked';
  #syncMs = 0;

  show({ state, driver, sync, timeScale, driftSeconds }: Frame, nowMs: number): void {
    const isPlaying = state === 'playing';
    const driftMs = driftSeconds === undefined ? undefined : driftSeconds * 1000;
    if (isPlaying) this.#plot.add(nowMs - this.#lastMs, driftMs);
    this.#lastMs = nowMs;
    if (sync !== 'locked' || nowMs - this.#syncMs > LINGER_MS) {
      this.#sync = sync;
      this.#syncMs = sync === 'locked' ? 0 : nowMs;
    }
    if (nowMs - this.#shownMs < REFRESH_MS) return;
    this.#shownMs = nowMs;

    put('state', state, 'plain');
    put('driver', driver, ({ audio: 'good', fallback: 'notice', bypass: 'bad' } as const)[driver]);
    if (isPlaying && driver === 'audio') put('sync', this.#sync, this.#sync === 'locked' ? 'good' : 'notice');
    else put('sync', '–', 'plain');
    put('time-scale', `${timeScale.toFixed(2)}×`, timeScale === 1 ? 'plain' : 'notice');
    if (driftMs === undefined) put('drift', '–', 'plain');
    else
      put('drift', `${Math.round(driftMs)} ms`.replace('-', '−'), Math.abs(driftMs) < NOTICEABLE_MS ? 'good' : 'bad');
    this.#plot.draw();
  }
}
