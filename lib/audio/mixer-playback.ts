import type { AudioData } from '../mixer/soundtrack.js';
import type { Playback, PlaybackStatus, PositionOptions } from '../sync/clock-source.js';
import { type Loop, rewoundBy } from '../time/loop.js';
import { reasonOf, type Warning } from '../time/warning.js';
import { suggest } from '../timeline/suggest.js';
import type { Timeline } from '../timeline/timeline.js';
import type { Desk } from './desk.js';
import type { Device } from './device.js';
import { DISPOSED, unavailable } from './failed-playback.js';
import { type Loaded, toSoundtrack } from './load-source.js';
import { filesToSurvey, surveyOf } from './surveys.js';
import { WorkletLink } from './worklet-link.js';

export interface PlaybackSettings {
  readonly id: number;
  readonly timeline: Timeline;
  readonly runningTime: number;
  readonly device: Device;
  readonly desk: Desk;
  /** The timeline's files. Those that fail are taken out, so that the next play tries them again. */
  readonly files: Map<string, Promise<Loaded>>;
  readonly audioParams: Readonly<Record<string, AudioParam>>;
  readonly warn: (warning: Warning) => void;
  readonly onClose: () => void;
}

/** A timestamp further than this from the page clock is on some other clock, or too old to pose for. */
const FOREIGN_TIMESTAMP_MS = 1000;

/** Play waits for its files to be surveyed only if slow motion comes within this many seconds. */
const SURVEY_NOTICE = 5;

/** One play of a timeline on the mixer. It reads the transport at the context time being heard. */
export class MixerPlayback implements Playback {
  readonly id: number;
  readonly wraps = true;
  status: PlaybackStatus = 'pending';
  rewound = 0;
  liveDilation = 1;

  readonly #settings: PlaybackSettings;
  readonly #link: WorkletLink;
  readonly #loading: Set<string>;
  #fault: Warning | undefined;
  /** Anchors before the first are from before the last seek; before the second, from before the last play. */
  #seekEpoch: number;
  #playEpoch = 0;
  #isDetached = false;
  #isClosed = false;
  #startsDilated = false;
  /** The context time heard at the last poll, and the timestamp that the poll gave. */
  #heard: number | undefined;
  #polledMs = 0;

  constructor(settings: PlaybackSettings) {
    this.id = settings.id;
    this.#settings = settings;
    this.#loading = new Set(settings.files.keys());
    this.#link = new WorkletLink(settings.device.context, (reason) => (this.#fault = unavailable(reason)));
    this.#seekEpoch = this.#link.send({ kind: 'seek', runningTime: settings.runningTime });
    this.#load().catch((cause: unknown) => (this.#fault = unavailable(reasonOf(cause), cause)));
  }

  position({ extrapolate = true, atMs, lead = 0 }: PositionOptions = {}): number | undefined {
    const { device, desk, timeline } = this.#settings;
    const nowMs = performance.now();
    const atEar = device.heardTime.at(
      atMs !== undefined && Math.abs(atMs - nowMs) < FOREIGN_TIMESTAMP_MS ? atMs : nowMs,
    );
    const heard = atEar === undefined ? undefined : (extrapolate ? atEar : device.heardTime.reported) - desk.latency;
    const { transport } = this.#link;
    const contextTime = (heard ?? -Infinity) + lead;
    const anchor = transport.anchorAt(contextTime);

    if (atMs !== undefined) {
      device.watch(nowMs);
      this.status = this.#assess(heard, anchor.epoch);
      this.#heard = heard;
      this.#polledMs = atMs;
    }
    if (heard === undefined || this.#fault || this.#isDetached || anchor.epoch < this.#seekEpoch) return undefined;

    const unwrapped = transport.unwrappedTime(anchor, contextTime);
    const rewound = rewoundBy(anchor.loop, unwrapped);
    this.rewound = anchor.rewound + rewound;
    this.liveDilation = transport.live.dilationAt(contextTime);
    return timeline.map.storyTime(unwrapped - rewound);
  }

  explain(): Warning {
    const { device } = this.#settings;
    if (this.#fault) return this.#fault;
    if (this.#link.isConnected || device.context.state !== 'running') return device.explain();
    const waitingFor = this.#loading.size > 0 ? [...this.#loading].map((src) => `"${src}"`).join(', ') : 'the worklet';
    const message = `The audio is still loading (${waitingFor}) after audioTimeout, so the picture runs on frame time. The sound joins when it is ready; make the Director earlier to have it from the start.`;
    return { code: 'audio-timeout', message };
  }

  play(): void {
    this.#settings.device.wake();
    if (!this.#isDetached) this.#playEpoch = this.#link.send({ kind: 'play' });
  }

  pause(): void {
    this.#link.send({ kind: 'pause' });
  }

  seek(runningTime: number): void {
    if (!this.#isDetached) this.#seekEpoch = this.#link.send({ kind: 'seek', runningTime });
  }

  setLoop(loop: Loop | undefined): void {
    this.#link.send({ kind: 'loop', loop });
  }

  setDilation(dilation: number, rampSeconds: number): void {
    this.#startsDilated = dilation !== 1;
    this.#link.send({ kind: 'dilate', dilation, rampSeconds });
  }

  setRtpc(index: number, value: number | undefined): void {
    this.#link.send({ kind: 'rtpc', index, value });
  }

  detach(): void {
    this.#isDetached = true;
    this.#link.send({ kind: this.status === 'failed' ? 'cut' : 'pause' });
  }

  join(runningTime: number, atMs: number): void {
    const asOf = this.#heard! + (atMs - this.#polledMs) / 1000;
    this.#isDetached = false;
    this.#seekEpoch = this.#link.send({ kind: 'seek', runningTime, asOf }, { kind: 'play' });
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#fault = unavailable(DISPOSED);
    this.status = 'failed';
    this.#link.close();
    this.#settings.onClose();
  }

  #assess(heard: number | undefined, epoch: number): PlaybackStatus {
    if (this.#fault ?? this.#settings.device.hasFailed) return 'failed';
    if (this.#isDetached) {
      const isMoving = heard !== undefined && this.#heard !== undefined && heard > this.#heard;
      return isMoving && this.#link.isConnected ? 'ready' : 'open';
    }
    return epoch < Math.max(this.#seekEpoch, this.#playEpoch) ? 'pending' : 'open';
  }

  async #load(): Promise<void> {
    const { timeline, runningTime, desk, files, warn } = this.#settings;
    const stretched = filesToSurvey(timeline.audio);
    const surveys: Promise<void>[] = [];
    const sources = new Map<string, AudioData>();
    const loads = [...files].map(async ([src, loading]) => {
      const loaded = await loading;
      this.#loading.delete(src);
      if ('data' in loaded) {
        sources.set(src, loaded.data);
        if (stretched.has(src)) surveys.push(surveyOf(loaded.data).then((survey) => this.#link.teach(src, survey)));
        return;
      }
      files.delete(src);
      if (this.#isClosed) return;
      warn(loaded.fault);
      // A gap in a soundtrack is still a clock, but there is no point in following one that is all gap.
      if (this.#loading.size === 0 && sources.size === 0) this.#fault = loaded.fault;
    });
    await Promise.all([desk.ready(), ...loads]);
    const from = timeline.map.storyTime(runningTime);
    const surveyed = Promise.allSettled(surveys);
    if (this.#startsDilated || timeline.map.isDilated(from, from + SURVEY_NOTICE)) await surveyed;
    if (!this.#fault)
      this.#link.connect(toSoundtrack(timeline, timeline.audio, sources), desk, timeline.audio, this.#findParams());
  }

  #findParams(): Map<string, AudioParam> {
    const { timeline, audioParams, warn } = this.#settings;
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
}
