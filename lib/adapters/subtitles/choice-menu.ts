import type { Choice, Director, Wait } from '../../index.js';
import { createElement } from './create-element.js';
import { MenuFocus } from './menu-focus.js';
import { watchInput } from './menu-input.js';
import { lineThatAsks, secondsInWords } from './question-text.js';
import { CUSTOM_PROPERTIES } from './style.js';
import { directionOf } from './text-direction.js';

type Subscription = ReturnType<Director['frame$']['subscribe']>;

/** The words of the menu of choices, in the player's language. All are optional. */
export interface ChoiceLabels {
  /** What a screen reader calls the menu. By default, "Choices". */
  readonly group?: string | undefined;
  /** What a screen reader calls the countdown. By default, "Time left". */
  readonly timeLeft?: string | undefined;
  /** The only button of a question whose choices are all hidden. By default, "Continue". */
  readonly continue?: string | undefined;
}

/** The choices after this one have no number key. */
const LAST_NUMBER_KEY = 9;

/** Makes the ids of several menus on a page differ. */
let menuCount = 0;

/**
 * Shows the choices of a director's questions above its subtitles. The menu is beside the subtitles' element and not in
 * it, so that a player who has turned subtitles off can still answer. It is on the page only during a question.
 */
export class ChoiceMenu {
  readonly #layer: HTMLElement;
  readonly #group: HTMLElement;
  readonly #list: HTMLElement;
  readonly #timer: HTMLElement;
  /** The question and its time limit, for screen readers only. */
  readonly #description: HTMLElement;
  readonly #focus: MenuFocus;
  readonly #resizes = new ResizeObserver(() => this.#place());
  /** By the name of the choice. The button that stands in for hidden choices has none. */
  readonly #buttons = new Map<string | undefined, HTMLElement>();
  #wait: Wait | undefined;
  #frames: Subscription | undefined;
  #isAnnounced = false;

  /** The menu works until `subscription` ends. */
  constructor(
    private readonly director: Director,
    private readonly subtitles: HTMLElement,
    private readonly labels: ChoiceLabels,
    subscription: Subscription,
  ) {
    const page = subtitles.ownerDocument;
    this.#layer = createElement(page, 'div', 'twopop-question');
    this.#group = createElement(page, 'div', 'twopop-choices');
    this.#list = createElement(page, 'div', 'twopop-choice-list');
    this.#timer = createElement(page, 'div', 'twopop-time-left');
    this.#description = createElement(page, 'div', 'twopop-description');
    this.#description.id = `twopop-description-${++menuCount}`;
    this.#group.setAttribute('role', 'group');
    this.#group.setAttribute('aria-label', labels.group ?? 'Choices');
    this.#group.setAttribute('aria-describedby', this.#description.id);
    this.#timer.setAttribute('role', 'timer');
    this.#timer.setAttribute('aria-label', this.#timeLabel);
    this.#group.append(this.#description, this.#list);
    this.#layer.append(this.#group);
    this.#focus = new MenuFocus(this.#group);

    const listeners = new (page.defaultView ?? globalThis).AbortController();
    watchInput(this.#list, this.#focus, (button) => this.#press(button), listeners.signal);
    subscription.add(director.state$.subscribe((state) => this.#setPaused(state === 'paused')));
    // A choice may lead straight back to its own question, which is then a new one.
    subscription.add(director.choice$.subscribe(() => this.#close()));
    subscription.add(director.wait$.subscribe((wait) => this.#show(wait)));
    subscription.add(director.subtitles$.subscribe(() => this.#watchLines()));
    subscription.add(() => {
      listeners.abort();
      this.#close();
    });
  }

  get #timeLabel(): string {
    return this.labels.timeLeft ?? 'Time left';
  }

  #show(wait: Wait | undefined): void {
    if (!wait?.choices || wait.name !== this.#wait?.name || wait.at !== this.#wait.at) this.#close();
    if (!wait?.choices) return;
    this.#wait = wait;
    this.#group.dataset.wait = wait.name;
    this.#showButtons(wait.choices);
    if (wait.timeout === undefined) this.#timer.remove();
    else this.#group.append(this.#timer);
    this.#showTimeLeft();
    if (this.#frames) return;
    this.subtitles.after(this.#layer);
    this.#watchLines();
    this.#frames = this.director.frame$.subscribe(() => this.#onFrame());
  }

  /** A choice keeps its button while others are hidden or shown, and so keeps the focus. */
  #showButtons(choices: readonly Choice[]): void {
    const onward = { name: undefined, text: this.labels.continue ?? 'Continue', language: undefined };
    const shown = choices.length > 0 ? choices : [onward];
    const page = this.#list.ownerDocument;
    const focused = this.#focus.inside;
    for (const [name, button] of this.#buttons) {
      if (shown.some((choice) => choice.name === name)) continue;
      button.remove();
      this.#buttons.delete(name);
    }
    shown.forEach(({ name, text, language }, index) => {
      const button = this.#buttons.get(name) ?? createElement(page, 'button', 'twopop-choice');
      const key = createElement(page, 'kbd', 'twopop-key', index < LAST_NUMBER_KEY ? String(index + 1) : '');
      key.setAttribute('aria-hidden', 'true');
      button.replaceChildren(key, createElement(page, 'span', 'twopop-choice-text', text));
      Object.assign(button, { type: 'button', dir: directionOf(language), ariaKeyShortcuts: key.textContent || null });
      if (language !== undefined) button.lang = language;
      if (name !== undefined) button.dataset.choice = name;
      if (this.#list.children[index] !== button) this.#list.insertBefore(button, this.#list.children[index] ?? null);
      this.#buttons.set(name, button);
    });
    if (this.#focus.inside !== focused) this.#firstButton.focus({ preventScroll: true });
  }

  get #firstButton(): HTMLElement {
    return this.#list.firstElementChild as HTMLElement;
  }

  #onFrame(): void {
    this.#showTimeLeft();
    // After a skip, the subtitles are up to date only in the next frame. The question is read from them.
    if (!this.#isAnnounced && !this.#layer.inert) this.#announce();
  }

  #showTimeLeft(): void {
    const timeout = this.#wait?.timeout;
    const { timeLeft } = this.director;
    if (timeout === undefined || timeLeft === undefined) return;
    const text = String(Math.ceil(timeLeft));
    if (this.#timer.textContent !== text) this.#timer.textContent = text;
    this.#timer.style.setProperty('--twopop-time-left', (timeout > 0 ? timeLeft / timeout : 0).toFixed(3));
  }

  /** A screen reader reads the description when the focus enters the group. If the focus stays away, it is an alert. */
  #announce(): void {
    const { director } = this;
    const page = this.#description.ownerDocument;
    const line = lineThatAsks(director, this.#wait!);
    const question = createElement(page, 'span', '', line?.text);
    if (line?.language !== undefined) question.lang = line.language;
    const language = this.labels.timeLeft === undefined ? 'en' : this.#wait!.choices![0]?.language;
    const { timeLeft } = director;
    const limit = timeLeft === undefined ? '' : ` ${this.#timeLabel}: ${secondsInWords(Math.ceil(timeLeft), language)}`;
    this.#description.replaceChildren(question, limit);
    this.#isAnnounced = true;
    this.#place();
    if (this.#focus.offer(this.#firstButton)) return;
    const alert = createElement(page, 'span', '', `${this.#group.ariaLabel!}: ${this.#description.textContent}`);
    alert.setAttribute('role', 'alert');
    this.#description.replaceChildren(alert);
  }

  /** The game's pause menu needs the focus and the keys, and a paused game takes no answer. */
  #setPaused(isPaused: boolean): void {
    if (isPaused) {
      this.#focus.giveBack();
      this.#isAnnounced = false;
    }
    this.#layer.inert = isPaused;
  }

  #watchLines(): void {
    if (!this.#wait) return;
    this.#resizes.disconnect();
    for (const element of [this.subtitles, ...Array.from(this.subtitles.children)]) this.#resizes.observe(element);
    this.#place();
  }

  /** Keeps the menu clear of the lines, and gives it the custom properties that the game has set on those. */
  #place(): void {
    const { subtitles } = this;
    const { style } = this.#layer;
    const computed = getComputedStyle(subtitles);
    for (const name of CUSTOM_PROPERTIES) style.setProperty(name, computed.getPropertyValue(name));
    const firstLine = subtitles.firstElementChild as HTMLElement | null;
    const height = firstLine?.offsetHeight ? `${subtitles.clientHeight - firstLine.offsetTop}px` : '';
    style.setProperty('--twopop-lines-height', height);
  }

  #press(button: Element): void {
    const name = (button as HTMLElement).dataset.choice;
    if (name === undefined) this.director.release();
    else this.director.choose(name);
  }

  #close(): void {
    if (!this.#wait) return;
    this.#frames?.unsubscribe();
    this.#wait = this.#frames = undefined;
    this.#isAnnounced = false;
    this.#resizes.disconnect();
    this.#focus.giveBack();
    this.#layer.remove();
    this.#list.replaceChildren();
    this.#description.replaceChildren();
    this.#buttons.clear();
  }
}
