import { NoSoundWarning, type Warning } from '../../core/index.js';
import type { Playback } from '../../runtime/index.js';

export const DISPOSED = 'the mixer was disposed. Make a new one.';

export function unavailable(reason: string, cause?: unknown): Warning {
  return new NoSoundWarning(
    'audio-unavailable',
    (consequence) => `There is no sound, ${consequence}: ${reason}`,
    cause,
  );
}

/** A playback that has failed before it began. The director falls back to frame time at once, and reports `failure`. */
export function failedPlayback(id: number, failure: Warning): Playback {
  const ignore = (): void => undefined;
  return {
    id,
    status: 'lost',
    rewound: 0,
    liveDilation: 1,
    wraps: true,
    // A trace stores what its clock source can do only once, so this matches the mixer's other playbacks.
    stops: true,
    setPath: ignore,
    poll: () => undefined,
    explain: () => failure,
    explainPaused: () => failure,
    play: ignore,
    pause: ignore,
    seek: ignore,
    setLoop: ignore,
    setDilation: ignore,
    detach: ignore,
    join: ignore,
    close: ignore,
  };
}
