import { computed, effect, signal, untracked } from '@preact/signals';
import { Library } from '../audio/library.js';
import type { LoadTimelineOptions } from '../audio/load-timeline.js';
import { mixerOf } from '../audio/mixer-of.js';
import { WorkerStreamer } from '../audio/worker-streamer.js';
import type { Director } from '../director/director.js';
import type { DocumentPath } from '../timeline/document-error.js';
import { Compiler } from './edition/compiler.js';
import type { Item } from './edition/lane.js';
import { type Edit, Editor } from './editor.js';
import { Notices } from './notices.js';
import { Player } from './player.js';
import { Scene } from './scene.js';
import { View } from './sheet/view.js';
import { Recordings } from './sound/recordings.js';
import { Drafts, inBrowser } from './storage/drafts.js';
import { Saving } from './storage/saving.js';
import type { Store } from './storage/store.js';
import type { Source } from './text/source.js';

export interface SessionSettings {
  readonly director: Director;
  readonly store: Store;
  readonly source: Source;
  readonly options: LoadTimelineOptions;
  /** What a `src` is loaded by. */
  readonly address: (src: string) => string;
}

/** How long the director keeps the timeline that it has, while the files that times depend on are loading. */
const LONGEST_START_MS = 3000;

type Place = 'sheet' | 'inspector' | 'scene' | 'time' | 'files';

/** Something that is wrong with the document, its files or its targets. */
export interface Trouble {
  /** A fault keeps the document from playing in a game. */
  readonly isFault: boolean;
  readonly message: string;
  readonly path?: DocumentPath;
}

/** Everything about one open document, but for what is drawn. */
export class Session {
  readonly editor: Editor;
  readonly player: Player;
  readonly saving: Saving;
  readonly recordings: Recordings;
  readonly view = new View();
  readonly notices = new Notices();
  readonly address: (src: string) => string;
  /** Whether the game finds its audio files by itself, and so knows nothing of one that is dropped. */
  readonly hasLoader: boolean;
  readonly scene;
  readonly language;
  /** The last thing that happened, for the status bar and for screen readers. */
  readonly status = signal('');
  readonly dialog = signal<'help' | 'tracks' | 'troubles' | undefined>(undefined);
  readonly troubles = computed(() => this.#findTroubles());
  /** Where the keyboard is asked to go. `field` is one of the inspector's. */
  readonly wanted = signal<{ readonly place: Place; readonly field: string | undefined } | undefined>(undefined);
  clipboard: readonly Item[] = [];

  readonly #ends: (() => void)[] = [];

  constructor({ director, store, source, options, address }: SessionSettings) {
    this.hasLoader = (mixerOf(director)?.loading ?? options).load !== undefined;
    this.address = (src) => (this.hasLoader ? undefined : store.addressOf(src)) ?? address(src);
    this.scene = signal(new Scene(director.options.bind));
    this.language = signal(options.language);
    this.recordings = new Recordings(mixerOf(director)?.library ?? new Library(options, new WorkerStreamer(options)));
    const compiler = new Compiler({
      address: this.address,
      lengthOf: (file) => this.recordings.get(file).seconds,
      options: () => ({
        ...options,
        language: this.language.peek(),
        subtitleLanguage: this.language.peek() === options.language ? options.subtitleLanguage : undefined,
        animations: options.animations ?? this.scene.peek().animations,
      }),
    });
    this.editor = new Editor(source, compiler);
    this.player = new Player(director);
    this.saving = new Saving(this.editor, store, new Drafts([inBrowser(store.id), ...store.drafts]), (text) =>
      this.say(text),
    );
  }

  /** Resolves when any draft has been taken up, and the director has the document. */
  async start(): Promise<void> {
    const { editor, player, recordings } = this;
    await this.saving.start();
    await recordings.settled(LONGEST_START_MS);
    editor.refresh();
    const known = recordings.loaded.peek();
    let isDue = false;
    // Files come in crowds.
    const refreshSoon = (): void => {
      if (isDue) return;
      isDue = true;
      const timer = setTimeout(() => {
        isDue = false;
        player.feeder.forgetSound();
        editor.refresh();
      }, 30);
      this.#ends.push(() => clearTimeout(timer));
    };
    const cues = player.director.cue$.subscribe(({ name }) => this.say(`Cue: ${name}`));
    const warnings = player.director.warning$.subscribe(
      ({ code, message }) => code.startsWith('audio-') && this.say(message),
    );
    this.#ends.push(
      effect(() => {
        const { timeline } = editor.edition.value;
        untracked(() => player.feeder.feed(recordings.supply(timeline)));
      }),
      recordings.loaded.subscribe((count) => count > known && refreshSoon()),
      () => [cues, warnings].forEach((subscription) => subscription.unsubscribe()),
    );
  }

  readonly focus = (place: Place, field?: string): void => {
    this.wanted.value = { place, field };
  };

  say(message: string): void {
    this.status.value = message;
  }

  /** Makes an edit, and says what came of it. Gives whether it was made. */
  do(label: string, edit: Edit): boolean {
    const refusal = this.editor.edit(label, edit);
    if (refusal === undefined) this.say(`Done: ${label}.`);
    else this.notices.add(refusal);
    return refusal === undefined;
  }

  /** Looks at the scene again, for objects that have come since. */
  rescan(): void {
    this.scene.value = new Scene(this.player.director.options.bind);
    this.editor.refresh();
  }

  dispose(): void {
    this.editor.gesture.peek()?.finish();
    for (const end of this.#ends.splice(0)) end();
    this.saving.dispose();
    this.player.dispose();
    this.recordings.dispose();
  }

  #findTroubles(): Trouble[] {
    const { faults, timeline } = this.editor.edition.value;
    const files = new Set(timeline.audio.flatMap(({ clips }) => clips.map(({ src }) => src)));
    const warnings: Omit<Trouble, 'isFault'>[] = [
      ...[...files].flatMap((file) => this.recordings.get(file).fault ?? []).map((message) => ({ message })),
      ...timeline.warnings.map((warning) => ({ message: warning.message, path: timeline.warningPaths.get(warning) })),
      ...this.player.feeder.warnings.value,
    ];
    return [
      ...faults.map((fault) => ({ ...fault, isFault: true })),
      ...warnings.map((warning) => ({ ...warning, isFault: false })),
    ];
  }
}
