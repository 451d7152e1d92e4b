import type { AnimationClip, Camera, Object3D } from 'three';
import { listClips } from '../../core/index.js';
import type { AnimationSource, Binding, Stage } from '../../index.js';
import { beforeRender, fitAspect, type Size } from './aspect.js';
import { bindAnimations } from './bind-animations.js';
import { bindSound } from './bind-sound.js';
import { bindTracks } from './bind-tracks.js';
import { CameraRig } from './camera-rig.js';
import { RestPose } from './channel.js';
import { HeldShot } from './held-shot.js';
import { isPerspective } from './lens.js';
import { SceneClips } from './scene-clips.js';
import { lookUp } from './scene-lookup.js';
import { SceneNames } from './scene-names.js';
import { SceneRefresh } from './scene-refresh.js';

/** Settings for {@link bindScene}. All are optional. */
export interface SceneOptions {
  /**
   * The clips that animation tracks name, such as `gltf.animations`. The list may also hold whole models, such as
   * `[knight, archer]`, which tells apart clips that have one name. A target's own `animations` are found too.
   */
  readonly animations?: readonly AnimationSource<AnimationClip>[];
  /** The gameplay camera, for blends from it and back to it, and to hear from outside shots. It is read, and never moved. */
  readonly gameCamera?: Camera;
  /** What shots take their aspect from. By default, the canvas of whichever renderer draws the scene. */
  readonly canvas?: Readonly<Record<'width' | 'height', number>>;
  /** Targets that are not in the scene, by name: with `{ hud }`, a track can key `hud.opacity`. */
  readonly targets?: Readonly<Record<string, object>>;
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
 * added until then. One that is missing or not unique is a warning, and the rest plays.
 *
 * @example
 * ```ts
 * const stage = bindScene(scene, { animations: gltf.animations, gameCamera });
 * const director = new Director(timeline, { bind: stage });
 * renderer.render(scene, stage.camera ?? gameCamera);
 * ```
 */
export function bindScene(root: Object3D, options: SceneOptions = {}): SceneStage {
  if (!(root as Partial<Object3D> | undefined)?.isObject3D) {
    throw new TypeError('bindScene needs a three.js Object3D, such as a Scene or gltf.scene.');
  }
  const { animations = root.animations, gameCamera, canvas, targets = {} } = options;
  const rest = new RestPose();
  const clips = listClips<AnimationClip>(animations).concat(listClips<AnimationClip>([root]));
  rest.capture(root, [...new Set(clips.map(({ clip }) => clip))]);
  const rigs: (CameraRig | HeldShot)[] = [];
  let drawnTo: Size | undefined;

  const fit = (camera: Camera | undefined): void => {
    const size = canvas ?? drawnTo;
    if (camera && size) fitAspect(camera, size.width / size.height);
    else if (camera && gameCamera && isPerspective(gameCamera)) fitAspect(camera, gameCamera.aspect);
  };

  const bindRig = (rig: CameraRig): Binding => {
    rigs.push(rig);
    const stopWatching = beforeRender(root, (size, camera) => {
      if (camera !== rig.camera) return;
      drawnTo = size;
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
        const shot = new HeldShot(rig.camera);
        rigs.splice(rigs.indexOf(rig), 0, shot);
        return () => void rigs.splice(rigs.indexOf(shot), 1);
      },
      release() {
        rigs.splice(rigs.indexOf(rig), 1);
        stopWatching();
      },
    };
  };

  const stage: SceneStage = {
    contents: {
      root,
      targets,
      animations,
      lookUp: (tools) =>
        lookUp(
          {
            root,
            clips: new SceneClips(root, animations, tools),
            rest,
            names: new SceneNames(root, targets, tools, gameCamera),
          },
          tools,
        ),
    },
    get camera() {
      // When two directors share the stage, the one that started last has the picture.
      for (let i = rigs.length - 1; i >= 0; i--) if (rigs[i]!.camera) return rigs[i]!.camera;
      return undefined;
    },
    bindTimeline(timeline, tools) {
      const names = new SceneNames(root, targets, tools, gameCamera);
      const refresh = new SceneRefresh(root);
      const scene = { root, clips: new SceneClips(root, animations, tools), rest, names, refresh };
      // Each binding costs a boxed number in every frame, so one with nothing to do is left out.
      const clipBindings = timeline.animations.length > 0 ? [bindAnimations(timeline, scene, tools)] : [];
      const bindings = [...clipBindings, ...bindTracks(targets, names, refresh, tools), refresh];
      const { cuts } = timeline;
      const rig = cuts.length > 0 ? new CameraRig(cuts, names, gameCamera, refresh.matrices, tools) : undefined;
      refresh.findSkins();
      const hearing = { roots: [root, gameCamera], camera: () => rig?.camera ?? gameCamera };
      const sound = tools.spatialScene ? [bindSound(tools.spatialScene, names, hearing)] : [];
      if (!rig) return [...bindings, ...sound];
      const reset = { label: 'camera', pose: () => rig.reset(), release: () => rig.unaim() };
      return [reset, ...bindings, bindRig(rig), ...sound];
    },
  };
  return stage;
}
