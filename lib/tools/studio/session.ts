import { computed, signal } from '@preact/signals';
import { auditTime, distinctUntilChanged, firstValueFrom, map, race, Subscription, timer } from 'rxjs';
import { AudioCache, type LoadTimelineOptions, mixerOf, WorkerStreamer } from '../../audio/index.js';
import { idOf } from '../../compiler/index.js';
import { type Diagnostic, type Timeline, toDiagnostic } from '../../core/index.js';
import type { DocumentSource } from '../../formats/index.js';
import type { Director } from '../../runtime/index.js';
import { chosenLanguage } from './chosen-language.js';
import { Compiler } from './document/incremental-compiler.js';
import type { Item } from './document/lane.js';
import { ShotDocuments } from './document/shot-documents.js';
import { type Edit, Editor, type Rejects } from './editor.js';
import { type Condition, Notices } from './notices.js';
import { Player } from './playback/player.js';
import { SceneTree } from './scene/scene-tree.js';
import { audioFilesOf, Recordings } from './sound/recordings.js';
import { Saving } from './storage/save-and-sync.js';
import type { Store } from './storage/file-store.js';
import { View } from './timeline/zoom-and-scroll.js';
import { laneOfTrack } from './text-fields/field-owner.js';
import { TypedTexts } from './text-fields/typed-texts.js';

export interface SessionSettings {
  readonly director: Director;
  readonly store: Store;
  readonly source: DocumentSource;
  readonly options: LoadTimelineOptions;
  /** Turns a `src` of the document into the address that it is loaded from. */
  readonly address: (src: string) => string;
}

/** The longest that `start` waits for shots, and then for audio files, whose lengths the document's times may depend on. */
const LONGEST_START_MS = 3000;
/** The document is compiled only once for all files that finish loading within this time. */
const LOAD_BATCH_MS = 30;
const REJECTION_NOTICE = 'rejection';
const NO_SOUND_NOTICE = 'sound';
/** The codes of the warnings that say why there is no sound. */
const NO_SOUND_CODES = /^(audio-|autoplay-blocked|no-position)/;

/** Where the keyboard focus should go. */
export interface FocusRequest {
  /** `files` opens the browser's file chooser. */
  readonly place: 'timeline' | 'inspector' | 'scene' | 'time' | 'files';
  /** The name of a field in the inspector. */
  readonly field?: string;
}

interface EditOptions {
  /** A sentence for the status bar, in case the edit changes nothing. */
  readonly unchanged?: string;
  readonly rejects?: Rejects;
}

interface EditResult {
  readonly hasChanged: boolean;
  /** The reason, if the edit was rejected. */
  readonly rejection: string | undefined;
}

/** All the state of one open document. The components in `ui/` only show this state. */
export class Session {
  readonly editor: Editor;
  readonly player: Player;
  readonly saving: Saving;
  readonly recordings: Recordings;
  readonly typing: TypedTexts;
  readonly view: View;
  readonly notices = new Notices();
  readonly address: (src: string) => string;
  /** Whether the game has its own `load` option, and so cannot find a file that is dropped on the studio. */
  readonly hasLoader: boolean;
  readonly scene;
  readonly language;
  /** The last thing that happened, for the status bar and for screen readers. */
  readonly status = computed(() => this.#status.list.value[0] ?? '');
  readonly dialog = signal<'help' | 'tracks' | 'problems' | undefined>(undefined);
  /** The errors and then the warnings about the document, its files and its targets. */
  readonly problems = computed(() => this.#findProblems());
  readonly focusRequest = signal<FocusRequest>({ place: 'timeline' });
  clipboard: readonly Item[] = [];

  readonly #shots: ShotDocuments;
  readonly #status = new Notices(1);
  readonly #subscription = new Subscription();

  constructor({ director, store, source, options, address }: SessionSettings) {
    this.hasLoader = (mixerOf(director)?.loadOptions ?? options).load !== undefined;
    this.address = (src) => (this.hasLoader ? undefined : store.addressOf?.(src)) ?? address(src);
    this.scene = signal(sceneOf(director));
    this.language = chosenLanguage(store.id, options.language);
    const cache = mixerOf(director)?.cache ?? new AudioCache(options, new WorkerStreamer(options));
    this.recordings = new Recordings(cache, store.versionsOf);
    this.#shots = new ShotDocuments(this.address, options.documents, store.versionsOf);
    const compiler = new Compiler({
      shots: this.#shots,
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
    this.view = new View(this.editor.state);
    this.player = new Player(director);
    this.saving = new Saving(this.editor, store, (text, holds) => this.say(text, holds));
    this.typing = new TypedTexts(this.editor, this.saving.tab);
  }

  /** Resolves when any unsaved work has been recovered, and the director has the document. */
  async start(): Promise<void> {
    const { editor, player, recordings, notices } = this;
    const { director, updater } = player;
    await this.saving.start();
    await firstValueFrom(race(this.#shots.settled(editor.source.peek().document), timer(LONGEST_START_MS)));
    // This compilation starts to load the audio of the shots.
    editor.refresh();
    await recordings.settled(LONGEST_START_MS);
    editor.refresh();
    this.#subscription.add(
      recordings.loaded$.pipe(auditTime(LOAD_BATCH_MS)).subscribe(() => {
        updater.forgetSound();
        editor.refresh();
      }),
    );
    this.#subscription.add(this.#shots.loaded$.pipe(auditTime(LOAD_BATCH_MS)).subscribe(() => editor.refresh()));
    await this.typing.restore();

    // A warning stays the same object while it is active, so a notice that was dismissed does not come back.
    const noSound$ = director.activeWarnings$.pipe(
      map((warnings) => warnings.find(({ code }) => NO_SOUND_CODES.test(code))),
      distinctUntilChanged(),
    );
    for (const teardown of [
      director.cue$.subscribe(({ name }) => this.say(`Cue: ${name}`)),
      noSound$.subscribe((warning) => {
        notices.end(NO_SOUND_NOTICE);
        if (warning) notices.add(warning.message, { key: NO_SOUND_NOTICE });
      }),
      // A restart of the worklet is an event, so it is not among the active warnings.
      director.observe({ onWarning: ({ code, message }) => code === 'audio-restarted' && this.say(message) }),
      editor.state.subscribe(({ document }) => this.#shots.watch(document)),
      editor.state.subscribe(({ timeline }) => updater.update(recordings.prepare(timeline))),
    ])
      this.#subscription.add(teardown);
  }

  readonly focus = (place: FocusRequest['place'], field?: string): void => {
    this.focusRequest.value = { place, field };
  };

  /** A condition that stays true until the next change of the document or of the selection. */
  untilNextChange(): Condition {
    const { source, selection, laneId } = this.editor;
    const [{ document }, ids, lane] = [source.peek(), selection.peek(), laneId.peek()];
    return () =>
      source.value.document === document &&
      laneId.value === lane &&
      selection.value.size === ids.size &&
      [...selection.value].every((id) => ids.has(id));
  }

  /** Shows a message in the status bar, for as long as `holds` is true. */
  say(message: string, holds = this.untilNextChange()): void {
    this.#status.add(message, { holds });
  }

  /** Shows a notice about a side effect of the last edit, until the next change. */
  explainEdit(message: string): void {
    this.notices.add(message, { holds: this.untilNextChange() });
  }

  /** Shows why something was not done, until the next change or rejection. Returns the reason. */
  reject(reason: string): string {
    this.say('');
    this.notices.end(REJECTION_NOTICE);
    this.notices.add(reason, { key: REJECTION_NOTICE, holds: this.untilNextChange() });
    return reason;
  }

  /** Makes an edit and shows the result. Returns whether the document has changed. */
  do(label: string, edit: Edit, options?: EditOptions): boolean {
    const { hasChanged, rejection } = this.attempt(label, edit, options);
    if (rejection !== undefined) this.reject(rejection);
    return hasChanged;
  }

  /** Like {@link do}, but leaves it to the caller to show why an edit was rejected. */
  attempt(label: string, edit: Edit, { unchanged, rejects }: EditOptions = {}): EditResult {
    const { editor } = this;
    const track = editor.lane.peek()?.track;
    const before = editor.source.peek();
    const rejection = editor.edit(label, edit, rejects);
    const hasChanged = editor.source.peek() !== before;
    this.notices.end(REJECTION_NOTICE);
    // A lane's id changes when its track gains or loses its list, as a mouth track does when it gets a speaker.
    if (track && !editor.lane.peek() && editor.laneId.peek() !== undefined)
      editor.laneId.value = laneOfTrack(editor.state.peek(), idOf(track))?.id;
    if (rejection !== undefined) this.say('');
    else if (hasChanged) this.say(`Done: ${label}.`);
    else this.say(unchanged === undefined ? `Nothing changed: ${label}.` : `Nothing changed. ${unchanged}`);
    return { hasChanged, rejection };
  }

  /** Moves the stopped playhead and poses the scene at once. A seek alone would pose it on the next frame. */
  poseNow(timeline: Timeline, storyTime: number): void {
    const { player } = this;
    const prepared = this.recordings.prepare(timeline);
    // The director poses at each update of its timeline, but it cannot seek past the end of the old timeline.
    if (storyTime > player.director.timeline.duration) player.updater.update(prepared);
    player.seek(storyTime);
    player.updater.update(prepared);
  }

  chooseLanguage(tag: string): void {
    this.language.value = tag;
    this.editor.refresh();
  }

  /** Reads the scene again, to find the objects that have been added to it. */
  rescan(): void {
    this.scene.value = sceneOf(this.player.director);
    this.editor.refresh();
  }

  dispose(): void {
    this.typing.close();
    this.editor.gesture.peek()?.finish();
    this.#subscription.unsubscribe();
    for (const part of [this.#status, this.notices, this.saving, this.player, this.recordings, this.#shots])
      part.dispose();
  }

  #findProblems(): readonly Diagnostic[] {
    const { errors, warnings, timeline, conflicts } = this.editor.state.value;
    const fileErrors = audioFilesOf(timeline).flatMap((file) => this.recordings.get(file).error ?? []);
    const targetWarnings = this.player.updater.warnings.value.map(toDiagnostic);
    return [...errors, ...fileErrors.map(toDiagnostic), ...warnings, ...conflicts, ...targetWarnings];
  }
}

function sceneOf(director: Director): SceneTree {
  return new SceneTree(director.options.bind, () => director.timeline);
}
