import { safeDisconnect } from './safe-disconnect.js';

/** The controls of all tracks with one name, in any timeline. The settings last from play to play. */
export interface StemControls {
  /** The stem's whole output, after its effects. Set its gain, or connect it to a meter as well. */
  readonly output: GainNode;
  /** Silences the stem. With undefined, the document decides. */
  mute: boolean | undefined;
  /** Silences the stems that are not solo. With undefined, the document decides. */
  solo: boolean | undefined;
  /** The game's node that the stem plays into. With undefined, the stem plays into the mixer's limiter and output. */
  bus: AudioNode | undefined;
  /**
   * Adds an effect after the stem's other effects. For an effect of several nodes, pass the first and the last node.
   * Returns a function that removes the effect.
   */
  insert(first: AudioNode, last?: AudioNode): () => void;
}

interface Effect {
  readonly first: AudioNode;
  readonly last: AudioNode;
}

/** The two ends of a strip. */
export interface StripNodes {
  readonly input: GainNode;
  readonly output: GainNode;
}

/**
 * One stem's channel strip: from an input through its effects to `output`, and from there to a bus.
 *
 * A game may use any number of track names, so a strip has nodes only while something needs them: a play, an effect, or
 * a game that has read `output`.
 */
export class ChannelStrip implements StemControls {
  /** Whether the game has asked for this strip. The strip then keeps its settings, even while it has no nodes. */
  isControlled = false;

  #nodes: StripNodes | undefined;
  #users = 0;
  #isOutputShared = false;
  #effects: readonly Effect[] = [];
  #bus: AudioNode | undefined;
  #mute: boolean | undefined;
  #solo: boolean | undefined;
  #isDisposed = false;

  constructor(
    private readonly context: AudioContext,
    private readonly sum: AudioNode,
    private readonly onMuteOrSolo: () => void,
    private readonly onUnused: () => void,
  ) {}

  get output(): GainNode {
    this.#isOutputShared = true;
    return this.#requireNodes().output;
  }

  get mute(): boolean | undefined {
    return this.#mute;
  }

  set mute(value: boolean | undefined) {
    this.#mute = value;
    this.onMuteOrSolo();
  }

  get solo(): boolean | undefined {
    return this.#solo;
  }

  set solo(value: boolean | undefined) {
    this.#solo = value;
    this.onMuteOrSolo();
  }

  get bus(): AudioNode | undefined {
    return this.#bus;
  }

  set bus(bus: AudioNode | undefined) {
    if (bus !== undefined) this.#checkNode(bus, 'A bus');
    if (this.#isDisposed) return;
    if (this.#nodes) safeDisconnect(this.#nodes.output, this.#bus ?? this.sum);
    this.#nodes?.output.connect(bus ?? this.sum);
    this.#bus = bus;
  }

  insert(first: AudioNode, last = first): () => void {
    for (const node of [first, last]) this.#checkNode(node, 'An effect');
    const effect = { first, last };
    if (!this.#isDisposed) this.#wire([...this.#effects, effect]);
    return () => {
      if (!this.#effects.includes(effect)) return;
      this.#wire(this.#effects.filter((other) => other !== effect));
      this.#freeIfUnused();
    };
  }

  /** Returns the nodes, which exist until the caller calls `release`. */
  acquire(): StripNodes {
    this.#users++;
    return this.#requireNodes();
  }

  release(): void {
    this.#users--;
    this.#freeIfUnused();
  }

  dispose(): void {
    this.#isDisposed = true;
    if (!this.#nodes) return;
    this.#wire([]);
    this.#nodes.input.disconnect();
    this.#nodes.output.disconnect();
  }

  #requireNodes(): StripNodes {
    if (this.#nodes) return this.#nodes;
    const [input, output] = [this.context.createGain(), this.context.createGain()];
    if (!this.#isDisposed) input.connect(output).connect(this.#bus ?? this.sum);
    return (this.#nodes = { input, output });
  }

  #freeIfUnused(): void {
    if (this.#users > 0 || this.#isOutputShared || this.#effects.length > 0) return;
    this.#nodes?.input.disconnect();
    this.#nodes?.output.disconnect();
    this.#nodes = undefined;
    this.onUnused();
  }

  #wire(effects: readonly Effect[]): void {
    for (const [from, to] of this.#connections()) safeDisconnect(from, to);
    this.#effects = effects;
    for (const [from, to] of this.#connections()) from.connect(to);
  }

  #connections(): [from: AudioNode, to: AudioNode][] {
    const effects = this.#effects;
    const { input, output } = this.#requireNodes();
    return [input, ...effects.map(({ last }) => last)].map((from, i) => [from, effects[i]?.first ?? output]);
  }

  #checkNode(node: Partial<AudioNode> | null, what: string): void {
    if (typeof node?.connect !== 'function' || node.context !== this.context)
      throw new TypeError(`${what} must be an AudioNode of the mixer's own context, which is mixer.context.`);
  }
}
