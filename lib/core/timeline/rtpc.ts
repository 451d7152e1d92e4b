import { Curve, type CurvePoint } from '../time/curve.js';
import { NumberBox } from '../time/number-box.js';

/** The built-in RTPC: the authored dilation times the live one. */
export const DILATION_RTPC = 'dilation';

export const STEM_PROPERTIES = ['gainDb', 'lowpassHz', 'highpassHz'] as const;

/** What an RTPC moves: a property of the stems at some indices, or an AudioParam that the mixer knows by name. */
export type RtpcControl = { readonly curve: readonly CurvePoint[] } & (
  | { readonly property: (typeof STEM_PROPERTIES)[number]; readonly stems: readonly number[] }
  | { readonly audioParam: string }
);

/** A real-time parameter control, as plain data. */
export interface CompiledRtpc {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  readonly default: number;
  /** Its values against story time. */
  readonly keys: readonly CurvePoint[];
  readonly controls: readonly RtpcControl[];
  /** Whether its keys give way to its default while the story stands still, as ducking does. */
  readonly resetsDuringWaits?: boolean;
}

/** Where play is, as far as RTPCs depend on it. */
export interface RtpcInputs {
  storyTime: number;
  dilation: number;
  /** Goes from 0 to 1 as the story stands still at a wait, and back after it. */
  waitAmount: number;
}

/** The value of one RTPC. The page and the audio thread each keep one, and work it out for their own moment. */
export class RtpcValue extends NumberBox {
  /** What the game has set, which overrules the keys. */
  override: number | undefined;

  readonly #keys: Curve | undefined;

  constructor(readonly plan: CompiledRtpc) {
    super();
    this.value = plan.default;
    this.#keys = plan.keys.length > 0 ? new Curve(plan.keys) : undefined;
  }

  /** With no moment, nothing is playing. */
  update(moment: RtpcInputs | undefined): void {
    const { plan } = this;
    if (this.override !== undefined) this.value = this.override;
    else if (moment && plan.name === DILATION_RTPC) this.value = moment.dilation;
    else if (moment && this.#keys) {
      this.value = moment.storyTime;
      this.#keys.toValue(this);
      if (plan.resetsDuringWaits) this.value += (plan.default - this.value) * moment.waitAmount;
    } else this.value = plan.default;
    this.value = Math.max(plan.min, Math.min(plan.max, this.value));
  }
}
