import { type Object3D, Quaternion, Vector3 } from 'three';
import { ALWAYS, type Cut, EPSILON } from '../../../core/index.js';
import type { Binding, PropertyPath, StoryRange } from '../../../index.js';
import type { Cast } from '../cast.js';
import { pathToRoot } from '../frozen-matrices.js';
import { isObject3D, isWithin } from '../name-index.js';
import type { SceneRefresh } from '../scene-refresh.js';
import { Timetable } from '../timetable.js';
import { SavedPose } from './authored-pose.js';
import { type Actors, lightTargetOf, PLACED_PROPERTIES, throughLightTarget } from './find-actors.js';
import type { OriginFrame, OriginPin } from './origin-frame.js';
import { PlacedActor } from './placed-actor.js';

/** The length of the range in which a cut takes its camera to the origin. Any short time will do. */
const CUT_SECONDS = 0.001;

/**
 * Moves the top-level actors and cameras of one play to the origin. An object that is not in the cast *enters*, and so
 * goes there, only when a track or a cut first acts on it. Pose this binding after the tracks.
 */
export class OriginBinding implements Binding {
  readonly label = 'origin';
  /**
   * An actor is placed while a track writes to it, and whenever the origin moves. Otherwise the game may move it. An item
   * with no `property` only makes the actor enter.
   */
  readonly timetable = new Timetable<{ readonly actor: PlacedActor; readonly property?: string }>();
  /** The earliest time at which the timetable makes each actor enter. */
  readonly #entrances = new Map<PlacedActor, number>();
  /** Parents come before their children. */
  readonly #placed: PlacedActor[] = [];
  readonly #byNode = new Map<Object3D, PlacedActor | undefined>();
  readonly #pinBefore: OriginPin | undefined;
  /** Where the origin was when all actors were last placed. */
  readonly #lastPosition = new Vector3(NaN);
  readonly #lastRotation = new Quaternion();
  #frameNumber = 0;

  constructor(
    private readonly frame: OriginFrame,
    private readonly actors: Actors,
    private readonly cast: Cast,
    private readonly refresh: SceneRefresh,
  ) {
    const { moved, animated, cameras } = actors;
    this.#pinBefore = frame.pin;
    frame.start(undefined);
    const lightTargets = [...moved].flatMap((node) => (actors.isTopLevel(node) && lightTargetOf(node)) || []);
    for (const node of [...moved, ...animated, ...cameras, ...lightTargets, ...cast.actors])
      if (moved.has(node) || (actors.markOf(node) && this.#isUsed(node))) this.#placedOf(node);
    for (const node of cast.actors) this.#byNode.get(node)?.enter();
  }

  /** Returns the path that a track must write instead of `path`. It is the same path unless the origin applies to it. */
  redirect(path: PropertyPath, during: StoryRange): PropertyPath {
    if (!isObject3D(path[0])) return path;
    const [node, steps] = throughLightTarget(path[0], path[1]);
    const placed = PLACED_PROPERTIES.includes(steps[0]!) ? this.#placedOf(node) : undefined;
    if (placed) {
      this.timetable.add({ actor: placed, property: steps[0]! }, during);
      this.#addEntrance(lightTargetOf(node), during);
    }
    for (const whole of pathToRoot(node)) if (this.actors.animated.has(whole)) this.#addEntrance(whole, during);
    return placed ? [placed.authored, steps] : path;
  }

  /**
   * Makes each camera enter at the first cut to it. The bindings that this returns pose nothing. Their ranges make a
   * director bind the scene again after a seek back over such a cut, and that puts the camera back.
   */
  bindCuts(cuts: readonly Cut[]): Binding[] {
    return cuts.flatMap(({ at, camera }) => {
      const during = at > EPSILON ? { from: at, to: at + CUT_SECONDS } : ALWAYS;
      const isFirst = camera !== null && this.#addEntrance(this.actors.cameraByName.get(camera), during);
      return isFirst && during !== ALWAYS ? { label: this.label, during, pose: () => undefined } : [];
    });
  }

  /**
   * Places the actors in the middle of a frame, for a game's own track that reads where they are. What that track
   * writes to an actor stays, unless a later track moves the actor.
   */
  place(): void {
    const { frame } = this;
    const { current } = this.timetable;
    frame.update();
    for (let i = 0; i < current.length; i++) {
      const { actor, property } = current[i]!.item;
      if (property !== undefined) actor.startTrack(property);
      else if (actor.enter()) actor.place(this.#frameNumber);
    }
    if (!frame.position.equals(this.#lastPosition) || !frame.rotation.equals(this.#lastRotation)) {
      for (let i = 0; i < this.#placed.length; i++) this.#placed[i]!.place(this.#frameNumber);
      this.#lastPosition.copy(frame.position);
      this.#lastRotation.copy(frame.rotation);
    }
    for (let i = 0; i < current.length; i++)
      if (current[i]!.item.property !== undefined) current[i]!.item.actor.place(this.#frameNumber);
    frame.pin?.lastPose.save();
  }

  pose(): void {
    this.place();
    this.#frameNumber++;
  }

  saveValues(): () => void {
    const poses = this.#placed.filter(({ isPlaced }) => isPlaced).map(({ node }) => new SavedPose(node));
    return () => poses.forEach((pose) => pose.restore());
  }

  release(revert: boolean): void {
    for (const placed of this.#placed) placed.finish();
    this.frame.pin?.lastPose.save();
    // A camera that no track moves goes back in any case, since a scene with no origin may use it next.
    for (const placed of this.#placed)
      if (revert || (!placed.isKeyed && this.actors.cameras.has(placed.node))) placed.revert();
    if (revert) this.frame.pin = this.#pinBefore;
  }

  /** Returns false if the node does not go to the origin, or enters by the start of the range already. */
  #addEntrance(node: Object3D | undefined, during: StoryRange): boolean {
    const actor = node && this.#byNode.get(node);
    if (!actor || (this.#entrances.get(actor) ?? Infinity) <= during.from) return false;
    this.#entrances.set(actor, during.from);
    this.timetable.add({ actor }, during);
    return true;
  }

  #placedOf(node: Object3D): PlacedActor | undefined {
    if (this.#byNode.has(node)) return this.#byNode.get(node);
    let placed: PlacedActor | undefined;
    if (this.actors.isTopLevel(node)) {
      this.refresh.add(node, 'position', ALWAYS);
      if (isWithin(this.frame.origin, node)) this.frame.start(node);
      placed = new PlacedActor(node, this.actors.markOf(node), this.frame);
      const firstChild = this.#placed.findIndex((other) => isWithin(other.node, node));
      this.#placed.splice(firstChild < 0 ? this.#placed.length : firstChild, 0, placed);
    }
    this.#byNode.set(node, placed);
    return placed;
  }

  /** A stage may serve several documents, so an actor of its cast may have no part in this one. */
  #isUsed(node: Object3D): boolean {
    return !this.cast.actors.includes(node) || this.actors.names(node);
  }
}
