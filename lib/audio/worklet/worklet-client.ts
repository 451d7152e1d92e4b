import { type Command, type PcmAudio, Transport, type Warning } from '../../core/index.js';
import type { Path } from '../../runtime/index.js';
import { filesToAnalyse } from '../loading/analysis-cache.js';
import { unavailable } from '../playback/failed-playback.js';
import { scoreOf } from '../playback/path-score.js';
import { PlaybackPlan } from '../playback/playback-plan.js';
import type { PlaybackSettings } from '../playback/playback-settings.js';
import { changeBetween, type ScoreChange } from '../renderer/score-change.js';
import { type Analysis, filesPlayedBy, type Score, sourceOf, toSoundtrack } from '../renderer/soundtrack.js';
import { type Feed, isStream, type Stream } from '../streaming/stream.js';
import {
  type Ending,
  MAX_RESTARTS,
  MIXER_PROCESSOR,
  type Report,
  type Request,
  type TransferredSource,
} from './worklet-protocol.js';

/** The page's side of one play's worklet node. Commands and files that are sent before the node exists are queued. */
export class WorkletClient {
  /** A copy of the audio thread's transport, updated by that thread's reports. */
  readonly transport = new Transport();
  readonly plan: PlaybackPlan;
  /** Set when the worklet has failed permanently. */
  failure: Warning | undefined;
  /** Is told which `carryOn` tracks still sound after `close`, and undefined when the node is gone. */
  onCarried: ((names: readonly string[] | undefined) => void) | undefined;

  /** The commands that the audio thread has not yet reported as applied. */
  readonly #unconfirmed: Command[] = [];
  readonly #sources = new Map<string, PcmAudio | Stream>();
  /** The sources that the node has received. */
  #sent = new Map<string, PcmAudio | Stream>();
  readonly #analyses = new Map<string, Analysis>();
  readonly #rtpcs = new Map<number, number | undefined>();
  #feeds: Feed[] = [];
  /** What the node is playing. */
  #score: Score | undefined;
  /** A path with another past. It goes to the node together with the next seek, so that no block is played in between. */
  #nextPath: Path | undefined;
  /**
   * How many changes of soundtrack the node has not confirmed yet. Until this is 0, its reports are about an earlier
   * one.
   */
  #unconfirmedRevisions = 0;
  #epoch = 0;
  #restarts = 0;
  #isClosed = false;
  #node: AudioWorkletNode | undefined;
  /** Disconnects the node's outputs from the mix graph. */
  #unroute: (() => void) | undefined;

  /** `before` is the result of `handOver` on the client of an earlier revision of the timeline. */
  constructor(
    private readonly settings: PlaybackSettings,
    private before?: WorkletClient,
  ) {
    this.plan = new PlaybackPlan(this.transport, settings);
  }

  get isConnected(): boolean {
    return this.#node !== undefined;
  }

  /** Creates a node, or takes over the node of the earlier revision. The node continues from the transport's state. */
  connect(): void {
    const { timeline, device, params } = this.settings;
    // Each stem has a stereo output, and each AudioParam a mono one. The last output is silent.
    const outputChannelCount = [...timeline.audio.map(() => 2), ...Array.from(params, () => 1), 1];
    const numberOfOutputs = outputChannelCount.length;
    this.plan.isDelayFixed = true;
    const score = this.#takePath(this.#nextPath ?? this.plan.path);
    const inherited = this.#inherit();
    const node =
      inherited ?? device.host.createNode(MIXER_PROCESSOR, { numberOfInputs: 0, numberOfOutputs, outputChannelCount });
    node.port.onmessage = ({ data }: MessageEvent<Report>) => this.#receive(data);
    node.onprocessorerror = (event) => this.#restart(event.message);
    this.#node = node;
    // The node is routed to its stems before it gets commands, so that its first block is heard.
    this.#route(node);

    const unsent = [...this.#sources].filter(([src, source]) => this.#sent.get(src) !== source);
    const sources = new Map(unsent.map(([src, source]) => [src, this.#toTransferred(src, source)]));
    const playable = new Set(timeline.audio.flatMap(({ clips }) => clips.map(sourceOf)));
    const soundtrack = {
      ...score,
      playable,
      sources,
      params: Array.from(params, ([name, { value }]) => ({ name, base: value })),
    };
    // The renderer drops the whole files that are not played any more, such as each pitch that the studio has tried.
    for (const [src, source] of this.#sent) if (!isStream(source) && !playable.has(src)) this.#sent.delete(src);
    const commands = [...this.#unconfirmed];
    const { state } = this.transport;
    const load = { soundtrack, state, rtpcs: this.#rtpcs, commands: inherited && commands, keys: this.settings.keys };
    this.#post({ kind: 'load', ...load }, [...sources.values()]);
    for (const [src, analysis] of this.#analyses) this.#post({ kind: 'analysis', src, analysis });
    if (!inherited) this.#post({ kind: 'commands', commands });
  }

  /** Ends the plan. Returns this client if it has a node that the next revision may take over. */
  handOver(): WorkletClient | undefined {
    if (this.#node) this.plan.close(true);
    else this.close(true);
    return this.#node && this;
  }

  /** Silences the earlier revision, unless this client has taken over its node. */
  dropEarlier(fades = true): void {
    this.before?.close(fades);
    this.before = undefined;
  }

  addSource(src: string, source: PcmAudio | Stream): void {
    this.#sources.set(src, source);
    if (!this.#node || this.#sent.get(src) === source) return;
    const transferred = this.#toTransferred(src, source);
    this.#post({ kind: 'source', src, source: transferred }, [transferred]);
    // The first pages of a stream may be needed for an answer.
    if (isStream(source) && this.plan.path?.question && !this.#nextPath) this.setPath(this.plan.path);
  }

  /** See `Playback.setPath`. */
  setPath(path: Path): void {
    if (!this.#node) [this.plan.path, this.#nextPath] = [path, undefined];
    else if (this.#nextPath || !this.plan.path || !path.continues(this.plan.path)) this.#nextPath = path;
    else if (!this.#isClosed) this.#post({ kind: 'commands', commands: [], path: this.#changeTo(path, true) });
  }

  setAnalysis(src: string, analysis: Analysis): void {
    this.#analyses.set(src, analysis);
    this.#post({ kind: 'analysis', src, analysis });
  }

  /** Sends commands to the audio thread. Returns the epoch (sequence number) that the last command will have. */
  send(...commands: Command[]): number {
    if (this.#isClosed) return this.#epoch;
    this.#unconfirmed.push(...commands);
    const path = commands.some(({ kind }) => kind === 'seek') ? this.#nextPath : undefined;
    this.#post({ kind: 'commands', commands, path: path && this.#changeTo(path, false) });
    if (commands.some(({ kind }) => kind === 'cut')) this.#dropDelayedSound();
    for (const command of commands) this.plan.expect(command);
    return (this.#epoch += commands.length);
  }

  /** Fades out what a `carryOn` track has left playing. */
  fadeOut(name: string, seconds: number): void {
    this.#post({ kind: 'fade', name, seconds });
  }

  /**
   * Frees the node. The sound `fades` out first, or else is cut at once. With an `ending`, the node lives for as long as
   * its `carryOn` tracks sound.
   */
  close(fades: boolean, ending?: Ending): void {
    this.dropEarlier(fades);
    if (!this.failure && !ending) this.send({ kind: 'pause' });
    this.#post({ kind: 'close', fades, ending });
    this.#isClosed = true;
    this.plan.close(fades);
    if (!fades) this.#dropDelayedSound();
    this.#sources.clear();
    if (!ending) this.#closeFeeds();
    if (this.#node) this.settings.device.context.addEventListener('statechange', this.#disconnectIfClosed);
    this.#disconnectIfClosed();
  }

  /**
   * Disconnects the node if the context is closed. The node will never report 'closed' then, and its open port would
   * keep every node from being garbage-collected.
   */
  readonly #disconnectIfClosed = (): void => {
    if (this.settings.device.context.state === 'closed') this.#disconnect();
  };

  #takePath(path: Path | undefined): Score {
    const { timeline } = this.settings;
    const isStreamed = (src: string): boolean => this.#sources.has(src) && isStream(this.#sources.get(src)!);
    this.plan.path = path;
    this.#nextPath = undefined;
    return (this.#score = path ? scoreOf(path, isStreamed) : toSoundtrack(timeline, timeline.audio));
  }

  #changeTo(path: Path, isLonger: boolean): ScoreChange {
    return changeBetween(this.#score!, this.#takePath(path), isLonger);
  }

  #route(node: AudioNode): void {
    const { timeline, graph, space, params } = this.settings;
    this.#unroute?.();
    this.#unroute = graph.route(node, timeline.audio, [...params.values()], space, this.plan.outputDelay);
  }

  /**
   * Discards the sound that is still in the output delay. A DelayNode cannot be emptied, so new ones replace the old.
   */
  #dropDelayedSound(): void {
    if (this.#node && this.plan.outputDelay > 0) this.#route(this.#node);
  }

  /** Takes over the earlier revision's node if it fits. That node has the files and pages, so the sound has no gap. */
  #inherit(): AudioWorkletNode | undefined {
    const { before } = this;
    this.before = undefined;
    if (!before) return undefined;
    // A node can be reused only if its shape, the settings that it cannot change, is the same. That includes whether
    // each stream is analysed, which is fixed when the stream's feed is opened.
    const shapeOf = ({ settings: { timeline, params }, plan }: WorkletClient): string => {
      const stretched = filesToAnalyse(timeline.audio);
      const streams = [...before.#sent].map(([src, source]) => isStream(source) && stretched.has(src));
      return [plan.outputDelay, params.size, ...streams, ...timeline.audio.map(({ mode }) => mode)].join();
    };
    // The node would go on playing its copy of a file that has since gone missing.
    const played = filesPlayedBy(this.settings.timeline.audio);
    const hasLostFile = [...before.#sent.keys()].some((src) => played.has(src) && !this.#sources.has(src));
    const node = before.#node;
    if (!node || hasLostFile || before.#isClosed || before.plan.outputDelay > 0 || shapeOf(before) !== shapeOf(this)) {
      before.close(true);
      return undefined;
    }
    before.#unroute!();
    before.#isClosed = true;
    before.#node = undefined;
    this.#sent = before.#sent;
    this.#feeds = before.#feeds;
    this.#unconfirmedRevisions = before.#unconfirmedRevisions + 1;
    return node;
  }

  /**
   * Prepares a source to be posted to the audio thread. A stream gets a feed. A whole file is copied here, because the
   * audio thread has no time to copy it.
   */
  #toTransferred(src: string, source: PcmAudio | Stream): TransferredSource {
    this.#sent.set(src, source);
    if (!isStream(source)) return { ...source, channels: source.channels.map((samples) => samples.slice()) };
    const { timeline, warn } = this.settings;
    const feed = source.feed(filesToAnalyse(timeline.audio).has(src), (reason) => {
      const message = `Part of the audio file "${src}" could not be read, and is silent: ${reason}. Check that it is whole, and still served.`;
      warn({ code: 'decode-failed', message });
    });
    this.#feeds.push(feed);
    const { sampleRate, channelCount, length } = source;
    return { sampleRate, channelCount, length, port: feed.port };
  }

  #receive(report: Report): void {
    if (report.kind === 'closed') this.#disconnect();
    else if (report.kind === 'failed') this.#fail(`the worklet failed (${report.reason}).`);
    else if (report.kind === 'revised') this.#unconfirmedRevisions--;
    else if (report.kind === 'carried') this.onCarried?.(report.names);
    else if (report.kind === 'automatic' && this.#unconfirmedRevisions === 0) {
      this.transport.apply(report.command, report.contextTime);
      this.plan.announce(this.plan.record(report.command, report.contextTime));
    } else if (report.kind === 'applied' && this.#unconfirmedRevisions === 0) {
      const { contextTimes, starvation } = report;
      const changes = this.#unconfirmed.splice(0, contextTimes.length).map((command, index) => {
        this.transport.apply(command, contextTimes[index]!);
        if (command.kind === 'rtpc') this.#rtpcs.set(command.index, command.value);
        return this.plan.record(command, contextTimes[index]!);
      });
      if (starvation) {
        this.transport.starve(starvation.isStarved, starvation.contextTime);
        changes.push(this.plan.record(undefined, starvation.contextTime));
      }
      this.plan.announce(changes.reduce((first, time) => Math.min(first, time), Infinity));
    }
  }

  #fail(reason: string): void {
    this.failure = unavailable(reason);
    this.close(false);
  }

  /**
   * Replaces the node, because a processor that has thrown never runs again. The transport and the picture continue.
   */
  #restart(reason: string): void {
    this.#post({ kind: 'close', fades: false });
    this.#disconnect();
    if (this.#isClosed) return;
    if (++this.#restarts > MAX_RESTARTS) {
      this.#fail(`the worklet keeps failing (${reason}).`);
      return;
    }
    const message = `The audio worklet failed (${reason}) and was started again, which left a short gap in the sound. Please report it.`;
    this.settings.warn({ code: 'audio-restarted', message });
    this.connect();
  }

  #post(request: Request, sources: readonly TransferredSource[] = []): void {
    const transfer = sources.flatMap((source): Transferable[] =>
      'port' in source ? [source.port] : source.channels.map((samples) => samples.buffer),
    );
    this.#node?.port.postMessage(request, transfer);
  }

  #closeFeeds(): void {
    for (const feed of this.#feeds) feed.close();
    this.#feeds = [];
    this.#sent.clear();
    this.#unconfirmedRevisions = 0;
  }

  #disconnect(): void {
    this.settings.device.context.removeEventListener('statechange', this.#disconnectIfClosed);
    // Delayed output ends in a fade that has not been heard yet, so it stays routed for twice its delay.
    if (this.plan.outputDelay > 0 && this.#unroute) setTimeout(this.#unroute, 2000 * this.plan.outputDelay);
    else this.#unroute?.();
    if (this.#node) this.#node.port.onmessage = this.#node.onprocessorerror = null;
    this.#node?.port.close();
    this.#node = this.#unroute = undefined;
    this.#closeFeeds();
    this.onCarried?.(undefined);
    this.onCarried = undefined;
  }
}
