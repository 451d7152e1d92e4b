import { type Command, type Leader, NumberBox } from '../../../core/index.js';
import type { Renderer } from '../../renderer/renderer.js';
import type { PlayKeys, Report } from '../worklet-protocol.js';
import { CarryOn } from './carry-on.js';
import { fadeInWhatContinues } from './match-cut.js';

type Outputs = Float32Array[][];

/** The processor that renders a play. */
export interface PlayHost {
  /** Applies the page's commands for the block that starts at a frame. A second call for one block does nothing. */
  beginBlock(frame: number): void;
  report(report: Report): void;
}

/** The plays that are loaded on each audio thread. */
const playsByThread = /* @__PURE__ */ new WeakMap<object, JoinedPlay[]>();

/**
 * Renders one play, and joins it to the other plays on its audio thread. A play that follows another starts on the frame
 * at which that one ends, so the block with that frame is rendered in two parts.
 *
 * The audio thread is ahead of the picture, so the game may still pause or seek a play whose sound has ended. Starts
 * and ends are therefore worked out again in each block, and are undone if they have moved.
 */
export class JoinedPlay {
  readonly carryOn: CarryOn;

  readonly #plays: JoinedPlay[];
  readonly #time = new NumberBox();
  /** The output frame at which the timeline ends. It is infinite while the play is paused, or has a loop or wait ahead. */
  #endFrame = Infinity;
  /** The `#endFrame` for which the renderer has ended. */
  #endedFor = Infinity;
  #isFollowed = false;
  /** The transport's `leader` in the last block, and the play that it names. */
  #order: Leader | undefined;
  #leader: JoinedPlay | undefined;
  /** The output frame at which a play that follows another is to start, and the one for which it has started. */
  #startFrame = Infinity;
  #startedFor = Infinity;

  constructor(
    private readonly renderer: Renderer,
    private readonly keys: PlayKeys,
    private readonly host: PlayHost,
    /** An object that all the processors of one audio thread share. */
    thread: object,
  ) {
    this.#plays = playsByThread.get(thread) ?? [];
    playsByThread.set(thread, this.#plays);
    this.#plays.push(this);
    renderer.carried = this.carryOn = new CarryOn(renderer, keys.mixer, this.#plays);
  }

  /** Whether there is sound to come, even if the stems are silent now. */
  get hasMore(): boolean {
    return this.carryOn.voices.length > 0 || (this.carryOn.isClosed && !this.renderer.hasEnded);
  }

  /** Renders a block. The host must have begun that block. */
  render(frame: number, outputs: Outputs): void {
    const { renderer } = this;
    const blockEnd = frame + outputs[0]![0]!.length;
    this.#followLeader(frame);
    if (this.#isFollowed || this.carryOn.hasTracks) this.#findEnd();
    if (renderer.hasEnded && !this.carryOn.isClosed && !isSameFrame(this.#endFrame, this.#endedFor)) {
      renderer.hasEnded = false;
      this.carryOn.fadeOut(0);
    }

    const starts = this.#startFrame < blockEnd && !renderer.transport.segment.playing && this.#startedFor === Infinity;
    const ends = this.#endFrame < blockEnd && !renderer.hasEnded;
    if (starts || ends) this.#renderInParts(frame, outputs, starts);
    else this.#renderPart(frame, outputs);
  }

  /** Ends the timeline when it has played to its end or, with `now`, before `frame`. Its `carryOn` tracks go on. */
  close(when: 'at-end' | 'now', frame: number): void {
    this.#findEnd();
    this.carryOn.isClosed = true;
    if (this.renderer.hasEnded || (when === 'at-end' && this.#endFrame < Infinity)) return;
    this.#endFrame = Infinity;
    this.#end(frame, true);
  }

  /** Makes the other plays forget this one. */
  remove(): void {
    this.#plays.splice(this.#plays.indexOf(this), 1);
  }

  #findEnd(): void {
    if (this.carryOn.isClosed) return;
    const { transport, runningDuration, sampleRate } = this.renderer;
    this.#time.value = runningDuration;
    this.#endFrame = Math.round(transport.toEndTime(this.#time).value * sampleRate);
  }

  /** Works out `#startFrame`. Browsers render nodes in any order, so the leader may not have begun this block yet. */
  #followLeader(frame: number): void {
    const { leader: order } = this.renderer.transport;
    this.#leader = undefined;
    // The page stops the sound before it gives a new order, so any earlier start is void.
    if (order !== this.#order) this.#startFrame = this.#startedFor = Infinity;
    this.#order = order;
    if (!order) return;
    for (let index = 0; index < this.#plays.length; index++)
      if (this.#plays[index]!.keys.play === order.play) this.#leader = this.#plays[index];
    const leader = this.#leader;
    if (!leader) return;
    leader.#isFollowed = true;
    leader.host.beginBlock(frame);
    leader.#findEnd();
    this.#startFrame = leader.#endFrame + order.delayFrames;
    if (this.#startedFor === Infinity || isSameFrame(this.#startFrame, this.#startedFor)) return;
    this.#startedFor = Infinity;
    this.#apply({ kind: 'pause', isAutomatic: true }, frame);
    this.#apply({ kind: 'seek', runningTime: order.runningTime, isAutomatic: true }, frame);
  }

  /** Renders a block in which the play starts or ends. This allocates, but only in that block. */
  #renderInParts(frame: number, outputs: Outputs, starts: boolean): void {
    const at = Math.max(frame, starts ? this.#startFrame : this.#endFrame);
    const part = (from: number, to?: number): Outputs =>
      outputs.map((channels) => channels.map((samples) => samples.subarray(from, to)));
    if (at > frame) this.#renderPart(frame, part(0, at - frame));
    if (starts) this.#start(at);
    else this.#end(at, false);
    this.#renderPart(at, part(at - frame));
  }

  #renderPart(frame: number, outputs: Outputs): void {
    const { renderer } = this;
    if (!renderer.hasEnded) this.carryOn.takeOver(frame, outputs[0]![0]!.length, this.#leader?.carryOn);
    renderer.render(frame, outputs);
    // The signals of two plays would add up in an AudioParam, so only the play that is under way moves it.
    if (renderer.hasEnded || renderer.transport.isQueued)
      for (let index = renderer.stems.length; index < outputs.length; index++) outputs[index]![0]!.fill(0);
  }

  #start(frame: number): void {
    const { renderer } = this;
    const leader = this.#leader;
    this.#startedFor = this.#startFrame;
    if (frame > this.#startFrame) {
      const { runningTime } = renderer.transport.leader!;
      const asOf = this.#startFrame / renderer.sampleRate;
      this.#apply({ kind: 'seek', runningTime, asOf, isAutomatic: true }, frame);
    } else if (leader) fadeInWhatContinues(leader.renderer, leader.#endFrame, renderer, frame);
    this.#apply({ kind: 'play', isAutomatic: true }, frame);
  }

  #end(frame: number, isEarly: boolean): void {
    this.#endedFor = this.#endFrame;
    this.carryOn.start(frame, isEarly);
    this.renderer.hasEnded = true;
  }

  #apply(command: Command, frame: number): void {
    this.host.report({ kind: 'automatic', command, contextTime: this.renderer.apply(command, frame) });
  }
}

/** A command that changes nothing may still change how a frame is rounded. */
function isSameFrame(one: number, other: number): boolean {
  return Math.abs(one - other) <= 1;
}
