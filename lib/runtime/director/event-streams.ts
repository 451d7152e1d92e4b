import {
  type Diagnostic,
  logWarning,
  reasonOf,
  toDiagnostic,
  type Wait,
  type Warning,
  type WarningCode,
} from '../../core/index.js';
import { ActiveWarnings, type WarningOrigin } from './active-warnings.js';
import type { CueEvent } from './cue-cursor.js';
import { EventQueue } from './event-queue.js';
import type { Frame, PlayState } from './frame.js';
import { LatestValue } from './latest-value.js';
import type { DirectorObserver } from './observer.js';
import type { ChoiceEvent } from './questions.js';
import { NO_LINES } from './subtitles.js';

/** The streams on which a director reports to the game, and the observers that tools have added. */
export class EventStreams {
  readonly warnings = new EventQueue<Diagnostic<WarningCode>>(undefined, (warning, hasSubscribers) => {
    this.notify('onWarning', warning);
    if (!hasSubscribers) logWarning(warning);
  });
  readonly active = new ActiveWarnings();
  readonly frames = new EventQueue<Frame>((cause) => this.#warnOfHandler('frame$', cause));
  readonly cues = new EventQueue<CueEvent>((cause, cue) => this.#warnOfHandler(`the cue "${cue.name}"`, cause));
  readonly choices = new EventQueue<ChoiceEvent>((cause) => this.#warnOfHandler('choice$', cause));
  readonly state = new LatestValue<PlayState>('idle');
  readonly subtitles = new LatestValue(NO_LINES);
  readonly wait = new LatestValue<Wait | undefined>(undefined);
  /** This array is replaced instead of modified, so that a callback may add or remove an observer during `notify`. */
  observers: readonly DirectorObserver[] = [];

  readonly #warned = new Set<string>();

  /** Queues a warning, unless this play has had the same message. With an `origin`, it may also be listed as active. */
  warn(warning: Warning, origin?: WarningOrigin): void {
    if (origin) this.active.add(origin, warning);
    if (this.#warned.has(warning.message)) return;
    this.#warned.add(warning.message);
    // The warning is copied, because it may be the timeline's own or a constant, which a handler must not change.
    this.warnings.add(toDiagnostic(warning));
  }

  /** Calls one callback of each observer. */
  notify<Name extends keyof DirectorObserver>(
    name: Name,
    value: Parameters<Required<DirectorObserver>[Name]>[0],
  ): void {
    const { observers } = this;
    for (let index = 0; index < observers.length; index++) {
      try {
        (observers[index] as Partial<Record<Name, (value: unknown) => void>>)[name]?.(value);
      } catch (cause) {
        // An observer that throws at every warning would otherwise be told of its own failures for ever.
        if (name === 'onWarning' && (value as Warning).code === 'handler-failed') continue;
        this.#warnOfHandler(`an observer's ${name}`, cause);
      }
    }
  }

  forgetWarnings(): void {
    this.#warned.clear();
    this.active.clear();
  }

  /** Clears the subtitles and the wait, when nothing is being shown any more. */
  clearShown(): void {
    this.subtitles.set(NO_LINES);
    this.wait.set(undefined);
    this.active.publish();
  }

  close(): void {
    for (const stream of [this.cues, this.choices, this.frames, this.warnings, this.state, this.subtitles, this.wait])
      stream.close();
    this.active.list.close();
  }

  /** Tells the observers that the director is disposed of, and removes them. */
  dismissObservers(): void {
    this.notify('onDispose', undefined);
    this.observers = [];
  }

  #warnOfHandler(subject: string, cause: unknown): void {
    this.warn({ code: 'handler-failed', message: `A handler of ${subject} threw: ${reasonOf(cause)}`, cause });
  }
}
