import { DECLICK_SECONDS, REVERB_STEM, type ReverbZone, type Timeline } from '../../core/index.js';
import type { AudioHost } from '../device/audio-host.js';
import { inSlices } from '../loading/time-slices.js';
import { isAudible, type MuteAndSolo } from '../renderer/soundtrack.js';
import { Listener } from '../spatial/listener.js';
import { Reverb } from '../spatial/reverb.js';
import { SpatialMix } from '../spatial/spatial-mix.js';
import type { LimiterSetting } from '../dsp/limiter/limiter.js';
import { ChannelStrip, type StemControls } from './channel-strip.js';
import { MasterBus } from './master-bus.js';

interface Track extends MuteAndSolo {
  readonly name: string;
}

/** The stems of one play. Each passes through a gate, which is a gain of 0 or 1 that mute and solo control. */
interface RoutedPlay {
  readonly tracks: readonly Track[];
  readonly gates: readonly GainNode[];
}

/** The Web Audio nodes after the worklet: each stem's gate, panner and channel strip, and then the master bus. */
export class MixGraph {
  readonly master: MasterBus;
  /** Whether `ready` has resolved. */
  isReady = false;
  /** The player's choice of panning, for the plays that start from now on. With undefined, the document decides. */
  hrtf: boolean | undefined;

  readonly #strips = new Map<string, ChannelStrip>();
  readonly #plays = new Set<RoutedPlay>();
  readonly #reverbs = new WeakMap<ReverbZone, Reverb>();
  readonly #listener: Listener;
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
    strip.isControlled = true;
    return strip;
  }

  /** Does the slow work for a timeline ahead of its play: loads the worklet and the HRTF, and creates the reverbs. */
  async prepare(timeline: Timeline): Promise<void> {
    const pans = this.#pans(timeline);
    // A browser starts to load its HRTF when a panner first asks for it. Until then the panner is silent or unpanned.
    if (pans && timeline.audio.some(({ space }) => this.hrtf ?? space?.hrtf))
      this.context.createPanner().panningModel = 'HRTF';
    await Promise.all([this.ready(), pans && inSlices(this.#createReverbs(timeline.zones))]);
  }

  /** Creates the panners for one play, if any of its stems has a position. */
  openSpace(timeline: Timeline): SpatialMix | undefined {
    if (!this.#pans(timeline)) return undefined;
    const reverbs = timeline.zones.map((zone) => this.#reverb(zone));
    const space = new SpatialMix(this.context, timeline, reverbs, this.#listener, (name) => this.#strip(name));
    space.setHrtf(this.hrtf);
    return space;
  }

  /**
   * Connects the outputs of a worklet node to their stems and AudioParams, each delayed by `delaySeconds`. Returns a
   * function that disconnects them.
   */
  route(
    node: AudioNode,
    tracks: readonly Track[],
    params: readonly AudioParam[],
    space: SpatialMix | undefined,
    delaySeconds: number,
  ): () => void {
    const delays: DelayNode[] = [];
    const connect = (output: number, destination: AudioNode | AudioParam): void => {
      const delay = delaySeconds > 0 ? createDelay(this.context, delaySeconds) : undefined;
      node.connect(delay ?? (destination as AudioNode), output);
      delay?.connect(destination as AudioNode);
      if (delay) delays.push(delay);
    };
    this.master.insertLimiter();
    const gains = this.#gateGains(tracks);
    const strips = tracks.map(({ name }) => this.#strip(name));
    const gates = strips.map((strip, index) => {
      const { input } = strip.acquire();
      const gate = this.context.createGain();
      gate.gain.value = gains[index]!;
      connect(index, gate);
      gate.connect(space?.inputOf(index) ?? input);
      return gate;
    });
    params.forEach((param, index) => connect(tracks.length + index, param));
    // The worklet node is the clock, so it must keep running wherever the game routes the stems. Only a path to the
    // destination ensures that, so the node's last output, which is silent, is connected there.
    connect(node.numberOfOutputs - 1, this.context.destination);
    const play = { tracks, gates };
    this.#plays.add(play);
    return () => {
      if (!this.#plays.delete(play)) return;
      for (const each of [node, ...delays, ...gates]) each.disconnect();
      for (const strip of strips) strip.release();
      this.#reportIfIdle();
    };
  }

  /** Stops all sound. Resolves when all processors have rendered their last block, which needs a running context. */
  async dispose(): Promise<void> {
    const idle = new Promise<void>((resolve) => (this.#onIdle = resolve));
    for (const strip of this.#strips.values()) strip.dispose();
    this.#reportIfIdle();
    await Promise.all([idle, this.master.dispose()]);
  }

  #reportIfIdle(): void {
    if (this.#plays.size === 0) this.#onIdle?.();
  }

  *#createReverbs(zones: readonly ReverbZone[]): Generator<void, void> {
    for (const zone of zones) {
      if (!this.#isDisposed) this.#reverb(zone);
      yield;
    }
  }

  /**
   * Returns a zone's reverb, and creates it on first use. All reverbs share one strip, which lives as long as the
   * mixer.
   */
  #reverb(zone: ReverbZone): Reverb {
    if (!this.#reverbs.has(zone))
      this.#reverbs.set(zone, new Reverb(this.context, zone, this.#strip(REVERB_STEM).acquire().input));
    return this.#reverbs.get(zone)!;
  }

  /** Whether any stem has a position and the context can create panners. A virtual device cannot. */
  #pans({ audio }: Timeline): boolean {
    return audio.some(({ space }) => space) && 'createPanner' in this.context;
  }

  #strip(name: string): ChannelStrip {
    const known = this.#strips.get(name);
    if (known) return known;
    const forget = (): boolean => !strip.isControlled && this.#strips.delete(name);
    const strip = new ChannelStrip(this.context, this.master.input, () => this.#updateGates(), forget);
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

  #updateGates(): void {
    for (const { tracks, gates } of this.#plays) {
      this.#gateGains(tracks).forEach((gain, index) =>
        gates[index]!.gain.setTargetAtTime(gain, this.context.currentTime, DECLICK_SECONDS),
      );
    }
  }
}

function createDelay(context: AudioContext, seconds: number): DelayNode {
  // The maximum has room to spare, because the delay time is rounded to single precision.
  const delay = context.createDelay(2 * seconds);
  delay.delayTime.value = seconds;
  // With an automatic channel count, a delay in Chromium sometimes loses the first sound that it receives.
  delay.channelCountMode = 'explicit';
  return delay;
}
