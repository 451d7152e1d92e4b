import { REVERB_STEM, type ReverbZone, type Timeline } from '../../core/index.js';
import type { AudioHost } from '../device/audio-host.js';
import { inSlices } from '../loading/time-slices.js';
import { isAudible, type Switches } from '../renderer/soundtrack.js';
import { DECLICK_SECONDS } from '../renderer/stem.js';
import { Listener } from '../spatial/listener.js';
import { Reverb } from '../spatial/reverb.js';
import { Space } from '../spatial/spatial-mix.js';
import { ChannelStrip, type StemControls } from './channel-strip.js';
import type { LimiterSetting } from './limiter-option.js';
import { MasterBus } from './master-bus.js';

interface Track extends Switches {
  readonly name: string;
}

/** The stems of one play, each behind a gate that mute and solo work. */
interface Patch {
  readonly tracks: readonly Track[];
  readonly gates: readonly GainNode[];
}

/** The native nodes after the worklet: each stem's gate, panner and strip, and the master bus. */
export class MixGraph {
  readonly master: MasterBus;
  /** Whether `ready` has resolved. */
  isReady = false;

  readonly #strips = new Map<string, ChannelStrip>();
  /** The strips that the game has asked for. They keep its settings, so they stay when their nodes are freed. */
  readonly #controlled = new Set<ChannelStrip>();
  readonly #patches = new Set<Patch>();
  readonly #spaces = new Set<Space>();
  readonly #reverbs = new WeakMap<ReverbZone, Reverb>();
  readonly #listener: Listener;
  #hrtf: boolean | undefined;
  /** Set by `dispose`. */
  #onIdle: (() => void) | undefined;

  constructor(
    private readonly context: AudioContext,
    private readonly host: AudioHost,
    limiter: LimiterSetting,
    private readonly workletUrl: string | URL | undefined,
  ) {
    this.#listener = new Listener(context);
    this.master = new MasterBus(context, host, limiter);
  }

  /** How long sound takes to cross the desk, in seconds. */
  get latency(): number {
    return this.master.delaySeconds;
  }

  get #isDisposed(): boolean {
    return this.#onIdle !== undefined;
  }

  /** Loads the worklet and starts the limiter. */
  async ready(): Promise<void> {
    await this.host.loadWorklet(this.workletUrl);
    if (this.isReady || this.#isDisposed) return;
    this.isReady = true;
    this.master.createLimiter();
  }

  stem(name: string): StemControls {
    const strip = this.#strip(name);
    this.#controlled.add(strip);
    return strip;
  }

  get hrtf(): boolean | undefined {
    return this.#hrtf;
  }

  set hrtf(hrtf: boolean | undefined) {
    this.#hrtf = hrtf;
    for (const space of this.#spaces) space.hrtf = hrtf;
  }

  /** Makes a timeline's reverbs, one to a task, ahead of its play. */
  async prepare(timeline: Timeline): Promise<void> {
    if (!this.#pans(timeline)) return;
    // A browser starts to load its HRTF when a panner first asks for it, and may be silent until it has.
    if (timeline.audio.some(({ space }) => this.#hrtf ?? space?.hrtf))
      this.context.createPanner().panningModel = 'HRTF';
    await inSlices(this.#makeReverbs(timeline.zones));
  }

  /** The panners for one play, if it has a use for any. */
  openSpace(timeline: Timeline): Space | undefined {
    if (!this.#pans(timeline)) return undefined;
    const space = new Space(
      this.context,
      timeline,
      timeline.zones.map((zone) => this.#reverb(zone)),
      this.#listener,
      (name) => this.#strip(name),
    );
    space.hrtf = this.#hrtf;
    this.#spaces.add(space);
    return space;
  }

  closeSpace(space: Space): void {
    this.#spaces.delete(space);
    space.close();
  }

  /** Connects each output of a worklet node to its stem. Gives a function that undoes that. */
  patch(node: AudioNode, tracks: readonly Track[], space: Space | undefined): () => void {
    this.master.insertLimiter();
    const gains = this.#gateGains(tracks);
    const strips = tracks.map(({ name }) => this.#strip(name));
    const gates = strips.map((strip, index) => {
      const { input } = strip.acquire();
      const gate = this.context.createGain();
      gate.gain.value = gains[index]!;
      node.connect(gate, index).connect(space?.inputOf(index) ?? input);
      return gate;
    });
    // A node is only sure to be run if it leads to the destination, and it keeps time wherever its stems are routed.
    node.connect(this.context.destination, node.numberOfOutputs - 1);
    const patch = { tracks, gates };
    this.#patches.add(patch);
    return () => {
      if (!this.#patches.delete(patch)) return;
      for (const each of [node, ...gates]) each.disconnect();
      for (const strip of strips) strip.release();
      this.#noteIdle();
    };
  }

  /** Falls silent. Resolves when all its processors have rendered their last block, which takes a running context. */
  async dispose(): Promise<void> {
    const idle = new Promise<void>((resolve) => (this.#onIdle = resolve));
    for (const strip of this.#strips.values()) strip.dispose();
    this.#noteIdle();
    await Promise.all([idle, this.master.dispose()]);
  }

  #noteIdle(): void {
    if (this.#patches.size === 0) this.#onIdle?.();
  }

  *#makeReverbs(zones: readonly ReverbZone[]): Generator<void, void> {
    for (const zone of zones) {
      if (!this.#isDisposed) this.#reverb(zone);
      yield;
    }
  }

  /** All zones share one strip, which stays for as long as the mixer does. */
  #reverb(zone: ReverbZone): Reverb {
    if (!this.#reverbs.has(zone))
      this.#reverbs.set(zone, new Reverb(this.context, zone, this.#strip(REVERB_STEM).acquire().input));
    return this.#reverbs.get(zone)!;
  }

  /** A virtual device has no panners. */
  #pans({ audio }: Timeline): boolean {
    return audio.some(({ space }) => space) && 'createPanner' in this.context;
  }

  #strip(name: string): ChannelStrip {
    const known = this.#strips.get(name);
    if (known) return known;
    const forget = (): void => {
      if (!this.#controlled.has(strip)) this.#strips.delete(name);
    };
    const strip = new ChannelStrip(this.context, this.master.input, () => this.#refresh(), forget);
    this.#strips.set(name, strip);
    return strip;
  }

  #gateGains(tracks: readonly Track[]): number[] {
    const all = tracks.map(({ name, mute, solo }) => ({
      mute: this.#strips.get(name)?.mute ?? mute,
      solo: this.#strips.get(name)?.solo ?? solo,
    }));
    return all.map((switches) => (isAudible(switches, all) ? 1 : 0));
  }

  #refresh(): void {
    for (const { tracks, gates } of this.#patches) {
      this.#gateGains(tracks).forEach((gain, index) =>
        gates[index]!.gain.setTargetAtTime(gain, this.context.currentTime, DECLICK_SECONDS),
      );
    }
  }
}
