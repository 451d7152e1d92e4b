import { Curve, type CurvePoint } from '../time/curve.js';
import { NumberBox } from '../time/number-box.js';
import type { SpokenLine } from './dialogue-track.js';
import type { StoryRange } from './excerpt.js';

/** The built-in RTPC: the authored dilation times the live one. */
export const DILATION_RTPC = 'dilation';

export const STEM_PROPERTIES = ['gainDb', 'lowpassHz', 'highpassHz'] as const;

/** A range in which a shot's control applies. It starts with the shot's sound, and lasts until another shot replaces it. */
export interface ControlRange extends StoryRange {
  /** When the shot is first seen, which decides the branch that it belongs to. */
  readonly seenAt?: number;
}

/** The keys that one use of a shot gives an RTPC. */
export interface ShotCurve {
  /** They run from the start of the shot's sound to its end, with a point at each. */
  readonly points: readonly CurvePoint[];
  /** The range in which the shot is seen. */
  readonly picture: StoryRange;
}

/** What an RTPC moves: a property of the stems at some indices, or an AudioParam that the mixer knows by name. */
export type RtpcControl = {
  readonly curve: readonly CurvePoint[];
  /** For a control that a shot declares: the ranges in which it applies. */
  readonly during?: readonly ControlRange[] | undefined;
} & (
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
  /** Whether the value returns to its default while the story stands still at a wait, as ducking does. */
  readonly resetsDuringWaits?: boolean;
  /** In a timeline with branches, if shots key the RTPC: what `keys` is made from, so that it can be made for each path. */
  readonly layers?: { readonly own: readonly CurvePoint[]; readonly shots: readonly ShotCurve[] };
  /** For ducking in a timeline with branches: what the keys are made from, so that they can be made for each path. */
  readonly duck?: { readonly attack: number; readonly release: number; readonly lines: readonly SpokenLine[] };
}

/** The state of a play that the value of an RTPC depends on. */
export interface RtpcInputs {
  storyTime: number;
  dilation: number;
  /** Goes from 0 to 1 as the story stands still at a wait, and back after it. */
  waitAmount: number;
}

/** The value of one RTPC. The page and the audio thread each keep one, and update it for their own position. */
export class RtpcValue extends NumberBox {
  /** What the game has set, which overrules the keys. */
  override: number | undefined;

  readonly #keys: Curve | undefined;

  constructor(readonly plan: CompiledRtpc) {
    super();
    this.value = plan.default;
    this.#keys = plan.keys.length > 0 ? new Curve(plan.keys) : undefined;
  }

  /** Pass undefined when nothing is playing. */
  update(inputs: RtpcInputs | undefined): void {
    const { plan } = this;
    if (this.override !== undefined) this.value = this.override;
    else if (inputs && plan.name === DILATION_RTPC) this.value = inputs.dilation;
    else if (inputs && this.#keys) {
      this.value = inputs.storyTime;
      this.#keys.toValue(this);
      if (plan.resetsDuringWaits) this.value += (plan.default - this.value) * inputs.waitAmount;
    } else this.value = plan.default;
    this.value = Math.max(plan.min, Math.min(plan.max, this.value));
  }
}
