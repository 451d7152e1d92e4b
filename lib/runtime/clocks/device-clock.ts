import { isWebKitOnLinux } from './browser/webkit.js';

/** The part of an `AudioContext` that `HeardTime` reads. */
export interface DeviceClock {
  /** The end of what has been rendered, in seconds. */
  readonly currentTime: number;
  /** Sound is heard only while this is `running`. */
  readonly state: string;
  /** The browser's own buffer, in seconds. */
  readonly baseLatency?: number;
  /** The delay from the browser to the ear, in seconds. */
  readonly outputLatency?: number;
  /** A context time, and the page time at which it was heard. WebKit gives the page time at which it was rendered. */
  getOutputTimestamp?(): Partial<Record<'contextTime' | 'performanceTime', number>>;
}

declare const navigator: { readonly userAgent?: string } | undefined;
declare const AudioContext: (new () => DeviceClock) | undefined;

/** Firefox's measured latency on PulseAudio, in seconds, at any latency hint. */
const FIREFOX_LATENCY = 0.035;
/** WebKitGTK's measured latency on PulseAudio, on top of its `baseLatency`. WebKitGTK itself reports 0. */
const WEBKITGTK_LATENCY = 0.06;

/**
 * Returns the browser's own context behind a wrapper. Tone.js wraps its contexts with standardized-audio-context, which
 * has no output timestamps, no `outputLatency`, and no public way to reach the wrapped context.
 */
export function nativeContext<Context extends object>(context: Context): Context {
  return (context as { readonly _nativeAudioContext?: Context })._nativeAudioContext ?? context;
}

/** Whether a context is the browser's own, and not a virtual one. */
export function isBrowserContext(context: DeviceClock): boolean {
  return typeof AudioContext === 'function' && nativeContext(context) instanceof AudioContext;
}

/**
 * Returns the members of a context that are safe to read. In Firefox on Linux, the first read of `outputLatency` or of
 * an output timestamp can deadlock with the audio callback and freeze the tab. WebKit on Linux wrongly adds the context
 * time to the page time of its timestamps.
 */
export function safeClock(given: DeviceClock): DeviceClock {
  const context = nativeContext(given);
  const isFirefox = typeof navigator !== 'undefined' && /X11;.*Firefox\//.test(navigator.userAgent ?? '');
  if (!isBrowserContext(context) || !(isFirefox || isWebKitOnLinux())) return context;
  return {
    get currentTime() {
      return context.currentTime;
    },
    get state() {
      return context.state;
    },
    get outputLatency() {
      return isFirefox ? FIREFOX_LATENCY : (context.outputLatency ?? 0) || WEBKITGTK_LATENCY;
    },
    baseLatency: isFirefox ? 0 : (context.baseLatency ?? 0),
  };
}
