import { EPSILON, type Loop, type TimeMap } from '../../core/index.js';
import type { Stretch } from '../paths/legs.js';
import type { Playhead } from './playhead.js';

/**
 * The playhead of a timeline with jumps, as seen by a clock source that knows nothing of paths. Such a source plays one
 * recording of the whole story, so it needs the story's own running time, and a seek at each jump.
 */
export class SoundPosition {
  /** The path's running time minus the story's, in the stretch that the sound is playing. */
  #shift = 0;
  #stretch: Stretch | undefined;
  #pathLoop: Loop | undefined;
  #loop: Loop | undefined;

  constructor(private readonly playhead: Playhead) {
    this.update();
  }

  get map(): TimeMap {
    return this.playhead.path.story.map;
  }

  get runningTime(): number {
    return this.playhead.runningTime - this.#shift;
  }

  get rewound(): number {
    return this.playhead.rewound;
  }

  get stop(): number {
    return this.playhead.stop - this.#shift;
  }

  get loop(): Loop | undefined {
    const { loop } = this.playhead;
    if (loop !== this.#pathLoop)
      this.#loop = loop && { ...loop, from: loop.from - this.#shift, to: loop.to - this.#shift };
    this.#pathLoop = loop;
    return this.#loop;
  }

  /** Moves on to the playhead's stretch. Returns whether that is a jump, after which the sound must be sent there. */
  update(): boolean {
    const { path, shown } = this.playhead;
    const stretch = path.stretchAt(shown.value);
    if (stretch === this.#stretch) return false;
    const shift = path.timeline.map.runningTime(stretch.from + stretch.shift) - this.map.runningTime(stretch.from);
    const hasJumped = Math.abs(shift - this.#shift) > EPSILON;
    this.#stretch = stretch;
    this.#shift = shift;
    this.#pathLoop = this.#loop = undefined;
    return hasJumped;
  }
}
