import type { Mesh, Object3D, SkinnedMesh } from 'three';
import type { LookupTools, PropertyPath } from '../../index.js';
import { pathToRoot, TRANSFORM_PROPERTIES } from './frozen-matrices.js';
import { cameraIn, ownerOfProperty } from './lens.js';
import { objectsIn } from './name-index.js';
import type { SceneNames } from './scene-names.js';

const MORPHS = 'morphTargetInfluences';

/** The properties that a target names. Warns if there are none, or if writing them would not show in the picture. */
export function findProperties(target: string, names: SceneNames, tools: LookupTools): PropertyPath[] {
  const paths = findPaths(target, names, tools);
  const reasons = paths.map(explainNoEffect);
  if (reasons.length > 0 && !reasons.includes(undefined))
    tools.warn({ code: 'bad-target', message: `The track "${target}" does not show: ${reasons[0]!}`, target });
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

/**
 * Returns the object on which to look up a property. If an empty node lacks the property, the camera under the node is
 * used. For a misspelt property, the camera also gives the better hint.
 */
function ownerOf(object: Object3D, property: string): Object3D {
  const isBare = object.type === 'Object3D' || object.type === 'Group';
  return isBare && !(property in object) ? (cameraIn(object) ?? object) : ownerOfProperty(object, property);
}

/**
 * Returns the object if it has `field`, or else its children that do. GLTFLoader turns a mesh with several materials
 * into a group of meshes, and the artist's name means all of them. Morph targets are looked for further down too, because
 * an actor may have its face at any depth.
 */
function meshesOf(object: Object3D, field: typeof MORPHS | 'material'): Mesh[] {
  const hasField = (candidate: Object3D): candidate is Mesh => (candidate as Partial<Mesh>)[field] !== undefined;
  if (hasField(object)) return [object];
  const children = object.children.filter(hasField);
  return children.length === 0 && field === MORPHS ? objectsIn(object).filter(hasField) : children;
}

function findMorphs(target: string, meshes: readonly Mesh[], morph: string, tools: LookupTools): PropertyPath[] {
  const indexIn = ({ morphTargetDictionary: indices = {} }: Mesh): string | undefined => {
    if (Object.hasOwn(indices, morph)) return String(indices[morph]);
    return /^\d+$/.test(morph) ? morph : undefined;
  };
  const having = meshes.filter((mesh) => indexIn(mesh) !== undefined);
  if (having.length === 0) {
    const known = meshes.flatMap((mesh) => Object.keys(mesh.morphTargetDictionary ?? {}));
    const message = `The track "${target}" is left out: there is no morph target "${morph}".${tools.suggest(morph, known)}`;
    tools.warn({ code: 'missing-target', message, target });
  }
  return having.map((mesh) => [mesh, [MORPHS, indexIn(mesh)!]]);
}

/** If a property has no effect on the picture, returns the reason and what to key instead. */
function explainNoEffect([owner, steps]: PropertyPath): string | undefined {
  if ('isObject3D' in owner && TRANSFORM_PROPERTIES.includes(steps[0]!)) return explainSkin(owner as Object3D);
  const material: unknown = steps[0] === 'material' ? Reflect.get(owner, 'material') : owner;
  const isShader = material instanceof Object && 'isShaderMaterial' in material && Object.hasOwn(material, 'opacity');
  if (isShader && steps.at(-1) === 'opacity' && steps.length === (material === owner ? 1 : 2))
    return 'a ShaderMaterial does not read its "opacity". Key one of its "uniforms" instead.';
  return undefined;
}

/**
 * If `node` is a skinned mesh (or a group of them) that holds none of its bones, returns why moving it has no effect,
 * and what to key instead. The vertices of a skinned mesh follow only its bones.
 */
function explainSkin(node: Object3D): string | undefined {
  // GLTFLoader turns a mesh with several materials into a group of meshes.
  const meshes = 'isMesh' in node ? [node] : node.children;
  if (meshes.length === 0 || !meshes.every(followsBones)) return undefined;
  const bonePaths = meshes.flatMap(({ skeleton }) => skeleton.bones).map(pathToRoot);
  if (bonePaths.length === 0 || bonePaths.some((path) => path.includes(node))) return undefined;
  const commonParents = bonePaths[0]!.filter(
    (each) => each.name !== '' && bonePaths.every((path) => path.includes(each)),
  );
  const rig = commonParents.find((each) => !('isBone' in each)) ?? commonParents.at(-1);
  const fix = rig ? `Key "${rig.name}" instead, which holds them.` : 'Put them under a named object, and key that.';
  return `a skinned mesh is placed by its bones. ${fix}`;
}

function followsBones(node: Object3D): node is SkinnedMesh {
  const { isSkinnedMesh, bindMode, skeleton } = node as Partial<SkinnedMesh>;
  return isSkinnedMesh === true && bindMode === 'attached' && skeleton !== undefined;
}
