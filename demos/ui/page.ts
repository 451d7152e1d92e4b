import type { Director, Frame, Timeline } from 'twopop';
import { element, setText } from './element.js';
import { Faults } from './faults.js';
import { watchForFiles } from './file-drop.js';
import { Readout } from './readout.js';
import { Transport } from './transport.js';

const WARNINGS_KEPT = 3;

export interface PageOptions {
  /** The context that "Cut the audio" suspends. */
  readonly context: AudioContext;
  /** False without WebGL. */
  readonly hasPicture: boolean;
  /** Called when a control moves the picture other than by playing. */
  readonly onJump: () => void;
}

const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Everything around the picture: controls, readout, subtitles and warnings. */
export class Page {
  /** A plain object for the document to key: 0 is open, and 1 is closed to the cinema frame. */
  readonly letterbox = { closed: 0 };

  readonly #transport: Transport;
  readonly #faults: Faults;
  readonly #readout = new Readout();

  constructor({ context, hasPicture, onJump }: PageOptions) {
    this.#transport = new Transport(onJump);
    this.#faults = new Faults(context);
    element('no-webgl').hidden = hasPicture;
    addEventListener('keydown', (event) => this.#press(event));
  }

  /** Hands the controls to a director, and shows its frames until it is disposed of. */
  control(director: Director): void {
    this.#transport.control(director);
    this.#faults.control(director);
    director.frame$.subscribe((frame) => this.#show(frame, director.timeline));
  }

  /** Plays each file that the user gives, once `prepare` has put it in the cinematic. A rejection is shown. */
  onFile(prepare: (file: File) => Promise<void>): void {
    // One at a time, so that the last file given is the one left playing.
    let queue = Promise.resolve();
    const play = async (file: File): Promise<void> => {
      await prepare(file);
      element('warnings').replaceChildren();
      element('file-name').textContent = file.name;
      element('dubbed').hidden = false;
      this.#transport.toggle();
    };
    watchForFiles((file) => {
      queue = queue
        .then(() => play(file))
        .catch((error: unknown) => this.warn(`“${file.name}” cannot be played: ${reasonOf(error)}`));
    });
  }

  warn(message: string): void {
    const list = element('warnings');
    const others = [...list.children].filter((item) => item.textContent !== message).slice(0, WARNINGS_KEPT - 1);
    const item = Object.assign(document.createElement('li'), { textContent: message });
    list.replaceChildren(item, ...others);
  }

  /** Shows why there is nothing to play, and throws it on. */
  fail(error: unknown): never {
    this.warn(reasonOf(error));
    throw error;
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

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Space belongs to whichever button or switch has the focus.
    if (event.key === ' ' && (event.target as Element).matches('button, input:not([type=range])')) return;
    const actions: Record<string, (() => void) | undefined> = {
      ' ': () => this.#transport.toggle(),
      arrowleft: () => this.#transport.nudge(-1),
      arrowright: () => this.#transport.nudge(1),
      n: () => element('skip').click(),
      s: () => element('stutter').click(),
      b: () => element('bypass').click(),
      c: () => element('cut').click(),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith('Arrow')) action();
  }
}
