import type { Object3D } from 'three';
import { isWithin } from '../name-index.js';
import { type AuthoredPose, authoredPoseOf, removeHeading, SavedPose } from './authored-pose.js';
import type { OriginFrame } from './origin-frame.js';

/** A top-level actor or camera, which one play keeps at its authored pose relative to the origin. */
export class PlacedActor {
  readonly authored: AuthoredPose;
  /** Whether any track has moved or turned the actor. */
  isKeyed = false;
  #placesPosition = false;
  #placesRotation = false;
  #placedInFrame = -1;
  readonly #found: { readonly pose: SavedPose; readonly authored: SavedPose; readonly home: SavedPose | undefined };
  readonly #lastPlaced: SavedPose;

  /**
   * @param mark The object whose pose counts as authored where no track gives a value: the node itself, or its stand-in.
   * An actor with no mark is one that the game has put somewhere in the level, so its pose says nothing about the scene.
   */
  constructor(
    readonly node: Object3D,
    private readonly mark: Object3D | undefined,
    private readonly frame: OriginFrame,
  ) {
    const authored = (this.authored = authoredPoseOf(node));
    this.#found = { pose: new SavedPose(node), authored: new SavedPose(authored), home: authored.home };
    if (isWithin(frame.origin, node)) frame.measure(node, authored);
    else if (!mark) {
      authored.position.set(0, 0, 0);
      (authored.home ?? this.#found.pose).restoreRotation(authored);
      removeHeading(authored.quaternion);
    }
    // An object that an earlier play has left at an origin goes on from its last authored pose.
    else if (mark !== node || !authored.home) (authoredPoseOf(mark).home ?? new SavedPose(mark)).restore(authored);
    this.#lastPlaced = new SavedPose(authored);
  }

  /** Whether this play has taken the actor to the origin, or turned it. */
  get isPlaced(): boolean {
    return this.#placesRotation;
  }

  /** Lets an actor that has a mark go to the origin from now on. Returns whether that is a change. */
  enter(): boolean {
    if (!this.mark || this.#placesPosition) return false;
    return (this.#placesPosition = this.#placesRotation = true);
  }

  /** Records that a track which writes `position`, `rotation` or `quaternion` has started. */
  startTrack(property: string): void {
    this.enter();
    this.isKeyed = this.#placesRotation = true;
    if (property !== 'position' || this.#placesPosition) return;
    this.#placesPosition = true;
    this.#placedInFrame = -1;
  }

  /** Within one numbered frame, the actor is placed again only if a track has changed its authored pose. */
  place(frameNumber: number): void {
    const { node, authored, frame } = this;
    if (!this.#placesRotation || (frameNumber === this.#placedInFrame && this.#lastPlaced.isCurrent)) return;
    this.#placedInFrame = frameNumber;
    authored.home ??= this.#found.pose;
    if (this.#placesPosition) frame.placePosition(node, authored);
    frame.placeRotation(node, authored.quaternion);
    this.#lastPlaced.save();
  }

  /** Places the actor if a track has written to it as it was released, as a mouth does to close. */
  finish(): void {
    this.place(this.#placedInFrame);
  }

  revert(): void {
    const { pose, authored, home } = this.#found;
    if (this.#placesPosition) pose.restorePosition();
    if (this.#placesRotation) pose.restoreRotation();
    authored.restore();
    this.authored.home = home;
  }
}
