import type { AnimationClip, Camera, Object3D } from 'three';
import type { AnimationSource, LookupTools, PropertyPath } from '../../index.js';
import { curveOf } from './animation/animation-channel.js';
import type { TrackNodes } from './animation/clip-nodes.js';
import type { Curve } from './animation/playing-clip.js';
import { type Accessor, accessorOf } from './animation/property-accessor.js';
import type { RestPose } from './animation/rest-pose.js';
import { SceneClips } from './animation/scene-clips.js';
import type { CastOption } from './cast.js';
import { findProperties } from './find-properties.js';
import { SceneNames } from './scene-names.js';

/** What a stage was made with. */
export interface SceneSettings {
  readonly root: Object3D;
  readonly rest: RestPose;
  readonly animations: readonly AnimationSource<AnimationClip>[];
  readonly targets: Readonly<Record<string, object>>;
  readonly cast: CastOption;
  readonly gameCamera: Camera | undefined;
}

/** One track of a clip, and the property that it animates. */
export interface ClipProperty {
  readonly track: AnimationClip['tracks'][number];
  readonly accessor: Accessor;
  readonly curve: Curve;
}

/**
 * A scene, with the indexes in which a play or an editor looks up objects and clips by name. It remembers what it has
 * found, so that binding again at a choice is quick.
 */
export class IndexedScene {
  readonly root: Object3D;
  readonly rest: RestPose;
  readonly names: SceneNames;
  readonly clips: SceneClips;
  readonly #paths = new Map<string, PropertyPath[]>();
  readonly #clipProperties = new Map<TrackNodes, ClipProperty[]>();

  constructor(
    { root, rest, animations, targets, cast, gameCamera }: SceneSettings,
    private readonly tools: LookupTools,
  ) {
    this.root = root;
    this.rest = rest;
    this.names = new SceneNames(root, targets, tools, gameCamera, cast);
    this.clips = new SceneClips(root, animations, this.names.cast, tools);
  }

  /** The properties that the target of a property track names. */
  pathsOf(target: string): PropertyPath[] {
    if (!this.#paths.has(target)) this.#paths.set(target, findProperties(target, this.names, this.tools));
    return this.#paths.get(target)!;
  }

  /** The properties that a clip animates on its nodes. */
  propertiesOf(clip: AnimationClip, nodes: TrackNodes): readonly ClipProperty[] {
    if (this.#clipProperties.has(nodes)) return this.#clipProperties.get(nodes)!;
    const properties = clip.tracks.flatMap((track, index) => {
      const node = nodes[index];
      const accessor = node && accessorOf(node, track.name);
      if (node && !accessor) {
        const message = `The animation clip "${clip.name}" plays only in part: there is no property "${track.name}". Export it again for this model.`;
        this.tools.warn({ code: 'missing-target', message, target: clip.name });
      }
      return accessor ? { track, accessor, curve: curveOf(track) } : [];
    });
    this.#clipProperties.set(nodes, properties);
    return properties;
  }
}
