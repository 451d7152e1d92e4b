import { checkSeconds } from '../../core/index.js';

/** The sound of a `carryOn` track that has outlived its cinematic. See `Mixer.carriedSounds`. */
export interface CarriedSound {
  /** The name of the track. */
  readonly name: string;
  /** Resolves when the sound is over: it has played to its end, has been faded out, or has been replaced. */
  readonly ended: Promise<void>;
  /** Fades the sound to silence over some real seconds, and then frees it. */
  fadeOut(seconds: number): void;
  /** Ends the sound at once, with no click. */
  stop(): void;
}

/** A play that has ended, but whose node is still making sound. */
export interface Carrier {
  fadeOut(name: string, seconds: number): void;
  /** Frees the node. */
  stop(): void;
}

/** The sounds that outlive their plays on one mixer. A track name has one handle, whichever plays are sounding on it. */
export class CarriedSounds {
  readonly handles = new Map<string, CarriedSound>();

  /** The names of the tracks that each carrier is sounding on. */
  readonly #carriers = new Map<Carrier, readonly string[]>();
  readonly #resolvers = new Map<string, () => void>();

  set(carrier: Carrier, names: readonly string[]): void {
    this.#carriers.set(carrier, names);
    for (const name of names) if (!this.handles.has(name)) this.handles.set(name, this.#createHandle(name));
    this.#dropEnded();
  }

  remove(carrier: Carrier): void {
    this.#carriers.delete(carrier);
    this.#dropEnded();
  }

  dispose(): void {
    for (const carrier of [...this.#carriers.keys()]) carrier.stop();
  }

  #createHandle(name: string): CarriedSound {
    const fadeOut = (seconds: number): void => {
      checkSeconds(seconds, 'The length of a fade');
      // The handle of a sound that has ended must not reach a later sound on the same track.
      if (this.handles.get(name) !== handle) return;
      for (const [carrier, names] of this.#carriers) if (names.includes(name)) carrier.fadeOut(name, seconds);
    };
    const ended = new Promise<void>((resolve) => this.#resolvers.set(name, resolve));
    const handle = { name, ended, fadeOut, stop: () => fadeOut(0) };
    return handle;
  }

  #dropEnded(): void {
    const sounding = [...this.#carriers.values()].flat();
    for (const [name, resolve] of this.#resolvers) {
      if (sounding.includes(name)) continue;
      this.handles.delete(name);
      this.#resolvers.delete(name);
      resolve();
    }
  }
}
