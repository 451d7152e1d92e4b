import { logWarning, reasonOf, type Wait, type Warning } from '../../core/index.js';
import type { Playback } from '../clocks/clock-source.js';
import { ActiveWarnings } from './active-warnings.js';
import type { CueEvent } from './cue-cursor.js';
import { Outbox } from './event-queue.js';
import type { Frame } from './frame.js';
import { LatestValue } from './latest-value.js';
import { NO_LINES } from './subtitles.js';

/** All that a director tells the game. */
export class Streams {
  readonly warnings = new Outbox<Warning>(undefined, logWarning);
  readonly active = new ActiveWarnings();
  readonly frames = new Outbox<Frame>((cause) => this.#warnOfHandler('frame$', cause));
  readonly cues = new Outbox<CueEvent>((cause, cue) => this.#warnOfHandler(`the cue "${cue.name}"`, cause));
  /** Each in a list, since an outbox cannot hold undefined. */
  readonly plays = new Outbox<[Playback | undefined]>();
  readonly subtitles = new LatestValue(NO_LINES);
  readonly wait = new LatestValue<Wait | undefined>(undefined);

  readonly #warned = new Set<string>();

  /** Says a thing once a play. */
  readonly warn = (warning: Warning): void => {
    if (this.#warned.has(warning.message)) return;
    this.#warned.add(warning.message);
    // The original may be the timeline's own, or a constant, and a handler must not be able to change those.
    this.warnings.add({ ...warning });
  };

  /** The same, for a warning that cannot wait for the next update. */
  readonly warnNow = (warning: Warning): void => {
    this.warn(warning);
    this.active.publish();
    this.warnings.deliver();
  };

  /** The same, for a warning that is true until the scene's targets are looked up again. */
  readonly warnOfScene = (warning: Warning): void => {
    this.warn(warning);
    this.active.add('scene', warning);
  };

  forgetWarnings(): void {
    this.#warned.clear();
    this.active.clear();
  }

  /** Nothing is being shown. */
  rest(): void {
    this.subtitles.set(NO_LINES);
    this.wait.set(undefined);
    this.active.publish();
  }

  close(): void {
    for (const stream of [this.cues, this.frames, this.warnings, this.plays, this.subtitles, this.wait]) stream.close();
    this.active.list.close();
  }

  #warnOfHandler(subject: string, cause: unknown): void {
    this.warn({ code: 'handler-failed', message: `A handler of ${subject} threw: ${reasonOf(cause)}`, cause });
  }
}
