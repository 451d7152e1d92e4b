import { type Object3D, PropertyBinding } from 'three';
import { castName, type MouthTrack } from '../../../core/index.js';
import type { AnimationTrack, LookupTools, PropertyTrack, Timeline } from '../../../index.js';
import { pathToRoot } from '../frozen-matrices.js';
import type { IndexedScene } from '../indexed-scene.js';
import { cameraIn } from '../lens.js';
import { isObject3D, isWithin } from '../name-index.js';

/** The properties that are relative to the origin. */
export const PLACED_PROPERTIES = ['position', 'rotation', 'quaternion'];

/** The types of the objects that only hold others, as the groups of a level do. */
const GROUP_TYPES = ['Object3D', 'Group', 'Scene'];

/** Finds the objects that a timeline acts on, and tells the top-level ones from their parts. */
export class Actors {
  /** The objects whose position or rotation a track writes. */
  readonly moved = new Set<Object3D>();
  /** The objects that play clips, or that have a part which a track animates. */
  readonly animated = new Set<Object3D>();
  /** The objects that cuts name. */
  readonly cameras = new Set<Object3D>();
  /** Which of the `cameras` each name in a cut means. */
  readonly cameraByName = new Map<string, Object3D>();
  /** The objects that a camera looks at or a sound comes from. They stay where they are. */
  readonly #followed = new Set<Object3D>();
  /** The objects to which the origin does not apply. */
  readonly #inPlace: readonly Object3D[];

  /** The lookups of `scene` must give no warnings, because binding the tracks gives them. */
  constructor(
    timeline: Timeline,
    private readonly scene: IndexedScene,
    private readonly origin: Object3D,
    inPlace: readonly (Object3D | string)[],
    private readonly gameCamera: Object3D | undefined,
    private readonly tools: LookupTools,
  ) {
    this.#inPlace = inPlace
      .flatMap((given) => (typeof given === 'string' ? (scene.names.findObject(given, '') ?? []) : given))
      .flatMap((node) => [node, lightTargetOf(node) ?? node]);
    for (const target of keyedTargets(timeline)) this.#addKeyed(target);
    for (const track of timeline.animations)
      for (const clip of new Set(track.placements.map(({ clip }) => clip))) this.#addClip(clip, track);
    for (const { camera, lookAt } of timeline.cuts) {
      const holder = camera === null ? undefined : scene.names.findObject(camera, '');
      if (holder && cameraIn(holder)) this.cameraByName.set(camera!, scene.names.startOfPath(camera!, holder));
      this.#addNamed(this.#followed, lookAt);
    }
    for (const node of this.cameraByName.values()) this.cameras.add(node);
    const sources = timeline.audio.flatMap(({ space, clips }) => [space?.source, ...clips.map(({ source }) => source)]);
    for (const source of new Set(sources)) this.#addNamed(this.#followed, source);
  }

  /** Whether the timeline names a node, or a path that starts at it. */
  names(node: Object3D): boolean {
    return this.moved.has(node) || this.animated.has(node) || this.cameras.has(node) || this.#followed.has(node);
  }

  /** Whether a node is placed relative to the origin. Any other node is a part, which moves with what it is on. */
  isTopLevel(node: Object3D): boolean {
    const { actors } = this.scene.names.cast;
    const isCast = actors.includes(node);
    if (this.#inPlace.some((kept) => (isCast ? node === kept : isWithin(node, kept)))) return false;
    // A group that holds the origin is the level, or a vehicle on which the scene takes place.
    if ('isBone' in node || (isWithin(this.origin, node) && !isCast && node !== this.origin)) return false;
    return pathToRoot(node)
      .slice(1)
      .every((parent) => {
        if (actors.includes(parent)) return false;
        if (isWithin(this.origin, parent)) return parent !== this.origin || (isCast && !this.moved.has(parent));
        if (this.moved.has(parent) || 'isBone' in parent || 'isCamera' in parent) return false;
        return isCast || (GROUP_TYPES.includes(parent.type) && !this.names(parent));
      });
  }

  /** The object whose pose counts as the node's authored pose. There is none if the game has put the node in place. */
  markOf(node: Object3D): Object3D | undefined {
    if (isWithin(this.origin, node) || node === this.gameCamera) return undefined;
    const roles = this.scene.names.cast.roles.filter(({ actor }) => actor === node);
    if (roles.length === 0) return node;
    const standIn = roles.find((role) => role.standIn)?.standIn;
    return standIn ?? (this.cameras.has(node) || isWithin(node, this.origin) ? node : undefined);
  }

  #addKeyed(target: string): void {
    const found = this.scene.names.findOwner(target);
    if (!found || !isObject3D(found.owner)) return;
    const steps = this.tools.splitPath(found.path);
    const [node, [property = '']] = throughLightTarget(found.owner, steps);
    const isMoved = PLACED_PROPERTIES.includes(property);
    if (isMoved) this.moved.add(node);
    const start = this.scene.names.startOfPath(found.name, found.owner);
    if (start !== found.owner && (isMoved || property === 'morphTargetInfluences')) this.animated.add(start);
  }

  #addClip(name: string, { target, casts }: AnimationTrack): void {
    const { root, names } = this.scene;
    const clips = this.scene.clips.withCast(names.castOfShot(casts));
    const actor = target === undefined ? root : names.findObject(target, '');
    const clip = actor && clips.find(name, actor);
    if (!clip) return;
    if (actor !== root) this.#addNamed(this.animated, target);
    clips.nodes.of(clip, actor).forEach((node, index) => {
      const { objectName, propertyName } = PropertyBinding.parseTrackName(clip.tracks[index]!.name);
      if (node && !objectName && PLACED_PROPERTIES.includes(propertyName)) this.moved.add(node);
    });
  }

  #addNamed(objects: Set<Object3D>, name: unknown): void {
    if (typeof name !== 'string') return;
    const found = this.scene.names.findObject(name, '');
    if (found) objects.add(this.scene.names.startOfPath(name, found));
  }
}

/** The object at which a spot light or a directional light aims. */
export function lightTargetOf(node: Object3D): Object3D | undefined {
  return 'isLight' in node && 'target' in node && isObject3D(node.target) ? node.target : undefined;
}

/** For a path such as `Spot.target.position`, returns the light's target and the steps from there. */
export function throughLightTarget(owner: Object3D, steps: readonly string[]): [Object3D, readonly string[]] {
  const target = steps[0] === 'target' ? lightTargetOf(owner) : undefined;
  return target ? [target, steps.slice(1)] : [owner, steps];
}

function keyedTargets({ posed }: Timeline): Set<string> {
  const targets = posed.flatMap(({ type, compiled, casts }) => {
    if (type !== 'property' && type !== 'mouth') return [];
    const { target, shapes = {} } = (compiled ?? {}) as Partial<PropertyTrack & MouthTrack>;
    return [target ?? [], Object.values(shapes)].flat().map((name) => castName(name, casts));
  });
  return new Set(targets);
}
