import type { Director } from 'twopop';
import type { QaOverlay } from 'twopop/qa';
import { element } from './element.js';
import { warnOfError } from './warnings.js';

/** Shows the tester's overlay, which is not loaded until then. `?qa` in the address turns it on from the start. */
export class QaSwitch {
  readonly #input = element('qa') as HTMLInputElement;
  #director: Director | undefined;
  #overlay: QaOverlay | undefined;

  constructor() {
    this.#input.checked = new URLSearchParams(location.search).has('qa');
    this.#input.addEventListener('change', () => void this.#apply().catch(warnOfError));
  }

  control(director: Director): void {
    this.#director = director;
    this.#apply().catch(warnOfError);
  }

  async #apply(): Promise<void> {
    const qa = this.#input.checked ? await import('twopop/qa') : undefined;
    if (!this.#input.checked) this.#overlay?.dispose();
    else if (qa && this.#director) {
      this.#overlay = qa.showOverlay(this.#director, { canvas: element('picture') as HTMLCanvasElement });
      // The page has made room for the overlay, which may have moved the switch out of view.
      if (document.activeElement === this.#input) this.#input.scrollIntoView({ block: 'nearest' });
    }
  }
}
