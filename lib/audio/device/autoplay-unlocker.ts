import type { AudioHost } from './audio-host.js';

/**
 * Gets a context running whenever a browser is what stops it: before the first gesture, after a call or a locked
 * screen, or when its device has failed. A context that the game has suspended is left alone until it is asked for.
 */
export class AutoplayUnlocker {
  /** Whether the last try was refused. */
  wasRefused = false;

  readonly #lifetime = new AbortController();
  /** The listeners for gestures, which exist only while the context should run and does not. */
  #armed: AbortController | undefined;

  constructor(
    private readonly context: AudioContext,
    private readonly host: AudioHost,
    private readonly usesGestures: boolean,
  ) {
    const { signal } = this.#lifetime;
    context.addEventListener('statechange', () => this.#follow(), { signal });
    // The event comes before the context's state says that it has stopped.
    context.addEventListener('error', () => this.#arm(), { signal });
    if (context.state === 'suspended' && context.currentTime === 0) this.#arm();
    else this.#follow();
  }

  /** Starts the context, now or at the player's next gesture. */
  unlock(): void {
    this.#arm();
    this.#resume();
  }

  dispose(): void {
    this.#disarm();
    this.#lifetime.abort();
  }

  #follow(): void {
    const { state } = this.context;
    if (state === 'interrupted') this.#arm();
    else if (state !== 'suspended') this.#disarm();
  }

  #arm(): void {
    if (!this.usesGestures || this.#armed) return;
    const { signal } = (this.#armed = new AbortController());
    this.host.onGesture(() => this.#resume(), signal);
    this.host.onShown(() => this.context.currentTime > 0 && this.#resume(), signal);
  }

  #disarm(): void {
    this.#armed?.abort();
    this.#armed = undefined;
  }

  /** The promise may reject, or never settle; nothing waits for it. */
  #resume(): void {
    this.wasRefused = false;
    this.context.resume().catch(() => (this.wasRefused = true));
  }
}
