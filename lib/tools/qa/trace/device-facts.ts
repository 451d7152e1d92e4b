import { mixerOf } from '../../../audio/index.js';
import { type Director, safeClock } from '../../../runtime/index.js';
import type { DeviceFacts } from './trace-types.js';

export function deviceFacts(director: Director): DeviceFacts {
  const mixer = mixerOf(director);
  const context = mixer && safeClock(mixer.context);
  const { userAgent, hardwareConcurrency }: Partial<Navigator> = typeof navigator === 'undefined' ? {} : navigator;
  return {
    userAgent,
    cores: hardwareConcurrency,
    sampleRate: mixer?.context.sampleRate,
    baseLatency: context?.baseLatency,
    outputLatency: context?.outputLatency,
    audioOffset: director.options.audio?.audioOffset,
    refreshMs: director.status.refreshInterval * 1000,
  };
}
