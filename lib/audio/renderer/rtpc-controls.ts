import {
  type CompiledRtpc,
  Curve,
  EPSILON,
  NumberBox,
  type RtpcControl,
  type RtpcInputs,
  RtpcValue,
  type STEM_PROPERTIES,
  type StoryRange,
} from '../../core/index.js';
import { ButterworthFilter, HIGHEST_HZ, LOWEST_HZ } from '../dsp/butterworth-filter.js';
import { BLOCK_FRAMES } from '../dsp/player.js';

type Outputs = readonly (readonly Float32Array[])[];

/** The time over which a control moves to a new value: long enough to avoid a click, and too short to hear as a lag. */
const SMOOTHING_SECONDS = 0.01;

/** How long the RTPCs' `waitAmount` takes to rise to 1 in a wait, and to fall to 0 after it. */
const WAIT_RISE_SECONDS = 0.6;
const WAIT_FALL_SECONDS = 0.1;

/** The value of each property of a stem that leaves its sound as it is. Frequencies are in octaves. */
const NEUTRAL = { gainDb: 0, lowpassHz: Math.log2(HIGHEST_HZ), highpassHz: Math.log2(LOWEST_HZ) };

interface Moment extends RtpcInputs {
  /** The story time that decides which controls apply. A wait at the end of a shot is still in that shot. */
  shownTime: number;
}

/** One curve of one RTPC, smoothed from block to block. */
class Mapping {
  /** The value at the start and at the end of the block. */
  from = 0.5;
  to = 0.5;
  readonly #curve: Curve;
  readonly #target = new NumberBox();
  /** The targets of the last few blocks. The value is their mean, which turns a step into a linear ramp. */
  readonly #targets: Float64Array;
  #slot = -1;
  /** The ranges in which the control applies. Undefined if it always does. */
  during: readonly StoryRange[] | undefined;

  constructor(
    public rtpc: RtpcValue,
    control: RtpcControl,
    /** The value while the control does not apply. */
    private readonly neutral: number,
    blocks: number,
  ) {
    this.during = control.during;
    this.#targets = new Float64Array(blocks);
    // A frequency is interpolated in octaves, as it is heard.
    const inOctaves = 'property' in control && control.property !== 'gainDb';
    this.#curve = new Curve(control.curve.map((point) => ({ ...point, y: inOctaves ? Math.log2(point.y) : point.y })));
  }

  update(moment: Moment): void {
    this.#target.value = this.rtpc.value;
    if (this.#applies(moment)) this.#curve.toValue(this.#target);
    else this.#target.value = this.neutral;
    const target = this.#target.value;
    const targets = this.#targets;
    this.from = this.#slot < 0 ? target : this.to;
    if (this.#slot < 0) for (let i = 0; i < targets.length; i++) targets[i] = target;
    this.#slot = (this.#slot + 1) % targets.length;
    targets[this.#slot] = target;
    let gap = 0;
    for (let i = 0; i < targets.length; i++) gap += targets[i]! - target;
    this.to = target + gap / targets.length;
  }

  #applies(moment: Moment): boolean {
    const { during } = this;
    if (!during) return true;
    const time = moment.shownTime + EPSILON;
    for (let i = 0; i < during.length; i++) if (during[i]!.from <= time && time < during[i]!.to) return true;
    return false;
  }
}

/** The mappings that move one property of one stem. */
interface Target {
  readonly stem: number;
  readonly property: (typeof STEM_PROPERTIES)[number];
  readonly mappings: Mapping[];
  readonly filter: ButterworthFilter | undefined;
}

/**
 * An AudioParam that RTPCs move. `base` is the param's own value. Web Audio adds the control signal to that value, so
 * `base` is subtracted from the signal.
 */
export interface ParamOutput {
  readonly name: string;
  readonly base: number;
}

/**
 * Applies the RTPCs on the audio thread, so that they stay in time with the sound at any frame rate and latency. Stems
 * are processed in place. Each AudioParam gets a control signal in an output of its own, after the stems' outputs.
 */
export class RtpcControls {
  readonly moment: Moment = { storyTime: 0.5, shownTime: 0.5, dilation: 1.5, waitAmount: 0 };
  readonly #blockSeconds: number;
  #rtpcs: RtpcValue[];
  readonly #mappings: Mapping[] = [];
  readonly #targets: Target[] = [];
  readonly #params: { readonly output: number; readonly base: number; readonly mapping: Mapping }[] = [];

  constructor(plans: readonly CompiledRtpc[], params: readonly ParamOutput[], stemCount: number, sampleRate: number) {
    const blocks = Math.ceil((SMOOTHING_SECONDS * sampleRate) / BLOCK_FRAMES);
    this.#blockSeconds = BLOCK_FRAMES / sampleRate;
    this.#rtpcs = plans.map((plan) => new RtpcValue(plan));
    for (const rtpc of this.#rtpcs) {
      for (const control of rtpc.plan.controls) {
        const index = 'audioParam' in control ? params.findIndex(({ name }) => name === control.audioParam) : -1;
        const base = params[index]?.base ?? 0;
        const mapping = new Mapping(rtpc, control, 'property' in control ? NEUTRAL[control.property] : base, blocks);
        this.#mappings.push(mapping);
        if ('property' in control)
          for (const stem of control.stems) this.#target(stem, control.property, sampleRate).mappings.push(mapping);
        if (index >= 0) this.#params.push({ output: stemCount + index, base, mapping });
      }
    }
  }

  get isEmpty(): boolean {
    return this.#mappings.length === 0;
  }

  set(index: number, value: number | undefined): void {
    this.#rtpcs[index]!.override = value;
  }

  /** Takes the keys and the ranges of another path. The game's values and the smoothing go on. */
  setPath(plans: readonly CompiledRtpc[]): void {
    let next = 0;
    this.#rtpcs = plans.map((plan, index) => {
      const rtpc = new RtpcValue(plan);
      rtpc.override = this.#rtpcs[index]!.override;
      for (const { during } of plan.controls) Object.assign(this.#mappings[next++]!, { rtpc, during });
      return rtpc;
    });
  }

  /** Processes one block. Set `moment` first. */
  apply(outputs: Outputs, isWaiting: boolean): void {
    const change = this.#blockSeconds / (isWaiting ? WAIT_RISE_SECONDS : -WAIT_FALL_SECONDS);
    this.moment.waitAmount = Math.max(0, Math.min(1, this.moment.waitAmount + change));
    for (let i = 0; i < this.#rtpcs.length; i++) this.#rtpcs[i]!.update(this.moment);
    for (let i = 0; i < this.#mappings.length; i++) this.#mappings[i]!.update(this.moment);
    for (let i = 0; i < this.#targets.length; i++) {
      const { stem, property, mappings, filter } = this.#targets[i]!;
      if (!filter) {
        applyGain(mappings, outputs[stem]!);
        continue;
      }
      // Of several cutoffs, the most restrictive applies.
      filter.octave = mappings[0]!.to;
      for (let other = 1; other < mappings.length; other++) {
        const octave = mappings[other]!.to;
        if (octave < filter.octave === (property === 'lowpassHz')) filter.octave = octave;
      }
      filter.process(outputs[stem]!);
    }
    // Several shots may control one AudioParam, one after another. A control that does not apply adds 0.
    for (let i = 0; i < this.#params.length; i++) outputs[this.#params[i]!.output]![0]!.fill(0);
    for (let i = 0; i < this.#params.length; i++) {
      const { output, base, mapping } = this.#params[i]!;
      const signal = outputs[output]![0]!;
      const step = (mapping.to - mapping.from) / signal.length;
      for (let frame = 0; frame < signal.length; frame++) signal[frame]! += mapping.from - base + step * (frame + 1);
    }
  }

  #target(stem: number, property: Target['property'], sampleRate: number): Target {
    const found = this.#targets.find((target) => target.stem === stem && target.property === property);
    if (found) return found;
    const filter = property === 'gainDb' ? undefined : new ButterworthFilter(property === 'lowpassHz', sampleRate);
    this.#targets.push({ stem, property, mappings: [], filter });
    return this.#targets.at(-1)!;
  }
}

/** Applies the sum of the mappings' gains in decibels, ramped over the block. */
function applyGain(mappings: readonly Mapping[], channels: readonly Float32Array[]): void {
  let fromDb = 0;
  let toDb = 0;
  for (let i = 0; i < mappings.length; i++) {
    fromDb += mappings[i]!.from;
    toDb += mappings[i]!.to;
  }
  if (fromDb === 0 && toDb === 0) return;
  const from = Math.exp((fromDb * Math.LN10) / 20);
  const change = Math.exp((toDb * Math.LN10) / 20) - from;
  for (let channel = 0; channel < channels.length; channel++) {
    const samples = channels[channel]!;
    for (let i = 0; i < samples.length; i++) samples[i]! *= from + (change * (i + 1)) / samples.length;
  }
}
