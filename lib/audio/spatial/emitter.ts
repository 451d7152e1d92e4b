import { decibelsToGain, type StemSpace } from '../../core/index.js';
import type { SpatialScene } from '../../runtime/index.js';
import type { ChannelStrip, StripNodes } from '../graph/channel-strip.js';
import { safeDisconnect } from '../graph/safe-disconnect.js';
import type { Reverb } from './reverb.js';
import { SmoothedParams } from './smoothed-params.js';

/** A panner plays a sound from straight ahead at -3 dB in each ear. This gain makes it as loud as an unpanned stem. */
const CENTRE_GAIN = Math.SQRT2;
/** Reverb falls half as fast with distance as the direct sound, so its send rises with distance, up to this factor. */
const MAX_REVERB_LIFT = 4;

/**
 * Plays one stem of one play from a point in space. While it has no known position, the stem plays unpanned.
 *
 * While a camera is the listener, the panner gives only the direction, and a gain before it applies distance and cone.
 * At a cut that gain moves straight to its new level, even if the smoothed listener passes through the source.
 */
export class Emitter {
  readonly input: GainNode;

  readonly #stripNodes: StripNodes;
  readonly #panner: PannerNode;
  /** Leads from `input` to the panner. */
  readonly #panned: GainNode;
  /** Leads from `input` past the panner. */
  readonly #unpanned: GainNode;
  readonly #sends: GainNode[];
  readonly #pose: SmoothedParams;
  /** The gains of `#panned` and `#unpanned`, and then the gain of each send. */
  readonly #gains: SmoothedParams;
  /** The position and the direction that `#withinFar` returns. */
  readonly #nearer = new Float64Array(6);
  /** Whether a camera is the listener. Undefined until the source's position is known. */
  #hasCamera: boolean | undefined;

  constructor(
    context: AudioContext,
    private readonly space: StemSpace,
    private readonly strip: ChannelStrip,
    private readonly reverbs: readonly Reverb[],
  ) {
    const { near, cone } = space;
    const { input: stripInput, output: stripOutput } = (this.#stripNodes = strip.acquire());
    const panner = (this.#panner = Object.assign(context.createPanner(), {
      channelCount: 1,
      channelCountMode: 'explicit',
      distanceModel: 'exponential',
      refDistance: near,
      coneInnerAngle: cone?.innerDegrees ?? 360,
      coneOuterAngle: cone?.outerDegrees ?? 360,
    }));
    this.input = context.createGain();
    this.#panned = context.createGain();
    this.#panned.gain.value = 0;
    this.#unpanned = context.createGain();
    this.input.connect(this.#unpanned).connect(stripInput);
    this.input.connect(this.#panned).connect(panner).connect(stripInput);
    // The sends come after the stem's effects and fader, so that those apply to the reverb too.
    this.#sends = reverbs.map((reverb) => {
      const send = context.createGain();
      send.gain.value = 0;
      stripOutput.connect(send).connect(reverb.input);
      return send;
    });
    const pose = [panner.positionX, panner.positionY, panner.positionZ];
    if (cone) pose.push(panner.orientationX, panner.orientationY, panner.orientationZ);
    this.#pose = new SmoothedParams(context, pose);
    this.#gains = new SmoothedParams(
      context,
      [this.#panned, this.#unpanned, ...this.#sends].map(({ gain }) => gain),
    );
  }

  /** `hrtf` is the player's choice. With undefined, the document decides. */
  setHrtf(hrtf: boolean | undefined): void {
    this.#panner.panningModel = (hrtf ?? this.space.hrtf) ? 'HRTF' : 'equalpower';
  }

  /**
   * Updates the source's pose, gain and reverb sends. `gameListener` is the listener's position when no camera is the
   * listener.
   */
  place({ listener, sources, zones }: SpatialScene, index: number, gameListener: ArrayLike<number> | undefined): void {
    const source = sources[index]!;
    this.#gains.set(1, source.isKnown ? 0 : 1);
    if (!source.isKnown) {
      this.#gains.set(0, 0);
      for (let zone = 0; zone < zones.length; zone++) this.#gains.set(zone + 2, 0);
      return;
    }
    const { near, far, rolloff, reverbDb } = this.space;
    const at = source.values;
    const x = listener.values[0]! - at[0]!;
    const y = listener.values[1]! - at[1]!;
    const z = listener.values[2]! - at[2]!;
    const distance = listener.isKnown ? Math.hypot(x, y, z) : 0;
    const fall = Math.max(1, Math.min(distance, far) / near) ** rolloff;
    const facing = distance > 0 ? (x * at[3]! + y * at[4]! + z * at[5]!) / distance : 1;

    this.#pose.setAll(gameListener ? this.#withinFar(at, gameListener) : at);
    this.#gains.set(0, (CENTRE_GAIN * this.#coneGain(facing)) / fall);
    const send = Math.min(MAX_REVERB_LIFT, Math.sqrt(fall)) * decibelsToGain(reverbDb);
    for (let zone = 0; zone < zones.length; zone++)
      this.#gains.set(zone + 2, send * this.reverbs[zone]!.shareOf(source, zones[zone]!));
    if (listener.isKnown !== this.#hasCamera) this.#setPanner(listener.isKnown);
  }

  close(): void {
    for (const send of this.#sends) safeDisconnect(this.#stripNodes.output, send);
    for (const node of [this.input, this.#panned, this.#unpanned, this.#panner, ...this.#sends]) node.disconnect();
    this.strip.release();
  }

  /**
   * The source's pose, moved to the distance `far` if it is further away. The panner's exponential rolloff has no such
   * limit.
   */
  #withinFar(source: ArrayLike<number>, listener: ArrayLike<number>): ArrayLike<number> {
    const distance = Math.hypot(source[0]! - listener[0]!, source[1]! - listener[1]!, source[2]! - listener[2]!);
    if (distance <= this.space.far) return source;
    const nearer = this.#nearer;
    for (let i = 0; i < nearer.length; i++)
      nearer[i] = i < 3 ? listener[i]! + ((source[i]! - listener[i]!) * this.space.far) / distance : source[i]!;
    return nearer;
  }

  /** The cone gain as a PannerNode computes it, from the cosine of the listener's angle to the source's axis. */
  #coneGain(cosine: number): number {
    const { cone } = this.space;
    if (!cone) return 1;
    const degrees = (360 / Math.PI) * Math.acos(Math.max(-1, Math.min(1, cosine)));
    if (degrees <= cone.innerDegrees) return 1;
    const outside = Math.min(1, (degrees - cone.innerDegrees) / (cone.outerDegrees - cone.innerDegrees));
    return 1 + (decibelsToGain(cone.outerGainDb) - 1) * outside;
  }

  /** Without a camera only the panner knows where the listener is, so the panner then applies distance and cone too. */
  #setPanner(hasCamera: boolean): void {
    const { rolloff, cone } = this.space;
    this.#panner.rolloffFactor = hasCamera ? 0 : rolloff;
    this.#panner.coneOuterGain = hasCamera ? 1 : decibelsToGain(cone?.outerGainDb ?? 0);
    this.#hasCamera = hasCamera;
  }
}
