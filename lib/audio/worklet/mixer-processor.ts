import { type Command, reasonOf } from '../../core/index.js';
import type { Delivery } from '../renderer/prefetch/page-requests.js';
import { Renderer } from '../renderer/renderer.js';
import type { Report, Request, Shipment } from './worklet-protocol.js';

/** The audio thread's end of one play. It knows nothing of the worklet's globals, so a virtual device runs it too. */
export class MixerProcessor {
  #renderer: Renderer | undefined;
  #commands: Command[] = [];
  readonly #sources = new Map<string, Shipment>();
  #nextFrame = 0;
  #isClosing = false;

  constructor(
    private readonly port: MessagePort,
    private readonly sampleRate: number,
  ) {
    port.onmessage = ({ data }: MessageEvent<Request>) => {
      try {
        this.#receive(data);
      } catch (cause) {
        this.#report({ kind: 'failed', reason: reasonOf(cause) });
      }
    };
  }

  /** Renders the block at a frame. Gives whether there will be more. */
  process(currentFrame: number, _inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    // Chromium now and then leaves `currentFrame` a block behind, so the count here is trusted over a repeat.
    const frame = Math.max(currentFrame, this.#nextFrame);
    this.#nextFrame = frame + outputs[0]![0]!.length;
    const renderer = this.#renderer;
    if (renderer) {
      const contextTimes = this.#commands.length > 0 ? this.#take(renderer, frame) : undefined;
      const isStarved = renderer.supply.watch(frame);
      if (isStarved !== undefined || contextTimes) {
        const supply = isStarved === undefined ? undefined : { isStarved, contextTime: frame / this.sampleRate };
        this.#report({ kind: 'taken', contextTimes: contextTimes ?? [], supply });
      }
      renderer.render(frame, outputs);
    }
    if (!this.#isClosing || renderer?.isSilent === false) return true;
    this.#free();
    this.#report({ kind: 'closed' });
    this.port.onmessage = null;
    return false;
  }

  #take(renderer: Renderer, frame: number): number[] {
    return this.#commands.splice(0).map((command) => renderer.apply(command, frame));
  }

  #receive(request: Request): void {
    if (request.kind === 'commands') this.#commands = this.#commands.concat(request.commands);
    else if (request.kind === 'survey') this.#renderer?.learn(request.src, request.survey);
    else if (request.kind === 'source') {
      this.#renderer?.add(request.src, request.source);
      this.#attach(request.src, request.source);
    } else if (request.kind === 'load') {
      if (this.#renderer) this.#report({ kind: 'revised' });
      this.#renderer = new Renderer(request.soundtrack, this.sampleRate, request.state, this.#renderer);
      for (const src of this.#sources.keys()) if (!this.#renderer.file(src)) this.#sources.delete(src);
      this.#commands = [...(request.commands ?? [])];
      for (const [index, value] of request.rtpcs ?? []) this.#renderer.setRtpc(index, value);
      request.soundtrack.sources.forEach((source, src) => this.#attach(src, source as Shipment));
    } else {
      this.#isClosing = true;
      if (!request.fades) this.#free();
    }
  }

  #attach(src: string, source: Shipment): void {
    this.#sources.set(src, source);
    const demand = this.#renderer?.file(src)?.demand;
    if (!demand || !('port' in source)) return;
    demand.onOrder = (order) => source.port.postMessage(order, order.spent.map(bufferOf));
    source.port.onmessage = ({ data }: MessageEvent<Delivery>) => {
      demand.receive(data);
      this.#renderer?.supply.refresh();
    };
  }

  #free(): void {
    const buffers: ArrayBufferLike[] = [];
    for (const [src, source] of this.#sources) {
      const pages = 'port' in source ? (this.#renderer?.file(src)?.source.pages ?? []) : [source.channels];
      for (const page of pages) buffers.push(...(page ?? []).map(bufferOf));
      if (!('port' in source)) continue;
      source.port.onmessage = null;
      source.port.close();
    }
    this.#sources.clear();
    this.#renderer = undefined;
    this.#report({ kind: 'freed', buffers }, buffers);
  }

  #report(report: Report, transfer: Transferable[] = []): void {
    this.port.postMessage(report, transfer);
  }
}

function bufferOf(samples: Float32Array): ArrayBufferLike {
  return samples.buffer;
}
