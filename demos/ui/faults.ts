import type { Director } from 'twopop';
import { element } from './element.js';

/** Each stall is longer than the third of a second that game time admits, so in bypass each one costs sync. */
const STALLS_MS = [480, 620, 420, 700];
const BETWEEN_STALLS_MS = 1500;

/** The switches that try to break sync. The stalls and the loss of audio are real, and the director is not told. */
export class Faults {
  readonly #bypass = element('bypass') as HTMLInputElement;
  readonly #stutter = element('stutter') as HTMLInputElement;
  readonly #cut = element('cut') as HTMLInputElement;
  #director: Director | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** With no context there is no audio to cut. */
  constructor(context: AudioContext | undefined) {
    this.#bypass.addEventListener('change', () => {
      if (this.#director) this.#director.bypass = this.#bypass.checked;
    });
    this.#stutter.addEventListener('change', () => {
      clearTimeout(this.#timer);
      if (this.#stutter.checked) this.#scheduleStall(0, BETWEEN_STALLS_MS / 5);
    });
    this.#cut.disabled = !context;
    if (!context) return;
    this.#cut.addEventListener('change', () => void (this.#cut.checked ? context.suspend() : context.resume()));
    // A director resumes its context whenever it is told to play.
    context.addEventListener('statechange', () => {
      if (this.#cut.checked && context.state === 'running') void context.suspend();
    });
  }

  control(director: Director): void {
    // The checkbox may be showing the bypass play of an A/B, which ends with the old director.
    director.bypass = this.#director?.bypass ?? this.#bypass.checked;
    this.#director = director;
    // The QA overlay has a switch of its own.
    director.frame$.subscribe(() => (this.#bypass.checked = director.bypass));
  }

  #scheduleStall(count: number, delayMs: number): void {
    this.#timer = setTimeout(() => {
      const endMs = performance.now() + STALLS_MS[count % STALLS_MS.length]!;
      while (this.#director?.state === 'playing' && performance.now() < endMs);
      this.#scheduleStall(count + 1, BETWEEN_STALLS_MS);
    }, delayMs);
  }
}
