import { mayAutoplay, nativeContext, onGesture } from '../../runtime/index.js';
import { wrapNode } from '../graph/wrapped-context-node.js';
import type { Streamer, StreamOptions } from '../streaming/stream.js';
import { WorkerStreamer } from '../streaming/worker-streamer.js';
import { loadWorklet } from '../worklet/load-worklet.js';

/** All that a mixer needs from a browser, apart from its context. A virtual device provides its own host. */
export interface AudioHost {
  /** The page clock, in milliseconds. */
  now(): number;
  loadWorklet(url: string | URL | undefined): Promise<void>;
  createNode(processor: string, options: AudioWorkletNodeOptions): AudioWorkletNode;
  createStreamer(options: StreamOptions): Streamer;
  /** False if the page has had no user gesture, and the browser does not say that autoplay is allowed. */
  mayAutoplay(): boolean;
  onGesture(callback: () => void, signal: AbortSignal): void;
  /** Calls back when the page comes back into view. */
  onShown(callback: () => void, signal: AbortSignal): void;
}

/** The key under which a virtual context holds its host. */
export const HOST = /* @__PURE__ */ Symbol.for('twopop.host');

export function hostOf(context: AudioContext & { readonly [HOST]?: AudioHost }): AudioHost {
  if ('rawContext' in context)
    throw new TypeError('The "context" of a mixer must be an AudioContext. Pass Tone.getContext().rawContext.');
  const native = nativeContext(context);
  return (
    context[HOST] ?? {
      now: () => performance.now(),
      loadWorklet: (url) => loadWorklet(native, url),
      createNode: (processor, options) => {
        const node = new AudioWorkletNode(native, processor, options);
        return native === context ? node : wrapNode(context, node);
      },
      createStreamer: (options) => new WorkerStreamer(options),
      mayAutoplay,
      onGesture,
      onShown,
    }
  );
}

function onShown(callback: () => void, signal: AbortSignal): void {
  if (typeof document === 'undefined') return;
  document.addEventListener('visibilitychange', () => document.hidden || callback(), { signal });
}
