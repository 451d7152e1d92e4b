import type { NumberBox, RtpcInputs, Warning } from '../../core/index.js';
import type { Path } from '../paths/path.js';
import { ScenePoser } from '../posing/scene-poser.js';
import type { SpatialScene } from '../posing/spatial-scene.js';
import type { EventStreams } from './event-streams.js';
import type { Outcome } from './frame.js';
import type { DirectorOptions } from './options.js';
import type { Playhead } from './playhead.js';
import type { Playthrough } from './playthrough.js';
import type { Rtpcs } from './rtpcs.js';
import { Subtitles } from './subtitles.js';

/** Updates everything that follows from the story time: the pose, the RTPCs, the time scale and the subtitles. */
export class StoryTimeApplier {
  /** While a play is queued, the scene belongs to the play before it, and is not posed. */
  isQueued = false;

  readonly #moment: RtpcInputs = { storyTime: 0, dilation: 1, waitAmount: 0 };
  readonly #warnOfScene = (warning: Warning): void => this.streams.warn(warning, 'scene');
  /** The path that `#poser` and `#subtitles` were made for. */
  #path: Path | undefined;
  #poser!: ScenePoser;
  #subtitles!: Subtitles;
  /** The weight of the pose that a wait was left in, and the real seconds that its crossfade lasts. */
  #crossfade: { readonly weight: NumberBox; readonly seconds: number } | undefined;
  /** What the stage has looked up. A choice binds the scene again, but does not look for the targets again. */
  readonly #lookups = new Map<object, unknown>();
  #isShowing = false;
  /** Releases the camera of the play that has just ended. */
  #dropLastShot: (() => void) | undefined;
  #updatesWithLastShot = 0;

  constructor(
    private readonly director: { readonly options: DirectorOptions; readonly playingId: number | undefined },
    private readonly playhead: Playhead,
    private readonly rtpcs: Rtpcs,
    private readonly streams: EventStreams,
  ) {
    this.#takePath(false);
  }

  /** Prepares the scene when a play starts, since its sounds may be heard and a frame drawn before its first update. */
  startPlay(): void {
    this.#lookups.clear();
    this.#followPath();
    if (this.isQueued) this.#placeSounds(this.#poser.previewSounds(this.playhead.shown));
    else if (this.#poser.spatialScene) this.pose();
    else this.#poser.previewShot(this.playhead.shown);
  }

  show(play: Playthrough | undefined): void {
    const { playhead } = this;
    const moment = this.#moment;
    this.#followPath();
    if (this.#crossfade && play) this.#crossfade.weight.value -= play.secondsPlayed / this.#crossfade.seconds;
    if (this.#crossfade && this.#crossfade.weight.value <= 0) this.#crossfade = undefined;
    moment.storyTime = playhead.pathTime;
    moment.dilation = playhead.timeline.map.toDilation(playhead.shown).value * (play ? play.follower.liveDilation : 1);
    moment.waitAmount = playhead.isInQuietWait ? 1 : 0;
    const lines = this.#subtitles.at(playhead.shown);
    this.pose();
    this.rtpcs.show(moment);
    play?.scaleTime(moment);
    // A handler of an RTPC or of the time scale may have ended the play.
    if (this.#isShowing) this.streams.subtitles.set(lines);
  }

  /** Poses the scene, and tells the mixer where the sounds are. */
  pose(): void {
    this.#followPath();
    if (this.isQueued) return;
    this.#isShowing = true;
    this.#poser.pose(this.playhead.shown);
    this.#placeSounds(this.#poser.spatialScene);
  }

  #placeSounds(spatialScene: SpatialScene | undefined): void {
    if (spatialScene) this.director.options.audio?.place?.(this.director.playingId, spatialScene);
  }

  /** Makes the scene blend over some real seconds from its present pose into those that follow. */
  crossfade(seconds: number): void {
    this.pose();
    const weight = seconds > 0 ? this.#poser.holdPose() : undefined;
    this.#crossfade = weight && { weight, seconds };
  }

  /** Releases the scene. The next pose looks up its targets again. */
  release(): void {
    this.#isShowing = false;
    this.#subtitles.reset();
    this.#poser.release(this.director.options.revert ?? false);
    this.#forgetTargets();
  }

  /** Changes to the playhead's new timeline. `warn` is told of the targets that are not found. */
  setTimeline(soundsAlike: boolean, warn?: (warning: Warning) => void): void {
    this.#poser.release(true);
    this.#forgetTargets();
    this.#takePath(soundsAlike, warn);
  }

  /** Binds the scene again if a choice or a seek has changed the path. */
  #followPath(): void {
    if (this.playhead.path === this.#path) return;
    const [poser, path] = [this.#poser, this.#path!];
    this.#takePath(true);
    if (this.playhead.path.continues(path)) this.#poser.continueFrom(poser);
    else poser.release(true);
  }

  #forgetTargets(): void {
    this.#lookups.clear();
    this.streams.active.set('scene', undefined);
  }

  #takePath(keepsStems: boolean, warn = this.#warnOfScene): void {
    const { path, waited } = this.playhead;
    const spatialScene = keepsStems ? this.#poser.spatialScene : undefined;
    this.#path = path;
    this.#poser = new ScenePoser(path.timeline, this.director.options.bind, warn, {
      path,
      waited,
      spatialScene,
      lookups: this.#lookups,
    });
    this.#subtitles = new Subtitles(path);
    this.rtpcs.declare(path.timeline.rtpcs);
  }

  /**
   * Keeps showing the last shot of a play that is ending. Code that awaits the play runs only after the game has drawn
   * this frame, too late to start the next play for that frame. A microtask drops the shot just before that code runs.
   */
  keepLastShot(outcome: Outcome): void {
    this.#dropShot();
    const drop = (this.#dropLastShot = this.#poser.holdShot());
    // A play finishes inside an update, but it may be stopped or skipped before the update of the same frame.
    this.#updatesWithLastShot = outcome === 'finished' ? 0 : 1;
    void Promise.resolve().then(() => {
      if (drop === this.#dropLastShot) this.#dropShot();
    });
  }

  /**
   * Drops the kept shot once its frame is over. Call this at the start of each update, because the microtask of
   * `keepLastShot` does not run between frames that are stepped in a plain loop.
   */
  startFrame(): void {
    if (this.#dropLastShot && this.#updatesWithLastShot-- === 0) this.#dropShot();
  }

  #dropShot(): void {
    this.#dropLastShot?.();
    this.#dropLastShot = undefined;
  }
}
