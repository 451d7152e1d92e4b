import { type Command, type PcmAudio, type Timeline, Transport, type Warning } from '../../core/index.js';
import type { AudioHost } from '../device/audio-host.js';
import { DelayedOutputs } from '../graph/delayed-outputs.js';
import type { MixGraph } from '../graph/mix-graph.js';
import { filesToAnalyse } from '../loading/analysis-cache.js';
import { unavailable } from '../playback/failed-playback.js';
import { PlaybackPlan } from '../playback/playback-plan.js';
import { toSoundtrack } from '../playback/to-soundtrack.js';
import { type Analysis, filesPlayedBy } from '../renderer/soundtrack.js';
import type { Space } from '../spatial/spatial-mix.js';
import { type Feed, isStream, type Stream } from '../streaming/stream.js';
import { MIXER_PROCESSOR, type Report, type Request, type Shipment } from './worklet-protocol.js';

interface LinkSettings {
  readonly timeline: Timeline;
  readonly context: AudioContext;
  readonly host: AudioHost;
  readonly desk: MixGraph;
  readonly space: Space | undefined;
  /** The AudioParams that the RTPCs move, by name. */
  readonly params: ReadonlyMap<string, AudioParam>;
  readonly warn: (warning: Warning) => void;
  /** The link of an earlier edition of the timeline, which has been handed over. */
  readonly before?: WorkletClient;
}

/** A processor that fails more often than this in one play would go on failing. */
const MOST_RESTARTS = 3;

/** The page's end of one play's worklet node. Commands and files may be sent before there is one; they wait for it. */
export class WorkletClient {
  /** A copy of the audio thread's transport, as far as that has reported. */
  readonly transport = new Transport();
  readonly plan: PlaybackPlan;
  /** Set when the worklet has failed for good. */
  fault: Warning | undefined;

  /** Sent or waiting, and not yet given a time. */
  readonly #untaken: Command[] = [];
  readonly #sources = new Map<string, PcmAudio | Stream>();
  /** Those that the node has. */
  #shipped = new Map<string, PcmAudio | Stream>();
  readonly #surveys = new Map<string, Analysis>();
  readonly #rtpcs = new Map<number, number | undefined>();
  #feeds: Feed[] = [];
  #before: WorkletClient | undefined;
  /** While the node has yet to confirm a change of soundtrack, its reports are about an earlier one. */
  #revisionsOwed = 0;
  #epoch = 0;
  #restarts = 0;
  #isClosed = false;
  #node: AudioWorkletNode | undefined;
  #delayed: DelayedOutputs | undefined;
  #unpatch: (() => void) | undefined;

  private readonly settings: Omit<LinkSettings, 'before'>;

  constructor({ before, ...settings }: LinkSettings) {
    this.settings = settings;
    this.plan = new PlaybackPlan(this.transport, settings);
    this.#before = before;
  }

  get isConnected(): boolean {
    return this.#node !== undefined;
  }

  /** Makes a node, which goes on from wherever the transport is; or takes over that of the earlier edition. */
  connect(): void {
    const { timeline, host, desk, params } = this.settings;
    const tracks = timeline.audio;
    // A pair for each stem, one for each AudioParam, and last a silent one.
    const outputChannelCount = [...tracks.map(() => 2), ...Array.from(params, () => 1), 1];
    const numberOfOutputs = outputChannelCount.length;
    const notice = this.plan.fixNotice();
    const inherited = this.#inherit();
    const node =
      inherited ?? host.createNode(MIXER_PROCESSOR, { numberOfInputs: 0, numberOfOutputs, outputChannelCount });
    this.#delayed = notice > 0 ? new DelayedOutputs(node, notice) : undefined;
    const outputs = (this.#delayed ?? node) as AudioNode;
    [...params.values()].forEach((param, index) => outputs.connect(param, tracks.length + index));
    node.port.onmessage = ({ data }: MessageEvent<Report>) => this.#receive(data);
    node.onprocessorerror = (event) => this.#restart(event.message);
    this.#node = node;
    // Before the commands, so that the first block has somewhere to go.
    this.#unpatch = desk.patch(outputs, tracks, this.settings.space);

    const lacking = [...this.#sources].filter(([src, source]) => this.#shipped.get(src) !== source);
    const sources = new Map(lacking.map(([src, source]) => [src, this.#ship(src, source)]));
    const soundtrack = {
      ...toSoundtrack(timeline, tracks),
      sources,
      params: Array.from(params, ([name, { value }]) => ({ name, base: value })),
    };
    // As the renderer does, or each pitch that is tried would stay.
    const played = filesPlayedBy(soundtrack.stems);
    for (const [src, source] of this.#shipped) if (!isStream(source) && !played.has(src)) this.#shipped.delete(src);
    const commands = [...this.#untaken];
    const { state } = this.transport;
    const load = { kind: 'load', soundtrack, state, rtpcs: this.#rtpcs, commands: inherited && commands } as const;
    this.#post(load, [...sources.values()]);
    for (const [src, survey] of this.#surveys) this.#post({ kind: 'survey', src, survey });
    if (!inherited) this.#post({ kind: 'commands', commands });
  }

  /** Ends its plan, and gives the link whose node the next edition may take. */
  handOver(): WorkletClient | undefined {
    if (this.#node) this.plan.close(true);
    else this.close(true);
    return this.#node && this;
  }

  /** Silences the earlier edition, if this has not taken its node. */
  dropEarlier(fades = true): void {
    this.#before?.close(fades);
    this.#before = undefined;
  }

  add(src: string, source: PcmAudio | Stream): void {
    this.#sources.set(src, source);
    if (!this.#node || this.#shipped.get(src) === source) return;
    const shipment = this.#ship(src, source);
    this.#post({ kind: 'source', src, source: shipment }, [shipment]);
  }

  learn(src: string, survey: Analysis): void {
    this.#surveys.set(src, survey);
    this.#post({ kind: 'survey', src, survey });
  }

  /** Gives the epoch that the last of the commands will have. */
  send(...commands: Command[]): number {
    if (this.#isClosed || this.fault) return this.#epoch;
    this.#untaken.push(...commands);
    this.#post({ kind: 'commands', commands });
    if (commands.some(({ kind }) => kind === 'cut')) this.#delayed?.clear();
    for (const command of commands) this.plan.expect(command);
    return (this.#epoch += commands.length);
  }

  /** Frees the node: after a fade if it `fades`, and otherwise with nothing more to be heard. */
  close(fades: boolean): void {
    this.dropEarlier(fades);
    this.send({ kind: 'pause' });
    this.#post({ kind: 'close', fades });
    this.#isClosed = true;
    this.plan.close(fades);
    if (!fades) this.#delayed?.clear();
    this.#sources.clear();
    this.#closeFeeds();
    if (this.#node) this.settings.context.addEventListener('statechange', this.#leaveIfClosed);
    this.#leaveIfClosed();
  }

  /** A context that is closed never reports, and a port that waits for it would keep every node alive. */
  readonly #leaveIfClosed = (): void => {
    if (this.settings.context.state === 'closed') this.#disconnect();
  };

  /** The node of the earlier edition has its files and its pages already, so the sound goes on with no gap. */
  #inherit(): AudioWorkletNode | undefined {
    const before = this.#before;
    this.#before = undefined;
    if (!before) return undefined;
    // Whether a stream is surveyed is settled when its feed is opened.
    const shapeOf = ({ settings: { timeline, params }, plan }: WorkletClient): string => {
      const stretched = filesToAnalyse(timeline.audio);
      const streams = [...before.#shipped].map(([src, source]) => isStream(source) && stretched.has(src));
      return [plan.notice, params.size, ...streams, ...timeline.audio.map(({ mode }) => mode)].join();
    };
    // The node would go on playing its copy of a file that has since gone missing.
    const played = filesPlayedBy(this.settings.timeline.audio);
    const hasLostFile = [...before.#shipped.keys()].some((src) => played.has(src) && !this.#sources.has(src));
    const node = before.#node;
    if (!node || hasLostFile || before.#isClosed || before.#delayed || shapeOf(before) !== shapeOf(this)) {
      before.close(true);
      return undefined;
    }
    before.#unpatch!();
    before.#isClosed = true;
    before.#node = undefined;
    this.#shipped = before.#shipped;
    this.#feeds = before.#feeds;
    this.#revisionsOwed = before.#revisionsOwed + 1;
    return node;
  }

  /** Whole files are copied here and handed over, because the audio thread has no time to copy them. */
  #ship(src: string, source: PcmAudio | Stream): Shipment {
    this.#shipped.set(src, source);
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
    else if (report.kind === 'failed') {
      this.fault = unavailable(`the worklet failed (${report.reason}).`);
      this.close(false);
    } else if (report.kind === 'revised') this.#revisionsOwed--;
    else if (report.kind === 'taken' && this.#revisionsOwed === 0) {
      this.#untaken.splice(0, report.contextTimes.length).forEach((command, index) => {
        this.transport.apply(command, report.contextTimes[index]!);
        this.plan.record(command, report.contextTimes[index]!);
        if (command.kind === 'rtpc') this.#rtpcs.set(command.index, command.value);
      });
      if (report.supply) {
        this.transport.starve(report.supply.isStarved, report.supply.contextTime);
        this.plan.record(undefined, report.supply.contextTime);
      }
      this.plan.settle();
    }
  }

  /** A processor that has thrown is never run again. The transport runs on without it, so the picture sees nothing. */
  #restart(reason: string): void {
    this.#post({ kind: 'close', fades: false });
    this.#closeFeeds();
    this.#disconnect();
    if (this.#isClosed) return;
    if (++this.#restarts > MOST_RESTARTS) {
      this.fault = unavailable(`the worklet keeps failing (${reason}).`);
      this.close(false);
      return;
    }
    const message = `The audio worklet failed (${reason}) and was started again, which left a short gap in the sound. Please report it.`;
    this.settings.warn({ code: 'audio-restarted', message });
    this.connect();
  }

  #post(request: Request, shipments: readonly Shipment[] = []): void {
    const transfer = shipments.flatMap((shipment): Transferable[] =>
      'port' in shipment ? [shipment.port] : shipment.channels.map((samples) => samples.buffer),
    );
    this.#node?.port.postMessage(request, transfer);
  }

  #closeFeeds(): void {
    for (const feed of this.#feeds) feed.close();
    this.#feeds = [];
    this.#shipped.clear();
    this.#revisionsOwed = 0;
  }

  #disconnect(): void {
    this.settings.context.removeEventListener('statechange', this.#leaveIfClosed);
    // Sound that is being held back ends in a fade, which has yet to be heard.
    if (this.#delayed && this.#unpatch) setTimeout(this.#unpatch, 2000 * this.plan.notice);
    else this.#unpatch?.();
    if (this.#node) this.#node.port.onmessage = this.#node.onprocessorerror = null;
    this.#node?.port.close();
    this.#node = this.#delayed = this.#unpatch = undefined;
  }
}
