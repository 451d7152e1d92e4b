import type { Director, Frame, Timeline } from 'twopop';
import { element, setText } from './element.js';
import { Faults } from './faults.js';
import { watchForFiles } from './file-drop.js';
import { Readout } from './readout.js';
import { watchKeys } from './shortcuts.js';
import { Transport } from './transport.js';
import { clearWarnings, warnOfFile } from './warnings.js';

export interface PageOptions {
  /** The context that "Cut the audio" suspends. Undefined without Web Audio. */
  readonly context: AudioContext | undefined;
  /** False without WebGL. */
  readonly hasPicture: boolean;
  /** Called when a control moves the picture other than by playing. */
  readonly onJump: () => void;
}

/** Everything around the picture: controls, readout, subtitles and warnings. */
export class Page {
  /** A plain object for the document to key: 0 is open, and 1 is closed to the cinema frame. */
  readonly letterbox = { closed: 0 };

  readonly #transport: Transport;
  readonly #skip = element('skip') as HTMLButtonElement;
  readonly #faults: Faults;
  readonly #readout = new Readout();

  constructor({ context, hasPicture, onJump }: PageOptions) {
    this.#transport = new Transport(onJump);
    this.#faults = new Faults(context);
    element('no-webgl').hidden = hasPicture;
    this.#skip.addEventListener('click', () => this.#transport.skip());
    watchKeys(this.#transport, {
      n: () => this.#skip.click(),
      s: () => element('stutter').click(),
      b: () => element('bypass').click(),
      c: () => element('cut').click(),
    });
  }

  /** Hands the controls to a director, and shows its frames until it is disposed of. */
  control(director: Director): void {
    this.#transport.control(director);
    this.#skip.disabled = false;
    this.#faults.control(director);
    director.frame$.subscribe((frame) => this.#show(frame, director.timeline));
  }

  /** Plays each file that the user gives, once `prepare` has put it in the cinematic. A rejection is shown. */
  onFile(prepare: (file: File) => Promise<void>): void {
    // One at a time, so that the last file given is the one left playing.
    let queue = Promise.resolve();
    const play = async (file: File): Promise<void> => {
      await prepare(file);
      clearWarnings();
      element('file-name').textContent = file.name;
      element('dubbed').hidden = false;
      this.#transport.toggle();
    };
    watchForFiles((file) => {
      queue = queue.then(() => play(file)).catch((error: unknown) => warnOfFile(file.name, error));
    });
  }

  #show(frame: Frame, timeline: Timeline): void {
    this.#transport.show(frame, timeline);
    this.#readout.show(frame, performance.now());
    element('stage').style.setProperty('--letterbox', this.letterbox.closed.toFixed(3));

    const line = timeline.lines.find(({ at, end }) => at <= frame.storyTime && frame.storyTime < end);
    const speaker = element('speaker');
    setText(speaker, line?.speaker ?? '');
    setText(element('words'), line?.text ?? '');
    speaker.className = line?.speaker?.toLowerCase() ?? '';
  }
}
