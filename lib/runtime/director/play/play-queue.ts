/** How a queued play starts, when the play before it has ended. */
export interface Turn {
  /** The real seconds between the end of the other play and the frame that shows that end. It is 0 after a skip. */
  readonly lateSeconds: number;
  /** Whether the audio thread starts the sound by itself, on the sample at which the other play's sound ends. */
  readonly isSoundScheduled: boolean;
}

/** One director's place among those that `play({ after })` has joined: which it waits for, and which wait for it. */
export class PlayQueue<Owner> {
  #leader: PlayQueue<Owner> | undefined;
  readonly #next = new Set<PlayQueue<Owner>>();

  constructor(private readonly owner: Owner) {}

  /** The director whose end this one waits for. */
  get leader(): Owner | undefined {
    return this.#leader?.owner;
  }

  /** The directors that wait for the end of this one, in the order in which they asked. */
  get next(): Owner[] {
    return Array.from(this.#next, ({ owner }) => owner);
  }

  /** Throws if waiting for `leader` would make this director wait for itself. */
  check(leader: PlayQueue<Owner>): void {
    if (leader === this)
      throw new RangeError('A director cannot play after itself. To repeat a cinematic, set director.loop = true.');
    for (let ahead = leader.#leader; ahead; ahead = ahead.#leader) {
      if (ahead !== this) continue;
      throw new RangeError(
        'The director given as "after" is itself waiting for this one, so neither could start. Call play({ after }) again when that one has started.',
      );
    }
  }

  /** Waits for `leader` or, with undefined, for nothing. */
  waitFor(leader: PlayQueue<Owner> | undefined): void {
    if (this.#leader) this.#leader.#next.delete(this);
    this.#leader = leader;
    if (leader) leader.#next.add(this);
  }
}
