import type { TraceWarning } from './trace.js';

/** Whether a warning can be the reason why the picture has no sound to follow. */
export function isSoundFault({ code }: TraceWarning): boolean {
  return (
    code.startsWith('audio-') ||
    ['no-audio', 'no-position', 'fetch-failed', 'decode-failed', 'autoplay-blocked'].includes(code)
  );
}
