import { ClipClock, EPSILON, type Leader, NumberBox, type Timeline, type TransportSegment } from '../../core/index.js';
import type { WorkletClient } from '../worklet/worklet-client.js';
import type { PlaybackSettings } from './playback-settings.js';

/** Sound that is more than this many seconds behind the picture when that finishes, as in bypass, is cut short. */
const LONGEST_LAG = 0.02;

/** The page's side of how one play's sound starts after another's, and of how it goes on after its own play. */
export class JoinedSound {
  /** The sound that this one starts after, until that one's play has finished. */
  #leader: JoinedSound | undefined;
  /** What the audio thread was last told to follow. */
  #order: Leader | undefined;
  /** The context time at which the audio thread starts this sound, once `confirmStart` has returned true. */
  #startTime = Infinity;
  /** The context time at which the timeline ends, once the play has been closed and left to play up to there. */
  #endTime: number | undefined;
  #isFollowed = false;

  constructor(
    private readonly settings: PlaybackSettings,
    private readonly worklet: WorkletClient,
  ) {}

  get #timeline(): Timeline {
    return this.worklet.plan.path?.timeline ?? this.settings.timeline;
  }

  /** Has the audio thread start this paused sound at the end of `leader`, if both play in one context. */
  follow(leader: JoinedSound | undefined, runningTime: number): void {
    const { context } = this.settings.device;
    this.#startTime = Infinity;
    this.#leader = leader && leader.settings.device.context === context ? leader : undefined;
    if (!this.#leader) return;
    this.#leader.#isFollowed = true;
    const delay = this.#leader.worklet.plan.latency - this.worklet.plan.latency;
    const delayFrames = Math.round(delay * context.sampleRate);
    this.#order = { play: this.#leader.settings.keys.play, delayFrames, runningTime };
    this.worklet.send({ kind: 'follow', leader: this.#order });
  }

  /** See `Playback.confirmStart`. */
  confirmStart(): boolean {
    const leader = this.#leader;
    const order = this.worklet.transport.leader;
    this.#leader = undefined;
    // An order that the audio thread has not confirmed may get there after the leader's node is gone.
    if (!leader || leader.#endTime === undefined || !order || order !== this.#order) return false;
    const { sampleRate } = this.settings.device.context;
    this.#startTime = (Math.round(leader.#endTime * sampleRate) + order.delayFrames) / sampleRate;
    return !this.worklet.failure;
  }

  /** The running time at a context time, while the audio thread has yet to report that it has started the sound. */
  expectedTime({ runningTime, stop }: TransportSegment, contextTime: number): number {
    const { live } = this.worklet.transport;
    if (contextTime <= this.#startTime) return runningTime;
    return Math.min(stop, runningTime + live.elapsedAt(contextTime) - live.elapsedAt(this.#startTime));
  }

  /**
   * Closes the worklet's node. After an `outcome`, it stays while it has sound left, or another play needs it.
   * `shownTime` is the context time that the last frame stands for.
   */
  close(outcome: 'finished' | 'skipped' | undefined, shownTime: number): void {
    const { worklet } = this;
    const { device, timeline, carried, onSilent } = this.settings;
    const fades = !device.isStopped;
    const carries = timeline.audio.some(({ carryOn }) => carryOn);
    const endTime = this.#plannedEndTime();
    const secondsLeft = endTime - device.context.currentTime;
    // The picture is drawn ahead by the display lead, so it may finish before the audio thread does.
    const runsOut = outcome === 'finished' && fades && (secondsLeft <= 0 || endTime < shownTime + LONGEST_LAG);
    const staysOn = outcome !== undefined && (carries || (runsOut && (secondsLeft > 0 || this.#isFollowed)));
    this.#leader = undefined;
    if (!staysOn || !worklet.isConnected || worklet.failure) {
      worklet.close(fades);
      onSilent();
      return;
    }

    const carrier = { fadeOut: worklet.fadeOut.bind(worklet), stop: () => this.#stop() };
    if (runsOut) this.#endTime = endTime;
    device.session?.setPlaying(this, true);
    // The game may want a handle before the audio thread has reported which tracks go on.
    carried.set(carrier, tracksPastEnd(this.#timeline));
    worklet.onCarried = (names) => {
      if (names) {
        carried.set(carrier, names);
        return;
      }
      carried.remove(carrier);
      device.session?.setPlaying(this, false);
      onSilent();
    };
    worklet.close(fades, runsOut ? 'at-end' : 'now');
  }

  #stop(): void {
    const { worklet } = this;
    worklet.onCarried?.(undefined);
    worklet.onCarried = undefined;
    worklet.close(false);
  }

  #plannedEndTime(): number {
    const { map, duration } = this.#timeline;
    return this.worklet.transport.toEndTime(new NumberBox().load(map.runningTime(duration))).value;
  }
}

/** The names of the `carryOn` tracks that may still sound at the end of a timeline. */
function tracksPastEnd({ audio, map, duration }: Timeline): string[] {
  return audio.flatMap(({ name, mode, carryOn, clips }) => {
    const clock = new ClipClock(mode, map);
    return carryOn && clips.some((clip) => clock.endOf(clip) > duration + EPSILON) ? name : [];
  });
}
