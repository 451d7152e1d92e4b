import {
  type CinematicDocument,
  type CompileOptions,
  compileValid,
  DOCUMENT_VERSION,
  filesToMeasure,
  MOST_TRACKS,
  Salvage,
  type TrackType,
  validateDocument,
} from '../../../compiler/index.js';
import { type Diagnostic, DocumentError, invalidValue, isRecord, type Timeline } from '../../../core/index.js';
import type { TargetFinder } from '../scene/target-finder.js';
import { type Fields, listAt } from '../text/fields.js';
import { guarded } from './guarded-type.js';
import { LanguageFaults } from './language-faults.js';

export interface CompilerSettings {
  /** Asked for at each compilation. */
  readonly options: () => CompileOptions & {
    /** Set over a game that compiles without the option `animations`. The studio has them from the scene all the same. */
    readonly gameLacksAnimations?: boolean;
  };
  /** What a `src` is loaded by. */
  readonly address: (src: string) => string;
  /** The seconds in the file at an address, if that is known yet. */
  readonly lengthOf: (address: string) => number | undefined;
  /** The scene as it was last looked at. */
  readonly scene?: () => { readonly targets: TargetFinder };
}

/** What plays of a document, and what is wrong with the rest. */
export interface Compiled {
  readonly timeline: Timeline;
  readonly faults: readonly Diagnostic[];
}

interface Checked {
  readonly document: CinematicDocument;
  readonly faults: readonly Diagnostic[];
}

const BLANK: CinematicDocument = { version: DOCUMENT_VERSION };
const EMPTY_TRACK = { type: 'cue' as const, cues: [] };

/** Compiles a document after each edit. It checks only the tracks that have changed, and plays around any fault. */
export class Compiler {
  readonly #tracks = new WeakMap<object, Checked>();
  readonly #languages = new LanguageFaults();

  constructor(readonly settings: CompilerSettings) {}

  compile(document: Fields): Compiled {
    const list = listAt(document, ['tracks']);
    const isReadable = Array.isArray(document.tracks) && list.length <= MOST_TRACKS;
    const tracks = (isReadable ? list : []).map((track, index) => {
      const known = isRecord(track) ? this.#tracks.get(track) : undefined;
      const checked = known ?? this.#check({ ...BLANK, tracks: [track] });
      if (isRecord(track)) this.#tracks.set(track, checked);
      const faults = checked.faults.map((fault) => ({
        ...fault,
        path: ['tracks', index, ...fault.path.slice(2)],
        message: fault.message.replace('tracks[0]', `tracks[${index}]`),
      }));
      return { track: checked.document.tracks?.[0] ?? EMPTY_TRACK, faults };
    });
    const head = this.#check(isReadable ? { ...document, tracks: [] } : document);
    const checked = { ...head.document, tracks: tracks.map(({ track }) => track) };
    const { timeline, faults } = this.#buildAround(
      document,
      checked,
      [head, ...tracks].flatMap((part) => part.faults),
    );
    const found = [...faults, ...this.#languages.besides(faults, checked)];
    return { timeline, faults: [...found, ...this.#clipFaults(checked, found)] };
  }

  /** `checked` is the document with stand-ins for the `faults` of its shape. */
  #buildAround(document: Fields, checked: CinematicDocument, faults: readonly Diagnostic[]): Compiled {
    try {
      return { timeline: this.#build(checked), faults };
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      const salvage = new Salvage(document);
      const timeline = salvage.attempt((patched) => this.#build(validateDocument(patched, this.#ownTypes)));
      return { timeline: timeline ?? this.#build(BLANK), faults: salvage.problems };
    }
  }

  /** Whether the game needs each animation clip of a document to say how long it plays. */
  needsClipDurations({ duration }: { readonly duration?: unknown }): boolean {
    return duration === undefined && (this.settings.options().gameLacksAnimations ?? false);
  }

  /** The clips whose length the studio knows and the game does not. */
  #clipFaults(document: CinematicDocument, known: readonly Diagnostic[]): Diagnostic[] {
    if (!this.needsClipDurations(document)) return [];
    const fix = `The game needs this clip's length. Give the clip or the document a "duration", or give loadTimeline the option "animations".`;
    return (document.tracks ?? [])
      .flatMap((track, index) =>
        (track.type === 'animation' ? track.clips : []).flatMap(({ clip, loop, duration, to }, place) =>
          loop || (duration ?? to) !== undefined
            ? []
            : invalidValue(['tracks', index, 'clips', place, 'clip'], clip, fix),
        ),
      )
      .filter(({ path }) => !known.some((fault) => String(fault.path) === String(path)));
  }

  get #ownTypes(): TrackType[] {
    return (this.settings.options().trackTypes ?? []).map(guarded);
  }

  #check(document: unknown): Checked {
    const salvage = new Salvage(document);
    const checked = salvage.attempt((patched) => validateDocument(patched, this.#ownTypes));
    return { document: checked ?? BLANK, faults: salvage.problems };
  }

  /** A file that has yet to load counts as missing, and the document is compiled again when it has. */
  #build(document: CinematicDocument): Timeline {
    const { address, lengthOf } = this.settings;
    const options = this.settings.options();
    const measured = filesToMeasure(document, options.language).map(
      (src) => [src, lengthOf(address(src)) ?? 0] as const,
    );
    return compileValid(
      document,
      {
        ...options,
        trackTypes: this.#ownTypes,
        audioLengths: { ...Object.fromEntries(measured), ...options.audioLengths },
      },
      address,
    );
  }
}
