import { limiterLatency } from '../dsp/limiter.js';
import { isAudible, type Switches } from '../mixer/soundtrack.js';
import { DECLICK_SECONDS } from '../mixer/stem.js';
import { REVERB_STEM, type ReverbZone } from '../timeline/space.js';
import type { Timeline } from '../timeline/timeline.js';
import type { Host } from './host.js';
import { Listener } from './space/listener.js';
import { Reverb } from './space/reverb.js';
import { inSlices } from './slices.js';
import { Space } from './space/space.js';
import { Strip, type StemControls } from './strip.js';
import { LIMITER_PROCESSOR } from './worklet-protocol.js';

interface Track extends Switches {
  readonly name: string;
}

/** The stems of one play, each behind a gate that mute and solo work. */
interface Patch {
  readonly tracks: readonly Track[];
  readonly gates: readonly GainNode[];
}

/** The native nodes after the worklet: each stem's gate, panner and strip, their sum, the limiter and the master output. */
export class Desk {
  readonly sum: GainNode;
  readonly output: GainNode;
  /** How long sound takes to cross the desk, in seconds. */
  latency: number;
  /** Whether `ready` has resolved. */
  isReady = false;

  readonly #strips = new Map<string, Strip>();
  readonly #patches = new Set<Patch>();
  readonly #spaces = new Set<Space>();
  readonly #reverbs = new WeakMap<ReverbZone, Reverb>();
  readonly #listener: Listener;
  #hrtf: boolean | undefined;
  #limiter: AudioWorkletNode | undefined;
  /** Set by `dispose`. */
  #onIdle: (() => void) | undefined;

  constructor(
    private readonly context: AudioContext,
    private readonly host: Host,
    private readonly ceilingDb: number | undefined,
    private readonly workletUrl: string | URL | undefined,
  ) {
    this.#listener = new Listener(context);
    this.output = context.createGain();
    this.output.connect(context.destination);
    this.sum = ceilingDb === undefined ? this.output : context.createGain();
    this.latency = ceilingDb === undefined ? 0 : limiterLatency(context.sampleRate) / context.sampleRate;
  }

  get #isDisposed(): boolean {
    return this.#onIdle !== undefined;
  }

  /** Loads the worklet, and with it completes the way to the output. */
  async ready(): Promise<void> {
    await this.host.loadWorklet(this.workletUrl);
    if (this.isReady || this.#isDisposed) return;
    this.isReady = true;
    if (this.ceilingDb === undefined) return;
    this.#limiter = this.host.createNode(LIMITER_PROCESSOR, {
      channelCount: 2,
      channelCountMode: 'explicit',
      outputChannelCount: [2],
      processorOptions: { ceilingDb: this.ceilingDb },
    });
    this.sum.connect(this.#limiter).connect(this.output);
    // Sound that is not limited is better than none.
    this.#limiter.onprocessorerror = () => {
      this.#dropLimiter();
      if (!this.#isDisposed) this.sum.connect(this.output);
      this.latency = 0;
    };
  }

  stem(name: string): StemControls {
    return this.#strip(name);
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
    const gains = this.#gateGains(tracks);
    const gates = tracks.map(({ name }, index) => {
      const gate = this.context.createGain();
      gate.gain.value = gains[index]!;
      node.connect(gate, index).connect(space?.inputOf(index) ?? this.#strip(name).input);
      return gate;
    });
    // A node is only sure to be run if it leads to the destination, and it keeps time wherever its stems are routed.
    node.connect(this.context.destination, node.numberOfOutputs - 1);
    const patch = { tracks, gates };
    this.#patches.add(patch);
    return () => {
      this.#patches.delete(patch);
      for (const each of [node, ...gates]) each.disconnect();
      this.#noteIdle();
    };
  }

  /** Falls silent. Resolves when all its processors have rendered their last block, which takes a running context. */
  dispose(): Promise<void> {
    const idle = new Promise<void>((resolve) => (this.#onIdle = resolve));
    for (const node of [this.output, this.sum, this.#limiter]) node?.disconnect();
    for (const strip of this.#strips.values()) strip.dispose();
    if (this.#limiter) {
      this.#limiter.port.onmessage = () => this.#dropLimiter();
      this.#limiter.port.postMessage('close');
      // It is sure to get that block only on the way to the destination.
      const mute = this.context.createGain();
      mute.gain.value = 0;
      this.#limiter.connect(mute).connect(this.context.destination);
    }
    this.#noteIdle();
    return idle;
  }

  #dropLimiter(): void {
    const limiter = this.#limiter!;
    for (const node of [this.sum, limiter]) node.disconnect();
    limiter.port.onmessage = limiter.onprocessorerror = null;
    limiter.port.close();
    this.#limiter = undefined;
    this.#noteIdle();
  }

  #noteIdle(): void {
    if (this.#patches.size === 0 && !this.#limiter) this.#onIdle?.();
  }

  *#makeReverbs(zones: readonly ReverbZone[]): Generator<void, void> {
    for (const zone of zones) {
      if (!this.#isDisposed) this.#reverb(zone);
      yield;
    }
  }

  #reverb(zone: ReverbZone): Reverb {
    if (!this.#reverbs.has(zone))
      this.#reverbs.set(zone, new Reverb(this.context, zone, this.#strip(REVERB_STEM).input));
    return this.#reverbs.get(zone)!;
  }

  /** A virtual device has no panners. */
  #pans({ audio }: Timeline): boolean {
    return audio.some(({ space }) => space) && 'createPanner' in this.context;
  }

  #strip(name: string): Strip {
    if (!this.#strips.has(name)) this.#strips.set(name, new Strip(this.context, this.sum, () => this.#refresh()));
    return this.#strips.get(name)!;
  }

  #gateGains(tracks: readonly Track[]): number[] {
    const all = tracks.map(({ name, mute, solo }) => ({
      mute: this.stem(name).mute ?? mute,
      solo: this.stem(name).solo ?? solo,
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
