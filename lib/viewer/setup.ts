/** What the command and its page say to each other. Nothing here runs. */
import type { Problem } from '../timeline/document-error.js';

/** What the page is to play. Addresses are on the command's server. */
export interface ViewerSetup {
  readonly documentUrl: string;
  /** Undefined for the test card. */
  readonly sceneUrl: string | undefined;
  /** The sound for the card's own flashes. Undefined for a card that has none. */
  readonly beepUrl: string | undefined;
  readonly height: number;
  readonly language: string | undefined;
  readonly subtitleLanguage: string | undefined;
  readonly ownTracks: readonly string[];
  readonly animations: readonly { readonly name: string; readonly duration: number }[];
}

export interface ViewerHolder {
  /** Starts the page's loop, and offers its director to the command; or gives the document's faults. */
  openViewer(setup: ViewerSetup): Promise<readonly Problem[]>;
}

/** What the tracks move, and how that is drawn. */
export interface View {
  readonly stage: object;
  draw(storyTime: number): void;
}
