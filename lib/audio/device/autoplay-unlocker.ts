import type { AudioHost } from './audio-host.js';

/**
 * Resumes a context that the browser has stopped: before the first gesture, after a phone call or a locked screen, or
 * when its device has failed. A context that the game has suspended stays suspended until `unlock` is called.
 */
export class AutoplayUnlocker {
  /** Whether the browser rejected the last attempt to resume. */
  wasRefused = false;

  readonly #lifetime = new AbortController();
  /** Removes the gesture listeners, which exist only while the context should be running and is not. */
  #gestureListeners: AbortController | undefined;

  constructor(
    private readonly context: AudioContext,
    private readonly host: AudioHost,
    private readonly usesGestures: boolean,
  ) {
    const { signal } = this.#lifetime;
    context.addEventListener('statechange', () => this.#onStateChange(), { signal });
    // The error event comes before the context's state changes.
    context.addEventListener('error', () => this.#listenForGestures(), { signal });
    if (context.state === 'suspended' && context.currentTime === 0) this.#listenForGestures();
    else this.#onStateChange();
  }

  /** Starts the context, now or at the player's next gesture. */
  unlock(): void {
    this.#listenForGestures();
    this.#resume();
  }

  dispose(): void {
    this.#stopListening();
    this.#lifetime.abort();
  }

  #onStateChange(): void {
    const { state } = this.context;
    if (state === 'interrupted') this.#listenForGestures();
    else if (state !== 'suspended') this.#stopListening();
  }

  #listenForGestures(): void {
    if (!this.usesGestures || this.#gestureListeners) return;
    const { signal } = (this.#gestureListeners = new AbortController());
    this.host.onGesture(() => this.#resume(), signal);
    this.host.onShown(() => this.context.currentTime > 0 && this.#resume(), signal);
  }

  #stopListening(): void {
    this.#gestureListeners?.abort();
    this.#gestureListeners = undefined;
  }

  /** Asks the context to resume, and records a refusal. Nothing awaits the promise, because it may never settle. */
  #resume(): void {
    this.wasRefused = false;
    this.context.resume().catch(() => (this.wasRefused = true));
  }
}
