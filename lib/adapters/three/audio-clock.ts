import type { Audio } from 'three';
import { NoSoundWarning, reasonOf } from '../../core/index.js';
import { type ClockSource, polledClock, type PolledEngine, type Warning } from '../../index.js';

/** Web Audio applies a new playback rate only between blocks of this many frames. */
const BLOCK = 128;
/** Rate changes are scheduled this many seconds ahead. One that is scheduled in the past is late by an unknown time. */
const SCHEDULE_AHEAD = 0.005;
/** The sound starts this many seconds ahead, for the same reason. */
const START_AHEAD = 0.02;
const START_TRIES = 3;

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

/** Runs a `THREE.Audio`, and tracks its position. Three.js's own count is private, and wrong after a change of rate. */
class AudioEngine implements PolledEngine {
  readonly context: AudioContext;

  /** The sound's own settings, while a play is using the sound. */
  #original: Pick<Audio, 'playbackRate' | 'detune' | 'loop' | 'offset' | 'duration'> | undefined;
  #source: AudioBufferSourceNode | undefined;
  #failure: Warning | undefined;
  #rate = 1;
  /** At the context time `#time`, the sound is `#seconds` into the buffer. Until then it plays at `#rateBefore`. */
  #time = 0;
  #seconds = 0;
  #rateBefore = 0;

  constructor(
    private readonly sound: Audio<AudioNode>,
    buffer: PromiseLike<AudioBuffer> | undefined,
  ) {
    this.context = sound.context;
    buffer?.then(
      (loaded) => sound.setBuffer(loaded),
      (cause: unknown) => (this.#failure = explainFailure(cause)),
    );
  }

  positionMs(): number {
    if (!this.#isRunning) return -1;
    const since = this.context.currentTime - this.#time;
    return Math.max(0, this.#seconds + since * (since < 0 ? this.#rateBefore : this.#rate)) * 1000;
  }

  durationMs(): number {
    return (this.sound.buffer?.duration ?? 0) * 1000;
  }

  fault(): Warning | undefined {
    return this.sound.buffer ? undefined : this.#failure;
  }

  play(ms: number): void {
    const { sound } = this;
    // A seek may have just started the sound at this position.
    if (this.#isRunning && this.#rateBefore === 0 && this.#seconds === ms / 1000) return;
    const { playbackRate, detune, loop, offset, duration } = sound;
    this.#original ??= { playbackRate, detune, loop, offset, duration };
    // Three.js reads the context time for itself. If that time moves meanwhile, the real start is unknown, so try again.
    for (let tries = 0; tries < START_TRIES; tries++) {
      sound.stop();
      Object.assign(sound, {
        playbackRate: this.#rate,
        detune: 0,
        loop: false,
        offset: ms / 1000,
        duration: undefined,
      });
      this.#time = this.context.currentTime + START_AHEAD;
      sound.play(START_AHEAD);
      if (this.#time === this.context.currentTime + START_AHEAD) break;
    }
    this.#seconds = ms / 1000;
    this.#rateBefore = 0;
    this.#source = sound.source as AudioBufferSourceNode;
    // Three.js ramps to the rate, which `positionMs` does not allow for. So cancel the ramp, and set the rate at once.
    this.#source.playbackRate.cancelScheduledValues(0);
    this.#source.playbackRate.setValueAtTime(this.#rate, 0);
  }

  pause(): void {
    if (this.#source) this.sound.stop();
    this.#source = undefined;
  }

  seek(ms: number): void {
    if (this.#isRunning) this.play(ms);
  }

  setDilation(dilation: number): void {
    // An AudioParam holds single precision.
    const rate = Math.fround(1 / dilation);
    if (this.#isRunning) {
      const { currentTime, sampleRate } = this.context;
      const earliest = Math.max(this.#time, currentTime + SCHEDULE_AHEAD);
      const time = (Math.ceil((earliest * sampleRate - 0.5) / BLOCK) * BLOCK) / sampleRate;
      // The change is half a frame early, so that rounding cannot put it in the next block.
      this.#source!.playbackRate.setValueAtTime(rate, time - 0.5 / sampleRate);
      (this.sound as { playbackRate: number }).playbackRate = rate;
      if (time > this.#time) {
        this.#seconds += (time - this.#time) * this.#rate;
        this.#rateBefore = this.#rate;
        this.#time = time;
      }
    }
    this.#rate = rate;
  }

  stop(): void {
    this.pause();
    Object.assign(this.sound, this.#original);
    this.#original = undefined;
  }

  get #isRunning(): boolean {
    return this.sound.isPlaying && this.sound.source === this.#source;
  }
}

function explainFailure(cause: unknown): Warning {
  const isDecoding = cause instanceof Error && cause.name === 'EncodingError';
  const event = `The buffer of a THREE.Audio could not be ${isDecoding ? 'decoded' : 'fetched'}`;
  const describe = (consequence: string): string =>
    `${event}, ${consequence}: ${reasonOf(cause)}. Check the path and the format.`;
  return new NoSoundWarning(isDecoding ? 'decode-failed' : 'fetch-failed', describe, cause);
}
