/** Plays `KHR_animation_pointer`, by which a clip animates lenses, lights and materials. three.js's loader ignores it. */
import { type KeyframeTrack, MathUtils, type Mesh, type Object3D } from 'three';
import type { GLTF, GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { WarnOfModel } from './protocol.js';
import { nameInTracks } from './track-names.js';

const ANIMATION_POINTER = 'KHR_animation_pointer';
const LIGHTS = 'KHR_lights_punctual';

/** One property of three.js that a glTF property sets. */
interface Output {
  readonly property: string;
  /**
   * A multiplier that converts the unit. There is no offset to add, because it would corrupt the tangents that cubic
   * keys store among their values.
   */
  readonly factor?: number;
  /** The start and the end of the components that the property takes from each value. By default, it takes all. */
  readonly slice?: readonly [number, number];
}

type Kind = 'cameras' | 'lights' | 'materials';
type Outputs = string | readonly Output[];

const BASE_TEXTURE = 'pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform';
const OUTPUTS: Readonly<Record<Kind, Readonly<Record<string, Outputs>>>> = {
  cameras: {
    'perspective/yfov': [{ property: 'fov', factor: MathUtils.RAD2DEG }],
    // The size of the picture decides the aspect ratio, so the next two are ignored.
    'perspective/aspectRatio': [],
    'orthographic/xmag': [],
    'orthographic/ymag': [{ property: 'top' }, { property: 'bottom', factor: -1 }],
    'perspective/znear': 'near',
    'perspective/zfar': 'far',
    'orthographic/znear': 'near',
    'orthographic/zfar': 'far',
  },
  lights: { color: 'color', intensity: 'intensity', range: 'distance', 'spot/outerConeAngle': 'angle' },
  materials: {
    'pbrMetallicRoughness/baseColorFactor': [
      { property: 'material.color', slice: [0, 3] },
      { property: 'material.opacity', slice: [3, 4] },
    ],
    'pbrMetallicRoughness/metallicFactor': 'material.metalness',
    'pbrMetallicRoughness/roughnessFactor': 'material.roughness',
    [`${BASE_TEXTURE}/offset`]: 'map.offset',
    [`${BASE_TEXTURE}/scale`]: 'map.repeat',
    [`${BASE_TEXTURE}/rotation`]: 'map.rotation',
    alphaCutoff: 'material.alphaTest',
    emissiveFactor: 'material.emissive',
    'occlusionTexture/strength': 'material.aoMapIntensity',
    'extensions/KHR_materials_emissive_strength/emissiveStrength': 'material.emissiveIntensity',
    'extensions/KHR_materials_ior/ior': 'material.ior',
    'extensions/KHR_materials_transmission/transmissionFactor': 'material.transmission',
  },
};
/** The number of components in a value that is sliced. Only the RGBA base colour is ever sliced. */
const SLICED_WIDTH = 4;

interface Channel {
  target: { node?: number; path: string; extensions?: { [ANIMATION_POINTER]?: { pointer?: string } } };
}

interface Json {
  nodes?: { name?: string; camera?: number; extensions?: { [LIGHTS]?: { light: number } } }[];
  animations?: { channels: Channel[] }[];
}

interface Pointer {
  readonly kind: Kind;
  readonly index: number;
  readonly outputs: readonly Output[];
}

/**
 * The loader plug-in for the extension. three.js's loader makes tracks only for nodes, so each animated property is
 * first disguised as the translation of a placeholder node. The loader makes a track for that, with the right
 * interpolation, and the plug-in then renames the track to the real property.
 */
export function animationPointer(parser: GLTFParser, warn: WarnOfModel): GLTFLoaderPlugin {
  const json = parser.json as Json;
  const pointersByTrack = new Map<string, Pointer>();

  const redirect = (channel: Channel, text: string): void => {
    const [, node, path] = /^\/nodes\/(\d+)\/(translation|rotation|scale|weights)$/.exec(text) ?? [];
    const pointer = parsePointer(text);
    if (path !== undefined) channel.target = { node: Number(node), path };
    else if (!pointer) warn(`The animation of "${text}" (${ANIMATION_POINTER}) is not played.`, ANIMATION_POINTER);
    else {
      const name = `twopop-pointer-${pointersByTrack.size}`;
      pointersByTrack.set(`${name}.position`, pointer);
      channel.target = { node: (json.nodes ??= []).push({ name }) - 1, path: 'translation' };
    }
  };

  const objectsOf = async ({ kind, index }: Pointer, scene: Object3D): Promise<Object3D[]> => {
    if (kind === 'materials') return meshesWith(index, scene, parser);
    const holders = json.nodes!.flatMap(({ camera, extensions }, node) =>
      (kind === 'cameras' ? camera : extensions?.[LIGHTS]?.light) === index ? node : [],
    );
    const nodes = await Promise.all(holders.map((node) => parser.getDependency('node', node) as Promise<Object3D>));
    return nodes.flatMap((node) => node.getObjectByProperty(kind === 'cameras' ? 'isCamera' : 'isLight', true) ?? []);
  };

  const realTracks = async (track: KeyframeTrack, scene: Object3D): Promise<KeyframeTrack[]> => {
    const pointer = pointersByTrack.get(track.name);
    if (!pointer) return [track];
    return (await objectsOf(pointer, scene)).flatMap((object) =>
      pointer.outputs.map((output) => convert(track, nameInTracks(object, scene), output)),
    );
  };

  return {
    name: ANIMATION_POINTER,
    beforeRoot() {
      for (const channel of (json.animations ?? []).flatMap(({ channels }) => channels)) {
        const text = channel.target.extensions?.[ANIMATION_POINTER]?.pointer;
        if (text !== undefined) redirect(channel, text);
      }
      return null;
    },
    async afterRoot({ scene, animations }: GLTF) {
      if (pointersByTrack.size === 0) return;
      for (const clip of animations)
        clip.tracks = (await Promise.all(clip.tracks.map((track) => realTracks(track, scene)))).flat();
    },
  };
}

function parsePointer(text: string): Pointer | undefined {
  const [, kind, index, path = ''] =
    /^\/(cameras|materials|lights)\/(\d+)\/(.+)$/.exec(text.replace(`/extensions/${LIGHTS}`, '')) ?? [];
  if (kind === undefined || !Object.hasOwn(OUTPUTS[kind as Kind], path)) return undefined;
  const found = OUTPUTS[kind as Kind][path]!;
  const outputs = typeof found === 'string' ? [{ property: found }] : found;
  return { kind: kind as Kind, index: Number(index), outputs };
}

/** One mesh for each copy that the loader has made of a material. */
function meshesWith(index: number, scene: Object3D, parser: GLTFParser): Object3D[] {
  const meshes = new Map<object, Object3D>();
  scene.traverse((object) => {
    for (const material of [(object as Partial<Mesh>).material ?? []].flat())
      if (parser.associations.get(material)?.materials === index && !meshes.has(material)) meshes.set(material, object);
  });
  return [...meshes.values()];
}

function convert(track: KeyframeTrack, node: string, { property, factor = 1, slice }: Output): KeyframeTrack {
  const isTaken = (_: number, at: number): boolean =>
    !slice || (at % SLICED_WIDTH >= slice[0] && at % SLICED_WIDTH < slice[1]);
  const values = track.values.filter(isTaken).map((value) => value * factor);
  return Object.assign(track.clone(), { name: `${node}.${property}`, values });
}
