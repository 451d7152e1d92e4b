import { decibelsToGain } from '../dsp/signal.js';
import type { Soundscape, StemSpace } from '../timeline/space.js';
import { Glide } from './glide.js';
import type { Reverb } from './reverb.js';
import { type Strip, unlink } from './strip.js';

/** A panner puts a sound that is straight ahead 3 dB down in each ear. This makes it as loud as a stem with no place. */
const CENTRE_GAIN = Math.SQRT2;
/** A room is nearly as loud far from a source as near it, so the reverb falls half as fast; up to this factor. */
const MOST_REVERB_LIFT = 4;

/** One stem of one play, as a point in space. Until it has a place, it plays as any other stem. */
export class Emitter {
  readonly input: GainNode;

  readonly #panner: PannerNode;
  readonly #sends: GainNode[];
  readonly #place: Glide;
  /** What makes up for the centre and for `far`, and then each send. */
  readonly #gains: Glide;
  #isPlaced = false;

  constructor(
    context: AudioContext,
    private readonly space: StemSpace,
    private readonly strip: Strip,
    private readonly reverbs: readonly Reverb[],
  ) {
    const { near, rolloff, cone } = space;
    const panner = (this.#panner = Object.assign(context.createPanner(), {
      channelCount: 1,
      channelCountMode: 'explicit',
      distanceModel: 'exponential',
      refDistance: near,
      rolloffFactor: rolloff,
      coneInnerAngle: cone?.innerDegrees ?? 360,
      coneOuterAngle: cone?.outerDegrees ?? 360,
      coneOuterGain: decibelsToGain(cone?.outerGainDb ?? 0),
    }));
    this.input = context.createGain();
    this.input.connect(strip.input);
    panner.connect(strip.input);
    // After the stem's own fader, so that turning a stem down takes its reverb along.
    this.#sends = reverbs.map((reverb) => {
      const send = context.createGain();
      send.gain.value = 0;
      strip.output.connect(send).connect(reverb.input);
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

  place({ listener, sources, zones }: Soundscape, index: number): void {
    const source = sources[index]!;
    if (!source.isKnown) return;
    const { near, far, rolloff, reverbDb } = this.space;
    const [at, ear] = [source.values, listener.values];
    const distance = listener.isKnown ? Math.hypot(at[0]! - ear[0]!, at[1]! - ear[1]!, at[2]! - ear[2]!) : 0;
    this.#place.setAll(at);
    // A panner's own maxDistance counts only in its linear model.
    this.#gains.set(0, CENTRE_GAIN * Math.max(1, distance / far) ** rolloff);
    const lift = Math.min(MOST_REVERB_LIFT, Math.max(1, Math.min(distance, far) / near) ** (rolloff / 2));
    for (let zone = 0; zone < zones.length; zone++)
      this.#gains.set(zone + 1, lift * decibelsToGain(reverbDb) * this.reverbs[zone]!.shareOf(source, zones[zone]!));

    if (this.#isPlaced) return;
    this.#isPlaced = true;
    this.input.disconnect();
    this.input.connect(this.#panner);
  }

  close(): void {
    for (const send of this.#sends) unlink(this.strip.output, send);
    for (const node of [this.input, this.#panner, ...this.#sends]) node.disconnect();
  }
}
