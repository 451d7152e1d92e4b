/**
 * Decides which of several animation clips with one name a target means. Mixamo names every clip "mixamo.com", and most
 * characters have an "Idle". The compiler and the three.js stage both decide here, so that they agree.
 */

/** What is read of an animation clip. A `THREE.AnimationClip` fits. */
export interface NamedClip {
  /** As animation tracks name it. */
  readonly name: string;
  /** In seconds. */
  readonly duration: number;
  /** What it animates, with names such as `Hips.position`. */
  readonly tracks?: readonly {
    /** A node's name, a dot and a property. */
    readonly name: string;
  }[];
}

/** What is read of an object in a model. A `THREE.Object3D` fits. */
export interface ModelNode<Clip = NamedClip> {
  /** As animation tracks name it in `target`. */
  readonly name: string;
  /** The objects directly under it. */
  readonly children: readonly ModelNode<Clip>[];
  /** The clips that belong to it. */
  readonly animations?: readonly Clip[];
  /** Clips name an object by this if it has no name. */
  readonly uuid?: string;
}

/** A model with its clips. What `GLTFLoader` loads fits. */
export interface AnimatedModel<Clip = NamedClip> {
  /** The root of the model. */
  readonly scene: ModelNode<Clip>;
  /** The clips that belong to it. */
  readonly animations: readonly Clip[];
}

/**
 * An item of the option `animations`: a clip, a loaded glTF model, or an object. An object supplies its own
 * `animations` and those of all its descendants.
 */
export type AnimationSource<Clip = NamedClip> = Clip | AnimatedModel<Clip> | ModelNode<Clip>;

export interface OwnedClip<Clip> {
  readonly clip: Clip;
  /** The model or object that it came with, if that is known. */
  readonly owner: ModelNode<Clip> | undefined;
}

/** How well a clip's tracks match the nodes under a target. */
export interface Fit {
  /** How many of the clip's tracks animate a node under the target. */
  readonly tracks: number;
  /** Whether all of them do. */
  readonly isComplete: boolean;
}

/** A node and all the nodes under it. */
export function nodesUnder<Clip>(root: ModelNode<Clip>): ModelNode<Clip>[] {
  const nodes = [root];
  for (const node of nodes) for (const child of node.children) nodes.push(child);
  return nodes;
}

/** The root of a source's model; undefined for a single clip. */
export function modelOf<Clip extends NamedClip>(source: AnimationSource<Clip>): ModelNode<Clip> | undefined {
  if ('scene' in source) return source.scene;
  return 'children' in source ? source : undefined;
}

/** Every clip in the option `animations`, with its owner. */
export function listClips<Clip extends NamedClip>(sources: readonly AnimationSource<Clip>[]): OwnedClip<Clip>[] {
  checkSources(sources);
  return sources.flatMap((source): OwnedClip<Clip>[] => {
    const model = modelOf(source);
    if (!model) return [{ clip: source as Clip, owner: undefined }];
    return [
      ...('scene' in source ? source.animations.map((clip) => ({ clip, owner: model })) : []),
      ...nodesUnder(model).flatMap((owner) => (owner.animations ?? []).map((clip) => ({ clip, owner }))),
    ];
  });
}

/** Whether a clip belongs to the target, or to an object above or under it. */
export function isRelated<Clip>({ owner }: OwnedClip<Clip>, target: ModelNode<Clip>): boolean {
  return owner !== undefined && (nodesUnder(owner).includes(target) || nodesUnder(target).includes(owner));
}

/** How certain it is that a clip belongs to a target, from 0 to 3. A clone of a model matches only by its names. */
function ownership<Clip>(owned: OwnedClip<Clip>, target: ModelNode<Clip>): number {
  if (!owned.owner) return 0;
  if (owned.owner === target) return 3;
  if (isRelated(owned, target)) return 2;
  return target.name !== '' && nodesUnder(owned.owner).some(({ name }) => name === target.name) ? 1 : 0;
}

/**
 * The clips that a target may mean, the likeliest first. There is more than one only if nothing tells them apart. A
 * clip that came with the target wins; then the one that animates most of it.
 *
 * @param candidates Clips of one name.
 * @param targets The nodes with the target's name. Each model may have one.
 */
export function chooseClips<Clip>(
  candidates: readonly OwnedClip<Clip>[],
  targets: readonly ModelNode<Clip>[],
  fitOf: (clip: Clip) => Fit,
): Clip[] {
  if (candidates.length <= 1) return candidates.map(({ clip }) => clip);
  const rated = candidates.map((candidate) => ({
    clip: candidate.clip,
    ownership: Math.max(0, ...targets.map((target) => ownership(candidate, target))),
    ...fitOf(candidate.clip),
  }));
  const moving = rated.filter(({ tracks }) => tracks > 0);
  const ranked = (moving.length > 0 ? moving : rated).sort((a, b) => b.ownership - a.ownership || b.tracks - a.tracks);
  const best = ranked[0]!;
  // Two characters on one rig can differ by a few finger tracks, so a clip that fits completely stays possible.
  const possible = ranked.filter(
    ({ ownership, tracks, isComplete }) => ownership === best.ownership && (tracks === best.tracks || isComplete),
  );
  return [...new Set(possible.map(({ clip }) => clip))];
}

function checkSources(sources: unknown): void {
  const fix = 'Pass a list of clips or of loaded models, such as gltf.animations or [knight, archer].';
  if (!Array.isArray(sources)) throw new TypeError(`The option "animations" is not a list. ${fix}`);
  sources.forEach((source: unknown, index) => {
    const { name, scene, animations } = (source ?? {}) as Partial<NamedClip & AnimatedModel>;
    const isValid = scene ? Array.isArray(scene.children) && Array.isArray(animations) : typeof name === 'string';
    if (!isValid) throw new TypeError(`animations[${index}] is neither a clip nor a model. ${fix}`);
  });
}
