import type { Director, Frame, Snapshot, Timeline } from 'twopop';
import type { GameAudio } from '../game-audio.js';
import { element } from './element.js';
import { Faults } from './faults.js';
import { watchForFiles } from './file-drop.js';
import { LanguageMenus, type Languages } from './language-menus.js';
import { Prompt } from './prompt.js';
import { QaSwitch } from './qa-switch.js';
import { Readout } from './readout.js';
import { SaveSlot } from './save-slot.js';
import { watchKeys } from './shortcuts.js';
import { watchSoundOptions } from './sound-options.js';
import { Transport } from './transport.js';
import { clearWarnings, warnOfError, warnOfFile } from './warnings.js';

export interface PageOptions {
  /** Undefined without Web Audio. */
  readonly audio: GameAudio | undefined;
  /** False without WebGL. */
  readonly hasPicture: boolean;
}

/** What the user can ask for that may take another director. A rejection is shown. */
export interface Requests {
  changeLanguages(languages: Languages): Promise<void>;
  restore(snapshot: Snapshot): Promise<void>;
  dub(file: File): Promise<void>;
}

/** Everything around the picture: controls, readout, subtitles and warnings. */
export class Page {
  /** A plain object for the document to key: 0 is open, and 1 is closed to the cinema frame. */
  readonly letterbox = { closed: 0 };

  readonly #transport = new Transport();
  readonly #skip = element('skip') as HTMLButtonElement;
  readonly #skipLine = element('skip-line') as HTMLButtonElement;
  readonly #faults: Faults;
  readonly #readout = new Readout();
  readonly #qa = new QaSwitch();
  readonly #prompt = new Prompt();
  readonly #menus = new LanguageMenus();
  readonly #slot = new SaveSlot(this.#menus);
  #queue = Promise.resolve();

  constructor({ audio, hasPicture }: PageOptions) {
    this.#faults = new Faults(audio?.context);
    watchSoundOptions(audio);
    element('no-webgl').hidden = hasPicture;
    this.#skip.addEventListener('click', () => this.#transport.skip());
    this.#skipLine.addEventListener('click', () => this.#transport.skipLine());
    watchKeys(this.#transport, {
      l: () => this.#skipLine.click(),
      n: () => this.#skip.click(),
      s: () => element('stutter').click(),
      b: () => element('bypass').click(),
      c: () => element('cut').click(),
      q: () => element('qa').click(),
    });
  }

  /** As the menus stand. */
  get languages(): Languages {
    return this.#menus.languages;
  }

  /** Hands the controls to a director, and shows its frames until it is disposed of. */
  control(director: Director): void {
    for (const part of [this.#transport, this.#faults, this.#qa, this.#prompt, this.#menus, this.#slot])
      part.control(director);
    this.#skip.disabled = this.#skipLine.disabled = false;
    director.frame$.subscribe((frame) => this.#show(frame, director.timeline));
  }

  listen(requests: Requests): void {
    this.#menus.onChange((languages) => this.#enqueue(() => requests.changeLanguages(languages), warnOfError));
    this.#slot.onRestore((snapshot) => this.#enqueue(() => requests.restore(snapshot), warnOfError));
    watchForFiles((file) => {
      const dub = async (): Promise<void> => {
        clearWarnings();
        await requests.dub(file);
        element('file-name').textContent = file.name;
        element('dubbed').hidden = false;
      };
      this.#enqueue(dub, (error) => warnOfFile(file.name, error));
    });
  }

  /** One at a time, so that the last thing asked for is the one left playing. */
  #enqueue(request: () => Promise<void>, report: (error: unknown) => void): void {
    this.#queue = this.#queue.then(request).catch(report);
  }

  #show(frame: Frame, timeline: Timeline): void {
    this.#transport.show(frame, timeline);
    this.#readout.show(frame, performance.now());
    element('stage').style.setProperty('--letterbox', this.letterbox.closed.toFixed(3));
  }
}
