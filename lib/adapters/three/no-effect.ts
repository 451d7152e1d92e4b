import type { Object3D, SkinnedMesh } from 'three';
import type { PropertyPath } from '../../index.js';
import { lineage } from './frozen-matrices.js';
import { TRANSFORM_PROPERTIES } from './scene-refresh.js';

/** Why three.js would draw the same picture whatever a property holds, and what to key instead; or undefined. */
export function explainNoEffect([owner, steps]: PropertyPath): string | undefined {
  if ('isObject3D' in owner && TRANSFORM_PROPERTIES.includes(steps[0]!)) return explainSkin(owner as Object3D);
  const material: unknown = steps[0] === 'material' ? Reflect.get(owner, 'material') : owner;
  const isShader = material instanceof Object && 'isShaderMaterial' in material && Object.hasOwn(material, 'opacity');
  if (isShader && steps.at(-1) === 'opacity' && steps.length === (material === owner ? 1 : 2))
    return 'a ShaderMaterial does not read its "opacity". Key one of its "uniforms" instead.';
  return undefined;
}

/** The vertices of a skinned mesh follow its bones alone, so moving a node that holds none of the bones moves nothing. */
function explainSkin(node: Object3D): string | undefined {
  // GLTFLoader turns a mesh with several materials into a group of meshes.
  const meshes = 'isMesh' in node ? [node] : node.children;
  if (meshes.length === 0 || !meshes.every(followsBones)) return undefined;
  const lines = meshes.flatMap(({ skeleton }) => skeleton.bones).map(lineage);
  if (lines.length === 0 || lines.some((line) => line.includes(node))) return undefined;
  const holders = lines[0]!.filter((each) => each.name !== '' && lines.every((line) => line.includes(each)));
  const mover = holders.find((each) => !('isBone' in each)) ?? holders.at(-1);
  const fix = mover ? `Key "${mover.name}" instead, which holds them.` : 'Put them under a named object, and key that.';
  return `a skinned mesh is placed by its bones. ${fix}`;
}

function followsBones(node: Object3D): node is SkinnedMesh {
  const { isSkinnedMesh, bindMode, skeleton } = node as Partial<SkinnedMesh>;
  return isSkinnedMesh === true && bindMode === 'attached' && skeleton !== undefined;
}
