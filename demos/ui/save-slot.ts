import type { Director, Snapshot } from 'twopop';
import * as v from 'valibot';
import { element, setText } from './element.js';
import type { LanguageMenus } from './language-menus.js';
import { clock } from './transport.js';
import { warn } from './warnings.js';

const STORAGE_KEY = 'twopop-demo-save';

const saveSchema = v.object({
  choices: v.object({ voices: v.string(), subtitles: v.string() }),
  runningTime: v.number(),
  // The director checks the rest of it.
  snapshot: v.looseObject({ version: v.number(), storyTime: v.number() }),
});
type Save = v.InferOutput<typeof saveSchema>;

/** Undefined if there is none, if it is damaged, or if the browser forbids storage. */
function readSave(): Save | undefined {
  try {
    return v.parse(saveSchema, JSON.parse(localStorage.getItem(STORAGE_KEY) ?? ''));
  } catch {
    return undefined;
  }
}

/** One saved game, which outlives the page: the director's snapshot, and the languages. */
export class SaveSlot {
  readonly #saveButton = element('save') as HTMLButtonElement;
  readonly #restoreButton = element('restore') as HTMLButtonElement;
  #director: Director | undefined;

  constructor(private readonly menus: LanguageMenus) {
    this.#saveButton.addEventListener('click', () => this.#save());
  }

  control(director: Director): void {
    this.#director = director;
    this.#saveButton.disabled = false;
  }

  /** The menus are put back before `restore` is called. */
  onRestore(restore: (snapshot: Snapshot) => void): void {
    this.#restoreButton.addEventListener('click', () => {
      const save = this.#show();
      if (!save) return;
      this.menus.choices = save.choices;
      // `Director.restore` checks the rest of the snapshot.
      restore(save.snapshot as unknown as Snapshot);
    });
    this.#show();
  }

  #save(): void {
    if (!this.#director) return;
    const snapshot = this.#director.save();
    const runningTime = this.#director.timeline.runningTime(snapshot.storyTime);
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ choices: this.menus.choices, runningTime, snapshot }));
    } catch {
      warn('Nothing was saved, because this browser’s storage is turned off or full.');
    }
    this.#show();
  }

  #show(): Save | undefined {
    const save = readSave();
    this.#restoreButton.disabled = !save;
    setText(element('saved'), save ? `Saved at ${clock(save.runningTime)}` : 'Nothing saved');
    return save;
  }
}
