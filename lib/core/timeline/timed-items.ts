/** A named instant that the game is told of. */
export interface Cue {
  /** The name that the game knows the cue by. */
  readonly name: string;
  /** Its story time. */
  readonly at: number;
  /** A `moment` cue fires only when play passes its time. A `state` cue also fires when it is skipped. */
  readonly kind: 'moment' | 'state';
  /** Whatever the document attached to the cue. Each time that the cue fires, its handlers get a new copy. */
  readonly data: unknown;
}

/** A line of dialogue, which is said over [at, end) of story time. */
export interface Line {
  /** The name by which the game and the document's times refer to the line. */
  readonly id: string | undefined;
  /** Who says it. */
  readonly speaker: string | undefined;
  /** What to show for the speaker, in the language of the subtitles. */
  readonly speakerName: string | undefined;
  /** Plain text, never markup. */
  readonly text: string;
  /** The language of the text, if the document says. */
  readonly language: string | undefined;
  /** When it starts. */
  readonly at: number;
  /** When it is over. */
  readonly end: number;
  /** The `id` of the shot that it is in, if that has one. */
  readonly shot?: string | undefined;
}

/** A named instant or range that other times can be relative to. */
export interface Marker {
  /** The name by which times refer to the marker. */
  readonly name: string;
  /** Its story time. */
  readonly at: number;
  /** The same as `at`, unless the marker is a range. */
  readonly end: number;
}

/** One use of another document, over [at, end) of story time. */
export interface Shot {
  /** The name by which times refer to the shot. A shot inside another has a name such as `act1/s2`. */
  readonly id: string | undefined;
  /** The shot's document, relative to the main document. */
  readonly src: string;
  /** When it starts. */
  readonly at: number;
  /** When it is over. */
  readonly end: number;
}

/** One answer that a wait offers. */
export interface Choice {
  /** What the game passes to `choose`. */
  readonly name: string;
  /** What to show the player, in the language of the subtitles. It is plain text, never markup. */
  readonly text: string;
  /** The language of the text, if the document says. */
  readonly language: string | undefined;
  /** The story time at which the story goes on. */
  readonly goTo: number;
}

/** A place where the story goes no further until the game releases it. */
export interface Wait {
  /** The name that the game knows the wait by. */
  readonly name: string;
  /** Its story time. */
  readonly at: number;
  /** The same as `at` if the story stands still. Otherwise the range [at, end) repeats. */
  readonly end: number;
  /** The answers, if the wait is a question. A director's `wait` leaves out those that the game has hidden. */
  readonly choices?: readonly Choice[];
  /** The name of the choice that is taken when the time is up. */
  readonly default?: string;
  /** The real seconds after which the story goes on by itself. */
  readonly timeout?: number;
  /** If set, a range that repeats is left at once, with a crossfade of this many real seconds. */
  readonly crossfade?: number;
}

/** One note for an instrument of the game's, over [at, end) of story time. */
export interface Note {
  readonly instrument: string;
  readonly at: number;
  readonly end: number;
  /** Names such as `C#4`, or hertz. Several make a chord. An empty list is a hit on an instrument with no pitch. */
  readonly pitches: readonly (string | number)[];
  readonly velocity: number;
}

/**
 * A range that moves when a line gets a longer or shorter recording. Its key stays the same, so a saved position can
 * be stored relative to it.
 */
export interface Landmark {
  readonly kind: 'wait' | 'span' | 'marker' | 'line';
  readonly key: string;
  readonly at: number;
  readonly end: number;
}
