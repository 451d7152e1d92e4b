import type { Audio } from 'three';
import type { PolledEngine, Warning } from '../../index.js';

/** A playback rate changes only between blocks of this many frames. */
const BLOCK = 128;
/** Changes are set this far ahead, in seconds. One that the audio thread had passed would be late by an unknown time. */
const SCHEDULE_AHEAD = 0.005;
const START_AHEAD = 0.02;

type Settings = Pick<Audio, 'playbackRate' | 'detune' | 'loop' | 'offset' | 'duration'>;

/** Runs a `THREE.Audio`, and keeps its position: three's own count is private, and wrong after a change of rate. */
export class AudioEngine implements PolledEngine {
  readonly context: AudioContext;

  /** The sound's own settings, while a play has the use of it. */
  #found: Settings | undefined;
  #source: AudioBufferSourceNode | undefined;
  #failure: Warning | undefined;
  #rate = 1;
  /** At the context time `#time` it is `#seconds` into the buffer. It gets there at `#rateBefore`. */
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
    // A seek has just started it there.
    if (this.#isRunning && this.#rateBefore === 0 && this.#seconds === ms / 1000) return;
    const { playbackRate, detune, loop, offset, duration } = sound;
    this.#found ??= { playbackRate, detune, loop, offset, duration };
    sound.stop();
    Object.assign(sound, { playbackRate: this.#rate, detune: 0, loop: false, offset: ms / 1000, duration: undefined });
    this.#time = this.context.currentTime + START_AHEAD;
    sound.play(START_AHEAD);
    this.#seconds = ms / 1000;
    this.#rateBefore = 0;
    this.#source = sound.source as AudioBufferSourceNode;
    // three glides to a rate, over a time that would go uncounted.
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
      // Half a frame early, so that rounding cannot put it in the next block.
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
    Object.assign(this.sound, this.#found);
    this.#found = undefined;
  }

  get #isRunning(): boolean {
    return this.sound.isPlaying && this.sound.source === this.#source;
  }
}

function explainFailure(cause: unknown): Warning {
  const isDecoding = cause instanceof Error && cause.name === 'EncodingError';
  const reason = cause instanceof Error ? cause.message : String(cause);
  return {
    code: isDecoding ? 'decode-failed' : 'fetch-failed',
    message: `The buffer of a THREE.Audio could not be ${isDecoding ? 'decoded' : 'fetched'}, so the picture runs on frame time: ${reason}. Check the path and the format.`,
    cause,
  };
}
