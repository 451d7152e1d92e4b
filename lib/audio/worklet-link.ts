import type { Soundtrack, Survey } from '../mixer/soundtrack.js';
import { type Command, Transport } from '../time/transport.js';
import type { Timeline } from '../timeline/timeline.js';
import type { Desk } from './desk.js';
import { MIXER_PROCESSOR, type Report, type Request } from './worklet-protocol.js';

/** The page's end of one worklet node. Commands may be sent before there is a node; they wait for it. */
export class WorkletLink {
  /** A copy of the audio thread's transport, as far as that has reported. */
  readonly transport = new Transport();

  /** Sent or waiting, and not yet given a time. */
  readonly #untaken: Command[] = [];
  readonly #surveys = new Map<string, Survey>();
  #epoch = 0;
  #node: AudioWorkletNode | undefined;
  #unpatch: (() => void) | undefined;

  constructor(
    private readonly context: AudioContext,
    private readonly onFailure: (reason: string) => void,
  ) {}

  get isConnected(): boolean {
    return this.#node !== undefined;
  }

  /** `params` are the AudioParams that the RTPCs move, by name. */
  connect(
    soundtrack: Soundtrack,
    desk: Desk,
    tracks: Timeline['audio'],
    params: ReadonlyMap<string, AudioParam>,
  ): void {
    // A pair for each stem, one for each AudioParam, and last a silent one.
    const outputChannelCount = [...tracks.map(() => 2), ...Array.from(params, () => 1), 1];
    const numberOfOutputs = outputChannelCount.length;
    const node = new AudioWorkletNode(this.context, MIXER_PROCESSOR, {
      numberOfInputs: 0,
      numberOfOutputs,
      outputChannelCount,
    });
    [...params.values()].forEach((param, index) => node.connect(param, tracks.length + index));
    node.port.onmessage = ({ data }: MessageEvent<Report>) => this.#receive(data);
    node.onprocessorerror = (event) => this.onFailure(`the worklet failed (${event.message}).`);
    this.#node = node;

    // The samples are copied here and handed over, because the audio thread has no time to copy them.
    const sources = new Map(
      [...soundtrack.sources].map(([src, data]) => [
        src,
        { ...data, channels: data.channels.map((samples) => samples.slice()) },
      ]),
    );
    const buffers = [...sources.values()].flatMap((data) => data.channels.map((samples) => samples.buffer));
    this.#post(
      {
        kind: 'load',
        soundtrack: {
          ...soundtrack,
          sources,
          params: Array.from(params, ([name, { value }]) => ({ name, base: value })),
        },
      },
      buffers,
    );
    for (const [src, survey] of this.#surveys) this.#post({ kind: 'survey', src, survey });
    this.#post({ kind: 'commands', commands: this.#untaken });
    this.#unpatch = desk.patch(node, tracks);
  }

  teach(src: string, survey: Survey): void {
    this.#surveys.set(src, survey);
    this.#post({ kind: 'survey', src, survey });
  }

  /** Gives the epoch that the last of the commands will have. */
  send(...commands: Command[]): number {
    this.#untaken.push(...commands);
    this.#post({ kind: 'commands', commands });
    return (this.#epoch += commands.length);
  }

  /** Lets the sound fade if the device is running, then frees the node. */
  close(): void {
    const isRunning = this.context.state === 'running';
    this.send({ kind: isRunning ? 'pause' : 'cut' });
    this.#post({ kind: 'close' });
    if (!isRunning) this.#disconnect();
  }

  #receive(report: Report): void {
    if (report.kind === 'closed') this.#disconnect();
    else if (report.kind === 'failed') this.onFailure(`the worklet failed (${report.reason}).`);
    else
      this.#untaken
        .splice(0, report.contextTimes.length)
        .forEach((command, index) => this.transport.apply(command, report.contextTimes[index]!));
  }

  #post(request: Request, transfer: Transferable[] = []): void {
    this.#node?.port.postMessage(request, transfer);
  }

  #disconnect(): void {
    this.#unpatch?.();
    if (this.#node) this.#node.port.onmessage = this.#node.onprocessorerror = null;
    this.#node = this.#unpatch = undefined;
  }
}
