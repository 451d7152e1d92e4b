import { type Command, reasonOf } from '../../core/index.js';
import { Renderer } from '../renderer/renderer.js';
import type { PageResponse } from '../renderer/prefetch/page-requests.js';
import type { Report, Request, TransferredSource } from './worklet-protocol.js';

/** Runs one play on the audio thread. It uses none of the worklet's globals, so a virtual device can run it too. */
export class MixerProcessor {
  #renderer: Renderer | undefined;
  #commands: Command[] = [];
  /** The port to the decoder of each streamed file. */
  readonly #decoders = new Map<string, MessagePort>();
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

  process(currentFrame: number, _inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    // Chromium sometimes repeats a value of `currentFrame`, so the processor's own count overrules a repeat.
    const frame = Math.max(currentFrame, this.#nextFrame);
    this.#nextFrame = frame + outputs[0]![0]!.length;
    const renderer = this.#renderer;
    if (renderer) {
      const contextTimes = this.#commands.length > 0 ? this.#applyCommands(renderer, frame) : undefined;
      const isStarved = renderer.pageLoader.update(frame);
      if (isStarved !== undefined || contextTimes) {
        const starvation = isStarved === undefined ? undefined : { isStarved, contextTime: frame / this.sampleRate };
        this.#report({ kind: 'applied', contextTimes: contextTimes ?? [], starvation });
      }
      renderer.render(frame, outputs);
    }
    if (!this.#isClosing || renderer?.isSilent === false) return true;
    this.#free();
    this.#report({ kind: 'closed' });
    this.port.onmessage = null;
    return false;
  }

  /**
   * Applies the queued commands, and returns their context times. This is a separate method because a closure inside
   * `process` would make every block allocate.
   */
  #applyCommands(renderer: Renderer, frame: number): number[] {
    return this.#commands.splice(0).map((command) => renderer.apply(command, frame));
  }

  #receive(request: Request): void {
    if (request.kind === 'commands') {
      if (request.path) this.#renderer?.setPath(request.path);
      this.#commands = this.#commands.concat(request.commands);
    } else if (request.kind === 'analysis') this.#renderer?.setAnalysis(request.src, request.analysis);
    else if (request.kind === 'source') {
      this.#renderer?.addSource(request.src, request.source);
      this.#connectDecoder(request.src, request.source);
    } else if (request.kind === 'load') {
      if (this.#renderer) this.#report({ kind: 'revised' });
      this.#renderer = new Renderer(request.soundtrack, this.sampleRate, request.state, this.#renderer);
      this.#commands = [...(request.commands ?? [])];
      for (const [index, value] of request.rtpcs ?? []) this.#renderer.controls.set(index, value);
      request.soundtrack.sources.forEach((source, src) => this.#connectDecoder(src, source as TransferredSource));
    } else {
      this.#isClosing = true;
      if (!request.fades) this.#free();
    }
  }

  #connectDecoder(src: string, source: TransferredSource): void {
    if (!('port' in source)) return;
    this.#decoders.set(src, source.port);
    const requests = this.#renderer?.files.get(src)?.requests;
    if (!requests) return;
    requests.onRequest = (request) => source.port.postMessage(request, request.spent.map(bufferOf));
    source.port.onmessage = ({ data }: MessageEvent<PageResponse>) => {
      requests.receive(data);
      this.#renderer?.pageLoader.refresh();
    };
  }

  #free(): void {
    const pages = [...(this.#renderer?.files.values() ?? [])].flatMap((file) => file.pages);
    // The pages of a whole file share their buffers, and a buffer can be transferred only once.
    const buffers = [...new Set(pages.flatMap((page) => page ?? []).map(bufferOf))];
    for (const port of this.#decoders.values()) {
      port.onmessage = null;
      port.close();
    }
    this.#decoders.clear();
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
