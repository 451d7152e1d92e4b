import type { Mesh, Object3D } from 'three';
import type { Binding, BindingTools, LookupTools, PropertyPath, PropertyTrack } from '../../index.js';
import { cameraIn, ownerOfProperty } from './lens.js';
import { explainNoEffect } from './no-effect.js';
import type { SceneNames } from './scene-names.js';
import type { SceneRefresh } from './scene-refresh.js';

const MORPHS = 'morphTargetInfluences';

/** Binds one property track. A name may stand for several meshes, so there may be several bindings. */
export function bindPropertyTrack(
  track: PropertyTrack,
  names: SceneNames,
  refresh: SceneRefresh,
  tools: BindingTools,
): Binding[] {
  return findProperties(track.target, names, tools).flatMap(([owner, steps]) => {
    refresh.addPath(owner, steps);
    return tools.bindProperty(track, owner, steps) ?? [];
  });
}

/** The properties that a target names. Warns if there are none, or if writing them would not show in the picture. */
export function findProperties(target: string, names: SceneNames, tools: LookupTools): PropertyPath[] {
  const paths = findPaths(target, names, tools);
  const reasons = paths.map(explainNoEffect);
  if (reasons.length > 0 && !reasons.includes(undefined))
    tools.warn({ code: 'bad-target', message: `The track "${target}" does not show: ${reasons[0]!}` });
  return paths;
}

function findPaths(target: string, names: SceneNames, tools: LookupTools): PropertyPath[] {
  const found = names.findOwner(target);
  if (!found) return [];
  const { owner, path } = found;
  const steps = tools.splitPath(path);
  const [first = ''] = steps;
  if (!('isObject3D' in owner)) return [[owner, steps]];

  const meshes = first === MORPHS || first === 'material' ? meshesOf(owner as Object3D, first) : [];
  if (meshes.length === 0) return [[ownerOf(owner as Object3D, first), steps]];
  // A morph target's name may have dots of its own.
  const morph = first === MORPHS ? path.slice(MORPHS.length + 2).replace(/]$/, '') : '';
  return morph === '' ? meshes.map((mesh) => [mesh, steps]) : findMorphs(target, meshes, morph, tools);
}

/** A camera has all the properties of a bare node that holds it, so it also gives the better hint for a misspelt one. */
function ownerOf(object: Object3D, property: string): Object3D {
  const isBare = object.type === 'Object3D' || object.type === 'Group';
  return isBare && !(property in object) ? (cameraIn(object) ?? object) : ownerOfProperty(object, property);
}

/** GLTFLoader turns a mesh with several materials into a group of meshes, which together are what the artist named. */
function meshesOf(object: Object3D, field: typeof MORPHS | 'material'): Mesh[] {
  const hasField = (candidate: Object3D): candidate is Mesh => (candidate as Partial<Mesh>)[field] !== undefined;
  return hasField(object) ? [object] : object.children.filter(hasField);
}

function findMorphs(target: string, meshes: readonly Mesh[], morph: string, tools: LookupTools): PropertyPath[] {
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
      message: `The track "${target}" is left out: there is no morph target "${morph}".${hint}`,
    });
  }
  return having.map((mesh) => [mesh, [MORPHS, indexIn(mesh)!]]);
}
