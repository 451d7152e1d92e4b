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

/** A play that has failed before it began, so that the director falls back at once and says why. */
export function failedPlayback(id: number, fault: Warning): Playback {
  const ignore = (): void => undefined;
  return {
    id,
    status: 'lost',
    rewound: 0,
    liveDilation: 1,
    wraps: true,
    poll: () => undefined,
    explain: () => fault,
    findFault: () => fault,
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
