import type { Director } from 'twopop';
import { showSubtitles, type SubtitleOverlay } from 'twopop/subtitles';
import { element } from './element.js';

export interface Languages {
  readonly language: string;
  readonly subtitleLanguage: string;
}

/** The value of each menu. */
export interface Choices {
  readonly voices: string;
  readonly subtitles: string;
}

/** The choices of subtitles that name no language of their own. */
const AS_SPOKEN = 'spoken';
const OFF = 'off';

/** The menus of voices and of subtitles, and the overlay that the second turns off. */
export class LanguageMenus {
  readonly #voices = element('voices') as HTMLSelectElement;
  readonly #subtitles = element('subtitles') as HTMLSelectElement;
  #overlay: SubtitleOverlay | undefined;

  get languages(): Languages {
    const { voices, subtitles } = this.choices;
    return { language: voices, subtitleLanguage: [AS_SPOKEN, OFF].includes(subtitles) ? voices : subtitles };
  }

  get choices(): Choices {
    return { voices: this.#voices.value, subtitles: this.#subtitles.value };
  }

  /** A value that its menu does not offer is ignored. */
  set choices({ voices, subtitles }: Choices) {
    const choose = (menu: HTMLSelectElement, value: string): void => {
      if ([...menu.options].some((option) => option.value === value)) menu.value = value;
    };
    choose(this.#voices, voices);
    choose(this.#subtitles, subtitles);
    this.#showOverlay();
  }

  control(director: Director): void {
    this.#overlay = showSubtitles(director, { parent: element('stage') });
    this.#showOverlay();
  }

  onChange(change: (languages: Languages) => void): void {
    for (const menu of [this.#voices, this.#subtitles]) {
      menu.disabled = false;
      menu.addEventListener('change', () => {
        this.#showOverlay();
        change(this.languages);
      });
    }
  }

  #showOverlay(): void {
    if (this.#overlay) this.#overlay.element.hidden = this.#subtitles.value === OFF;
  }
}
