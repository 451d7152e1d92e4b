import type { Frame } from 'twopop';
import { element, setText } from '../ui/element.js';
import type { Spectrum } from './spectrum.js';

/** Numbers that change faster than this cannot be read. */
const REFRESH_MS = 150;
/** A silence longer than this is taken for the end of a clip, and not for a breath in it. */
const LULL_MS = 600;

/** The figures of what is being heard, and the reason when a triggered clip leaves nothing to hear. */
export class Meters {
  #shownMs = -Infinity;
  #soundedMs = 0;

  constructor(private readonly spectrum: Spectrum) {}

  /** `triggerAt` is the story time at which the clip next starts, if it is on a `trigger` track. */
  show({ state, storyTime, timeScale }: Frame, triggerAt: number | undefined, nowMs: number): void {
    if (nowMs - this.#shownMs < REFRESH_MS) return;
    this.#shownMs = nowMs;
    const levelDb = state === 'playing' ? this.spectrum.levelDb : undefined;
    setText(element('state'), state);
    setText(element('time-scale'), `${timeScale.toFixed(2)}×`);
    element('time-scale').className = timeScale === 1 ? 'plain' : 'notice';
    setText(element('pitch'), levelDb === undefined ? '–' : `${Math.round(this.spectrum.strongestHz)} Hz`);
    setText(element('level'), levelDb === undefined ? '–' : `${Math.round(levelDb)} dB`.replace('-', '−'));

    if (levelDb !== undefined || state !== 'playing') this.#soundedMs = nowMs;
    const waiting = element('waiting');
    waiting.hidden = triggerAt === undefined || nowMs - this.#soundedMs < LULL_MS;
    if (triggerAt === undefined) return;
    const seconds = Math.ceil((triggerAt - storyTime) / timeScale);
    setText(waiting, `The clip plays at 1×, then waits for the playhead to come round: ${seconds} s.`);
  }
}
