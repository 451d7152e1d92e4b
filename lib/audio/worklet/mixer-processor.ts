import { type Command, reasonOf } from '../../core/index.js';
import { Renderer } from '../renderer/renderer.js';
import type { PageResponse } from '../renderer/prefetch/page-requests.js';
import type { SoundFile } from '../renderer/sources/sound-file.js';
import { JoinedPlay } from './joins/joined-play.js';
import type { Ending, Report, Request, TransferredSource } from './worklet-protocol.js';

/** Runs one play on the audio thread. It uses none of the worklet's globals, so a virtual device can run it too. */
export class MixerProcessor {
  #renderer: Renderer | undefined;
  #play: JoinedPlay | undefined;
  #commands: Command[] = [];
  /** The port to the decoder of each streamed file. */
  readonly #decoders = new Map<string, MessagePort>();
  #nextFrame = 0;
  /** The first frame of the last block for which the commands have been applied. */
  #begunFrame = -1;
  #isClosing = false;
  /** The voices of the `carryOn` tracks that the page was last told of. */
  #reportedVoices: unknown;
  #hasFreedOtherFiles = false;

  constructor(
    private readonly port: MessagePort,
    private readonly sampleRate: number,
    _options?: unknown,
    private readonly thread: object = globalThis,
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
    const play = this.#play;
    this.#beginBlock(frame);
    play?.render(frame, outputs);
    if (!this.#isClosing) return true;
    if (play?.hasMore) this.#carryOn(play);
    if (play && (play.hasMore || !this.#renderer!.isSilent)) return true;
    this.#free();
    this.#report({ kind: 'closed' });
    this.port.onmessage = null;
    return false;
  }

  #beginBlock(frame: number): void {
    const renderer = this.#renderer;
    if (!renderer || frame <= this.#begunFrame) return;
    this.#begunFrame = frame;
    const contextTimes = this.#commands.length > 0 ? this.#applyCommands(renderer, frame) : undefined;
    // After the end, the sound that carries on requests its own pages.
    const isStarved = renderer.hasEnded ? undefined : renderer.pageLoader.update(frame);
    if (isStarved === undefined && !contextTimes) return;
    const starvation = isStarved === undefined ? undefined : { isStarved, contextTime: frame / this.sampleRate };
    this.#report({ kind: 'applied', contextTimes: contextTimes ?? [], starvation });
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
      const host = { beginBlock: this.#beginBlock.bind(this), report: this.#report.bind(this) };
      this.#play?.remove();
      this.#play = new JoinedPlay(this.#renderer, request.keys ?? { mixer: '', play: '' }, host, this.thread);
      this.#commands = [...(request.commands ?? [])];
      for (const [index, value] of request.rtpcs ?? []) this.#renderer.controls.set(index, value);
      request.soundtrack.sources.forEach((source, src) => this.#connectDecoder(src, source as TransferredSource));
    } else if (request.kind === 'fade') this.#play?.carryOn.fadeOut(request.seconds, request.name);
    else this.#close(request.fades, request.ending);
  }

  #close(fades: boolean, ending: Ending | undefined): void {
    const play = this.#play;
    this.#isClosing = true;
    if (play && ending) {
      // This is not left to the next block, because the next play may be rendered first, and must find the voices.
      this.#beginBlock(this.#nextFrame);
      play.close(ending, this.#nextFrame);
      if (!fades) this.#renderer!.apply({ kind: 'cut' }, this.#nextFrame);
    }
    if (!fades && !(ending && play?.hasMore)) this.#free();
  }

  /** Keeps the page informed of a closed play that still sounds, and frees the files that are no longer played. */
  #carryOn({ carryOn }: JoinedPlay): void {
    const { hasEnded, files } = carryOn.renderer;
    if (hasEnded && carryOn.voices !== this.#reportedVoices) {
      this.#reportedVoices = carryOn.voices;
      this.#report({ kind: 'carried', names: carryOn.names });
    }
    if (this.#hasFreedOtherFiles || !hasEnded || !carryOn.renderer.isSilent) return;
    this.#hasFreedOtherFiles = true;
    const unused: SoundFile[] = [];
    for (const [src, file] of files) if (!file.requests && !carryOn.plays(file) && files.delete(src)) unused.push(file);
    this.#returnSamples(unused);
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
    const files = [...(this.#renderer?.files.values() ?? [])];
    for (const port of this.#decoders.values()) {
      port.onmessage = null;
      port.close();
    }
    this.#decoders.clear();
    this.#play?.remove();
    this.#renderer = this.#play = undefined;
    this.#returnSamples(files);
  }

  #returnSamples(files: readonly SoundFile[]): void {
    const pages = files.flatMap((file) => file.pages);
    // The pages of a whole file share their buffers, and a buffer can be transferred only once.
    const buffers = [...new Set(pages.flatMap((page) => page ?? []).map(bufferOf))];
    this.#report({ kind: 'freed', buffers }, buffers);
  }

  #report(report: Report, transfer: Transferable[] = []): void {
    this.port.postMessage(report, transfer);
  }
}

function bufferOf(samples: Float32Array): ArrayBufferLike {
  return samples.buffer;
}
