import { computed, signal } from '@preact/signals';
import { auditTime, filter, Observable, Subscription } from 'rxjs';
import { AudioCache, type LoadTimelineOptions, mixerOf, WorkerStreamer } from '../../audio/index.js';
import type { Diagnostic, DocumentPath, Warning } from '../../core/index.js';
import type { Director } from '../../runtime/index.js';
import { chosenLanguage } from './chosen-language.js';
import { Compiler } from './document/compiler.js';
import type { Item } from './document/lane.js';
import { type Edit, Editor } from './editor.js';
import type { Change } from './edits/items.js';
import { type Condition, Notices, whenFalse } from './notices.js';
import { Player } from './player.js';
import { Scene } from './scene/scene.js';
import { View } from './timeline/view.js';
import { Recordings } from './sound/recordings.js';
import { createSaving } from './storage/create-saving.js';
import type { Saving } from './storage/saving.js';
import type { Store } from './storage/store.js';
import { type Fields, idOf, isSameInAnyOrder } from './text/fields.js';
import type { Source } from './text/source.js';
import { TypingStorage } from './typing/typed-text-storage.js';
import { Typing } from './typing/typed-texts.js';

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
/** Files load in crowds, and those that come within this time are compiled for together. */
const CROWD_MS = 30;
/** The key of the notice that says why the last edit was refused. */
const REFUSAL = 'refusal';
/** The key of the notice that says why there is no sound. */
const SOUND = 'sound';

/** Where the keyboard is asked to go. */
export interface FocusRequest {
  readonly place: 'sheet' | 'inspector' | 'scene' | 'time' | 'files';
  /** One of the inspector's. */
  readonly field?: string;
}

/** Something that is wrong with the document, its files or its targets. */
export interface ListedProblem {
  /** A fault keeps the document from playing in a game. */
  readonly isFault: boolean;
  readonly message: string;
  readonly path?: DocumentPath;
}

export interface EditOptions {
  /** Why the edit may change nothing, as a sentence for the status bar. */
  readonly unchanged?: string;
  /** Which new faults keep the edit from being made. By default, all do. */
  readonly refuses?: (fault: Diagnostic) => boolean;
}

/** What came of an edit. */
export interface Outcome {
  readonly hasChanged: boolean;
  /** Why the edit was not made, if it was refused. */
  readonly refusal: string | undefined;
}

/** Everything about one open document, but for what is drawn. */
export class Session {
  readonly editor: Editor;
  readonly player: Player;
  readonly saving: Saving;
  readonly recordings: Recordings;
  readonly typing: Typing;
  /** Whether any field holds typed text that is not in the document. */
  readonly isTyping;
  readonly view = new View();
  readonly notices = new Notices();
  readonly address: (src: string) => string;
  /** Whether the game finds its audio files by itself, and so knows nothing of one that is dropped. */
  readonly hasLoader: boolean;
  readonly scene;
  readonly language;
  /** The last thing that happened, for the status bar and for screen readers. */
  readonly status = signal('');
  readonly dialog = signal<'help' | 'tracks' | 'problems' | undefined>(undefined);
  readonly problems = computed(() => this.#findProblems());
  readonly wanted = signal<FocusRequest>({ place: 'sheet' });
  clipboard: readonly Item[] = [];

  readonly #subscription = new Subscription();
  #stopWatchingStatus: (() => void) | undefined;
  /** The reason for missing sound that was last shown. */
  #soundFault: Warning | undefined;

  constructor({ director, store, source, options, address }: SessionSettings) {
    this.hasLoader = (mixerOf(director)?.loading ?? options).load !== undefined;
    this.address = (src) => (this.hasLoader ? undefined : store.addressOf(src)) ?? address(src);
    this.scene = signal(new Scene(director.options.bind));
    this.language = chosenLanguage(store.id, options.language);
    const library = mixerOf(director)?.library ?? new AudioCache(options, new WorkerStreamer(options));
    this.recordings = new Recordings(library, store.versionsOf);
    const compiler = new Compiler({
      address: this.address,
      scene: () => this.scene.peek(),
      lengthOf: (file) => this.recordings.get(file).seconds,
      options: () => ({
        ...options,
        language: this.language.peek(),
        subtitleLanguage: this.language.peek() === options.language ? options.subtitleLanguage : undefined,
        animations: options.animations ?? this.scene.peek().animations,
      }),
    });
    this.editor = new Editor(source, compiler);
    this.typing = new Typing(this.editor, new TypingStorage(store.id));
    this.isTyping = this.typing.isTyping;
    this.player = new Player(director);
    this.saving = createSaving(this.editor, store, (text, holds) => this.say(text, holds));
  }

  /** Resolves when any draft has been taken up, and the director has the document. */
  async start(): Promise<void> {
    const { editor, player, recordings } = this;
    await this.saving.start();
    await recordings.settled(LONGEST_START_MS);
    editor.refresh();
    await this.typing.restore();

    const { director, feeder } = player;
    const known = recordings.loaded.peek();
    const loads = new Observable<number>((observer) =>
      recordings.loaded.subscribe((count) => observer.next(count)),
    ).pipe(
      filter((count) => count > known),
      auditTime(CROWD_MS),
    );
    const subscription = this.#subscription;
    subscription.add(director.cue$.subscribe(({ name }) => this.say(`Cue: ${name}`)));
    subscription.add(director.activeWarnings$.subscribe((warnings) => this.#showSoundFault(warnings)));
    // A restart of the worklet is an event, so it is not among the active warnings.
    subscription.add(
      director.warningTap$.subscribe(({ code, message }) => code === 'audio-restarted' && this.say(message)),
    );
    subscription.add(editor.edition.subscribe(({ timeline }) => feeder.feed(recordings.supply(timeline))));
    subscription.add(
      loads.subscribe(() => {
        feeder.forgetSound();
        editor.refresh();
      }),
    );
  }

  readonly focus = (place: FocusRequest['place'], field?: string): void => {
    this.wanted.value = { place, field };
  };

  /** A condition that holds until the next change of the document or of the selection. */
  untilNextChange(): Condition {
    const { source, selection, laneId } = this.editor;
    const [{ document }, ids, lane] = [source.peek(), selection.peek(), laneId.peek()];
    return () =>
      source.value.document === document &&
      laneId.value === lane &&
      selection.value.size === ids.size &&
      [...selection.value].every((id) => ids.has(id));
  }

  /** Puts a message in the status bar, for as long as `holds` is true. */
  say(message: string, holds: Condition = this.untilNextChange()): void {
    this.#stopWatchingStatus?.();
    this.status.value = message;
    this.#stopWatchingStatus = whenFalse(holds, () => (this.status.value = ''));
  }

  /** Shows why something was not done, until the next edit, undo, refusal or change of selection. */
  refuse(reason: string): void {
    this.say('');
    this.notices.end(REFUSAL);
    this.notices.add(reason, { key: REFUSAL, holds: this.untilNextChange() });
  }

  /** Makes an edit, and says what came of it. Returns whether the document has changed. */
  do(label: string, edit: Edit, options?: EditOptions): boolean {
    const { hasChanged, refusal } = this.attempt(label, edit, options);
    if (refusal !== undefined) this.refuse(refusal);
    return hasChanged;
  }

  /** The same as {@link do}, for a caller that shows a refusal in a place of its own. */
  attempt(label: string, edit: Edit, { unchanged, refuses }: EditOptions = {}): Outcome {
    const track = this.editor.lane.peek()?.track;
    let isDifferent = false as boolean;
    const withoutCopies: Edit = (edition) => {
      const result = edit(edition);
      const document = result === edition.document || 'version' in result ? result : (result as Change).document;
      isDifferent = !isSameInAnyOrder(document, edition.document);
      // An equal copy of the document would be a step of undo that undoes nothing.
      return isDifferent || document === edition.document ? result : edition.document;
    };
    const refusal = this.editor.edit(label, withoutCopies, refuses);
    this.notices.end(REFUSAL);
    this.#keepTrackCurrent(track);
    if (refusal !== undefined) this.say('');
    else if (isDifferent) this.say(`Done: ${label}.`);
    else this.say(unchanged === undefined ? `Nothing changed: ${label}.` : `Nothing changed. ${unchanged}`);
    return { hasChanged: refusal === undefined && isDifferent, refusal };
  }

  /** Looks at the scene again, for objects that have come since. */
  rescan(): void {
    this.scene.value = new Scene(this.player.director.options.bind);
    this.editor.refresh();
  }

  dispose(): void {
    this.typing.close();
    this.editor.gesture.peek()?.finish();
    this.#subscription.unsubscribe();
    this.#stopWatchingStatus?.();
    this.notices.dispose();
    this.saving.dispose();
    this.player.dispose();
    this.recordings.dispose();
  }

  /** A track's lane gets another id when the track gains or loses its list, as a mouth that follows a speaker does. */
  #keepTrackCurrent(old: Fields | undefined): void {
    const { edition, lane, laneId } = this.editor;
    if (!old || lane.peek() || laneId.peek() === undefined) return;
    laneId.value = edition.peek().lanes.find(({ track }) => track && idOf(track) === idOf(old))?.id;
  }

  /** Shows why there is no sound, for as long as that is true. Faults of files and targets are listed as problems. */
  #showSoundFault(warnings: readonly Warning[]): void {
    const fault = warnings.find(({ code }) => /^(audio-|autoplay-blocked|no-position)/.test(code));
    // A warning is the same object while it is listed, so one that was dismissed stays away.
    if (fault === this.#soundFault) return;
    this.#soundFault = fault;
    this.notices.end(SOUND);
    if (fault) this.notices.add(fault.message, { key: SOUND });
  }

  #findProblems(): ListedProblem[] {
    const { faults, timeline, conflicts } = this.editor.edition.value;
    const files = new Set(timeline.audio.flatMap(({ clips }) => clips.map(({ src }) => src)));
    const warnings: Omit<ListedProblem, 'isFault'>[] = [
      ...[...files].flatMap((file) => this.recordings.get(file).fault ?? []).map((message) => ({ message })),
      ...timeline.warnings.map(({ message, path }) => ({ message, path: path.length > 0 ? path : undefined })),
      ...conflicts,
      ...this.player.feeder.warnings.value,
    ];
    return [
      ...faults.map((fault) => ({ ...fault, isFault: true })),
      ...warnings.map((warning) => ({ ...warning, isFault: false })),
    ];
  }
}
