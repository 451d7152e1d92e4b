import type { Timeline } from '../../core/index.js';
import type { SpatialScene } from '../../runtime/index.js';
import type { ChannelStrip } from '../graph/channel-strip.js';
import { Emitter } from './emitter.js';
import type { Listener } from './listener.js';
import type { Reverb } from './reverb.js';

/** The time until a closed play is silent. It is longer than any device's buffer, which delays the last command. */
const FADE_MS = 250;

/** The panners and the reverbs of one play. */
export class SpatialMix {
  readonly #emitters: readonly (Emitter | undefined)[];
  #spatialScene: SpatialScene | undefined;

  constructor(
    context: AudioContext,
    { audio }: Timeline,
    private readonly reverbs: readonly Reverb[],
    private readonly listener: Listener,
    strip: (name: string) => ChannelStrip,
  ) {
    for (const reverb of reverbs) reverb.open();
    this.#emitters = audio.map(({ name, space }) => space && new Emitter(context, space, strip(name), this.reverbs));
  }

  setHrtf(hrtf: boolean | undefined): void {
    for (const emitter of this.#emitters) emitter?.setHrtf(hrtf);
  }

  /** The node that a stem plays into, if the stem has a position. */
  inputOf(stem: number): AudioNode | undefined {
    return this.#emitters[stem]?.input;
  }

  place(spatialScene: SpatialScene): void {
    this.#spatialScene = spatialScene;
    this.listener.follow(spatialScene.listener);
    const gameListener = spatialScene.listener.isKnown ? undefined : this.listener.gamePosition;
    for (let index = 0; index < this.#emitters.length; index++)
      this.#emitters[index]?.place(spatialScene, index, gameListener);
  }

  releaseListener(): void {
    if (this.#spatialScene) this.listener.release(this.#spatialScene.listener);
  }

  /** Frees the nodes. They stay for a moment, because the play's last sound is still fading. */
  close(): void {
    setTimeout(() => [...this.#emitters, ...this.reverbs].forEach((part) => part?.close()), FADE_MS);
  }
}
