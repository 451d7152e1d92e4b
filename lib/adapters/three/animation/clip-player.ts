import { EPSILON } from '../../../core/index.js';
import type { Binding, BindingTools, StoryRange } from '../../../index.js';
import type { AnimationChannel } from './animation-channel.js';
import type { Curve, PlayingClip } from './playing-clip.js';

/** The channels that a clip animates on one target, each with its curve. */
export type ClipCurves = readonly (readonly [AnimationChannel, Curve])[];

/** Neighbouring animation tracks that play in the same range of time. */
export interface TrackGroup {
  readonly during: StoryRange | undefined;
  readonly clips: { readonly clip: PlayingClip; readonly curves: ClipCurves }[];
  /** The `order` of each track whose shot ends with the range. On a path, any other track goes on after a jump. */
  readonly ending: number[];
  /** What the clips animate, with the clips that the same tracks had in earlier stretches of the path. */
  readonly curves: Set<ClipCurves>;
}

interface StartedGroup extends TrackGroup {
  readonly channels: readonly AnimationChannel[];
  isEnding: boolean;
  /** The number of the last frame in which the group was posed. */
  frame: number;
}

/** Whether a binding is being posed for the end of its range. A director poses that just before the end. */
export function isEndOf(during: StoryRange | undefined, storyTime: number): boolean {
  return during !== undefined && storyTime >= during.to - 3 * EPSILON;
}

/** Writes the properties that the clips of one play animate. Pose it after the bindings of its groups. */
export class ClipPlayer implements Binding {
  readonly label = 'animation';
  /** The first `#posedCount` are the groups that have been posed since this binding was. */
  readonly #posed: StartedGroup[] = [];
  #posedCount = 0;
  #frame = 0;
  /** The channels that have been written since the last crossfade began. */
  #fading: Set<AnimationChannel> | undefined;
  #wasBlended = false;

  constructor(
    private readonly channels: readonly AnimationChannel[],
    private readonly tools: BindingTools,
  ) {}

  /** Returns the binding that works out the times and the weights of a group's clips. */
  bindGroup(group: TrackGroup): Binding {
    const { during, clips, ending } = group;
    let started: StartedGroup | undefined;
    return {
      label: this.label,
      during,
      pose: (storyTime) => {
        if (started?.isEnding) return;
        const isEnding = ending.length > 0 && isEndOf(during, storyTime);
        for (let i = 0; i < clips.length; i++) {
          const { clip } = clips[i]!;
          clip.update(isEnding && clip.placement.shown!.to > during!.to ? during!.to : storyTime, this.tools);
        }
        started ??= start(group);
        started.isEnding = isEnding;
        if (started.frame !== this.#frame) this.#posed[this.#posedCount++] = started;
        started.frame = this.#frame;
      },
    };
  }

  pose(): void {
    const frame = ++this.#frame;
    const posed = this.#posed;
    for (let group = 0; group < this.#posedCount; group++) {
      const { channels } = posed[group]!;
      for (let i = 0; i < channels.length; i++) {
        const channel = channels[i]!;
        if (channel.frame !== frame && channel.pose()) this.#fading?.add(channel);
        channel.frame = frame;
      }
    }
    if (this.#wasBlended) this.#undoBlend();
    for (let group = 0; group < this.#posedCount; group++) {
      const { isEnding, ending, channels, during } = posed[group]!;
      if (isEnding) for (const order of ending) for (const channel of channels) channel.endTrack(order, during!.to);
    }
    this.#posedCount = 0;
  }

  /** A channel whose shot has ended during a crossfade is not posed by any group, but it must lose the held pose too. */
  #undoBlend(): void {
    for (const channel of this.#fading!) if (channel.frame !== this.#frame) channel.pose();
    this.#wasBlended = false;
  }

  holdPose(): (weight: number) => void {
    const blends = new Map(this.channels.map((channel) => [channel, channel.holdPose()]));
    const fading = (this.#fading = new Set(this.#wasBlended ? this.#fading : []));
    return (weight) => {
      for (const channel of fading) blends.get(channel)!(weight);
      this.#wasBlended = true;
    };
  }

  saveValues(): () => void {
    const restores = this.channels.map((channel) => channel.saveValue());
    return () => restores.forEach((restore) => restore());
  }

  release(revert: boolean): void {
    if (revert) for (const channel of this.channels) channel.revert();
  }
}

function start(group: TrackGroup): StartedGroup {
  const from = group.during?.from ?? -Infinity;
  for (const { clip, curves } of group.clips) for (const [channel, curve] of curves) channel.add(clip, curve, from);
  const channels = new Set<AnimationChannel>();
  for (const curves of group.curves) for (const [channel] of curves) channels.add(channel);
  return { ...group, channels: [...channels], isEnding: false, frame: -1 };
}
