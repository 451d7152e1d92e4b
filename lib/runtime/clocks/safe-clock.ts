import { isWebKitOnLinux } from './browser/webkit.js';
import type { DeviceClock } from './heard-time/heard-time.js';
import { nativeContext } from './native-context.js';

declare const navigator: { readonly userAgent?: string } | undefined;
declare const AudioContext: (new () => DeviceClock) | undefined;

/** What Firefox's latency measures on PulseAudio, in seconds, whatever the latency hint. */
const FIREFOX_LATENCY = 0.035;
/** What WebKitGTK's measures there, beyond its `baseLatency`. It reports 0. */
const WEBKITGTK_LATENCY = 0.06;

/** Whether a context is the browser's own, rather than a virtual one. */
export function isBrowserContext(context: DeviceClock): boolean {
  return typeof AudioContext === 'function' && nativeContext(context) instanceof AudioContext;
}

/**
 * A context's clock, as far as it is safe to read. In Firefox on Linux, the first read of `outputLatency` or of an
 * output stamp can deadlock with the audio callback and freeze the tab for good, so there neither is ever read.
 * WebKit on Linux adds the context time to the page time of its stamps, so there they are not read either.
 */
export function safeClock(given: DeviceClock): DeviceClock {
  const context = nativeContext(given);
  if (!isBrowserContext(context)) return context;
  if (/X11;.*Firefox\//.test(navigator?.userAgent ?? '')) return withoutStamps(context, () => FIREFOX_LATENCY);
  if (!isWebKitOnLinux()) return context;
  return withoutStamps(context, () => (context.outputLatency ?? 0) || WEBKITGTK_LATENCY, context.baseLatency);
}

function withoutStamps(context: DeviceClock, outputLatency: () => number, baseLatency = 0): DeviceClock {
  return {
    get currentTime() {
      return context.currentTime;
    },
    get state() {
      return context.state;
    },
    get outputLatency() {
      return outputLatency();
    },
    baseLatency,
  };
}
