import type { AnimationClip, Camera, Object3D } from 'three';
import { listClips } from '../../core/index.js';
import type { AnimationSource, Binding, BindingTools, LookupTools, Stage, Timeline } from '../../index.js';
import { beforeRender, fitAspect, type Size } from './aspect.js';
import { findAnimated } from './animation/bind-animations.js';
import { bindSpatialSound } from './bind-spatial-sound.js';
import { bindTracks } from './bind-tracks.js';
import { CameraRig, holdShot, type ShotSource } from './camera-rig.js';
import { checkCast } from './cast.js';
import { findProperties } from './find-properties.js';
import { IndexedScene } from './indexed-scene.js';
import { isPerspective } from './lens.js';
import { isObject3D, isWithin } from './name-index.js';
import { Actors } from './origin/find-actors.js';
import { findKeyValue } from './origin/find-key-value.js';
import { OriginBinding } from './origin/origin-binding.js';
import { OriginFrame } from './origin/origin-frame.js';
import { RestPose } from './animation/rest-pose.js';
import { SceneRefresh } from './scene-refresh.js';

/** Settings for {@link bindScene}. All are optional. */
export interface SceneOptions {
  /**
   * The clips that animation tracks name, such as `gltf.animations`. The list may also hold whole models, such as
   * `[knight, archer]`, which tells apart clips that have one name. A target's own `animations` are found too.
   */
  readonly animations?: readonly AnimationSource<AnimationClip>[] | undefined;
  /** The gameplay camera, for blends to and from shots, and as the listener outside shots. It is read, and never moved. */
  readonly gameCamera?: Camera | undefined;
  /** The size from which shots take their aspect. By default, the canvas of whichever renderer draws the scene. */
  readonly canvas?: Readonly<Record<'width' | 'height', number>> | undefined;
  /** Targets that are not in the scene, by name: with `{ hud }`, a track can key `hud.opacity`. */
  readonly targets?: Readonly<Record<string, object>> | undefined;
  /**
   * Who plays each role. With `{ Speaker: npc }` or `{ Speaker: 'Ada' }`, the name `Speaker` means that object in every
   * kind of track, and in paths such as `Speaker/Head`.
   */
  readonly cast?: Readonly<Record<string, object | string>> | undefined;
  /** Where the scene takes place. Authored positions and rotations of top-level actors and cameras are relative to it. */
  readonly origin?: Object3D | undefined;
  /** The objects of the level, such as a door, that tracks move as if there were no `origin`. Give objects or names. */
  readonly inPlace?: readonly (Object3D | string)[] | undefined;
}

/** A three.js scene, ready to be a director's `bind`. */
export interface SceneStage extends Stage {
  /**
   * The camera of the current shot. Undefined before the first cut, after a cut to null, and once the play is over. The
   * frame in which a play ends still has its last shot.
   */
  readonly camera: Camera | undefined;
}

/**
 * Lets timelines move what is under `root`. Targets are looked up by name when a play starts, so objects may be
 * added until then. A target that is missing or not unique gives a warning, and the other tracks play.
 *
 * @example
 * ```ts
 * const stage = bindScene(scene, { animations: gltf.animations, gameCamera });
 * const director = new Director(timeline, { bind: stage });
 * renderer.render(scene, stage.camera ?? gameCamera);
 * ```
 */
export function bindScene(root: Object3D, options: SceneOptions = {}): SceneStage {
  if (!isObject3D(root)) {
    throw new TypeError('bindScene needs a three.js Object3D, such as a Scene or gltf.scene.');
  }
  const { animations = root.animations, gameCamera, canvas, targets = {}, cast = {}, origin, inPlace = [] } = options;
  checkCast(cast);
  if (origin !== undefined && !isObject3D(origin))
    throw new TypeError('The option "origin" must be a three.js Object3D, such as an actor or an empty object.');
  if (!isListOfObjectsOrNames(inPlace))
    throw new TypeError('The option "inPlace" must be a list of three.js objects or their names, such as ["Gate"].');
  const frame = origin && new OriginFrame(origin);
  const rest = new RestPose();
  const given = Object.values({ ...targets, ...cast }).filter(isObject3D);
  const roots = [root, ...given.filter((actor) => !isWithin(actor, root))];
  const clips = new Set([animations, roots].flatMap(listClips<AnimationClip>).map(({ clip }) => clip));
  for (const each of roots) rest.capture(each, [...clips]);
  const shotSources: ShotSource[] = [];
  let lastCanvas: Size | undefined;

  const fit = (camera: Camera | undefined): void => {
    const size = canvas ?? lastCanvas;
    if (camera && size) fitAspect(camera, size.width / size.height);
    else if (camera && gameCamera && isPerspective(gameCamera)) fitAspect(camera, gameCamera.aspect);
  };

  const bindRig = (rig: CameraRig): Binding => {
    shotSources.push(rig);
    const stopWatching = beforeRender(root, (size, camera) => {
      if (camera !== rig.camera) return;
      lastCanvas = size;
      fit(camera);
    });
    return {
      label: 'camera',
      pose(storyTime) {
        rig.pose(storyTime);
        fit(rig.camera);
      },
      holdShot() {
        if (!rig.camera) return undefined;
        const shot = holdShot(rig.camera);
        shotSources.splice(shotSources.indexOf(rig), 0, shot);
        return () => void shotSources.splice(shotSources.indexOf(shot), 1);
      },
      release() {
        shotSources.splice(shotSources.indexOf(rig), 1);
        stopWatching();
      },
    };
  };

  const settings = { root, rest, animations, targets, cast, gameCamera };
  // All branches of the story count, so that a choice does not change which objects go to the origin.
  const findActors = (story: Timeline, tools: LookupTools): Actors =>
    new Actors(
      story,
      new IndexedScene(settings, { ...tools, warn: () => undefined }),
      origin!,
      inPlace,
      gameCamera,
      tools,
    );
  const lookUpForPlay = (tools: BindingTools): { scene: IndexedScene; actors: Actors | undefined } => {
    const scene = new IndexedScene(settings, tools);
    // This lookup only gives the warnings, which `findActors` does not.
    for (const name of inPlace) if (typeof name === 'string') scene.names.findObject(name, `"${name}" in "inPlace"`);
    return { scene, actors: origin && findActors(tools.story, tools) };
  };

  return {
    contents: {
      root,
      targets,
      animations,
      lookUp(tools) {
        const scene = new IndexedScene(settings, tools);
        const findObject = (name: string): Object3D | undefined => scene.names.findObject(name, `"${name}"`);
        const actorsByStory = new WeakMap<Timeline, Actors>();
        return {
          findObject,
          findKeyValue(path, story) {
            if (!frame) return path;
            if (!actorsByStory.has(story)) actorsByStory.set(story, findActors(story, tools));
            return findKeyValue(path, actorsByStory.get(story)!, frame);
          },
          findProperties: (target) => findProperties(target, scene.names, tools),
          findAnimated: (clip, target) => findAnimated(scene, clip, target === undefined ? root : findObject(target)),
        };
      },
    },
    get camera() {
      // When two directors share the stage, the shot of the one that started last is shown.
      for (let i = shotSources.length - 1; i >= 0; i--) if (shotSources[i]!.camera) return shotSources[i]!.camera;
      return undefined;
    },
    bindTimeline(timeline, tools) {
      const { scene, actors } = tools.oncePerPlay(settings, () => lookUpForPlay(tools));
      const { names } = scene;
      const refresh = new SceneRefresh(names.cast.withActorsOutside(root));
      const placing = frame && new OriginBinding(frame, actors!, names.cast, refresh);
      const bindings = bindTracks(timeline, scene, refresh, placing, tools);
      const { cuts } = timeline;
      const rig = cuts.length > 0 ? new CameraRig(cuts, names, gameCamera, refresh.scene, frame, tools) : undefined;
      refresh.findSkins();
      const activeCamera = (): Camera | undefined => rig?.camera ?? gameCamera;
      const sound = tools.spatialScene
        ? [bindSpatialSound(timeline, tools.spatialScene, names, [root, gameCamera], activeCamera, frame)]
        : [];
      if (!rig) return [...bindings, ...sound];
      const reset = { label: 'camera', pose: () => rig.reset(), release: () => rig.undoAim() };
      return [reset, ...bindings, bindRig(rig), ...sound];
    },
  };
}

function isListOfObjectsOrNames(list: unknown): boolean {
  return Array.isArray(list) && list.every((item) => typeof item === 'string' || isObject3D(item));
}
