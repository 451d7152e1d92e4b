/** One use of an audio file. Lengths are story seconds, or real seconds on a track that plays at normal speed. */
export interface ClipPlan {
  /** The file, as the document names it. */
  readonly src: string;
  /** The story time at which it starts; on a real-time track, the running time. */
  readonly at: number;
  /** Undefined to play to the end of the file or, in a loop, of the timeline. */
  readonly duration: number | undefined;
  /** The seconds of the file to skip. */
  readonly offset: number;
  /** The clip's gain plus its track's. */
  readonly gainDb: number;
  /** The length of the fade from silence. */
  readonly fadeIn: number;
  /** The length of the fade to silence. */
  readonly fadeOut: number;
  /** The shape of both fades. */
  readonly fadeCurve: 'linear' | 'equal-power';
  /** The seconds of the file that repeat. */
  readonly loop: { readonly from: number; readonly to: number } | undefined;
  /** The attacks that the document marks, in seconds of the file. */
  readonly attacks: readonly number[];
  /** Whether the attacks that are found in the file count too. */
  readonly findAttacks: boolean;
}

/** The clips of one stem, as plain data: a timeline compiles it, and the audio thread plays it. */
export interface StemPlan {
  /** A hint for the stretcher. */
  readonly content: 'speech' | 'music' | 'effects' | undefined;
  /** What the dilation does to it. */
  readonly mode: 'stretch' | 'varispeed' | 'trigger' | 'realtime';
  readonly clips: readonly ClipPlan[];
}
