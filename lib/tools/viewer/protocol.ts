/** The types of the messages between the command and the viewer page. */
import type { CompileOptions } from '../../compiler/index.js';
import type { Cast, Diagnostic } from '../../core/index.js';

/** A clip that an animation track plays. */
export interface ClipUse {
  /** Undefined for the root of the scene. */
  readonly target: string | undefined;
  readonly clip: string;
}

/** Reports a part of a model that is left out, and the glTF extension that the part belongs to. */
export type WarnOfModel = (message: string, extension?: string) => void;

/** What the page is to play. Addresses are on the command's server. */
export interface ViewerSetup {
  readonly documentUrl: string;
  /** The scene, followed by the files of `--animations`. The list is empty for the test card. */
  readonly models: readonly { readonly url: string; readonly name: string }[];
  readonly clipUses: readonly ClipUse[];
  /** The object that plays each role. */
  readonly cast: Cast;
  /** The sound of the test card's flashes. It is undefined if the card does not flash by itself. */
  readonly beepUrl: string | undefined;
  readonly height: number;
  /** The names of the game's own track types. */
  readonly ownTracks: readonly string[];
  readonly compileOptions: Pick<CompileOptions, 'language' | 'subtitleLanguage' | 'animations'>;
}

export interface ViewerGlobals {
  /** Starts the page's frame loop, unless the document has errors. Gives those errors and the warnings about models. */
  openViewer(setup: ViewerSetup): Promise<readonly Diagnostic[]>;
}

/** The stage that the tracks move, and the function that draws it. */
export interface View {
  readonly stage: object;
  draw(storyTime: number): void;
}
