import type { Mesh, Object3D, PerspectiveCamera } from 'three';
import type { Binding, BindingTools, PropertyTrack } from '../index.js';
import type { SceneNames } from './scene-names.js';

const MORPHS = 'morphTargetInfluences';
const LENS = ['fov', 'zoom', 'near', 'far', 'filmGauge', 'filmOffset', 'left', 'right', 'top', 'bottom'];

/** Binds one property track, with what three.js needs beyond a plain write. */
export function bindPropertyTrack(track: PropertyTrack, names: SceneNames, tools: BindingTools): Binding[] {
  const found = names.findOwner(track.target);
  if (!found) return [];
  const { owner, path } = found;
  const steps = tools.splitPath(path);
  const [first = ''] = steps;

  if ((first === MORPHS || first === 'material') && 'isObject3D' in owner) {
    const meshes = meshesOf(owner as Object3D, first);
    // A morph target's name may have dots of its own.
    const morph = path.slice(MORPHS.length + 2).replace(/]$/, '');
    if (meshes.length > 0 && first === MORPHS && morph !== '') return bindMorph(track, meshes, morph, tools);
    if (meshes.length > 0) return meshes.flatMap((mesh) => tools.bindProperty(track, mesh, steps) ?? []);
  }

  const binding = tools.bindProperty(track, owner, steps);
  if (!binding) return [];
  if ('updateProjectionMatrix' in owner && LENS.includes(first)) {
    return [followedBy(binding, () => (owner as PerspectiveCamera).updateProjectionMatrix())];
  }
  if (
    'matrixAutoUpdate' in owner &&
    owner.matrixAutoUpdate === false &&
    /^(position|rotation|quaternion|scale)$/.test(first)
  ) {
    return [followedBy(binding, () => (owner as Object3D).updateMatrix())];
  }
  return [binding];
}

/** GLTFLoader turns a mesh with several materials into a group of meshes, which together are what the artist named. */
function meshesOf(object: Object3D, field: typeof MORPHS | 'material'): Mesh[] {
  const hasField = (candidate: Object3D): candidate is Mesh => (candidate as Partial<Mesh>)[field] !== undefined;
  return hasField(object) ? [object] : object.children.filter(hasField);
}

function bindMorph(track: PropertyTrack, meshes: readonly Mesh[], morph: string, tools: BindingTools): Binding[] {
  const indexIn = ({ morphTargetDictionary: indices = {} }: Mesh): string | undefined => {
    if (Object.hasOwn(indices, morph)) return String(indices[morph]);
    return /^\d+$/.test(morph) ? morph : undefined;
  };
  const having = meshes.filter((mesh) => indexIn(mesh) !== undefined);
  if (having.length === 0) {
    const hint = tools.suggest(
      morph,
      meshes.flatMap((mesh) => Object.keys(mesh.morphTargetDictionary ?? {})),
    );
    tools.warn({
      code: 'missing-target',
      message: `The track "${track.target}" is left out: there is no morph target "${morph}".${hint}`,
    });
  }
  return having.flatMap((mesh) => tools.bindProperty(track, mesh, [MORPHS, indexIn(mesh)!]) ?? []);
}

function followedBy(binding: Binding, refresh: () => void): Binding {
  return {
    label: binding.label,
    pose(storyTime) {
      binding.pose(storyTime);
      refresh();
    },
    release(revert) {
      binding.release?.(revert);
      refresh();
    },
  };
}
