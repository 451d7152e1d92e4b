import { type Anchor, type Loop, NoSoundWarning, rewoundBy, suggest, type Warning } from '../../core/index.js';
import {
  type ClockSource,
  type DeviceClock,
  type FrameLength,
  HeardTime,
  type Playback,
  type PlaybackStatus,
  type PlayPositionOptions,
  type Poll,
  type SpatialScene,
} from '../../runtime/index.js';
import type { AudioHost } from '../device/audio-host.js';
import type { OutputDevice } from '../device/output-device.js';
import type { Space } from '../spatial/spatial-mix.js';
import { WorkletClient } from '../worklet/worklet-client.js';
import { DISPOSED, unavailable } from './failed-playback.js';
import { PlaybackLoader, type PlaybackLoaderSettings } from './playback-loader.js';
import type { PlaybackPlan } from './playback-plan.js';

interface PlaybackSettings extends PlaybackLoaderSettings {
  readonly id: number;
  readonly runningTime: number;
  readonly host: AudioHost;
  readonly device: OutputDevice;
  readonly space: Space | undefined;
  readonly mixer: Pick<ClockSource, 'audioOffset'>;
  readonly audioParams: Readonly<Record<string, AudioParam>>;
  readonly onClose: () => void;
}

/** A timestamp further than this from the page clock is on some other clock, or too old to pose for. */
export const FOREIGN_TIMESTAMP_MS = 1000;

/** For this long after a poll, the estimate of heard time that it left is good enough to answer from. */
const FRESH_POLL_MS = 250;

/** Play waits for its files to be surveyed only if slow motion comes within this many seconds. */
const SURVEY_NOTICE = 5;

/** A device that loses more than this past its own buffer, in seconds, has stalled; less is the noise of its clock. */
const LEAST_STALL = 0.06;

const STARVED = /* @__PURE__ */ new NoSoundWarning(
  'audio-starved',
  (consequence) =>
    `A long audio file is not arriving fast enough, ${consequence}. Its sound joins when it has caught up; check the network, or use a smaller format such as Opus.`,
);

const MIXER_DISPOSED = /* @__PURE__ */ unavailable(DISPOSED);

/** One play of a timeline on the mixer. It reads the transport at the context time being heard. */
export class MixerPlayback implements Playback {
  readonly id: number;
  readonly wraps = true;
  readonly stops = true;
  readonly positionIsProof = true;
  status: PlaybackStatus = 'pending';
  rewound = 0;
  liveDilation = 1;

  readonly #settings: PlaybackSettings;
  readonly #link: WorkletClient;
  readonly #intake: PlaybackLoader;
  /** Anchors before the first are from before the last seek; before the second, from before the last play. */
  #seekEpoch: number;
  #playEpoch = 0;
  #isDetached = false;
  #isClosed = false;
  #isStarved = false;
  /** Whether the last poll found it at a wait. */
  #isStopped = false;
  #startsDilated: boolean;
  /** The context time heard at the last poll, and the timestamp that the poll gave. */
  #heard: number | undefined;
  #polledMs = 0;
  /** The page time of the last poll. */
  #polledNowMs = -Infinity;
  #currentTime = 0;
  /** Page time minus `currentTime` at a join, until that is heard. */
  #lagAtJoin: number | undefined;
  /** The last warning about loading, with the number of things that were awaited then. */
  #loading: { readonly count: number; readonly warning: Warning } | undefined;

  /** `before` is the play of an earlier edition of the timeline, which this replaces. */
  constructor(settings: PlaybackSettings, before?: MixerPlayback) {
    const { id, timeline, runningTime } = settings;
    const from = timeline.map.storyTime(runningTime);
    this.id = id;
    this.#settings = settings;
    this.#startsDilated = timeline.map.isDilated(from, from + SURVEY_NOTICE);
    const { context } = settings.device;
    const earlier = before && before.#link.handOver();
    this.#link = new WorkletClient({ ...settings, context, params: findParams(settings), before: earlier });
    if (before) {
      [this.#heard, this.#polledMs, this.#currentTime] = [before.#heard, before.#polledMs, before.#currentTime];
      before.#letGo();
    }
    this.#seekEpoch = this.#link.send({ kind: 'seek', runningTime });
    this.#intake = new PlaybackLoader(settings, this.#link);
  }

  get plan(): PlaybackPlan {
    return this.#link.plan;
  }

  get #fault(): Warning | undefined {
    return this.#intake.fault ?? this.#link.fault;
  }

  /** The seconds from a context time on the transport to the context time at which that is heard. */
  get #delay(): number {
    const { desk, mixer } = this.#settings;
    return this.plan.notice + desk.latency + mixer.audioOffset;
  }

  poll({ atMs, lead }: Poll): number | undefined {
    if (this.#isClosed) return undefined;
    const { host, device, timeline } = this.#settings;
    const nowMs = host.now();
    const atEar = device.heardTime.at(pageTimeOf(atMs, nowMs));
    const heard = atEar === undefined ? undefined : atEar - this.#delay;
    const { transport } = this.#link;
    const contextTime = (heard ?? -Infinity) + lead;
    const anchor = transport.anchorAt(contextTime);

    device.watch(nowMs);
    this.#watchJoin(nowMs, anchor);
    this.status = this.#assess(heard, anchor);
    this.#currentTime = device.context.currentTime;
    this.#isStarved = anchor.isStarved;
    this.#heard = heard;
    this.#polledMs = atMs;
    this.#polledNowMs = nowMs;
    if (heard === undefined || !this.#isHeard(anchor)) return undefined;

    const unwrapped = transport.unwrappedTime(anchor, contextTime);
    const rewound = rewoundBy(anchor.loop, unwrapped);
    this.#isStopped = unwrapped === anchor.stop;
    this.rewound = anchor.rewound + rewound;
    this.liveDilation = transport.live.dilationAt(contextTime);
    return timeline.map.storyTime(unwrapped - rewound);
  }

  /** Answers the game's question, and changes nothing. */
  position({ extrapolate = true, atMs, lead = 0 }: PlayPositionOptions = {}): number | undefined {
    const { host, device, timeline } = this.#settings;
    const nowMs = host.now();
    const ms = pageTimeOf(atMs ?? nowMs, nowMs);
    // The device's estimate is fed by frames. Without recent frames, one fresh reading is better than a stale estimate.
    const isFresh = extrapolate && nowMs - this.#polledNowMs < FRESH_POLL_MS;
    const heardTime = isFresh ? device.heardTime : new HeardTime(device.context, { now: () => nowMs });
    const atEar = isFresh ? heardTime.peek(ms) : heardTime.at(ms);
    if (atEar === undefined) return undefined;

    const { transport } = this.#link;
    const contextTime = (extrapolate ? atEar : heardTime.reported) - this.#delay + lead;
    const anchor = transport.anchorAt(contextTime);
    if (!this.#isHeard(anchor)) return undefined;
    const unwrapped = transport.unwrappedTime(anchor, contextTime);
    return timeline.map.storyTime(unwrapped - rewoundBy(anchor.loop, unwrapped));
  }

  place(spatialScene: SpatialScene): void {
    this.#settings.space?.place(spatialScene);
  }

  explain(): Warning {
    const { device, desk } = this.#settings;
    if (this.#isClosed) return MIXER_DISPOSED;
    if (this.#fault) return this.#fault;
    if (this.#isStarved && !device.hasFailed) return STARVED;
    if (this.#link.isConnected || device.context.state !== 'running') return device.explain();
    const { awaited } = this.#intake;
    const count = awaited.size + (desk.isReady ? 0 : 1);
    if (this.#loading?.count !== count) this.#loading = { count, warning: stillLoading(awaited, desk.isReady) };
    return this.#loading.warning;
  }

  findFault(frame: FrameLength): Warning | undefined {
    const { device } = this.#settings;
    device.watchPaused(frame);
    const canPlay = !this.#isClosed && !this.#fault && !device.isStopped && this.#link.isConnected;
    return canPlay ? undefined : this.explain();
  }

  play(): void {
    if (this.#isClosed) return;
    this.#settings.device.setPlaying(this, true);
    this.#settings.device.wake();
    if (!this.#isDetached) this.#playEpoch = this.#link.send({ kind: 'play' });
    this.#intake.start(this.#startsDilated);
  }

  pause(): void {
    this.#silence();
    this.#settings.device.setPlaying(this, false);
  }

  seek(runningTime: number): void {
    if (!this.#isDetached) this.#seekEpoch = this.#link.send({ kind: 'seek', runningTime });
  }

  setLoop(loop: Loop | undefined, stop: number): void {
    const epoch = this.#link.send({ kind: 'loop', loop, stop });
    if (this.#isStopped) this.#playEpoch = epoch;
  }

  setDilation(dilation: number, rampSeconds: number): void {
    this.#startsDilated ||= dilation !== 1;
    this.#link.send({ kind: 'dilate', dilation, rampSeconds });
  }

  setRtpc(index: number, value: number | undefined): void {
    this.#link.send({ kind: 'rtpc', index, value });
  }

  detach(): void {
    this.#isDetached = true;
    this.#lagAtJoin = undefined;
    this.#silence();
    this.#intake.hurry();
  }

  join(runningTime: number, atMs: number): void {
    if (!this.#isClosed) this.#settings.device.setPlaying(this, true);
    const asOf = this.#heard === undefined ? undefined : this.#heard + (atMs - this.#polledMs) / 1000;
    this.#isDetached = false;
    this.#lagAtJoin = this.#settings.host.now() / 1000 - this.#currentTime;
    this.#seekEpoch = this.#link.send({ kind: 'seek', runningTime, asOf }, { kind: 'play' });
  }

  /** Files that have yet to come join it later. */
  takeOver(): void {
    this.#intake.start(false);
    this.#intake.hurry();
    this.#link.dropEarlier();
  }

  close(): void {
    if (this.#isClosed) return;
    this.#link.close(!this.#settings.device.isStopped);
    this.#letGo();
  }

  #silence(): void {
    this.#link.send({ kind: this.#settings.device.isStopped ? 'cut' : 'pause' });
  }

  #letGo(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#settings.device.setPlaying(this, false);
    this.status = 'lost';
    this.#intake.close();
    this.#settings.onClose();
  }

  /** The picture does not wait for a join, so one that a stall has delayed would be stale, and is made again. */
  #watchJoin(nowMs: number, anchor: Anchor): void {
    if (!this.#isAwaited(anchor)) this.#lagAtJoin = undefined;
    if (this.#lagAtJoin === undefined) return;
    const { currentTime, baseLatency = 0 } = this.#settings.device.context as DeviceClock;
    if (nowMs / 1000 - currentTime - this.#lagAtJoin <= baseLatency + LEAST_STALL) return;
    this.#link.send({ kind: 'cut' });
    this.#isDetached = true;
    this.#lagAtJoin = undefined;
  }

  #isHeard(anchor: Anchor): boolean {
    return !this.#fault && !this.#isDetached && !this.#isAwaited(anchor);
  }

  /** Whether the sound has yet to start from the last seek. */
  #isAwaited(anchor: Anchor): boolean {
    return anchor.epoch < this.#seekEpoch || (anchor.isStarved && !anchor.hasPlayed);
  }

  #assess(heard: number | undefined, anchor: Anchor): PlaybackStatus {
    const { device } = this.#settings;
    if (device.context.state === 'closed' || this.#fault) return 'lost';
    if (device.hasFailed) return 'failed';
    if (this.#isDetached) {
      const isMoving = heard !== undefined && this.#heard !== undefined && heard > this.#heard;
      return isMoving && device.context.currentTime > this.#currentTime && this.#link.isConnected ? 'ready' : 'open';
    }
    if (this.#isAwaited(anchor) || anchor.epoch < this.#playEpoch) return 'pending';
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

function findParams({ timeline, audioParams, warn }: PlaybackSettings): Map<string, AudioParam> {
  const names = timeline.rtpcs.flatMap((rtpc) =>
    rtpc.controls.flatMap((control) => ('audioParam' in control ? control.audioParam : [])),
  );
  const params = new Map<string, AudioParam>();
  for (const name of names) {
    const message = `The control of "${name}" is left out: pass that AudioParam as createMixer({ audioParams }).${suggest(name, Object.keys(audioParams))}`;
    if (Object.hasOwn(audioParams, name)) params.set(name, audioParams[name]!);
    else warn({ code: 'missing-target', message });
  }
  return params;
}
