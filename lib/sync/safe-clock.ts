import type { DeviceClock } from './heard-time.js';
import { nativeContext } from './native-context.js';

declare const navigator: { readonly userAgent?: string } | undefined;
declare const AudioContext: (new () => DeviceClock) | undefined;

/** What Firefox's latency measures on PulseAudio, in seconds, whatever the latency hint. */
const USUAL_LATENCY = 0.035;

/**
 * A context's clock, as far as it is safe to read. In Firefox on Linux, the first read of `outputLatency` or of an
 * output stamp can deadlock with the audio callback and freeze the tab for good, so there neither is ever read.
 */
export function safeClock(given: DeviceClock): DeviceClock {
  const context = nativeContext(given);
  const isReal = typeof AudioContext === 'function' && context instanceof AudioContext;
  if (!isReal || !/X11;.*Firefox\//.test(navigator?.userAgent ?? '')) return context;
  return {
    get currentTime() {
      return context.currentTime;
    },
    get state() {
      return context.state;
    },
    outputLatency: USUAL_LATENCY,
  };
}
