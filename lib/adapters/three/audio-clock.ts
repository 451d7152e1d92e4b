import type { Audio } from 'three';
import { type ClockSource, polledClock } from '../../index.js';
import { AudioEngine } from './audio-engine.js';

/**
 * Makes a clock source of a `THREE.Audio` or `PositionalAudio`, whose buffer is the whole soundtrack from story time 0.
 * The director plays, pauses and seeks it, and the picture follows what is at the ear. Dilation goes through the
 * playback rate, so **the pitch changes with it**. When a play ends, the sound is stopped and its settings are put back.
 *
 * @param sound Its buffer may be set later, even during play.
 * @param buffer A buffer on its way, which is set when it arrives. If it fails, the picture does not wait for it.
 *
 * @example
 * ```ts
 * const audio = threeAudioClock(new THREE.Audio(listener), new THREE.AudioLoader().loadAsync('/intro.ogg'));
 * ```
 */
export function threeAudioClock(sound: Audio<AudioNode>, buffer?: PromiseLike<AudioBuffer>): ClockSource {
  const { setBuffer, hasPlaybackControl } = (sound as Partial<typeof sound> | null | undefined) ?? {};
  if (typeof setBuffer !== 'function') throw new TypeError('threeAudioClock needs a THREE.Audio or PositionalAudio.');
  if (!hasPlaybackControl) {
    throw new TypeError(
      'threeAudioClock needs a sound that plays a buffer. For one made with setMediaElementSource, pass the element to mediaClock().',
    );
  }
  if (buffer !== undefined && typeof (buffer as Partial<typeof buffer> | null)?.then !== 'function') {
    throw new TypeError(
      'The second argument of threeAudioClock must be a promise of a buffer. Pass one that has loaded to sound.setBuffer().',
    );
  }
  return polledClock(new AudioEngine(sound, buffer));
}
