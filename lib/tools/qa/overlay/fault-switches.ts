import { fromEvent, Subscription, timer } from 'rxjs';
import { mixerOf } from '../../../audio/index.js';
import type { Director } from '../../../runtime/index.js';
import { keepSuspended } from '../faults/audio-loss.js';
import { simulateHiddenTab } from '../faults/hidden-tab.js';
import { injectStalls, seededStalls } from '../faults/stalls.js';
import type { FrameMonitor } from '../frame-monitor.js';
import { button, make } from './dom.js';

const URL_PARAMETER = 'twopop-bypass';
const HIDDEN_SECONDS = 2;
const FIRST_STALL_BY_MS = 400;

/** A switch that keeps a fault going while it is on. `start` returns the function that ends the fault. */
class FaultSwitch {
  readonly input = make('input', { type: 'checkbox', role: 'switch', onchange: () => this.apply() });
  #end: (() => void) | undefined;

  constructor(private readonly start: () => (() => void) | undefined) {}

  apply(isOn = this.input.checked): void {
    this.input.checked = isOn;
    this.#end?.();
    this.#end = isOn ? this.start() : undefined;
  }
}

/** The switches for the bypass and the injected faults. The faults are real, and the director is not told of them. */
export class Switches {
  #director: Director | undefined;
  #context: AudioContext | undefined;
  /** This subscription is active only while a hidden tab is being simulated. */
  #hiding = Subscription.EMPTY;

  readonly #bypass = make('input', { type: 'checkbox', role: 'switch', onchange: () => this.#setBypass() });
  readonly #key = make('kbd', { ariaHidden: 'true' });
  readonly #stutter = new FaultSwitch(() =>
    injectStalls(seededStalls(1, FIRST_STALL_BY_MS), () => this.#director?.state === 'playing'),
  );
  readonly #loss = new FaultSwitch(() => this.#context && keepSuspended(this.#context));
  readonly #hide = button(
    `Hide tab ${HIDDEN_SECONDS} s`,
    'Stop the frames as a hidden tab does, while the sound goes on',
    () => this.#simulateHiddenTab(),
  );

  readonly element = make(
    'section',
    {},
    make('label', { title: 'Run the picture on plain game time' }, this.#bypass, 'Bypass sync', this.#key),
    make(
      'div',
      { className: 'row' },
      make('label', { title: 'Stall the main thread now and then' }, this.#stutter.input, 'Stutter'),
      make('label', { title: 'Suspend the audio device' }, this.#loss.input, 'Audio loss'),
      this.#hide,
    ),
  );

  constructor() {
    const asked = new URLSearchParams(location.search).get(URL_PARAMETER);
    this.#bypass.checked = asked !== null && !/^(0|false|off|no)$/i.test(asked);
  }

  /** Connects the switches to a director until the subscription ends. They stay as the tester has set them. */
  control(monitor: FrameMonitor, hotkey: string | false, mix: AudioNode | undefined): Subscription {
    const director = (this.#director = monitor.director);
    const context = (mix?.context as AudioContext | undefined) ?? mixerOf(director)?.context;
    if (context !== this.#context) {
      this.#context = context;
      this.#loss.apply(this.#loss.input.checked && context !== undefined);
    }
    // During an A/B the job sets the bypass, and the switch must neither copy nor change that.
    if (!monitor.hasJob$.value) {
      this.#bypass.checked ||= director.bypass;
      this.#setBypass();
    }
    this.#key.hidden = !hotkey;
    this.#key.textContent = this.#bypass.ariaKeyShortcuts = hotkey || null;

    const subscription = new Subscription(() => {
      this.#director = undefined;
      this.lock(false);
    });
    subscription.add(monitor.hasJob$.subscribe((hasJob) => this.lock(hasJob)));
    subscription.add(
      monitor.updated$.subscribe(() => monitor.hasJob$.value || (this.#bypass.checked = director.bypass)),
    );
    const keys = fromEvent<KeyboardEvent>(window, 'keydown', { capture: true });
    if (hotkey) subscription.add(keys.subscribe((event) => isHotkey(event, hotkey) && this.#press(event)));
    return subscription;
  }

  /** Locks or unlocks the switches. Locking turns every fault off. */
  lock(isLocked: boolean): void {
    if (isLocked) {
      this.#hiding.unsubscribe();
      for (const fault of [this.#stutter, this.#loss]) fault.apply(false);
    }
    for (const control of [this.#bypass, this.#stutter.input, this.#hide]) control.disabled = isLocked;
    this.#loss.input.disabled = isLocked || !this.#context;
  }

  #press(event: KeyboardEvent): void {
    event.preventDefault();
    if (!event.repeat) this.#bypass.click();
  }

  #setBypass(): void {
    if (this.#director) this.#director.bypass = this.#bypass.checked;
  }

  #simulateHiddenTab(): void {
    if (!this.#hiding.closed) return;
    this.#hiding = timer(HIDDEN_SECONDS * 1000).subscribe();
    this.#hiding.add(simulateHiddenTab());
  }
}

/** Whether an event is the hotkey. A letter that is typed into one of the game's fields is not. */
function isHotkey(event: KeyboardEvent, hotkey: string): boolean {
  // A browser's autofill sends events with no key.
  const { key = '', ctrlKey, metaKey, altKey } = event as Partial<KeyboardEvent>;
  if (key.toLowerCase() !== hotkey.toLowerCase() || ctrlKey || metaKey || altKey) return false;
  const [target] = event.composedPath();
  const isField = target instanceof HTMLElement && target.matches('textarea, select, :read-write');
  return hotkey.length > 1 || !isField;
}
