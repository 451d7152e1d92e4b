import type { Director, Wait } from 'twopop';
import { element, setText } from './element.js';

/** Why the film has stopped and what the button says, by the name of the wait. */
const WORDING: Readonly<Record<string, readonly [reason: string, action: string]>> = {
  imagining: ['Otto can do this all night.', 'That’s enough butterfly'],
  silence: ['The sound is waiting for you.', 'Cue the ding'],
};

/** The button, and the key, that let the story through a wait. The subtitle overlay shows the question. */
export class Prompt {
  readonly #button = element('go-on');
  #director: Director | undefined;

  constructor() {
    this.#button.addEventListener('click', () => this.#goOn());
    // Enter means this whichever control was used last. Space still presses a button.
    addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || this.#button.hidden || (event.target as Element).matches('a, option')) return;
      event.preventDefault();
      this.#goOn();
    });
  }

  control(director: Director): void {
    this.#director = director;
    director.wait$.subscribe((wait) => this.#show(wait?.choices ? undefined : wait));
  }

  #goOn(): void {
    this.#director?.release();
    this.#director?.resume();
  }

  #show(wait: Wait | undefined): void {
    const [reason, action] = (wait && WORDING[wait.name]) ?? ['', 'Go on'];
    setText(element('prompt-reason'), reason);
    setText(element('go-on-label'), action);
    this.#button.hidden = !wait;
  }
}
