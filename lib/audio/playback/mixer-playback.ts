import {
  type TransportSegment,
  type Loop,
  NoSoundWarning,
  rewoundBy,
  type Timeline,
  type Warning,
} from '../../core/index.js';
import {
  type DeviceClock,
  type FollowerView,
  type FrameLength,
  HeardTime,
  type Path,
  type Playback,
  type PlaybackStatus,
  type PlayPositionOptions,
  type Poll,
} from '../../runtime/index.js';
import { WorkletClient } from '../worklet/worklet-client.js';
import { DISPOSED, unavailable } from './failed-playback.js';
import { JoinedSound } from './joined-sound.js';
import { PlaybackLoader } from './playback-loader.js';
import type { PlaybackPlan } from './playback-plan.js';
import type { PlaybackSettings } from './playback-settings.js';

/** A timestamp that is further than this from the page clock comes from another clock, or is too old to use. */
export const FOREIGN_TIMESTAMP_MS = 1000;

/** For this long after a poll, the device's estimate of the heard time is accurate enough for `position`. */
const FRESH_POLL_MS = 250;

/** Play waits for the analysis of its files only if slow motion comes within this many seconds. */
const ANALYSIS_HORIZON_SECONDS = 5;

/** A device has stalled if it falls behind by its buffer plus this many seconds. Less is only jitter in its clock. */
const MIN_STALL_SECONDS = 0.06;

const STARVED = /* @__PURE__ */ new NoSoundWarning(
  'audio-starved',
  (consequence) =>
    `A long audio file is not arriving fast enough, ${consequence}. Its sound joins when it has caught up; check the network, or use a smaller format such as Opus.`,
);

const MIXER_DISPOSED = /* @__PURE__ */ unavailable(DISPOSED);

/** One play of a timeline on the mixer. Its story time is read from the transport, at the context time being heard. */
export class MixerPlayback implements Playback {
  readonly id: number;
  readonly wraps = true;
  readonly stops = true;
  readonly positionIsProof = true;
  status: PlaybackStatus = 'pending';
  rewound = 0;
  liveDilation = 1;

  readonly #worklet: WorkletClient;
  readonly #loader: PlaybackLoader;
  readonly #joined: JoinedSound;
  /**
   * The epochs (sequence numbers) of the last seek and of the last play command. A transport segment with a lower epoch
   * started before that command.
   */
  #seekEpoch: number;
  #playEpoch = 0;
  #isDetached = false;
  #isClosed = false;
  #isStarved = false;
  /** Whether the sound was left to start by itself at another play's end, and has had no play or pause since. */
  #startsByItself = false;
  /** Whether the last poll found the transport stopped at a wait. */
  #isAtWait = false;
  /** Where the sound will start, until it has started. */
  #runningTime: number;
  #hasLiveDilation = false;
  /** The timeline that the transport's times refer to. With branches, it is that of the path. */
  #timeline: Timeline;
  #path: Path | undefined;
  #follower: FollowerView | undefined;
  /** What the last poll saw: the heard context time, the frame's timestamp, the page time and the context's time. */
  #heard: number | undefined;
  #polledMs = 0;
  #polledNowMs = -Infinity;
  #currentTime = 0;
  /** The context time that the last frame stands for: the heard time plus the display lead. */
  #shownTime = -Infinity;
  /**
   * The page time minus `currentTime`, in seconds, at the last call of `join`. Undefined once the sound is heard again.
   */
  #lagAtJoin: number | undefined;
  /** The last warning about loading, and the number of things that were still loading then. */
  #loading: { readonly count: number; readonly warning: Warning } | undefined;

  /** `before` is the playback of an earlier revision of the timeline, which this one replaces. */
  constructor(
    readonly settings: PlaybackSettings,
    before?: MixerPlayback,
  ) {
    const { id, timeline, runningTime } = settings;
    this.id = id;
    this.#timeline = timeline;
    this.#runningTime = runningTime;
    this.#worklet = new WorkletClient(settings, before && before.#worklet.handOver());
    this.#joined = new JoinedSound(settings, this.#worklet);
    if (before) {
      [this.#heard, this.#polledMs, this.#currentTime] = [before.#heard, before.#polledMs, before.#currentTime];
      before.#release();
      before.settings.onSilent();
    }
    this.#seekEpoch = this.#worklet.send({ kind: 'seek', runningTime });
    this.#loader = new PlaybackLoader(settings, this.#worklet, () => ({
      path: this.#path,
      time: this.#timeline.map.storyTime(this.#follower?.picture.runningTime ?? runningTime),
    }));
  }

  get plan(): PlaybackPlan {
    return this.#worklet.plan;
  }

  get #failure(): Warning | undefined {
    return this.#loader.failure ?? this.#worklet.failure;
  }

  /** The seconds by which sound is delayed after the worklet has rendered it, apart from the device's own latency. */
  get #delay(): number {
    return this.plan.latency + this.settings.mixer.audioOffset;
  }

  attach(follower: FollowerView): void {
    this.#follower = follower;
  }

  poll({ atMs, lead }: Poll): number | undefined {
    if (this.#isClosed) return undefined;
    const { device } = this.settings;
    const nowMs = device.host.now();
    const atEar = device.heardTime.at(pageTimeOf(atMs, nowMs));
    const heard = atEar === undefined ? undefined : atEar - this.#delay;
    const { transport } = this.#worklet;
    const contextTime = (heard ?? -Infinity) + lead;
    const segment = transport.segmentAt(contextTime);

    device.watch(nowMs);
    this.#watchJoin(nowMs, segment);
    this.status = this.#statusAt(heard, segment);
    this.#currentTime = device.context.currentTime;
    this.#isStarved = segment.isStarved;
    this.#heard = heard;
    this.#shownTime = contextTime;
    this.#polledMs = atMs;
    this.#polledNowMs = nowMs;
    if (heard === undefined || !this.#isHeard(segment)) return undefined;

    const unwrapped = transport.isQueued
      ? this.#joined.expectedTime(segment, contextTime)
      : transport.unwrappedTime(segment, contextTime);
    const rewound = rewoundBy(segment.loop, unwrapped);
    this.#isAtWait = unwrapped === segment.stop;
    this.rewound = segment.rewound + rewound;
    this.liveDilation = transport.live.dilationAt(contextTime);
    return this.#timeline.map.storyTime(unwrapped - rewound);
  }

  /** The story time being heard, for `getSourcePlayPosition`. Unlike `poll`, this changes nothing. */
  position({ extrapolate = true, atMs, lead = 0 }: PlayPositionOptions = {}): number | undefined {
    const { device } = this.settings;
    const nowMs = device.host.now();
    const ms = pageTimeOf(atMs ?? nowMs, nowMs);
    // Frames update the device's estimate. Without recent frames, one new reading is better than a stale estimate.
    const isFresh = extrapolate && nowMs - this.#polledNowMs < FRESH_POLL_MS;
    const heardTime = isFresh ? device.heardTime : new HeardTime(device.context, { now: () => nowMs });
    const atEar = isFresh ? heardTime.peek(ms) : heardTime.at(ms);
    if (atEar === undefined) return undefined;

    const { transport } = this.#worklet;
    const contextTime = (extrapolate ? atEar : heardTime.reported) - this.#delay + lead;
    const segment = transport.segmentAt(contextTime);
    if (!this.#isHeard(segment)) return undefined;
    const unwrapped = transport.unwrappedTime(segment, contextTime);
    return this.plan.storyTimeAt(unwrapped - rewoundBy(segment.loop, unwrapped), segment);
  }

  explain(): Warning {
    const { device, graph } = this.settings;
    if (this.#isClosed) return MIXER_DISPOSED;
    if (this.#failure) return this.#failure;
    if (this.#isStarved && !device.hasFailed) return STARVED;
    if (this.#worklet.isConnected || device.context.state !== 'running') return device.contextWatch.explain();
    const { awaited } = this.#loader;
    const count = awaited.size + (graph.isReady ? 0 : 1);
    if (this.#loading?.count !== count) this.#loading = { count, warning: stillLoading(awaited, graph.isReady) };
    return this.#loading.warning;
  }

  explainPaused(frame: FrameLength): Warning | undefined {
    const { device } = this.settings;
    // Time is counted from the frame's length, because reading the page clock would allocate.
    device.contextWatch.observe(frame);
    const canPlay = !this.#isClosed && !this.#failure && !device.isStopped && this.#worklet.isConnected;
    return canPlay ? undefined : this.explain();
  }

  play(): void {
    this.#startsByItself = false;
    if (this.#isClosed) return;
    this.settings.device.session?.setPlaying(this, true);
    this.settings.device.wake();
    if (!this.#isDetached) this.#playEpoch = this.#worklet.send({ kind: 'play' });
    this.#startLoader();
  }

  playAfter(other: Playback | undefined, runningTime: number): void {
    if (this.#isClosed) return;
    this.#silence();
    this.seek(runningTime);
    this.#joined.follow(other instanceof MixerPlayback ? other.#joined : undefined, runningTime);
    this.#startLoader();
  }

  confirmStart(): boolean {
    this.#startsByItself = !this.#isClosed && this.#joined.confirmStart();
    if (this.#startsByItself) this.settings.device.session?.setPlaying(this, true);
    return this.#startsByItself;
  }

  #startLoader(): void {
    const { map } = this.#timeline;
    const from = map.storyTime(this.#runningTime);
    this.#loader.start(this.#hasLiveDilation || map.isDilated(from, from + ANALYSIS_HORIZON_SECONDS));
  }

  pause(): void {
    this.#silence();
    this.settings.device.session?.setPlaying(this, false);
  }

  seek(runningTime: number, crossfade?: number): void {
    this.#runningTime = runningTime;
    if (!this.#isDetached) this.#seekEpoch = this.#worklet.send({ kind: 'seek', runningTime, crossfade });
    // A seek cancels that start, which the audio thread may not have come to yet.
    if (this.#startsByItself) this.play();
    this.#loader.review();
  }

  setPath(path: Path): void {
    this.#timeline = path.timeline;
    this.#path = path;
    this.#worklet.setPath(path);
    this.#loader.review();
  }

  setLoop(loop: Loop | undefined, stop: number): void {
    const epoch = this.#worklet.send({ kind: 'loop', loop, stop });
    if (this.#isAtWait) this.#playEpoch = epoch;
  }

  setDilation(dilation: number, rampSeconds: number): void {
    this.#hasLiveDilation ||= dilation !== 1;
    this.#worklet.send({ kind: 'dilate', dilation, rampSeconds });
  }

  setRtpc(index: number, value: number | undefined): void {
    this.#worklet.send({ kind: 'rtpc', index, value });
  }

  detach(): void {
    this.#isDetached = true;
    this.#lagAtJoin = undefined;
    this.#silence();
    this.#loader.hurry();
  }

  join(runningTime: number, atMs: number): void {
    if (!this.#isClosed) this.settings.device.session?.setPlaying(this, true);
    const asOf = this.#heard === undefined ? undefined : this.#heard + (atMs - this.#polledMs) / 1000;
    this.#isDetached = false;
    this.#lagAtJoin = this.settings.device.host.now() / 1000 - this.#currentTime;
    this.#seekEpoch = this.#worklet.send({ kind: 'seek', runningTime, asOf }, { kind: 'play' });
  }

  /** Starts at once with the files that have arrived. The others join later. */
  takeOver(): void {
    this.#loader.start(false);
    this.#loader.hurry();
    this.#worklet.dropEarlier();
  }

  close(ending?: 'finished' | 'skipped'): void {
    if (this.#isClosed) return;
    this.#joined.close(ending, this.#shownTime);
    this.#release();
  }

  #silence(): void {
    this.#startsByItself = false;
    this.#worklet.send({ kind: this.settings.device.isStopped ? 'cut' : 'pause' });
  }

  #release(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.settings.device.session?.setPlaying(this, false);
    this.status = 'lost';
    this.#loader.close();
    this.settings.onClose();
  }

  /**
   * Cancels a `join` if the device stalls before the sound starts. The picture keeps running during a join, so the
   * delayed sound would be out of sync.
   */
  #watchJoin(nowMs: number, segment: TransportSegment): void {
    if (!this.#isStartPending(segment)) this.#lagAtJoin = undefined;
    if (this.#lagAtJoin === undefined) return;
    const { currentTime, baseLatency = 0 } = this.settings.device.context as DeviceClock;
    if (nowMs / 1000 - currentTime - this.#lagAtJoin <= baseLatency + MIN_STALL_SECONDS) return;
    this.#worklet.send({ kind: 'cut' });
    this.#isDetached = true;
    this.#lagAtJoin = undefined;
  }

  #isHeard(segment: TransportSegment): boolean {
    return !this.#failure && !this.#isDetached && !this.#isStartPending(segment);
  }

  /** Whether the sound has not yet started from the last seek. */
  #isStartPending(segment: TransportSegment): boolean {
    return segment.epoch < this.#seekEpoch || (segment.isStarved && !segment.hasPlayed);
  }

  #statusAt(heard: number | undefined, segment: TransportSegment): PlaybackStatus {
    const { device } = this.settings;
    if (device.context.state === 'closed' || this.#failure) return 'lost';
    if (device.hasFailed) return 'failed';
    if (this.#isDetached) {
      const isMoving = heard !== undefined && this.#heard !== undefined && heard > this.#heard;
      return isMoving && device.context.currentTime > this.#currentTime && this.#worklet.isConnected ? 'ready' : 'open';
    }
    if (this.#isStartPending(segment) || segment.epoch < this.#playEpoch) return 'pending';
    return device.heardTime.isCatchingUp ? 'delayed' : 'open';
  }
}

function stillLoading(files: ReadonlySet<string>, hasWorklet: boolean): Warning {
  const last = hasWorklet ? 'the analysis of its files' : 'the worklet';
  const waitingFor = [...files].map((src) => `"${src}"`).join(', ') || last;
  return new NoSoundWarning(
    'audio-timeout',
    (consequence) =>
      `The audio is still loading (${waitingFor}) after audioTimeout, ${consequence}. The sound joins when it is ready; await mixer.preload(timeline) to have it from the start.`,
  );
}

function pageTimeOf(timestampMs: number, nowMs: number): number {
  return Math.abs(timestampMs - nowMs) < FOREIGN_TIMESTAMP_MS ? timestampMs : nowMs;
}
