/** The materials and textures that the set and the robots share. */
import {
  AdditiveBlending,
  type BufferGeometry,
  CanvasTexture,
  type ColorRepresentation,
  Group,
  type Material,
  Mesh,
  MeshPhongMaterial,
  type MeshPhongMaterialParameters,
  type Object3D,
  Sprite,
  SpriteMaterial,
  SRGBColorSpace,
  type Vector3Tuple,
} from 'three';

/** Sunset on the edges that face left, moonlight on the rest. It costs far less than two more lights would. */
const RIM_LIGHT = /* glsl */ `
  float rim = smoothstep(0.45, 1.0, 1.0 - saturate(dot(normal, normalize(vViewPosition))));
  vec3 rimColor = mix(vec3(1.0, 0.36, 0.22), vec3(0.25, 0.42, 1.0), smoothstep(-0.6, 0.6, normal.x));
  outgoingLight += rimColor * rim * (0.2 + diffuseColor.rgb * 0.6) * smoothstep(-0.9, 0.3, normal.y);
  #include <opaque_fragment>`;

/** Glossy paint with a rim light. */
export function enamel(color: ColorRepresentation, options: MeshPhongMaterialParameters = {}): MeshPhongMaterial {
  const material = new MeshPhongMaterial({ color, shininess: 45, specular: '#4a4440', ...options });
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace('#include <opaque_fragment>', RIM_LIGHT);
  };
  return material;
}

/** A square texture, drawn in coordinates that run from -1 to 1 with y downwards. */
export function drawTexture(pixels: number, draw: (pen: CanvasRenderingContext2D) => void): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width: pixels, height: pixels });
  const pen = canvas.getContext('2d')!;
  pen.setTransform(pixels / 2, 0, 0, pixels / 2, pixels / 2, pixels / 2);
  draw(pen);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

/** A bell from the side, about 0.7 wide, for `drawTexture`. */
export const BELL_OUTLINE = new Path2D(
  'M-.34 .24Q-.2 .1-.19-.1Q-.18-.29-.05-.31A.06 .06 0 1 1 .05-.31Q.18-.29 .19-.1Q.2 .1 .34 .24L.08 .25A.08 .08 0 0 1-.08 .25Z',
);

/** A soft spot. Drawn additively, it stands in for a bloom pass. */
export const GLOW = drawTexture(128, (pen) => {
  const fade = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
  for (let i = 0; i <= 16; i++) fade.addColorStop(i / 16, `rgb(255 255 255 / ${(1 - i / 16) ** 3})`);
  pen.fillStyle = fade;
  pen.fillRect(-1, -1, 2, 2);
});

/** Settings for anything that is light rather than matter. */
export const LUMINOUS = { blending: AdditiveBlending, transparent: true, depthWrite: false, fog: false } as const;

export function glow(color: ColorRepresentation, size: number, opacity = 1): Sprite {
  const sprite = new Sprite(new SpriteMaterial({ ...LUMINOUS, map: GLOW, color, opacity }));
  sprite.scale.setScalar(size);
  return sprite;
}

/** A piece with a smaller radius than this, in metres, has no shadow worth drawing. */
const SMALLEST_CASTER = 0.15;

/** Adds a solid piece, with shadows. */
export function part(parent: Object3D, shape: BufferGeometry, material: Material, at: Vector3Tuple = [0, 0, 0]): Mesh {
  const mesh = new Mesh(shape, material);
  mesh.position.set(...at);
  shape.computeBoundingSphere();
  mesh.castShadow = shape.boundingSphere!.radius > SMALLEST_CASTER;
  mesh.receiveShadow = true;
  parent.add(mesh);
  return mesh;
}

/** Adds a named pivot, for tracks and clips to move. */
export function joint(parent: Object3D, name: string, at: Vector3Tuple = [0, 0, 0]): Group {
  const group = new Group();
  group.name = name;
  group.position.set(...at);
  parent.add(group);
  return group;
}
