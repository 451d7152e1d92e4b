/** What the command and its page say to each other. Nothing here runs. */
import type { AnimationSource, Diagnostic } from '../../core/index.js';

/** A clip that an animation track plays. */
export interface ClipUse {
  /** Undefined for the root of the scene. */
  readonly target: string | undefined;
  readonly clip: string;
}

export interface ModelFile {
  readonly url: string;
  /** What messages call it. */
  readonly name: string;
}

/** What the page is to play. Addresses are on the command's server. */
export interface ViewerSetup {
  readonly documentUrl: string;
  /** The scene, and then the files of `--animations`. Empty for the test card. */
  readonly models: readonly ModelFile[];
  readonly clipUses: readonly ClipUse[];
  /** The sound for the card's own flashes. Undefined for a card that has none. */
  readonly beepUrl: string | undefined;
  readonly height: number;
  readonly language: string | undefined;
  readonly subtitleLanguage: string | undefined;
  readonly ownTracks: readonly string[];
  readonly animations: readonly AnimationSource[];
}

interface Opening {
  /** What keeps the document from playing. */
  readonly faults: readonly Diagnostic[];
  /** The parts of the models that are left out. */
  readonly modelWarnings: readonly string[];
}

export interface ViewerHolder {
  /** Starts the page's loop, and offers its director to the command, unless the document has faults. */
  openViewer(setup: ViewerSetup): Promise<Opening>;
}

/** What the tracks move, and how that is drawn. */
export interface View {
  readonly stage: object;
  draw(storyTime: number): void;
}
