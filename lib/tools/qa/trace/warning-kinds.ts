import type { TraceWarning } from './trace-types.js';

/** Whether a warning says that an audio file cannot be played. */
export function isFileWarning({ code }: TraceWarning): boolean {
  return code === 'fetch-failed' || code === 'decode-failed';
}

/** Whether a warning can be the reason why the picture has no sound to follow. */
export function isSoundWarning(warning: TraceWarning): boolean {
  return isFileWarning(warning) || /^(audio-|no-audio|no-position|autoplay-blocked)/.test(warning.code);
}
