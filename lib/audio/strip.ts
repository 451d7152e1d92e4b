/** The controls of every track with one name, in whichever timeline. They last from play to play. */
export interface StemControls {
  /** All of the stem comes out here, after its effects. Set its gain, or connect it to a meter as well. */
  readonly output: GainNode;
  /** Silences it. Undefined leaves that to the document. */
  mute: boolean | undefined;
  /** Silences the stems that are not solo. Undefined leaves that to the document. */
  solo: boolean | undefined;
  /** The game's own node that it plays into, in place of the mixer's limiter and output. Undefined gives it back. */
  bus: AudioNode | undefined;
  /**
   * Plays it through an effect, after those that it has already. An effect of several nodes is given by its first and
   * its last. Returns a function that takes the effect out again.
   */
  insert(first: AudioNode, last?: AudioNode): () => void;
}

interface Effect {
  readonly first: AudioNode;
  readonly last: AudioNode;
}

/** One stem's way across the desk: from `input` through its effects to `output`, and from there to a bus. */
export class Strip implements StemControls {
  readonly input: GainNode;
  readonly output: GainNode;

  #effects: readonly Effect[] = [];
  #bus: AudioNode | undefined;
  #mute: boolean | undefined;
  #solo: boolean | undefined;
  #isDisposed = false;

  constructor(
    private readonly context: AudioContext,
    private readonly sum: AudioNode,
    private readonly onSwitch: () => void,
  ) {
    this.input = context.createGain();
    this.output = context.createGain();
    this.input.connect(this.output).connect(sum);
  }

  get mute(): boolean | undefined {
    return this.#mute;
  }

  set mute(value: boolean | undefined) {
    this.#mute = value;
    this.onSwitch();
  }

  get solo(): boolean | undefined {
    return this.#solo;
  }

  set solo(value: boolean | undefined) {
    this.#solo = value;
    this.onSwitch();
  }

  get bus(): AudioNode | undefined {
    return this.#bus;
  }

  set bus(bus: AudioNode | undefined) {
    if (bus !== undefined) this.#checkNode(bus, 'A bus');
    if (this.#isDisposed) return;
    unlink(this.output, this.#bus ?? this.sum);
    this.output.connect(bus ?? this.sum);
    this.#bus = bus;
  }

  insert(first: AudioNode, last = first): () => void {
    for (const node of [first, last]) this.#checkNode(node, 'An effect');
    const effect = { first, last };
    if (!this.#isDisposed) this.#wire([...this.#effects, effect]);
    return () => {
      if (this.#effects.includes(effect)) this.#wire(this.#effects.filter((other) => other !== effect));
    };
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#wire([]);
    for (const node of [this.input, this.output]) node.disconnect();
  }

  #wire(effects: readonly Effect[]): void {
    for (const [from, to] of this.#links()) unlink(from, to);
    this.#effects = effects;
    for (const [from, to] of this.#links()) from.connect(to);
  }

  #links(): [from: AudioNode, to: AudioNode][] {
    const effects = this.#effects;
    return [this.input, ...effects.map(({ last }) => last)].map((from, i) => [from, effects[i]?.first ?? this.output]);
  }

  #checkNode(node: Partial<AudioNode> | null, what: string): void {
    if (typeof node?.connect !== 'function' || node.context !== this.context)
      throw new TypeError(`${what} must be an AudioNode of the mixer's own context, which is mixer.context.`);
  }
}

export function unlink(from: AudioNode, to: AudioNode): void {
  try {
    from.disconnect(to);
  } catch {
    // The game has disconnected them already.
  }
}
