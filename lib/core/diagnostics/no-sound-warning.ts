import type { Warning, WarningCode } from './warning.js';

/**
 * A clock source's warning that it has no sound. The source knows what happened and how to fix it, but not whether the
 * director will go on or wait. So `describe` is given that consequence as a clause to put in the message.
 */
export class NoSoundWarning implements Warning {
  /** The message for a picture that goes on without the sound. */
  readonly message: string;
  declare readonly cause?: unknown;
  readonly #describe: (consequence: string) => string;

  constructor(
    readonly code: WarningCode,
    describe: (consequence: string) => string,
    cause?: unknown,
  ) {
    this.#describe = describe;
    this.message = describe('so the picture runs on frame time');
    if (cause !== undefined) this.cause = cause;
  }

  /** The same warning for a picture that waits for the sound. */
  forWaiting(): Warning {
    return { ...(this as Warning), message: this.#describe('so the picture waits') };
  }
}
