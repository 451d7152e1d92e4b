import { decibelsToGain, type StemSpace } from '../../core/index.js';
import type { SpatialScene } from '../../runtime/index.js';
import type { ChannelStrip, StripNodes } from '../graph/channel-strip.js';
import { unlink } from '../graph/disconnect.js';
import type { Reverb } from './reverb.js';
import { Glide } from './smoothed-params.js';

/** A panner puts a sound that is straight ahead 3 dB down in each ear. This makes it as loud as a stem with no place. */
const CENTRE_GAIN = Math.SQRT2;
/** A room is nearly as loud far from a source as near it, so the reverb falls half as fast; up to this factor. */
const MOST_REVERB_LIFT = 4;

/**
 * One stem of one play, as a point in space. Until it has a place, it plays as any other stem.
 *
 * While a camera is the listener, the panner gives only the direction, and distance and cone are a gain before it. At a
 * cut that gain goes straight from one level to the other, whereas the listener may glide through the source.
 */
export class Emitter {
  readonly input: GainNode;

  readonly #stripNodes: StripNodes;
  readonly #panner: PannerNode;
  readonly #sends: GainNode[];
  readonly #place: Glide;
  /** The input's, and then each send's. */
  readonly #gains: Glide;
  /** A position and a direction. */
  readonly #nearer = new Float64Array(6);
  /** Undefined until it has a place. */
  #knowsListener: boolean | undefined;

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
    this.input.connect(stripInput);
    panner.connect(stripInput);
    // After the stem's effects and its fader, so that its reverb has those too.
    this.#sends = reverbs.map((reverb) => {
      const send = context.createGain();
      send.gain.value = 0;
      stripOutput.connect(send).connect(reverb.input);
      return send;
    });
    const { positionX, positionY, positionZ, orientationX, orientationY, orientationZ } = panner;
    this.#place = new Glide(context, [
      positionX,
      positionY,
      positionZ,
      ...(cone ? [orientationX, orientationY, orientationZ] : []),
    ]);
    this.#gains = new Glide(
      context,
      [this.input, ...this.#sends].map(({ gain }) => gain),
    );
  }

  /** The player's choice, or undefined for the document's. */
  set hrtf(hrtf: boolean | undefined) {
    this.#panner.panningModel = (hrtf ?? this.space.hrtf) ? 'HRTF' : 'equalpower';
  }

  /** `gameListener` is the listener's position while no camera has it. */
  place({ listener, sources, zones }: SpatialScene, index: number, gameListener: ArrayLike<number> | undefined): void {
    const source = sources[index]!;
    if (!source.isKnown) return;
    const { near, far, rolloff, reverbDb } = this.space;
    const at = source.values;
    const x = listener.values[0]! - at[0]!;
    const y = listener.values[1]! - at[1]!;
    const z = listener.values[2]! - at[2]!;
    const distance = listener.isKnown ? Math.hypot(x, y, z) : 0;
    const fall = Math.max(1, Math.min(distance, far) / near) ** rolloff;
    const facing = distance > 0 ? (x * at[3]! + y * at[4]! + z * at[5]!) / distance : 1;

    this.#place.setAll(gameListener ? this.#withinFar(at, gameListener) : at);
    this.#gains.set(0, (CENTRE_GAIN * this.#coneGain(facing)) / fall);
    const send = Math.min(MOST_REVERB_LIFT, Math.sqrt(fall)) * decibelsToGain(reverbDb);
    for (let zone = 0; zone < zones.length; zone++)
      this.#gains.set(zone + 1, send * this.reverbs[zone]!.shareOf(source, zones[zone]!));
    if (listener.isKnown !== this.#knowsListener) this.#wire(listener.isKnown);
  }

  close(): void {
    for (const send of this.#sends) unlink(this.#stripNodes.output, send);
    for (const node of [this.input, this.#panner, ...this.#sends]) node.disconnect();
    this.strip.release();
  }

  /** The panner's own rolloff has no far distance, so a source past that is put there, in the same direction. */
  #withinFar(source: ArrayLike<number>, listener: ArrayLike<number>): ArrayLike<number> {
    const distance = Math.hypot(source[0]! - listener[0]!, source[1]! - listener[1]!, source[2]! - listener[2]!);
    if (distance <= this.space.far) return source;
    const nearer = this.#nearer;
    for (let i = 0; i < nearer.length; i++)
      nearer[i] = i < 3 ? listener[i]! + ((source[i]! - listener[i]!) * this.space.far) / distance : source[i]!;
    return nearer;
  }

  /** As a panner works it out, from the cosine of the listener's angle off the source's axis. */
  #coneGain(cosine: number): number {
    const { cone } = this.space;
    if (!cone) return 1;
    const degrees = (360 / Math.PI) * Math.acos(Math.max(-1, Math.min(1, cosine)));
    if (degrees <= cone.innerDegrees) return 1;
    const outside = Math.min(1, (degrees - cone.innerDegrees) / (cone.outerDegrees - cone.innerDegrees));
    return 1 + (decibelsToGain(cone.outerGainDb) - 1) * outside;
  }

  /** Where the game has the listener, only the panner knows where that is. */
  #wire(knowsListener: boolean): void {
    const { rolloff, cone } = this.space;
    this.#panner.rolloffFactor = knowsListener ? 0 : rolloff;
    this.#panner.coneOuterGain = knowsListener ? 1 : decibelsToGain(cone?.outerGainDb ?? 0);
    if (this.#knowsListener === undefined) {
      this.input.disconnect();
      this.input.connect(this.#panner);
    }
    this.#knowsListener = knowsListener;
  }
}
