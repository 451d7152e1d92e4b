/**
 * Small glTF models for tests. In `models/`, draco.glb and meshopt.glb hold a red `Crate` whose clip `Slide` moves it
 * from x = -2 to x = 2 in a second, and the KTX2 files are 16 by 16 pixels of red.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BoxGeometry } from 'three';

export const fixture = (name) => readFileSync(join(import.meta.dirname, 'models', name));

const UNLIT = 'KHR_materials_unlit';
export const LIGHTS = 'KHR_lights_punctual';
export const unlit = (colour, name) => ({
  name,
  pbrMetallicRoughness: { baseColorFactor: [...colour, 1] },
  extensions: { [UNLIT]: {} },
});
export const RED = [0.9, 0.02, 0.02];
export const BLUE = [0.02, 0.02, 0.9];

/**
 * Mesh n is a box of 1 m in material n, with a morph target `open`, and camera 0 has a lens of 60 degrees. Each clip is
 * `{ name, seconds, channels }`, and each channel `{ node, path, values }` or `{ pointer, values }` with two keys.
 */
export function model({ nodes, materials = [unlit(RED, 'Paint')], clips = [], extensionsUsed = [], ...rest }) {
  const [chunks, accessors, bufferViews] = [[], [], []];
  const accessor = (values, width, bounds) => {
    const bytes = Buffer.from(Float32Array.from(values).buffer);
    bufferViews.push({ buffer: 0, byteOffset: Buffer.concat(chunks).length, byteLength: bytes.length });
    chunks.push(bytes);
    const type = width === 1 ? 'SCALAR' : `VEC${width}`;
    const count = values.length / width;
    return accessors.push({ bufferView: bufferViews.length - 1, componentType: 5126, type, count, ...bounds }) - 1;
  };
  const { position, normal, uv } = new BoxGeometry().toNonIndexed().attributes;
  const POSITION = accessor(position.array, 3, { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] });
  const attributes = { POSITION, NORMAL: accessor(normal.array, 3), TEXCOORD_0: accessor(uv.array, 2) };
  const animations = clips.map(({ name, seconds, channels }) => ({
    name,
    samplers: channels.map(({ values, interpolation }) => ({
      input: accessor([0, seconds], 1, { min: [0], max: [seconds] }),
      output: accessor(values.flat(), [values[0]].flat().length),
      interpolation,
    })),
    channels: channels.map(({ node, path = 'translation', pointer }, sampler) => ({
      sampler,
      target: pointer ? { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } } : { node, path },
    })),
  }));
  const data = Buffer.concat(chunks);
  const children = nodes.flatMap((node) => node.children ?? []);
  return {
    asset: { version: '2.0' },
    extensionsUsed: [UNLIT, ...extensionsUsed],
    scenes: [{ nodes: [...nodes.keys()].filter((index) => !children.includes(index)) }],
    nodes,
    materials,
    meshes: materials.map((_, material) => ({
      primitives: [{ attributes, material, targets: [{ POSITION }] }],
      extras: { targetNames: ['open'] },
    })),
    ...(nodes.some(({ camera }) => camera === 0) && {
      cameras: [{ type: 'perspective', perspective: { yfov: Math.PI / 3, znear: 0.1, zfar: 100 } }],
    }),
    animations,
    accessors,
    bufferViews,
    buffers: [{ byteLength: data.length, uri: `data:application/octet-stream;base64,${data.toString('base64')}` }],
    ...rest,
  };
}

export const WIDE = { name: 'Wide', camera: 0, translation: [0, 0, 6] };
/** A channel that moves a node along x. */
export const slide = (node, from, to) => ({ node, values: [from, to].map((x) => [x, 0, 0]) });

/** An actor as Mixamo exports one: its bone and its clip have the same names as every other actor's. */
export const actor = (name, seconds, to, colour = RED) =>
  model({
    nodes: [
      { name, children: [1] },
      { name: 'mixamorig:Hips', mesh: 0 },
    ],
    materials: [unlit(colour)],
    clips: [{ name: 'mixamo.com', seconds, channels: [slide(1, 0, to)] }],
  });

/** A box that is white unless its KTX2 texture is decoded. */
export const textured = (uri) =>
  model({
    nodes: [{ name: 'Crate', mesh: 0 }, WIDE],
    materials: [{ ...unlit(RED), pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
    images: [{ uri }],
    extensionsUsed: ['KHR_texture_basisu'],
    extensionsRequired: ['KHR_texture_basisu'],
  });

/** An orange block of 2 m, lit from the side of the camera. */
export const lit = (light, fields) =>
  model({
    nodes: [
      { name: 'Block', mesh: 0, scale: [2, 2, 2], rotation: [0, Math.sin(0.3), 0, Math.cos(0.3)] },
      WIDE,
      { name: 'Lamp', translation: [0.5, 1, 6], extensions: { [LIGHTS]: { light: 0 } } },
    ],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0.8, 0.2, 0.1, 1], metallicFactor: 0 } }],
    extensionsUsed: [LIGHTS],
    extensions: { [LIGHTS]: { lights: [light] } },
    ...fields,
  });
