import { Color, type ColorRepresentation, type BufferGeometry, Mesh, ShaderMaterial, Vector4 } from 'three';

const VERTEX = /* glsl */ `
  uniform float halfWidth;
  varying vec2 place;
  void main() {
    place = position.xy / halfWidth;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

/** Eyes and mouth are signed distances, so they stay sharp in a close-up and can take any shape in between two. */
const FRAGMENT = /* glsl */ `
  uniform vec3 tint;
  uniform vec4 eyes;  // half width, half height, corner radius, blink
  uniform vec4 lids;  // droop, slant, cheek, skew
  uniform vec4 mouth; // half width, opening, smile, gaze
  varying vec2 place;

  float box(vec2 p, vec2 size, float radius) {
    radius = min(radius, min(size.x, size.y));
    vec2 q = abs(p) - size + radius;
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - radius;
  }

  void main() {
    vec2 p = place - vec2(mouth.w, 0.0);
    vec2 e = vec2(abs(p.x) - 0.42, p.y - 0.16);
    float eye = box(e, vec2(eyes.x, eyes.y * (1.0 - 0.92 * eyes.w)), eyes.z);
    eye = max(eye, e.y - eyes.y * (1.0 - 2.0 * (lids.x + lids.w * sign(p.x))) - lids.y * e.x);
    eye = max(eye, 0.3 - length(e + vec2(0.0, 0.3 + eyes.y * (1.2 - 1.4 * lids.z))));

    vec2 m = p + vec2(0.0, 0.33);
    m.y -= mouth.z * m.x * m.x * 2.2;
    float lips = box(m, vec2(mouth.x * (1.0 - 0.12 * mouth.y), 0.025 + 0.135 * mouth.y), 0.14);

    float edge = min(eye, lips);
    float lit = 1.0 - smoothstep(-1.0, 1.0, edge / fwidth(place.x));
    vec3 glass = vec3(0.004, 0.005, 0.014) + vec3(0.012, 0.012, 0.03) * smoothstep(0.2, 0.9, place.y - 0.4 * place.x);
    vec3 core = mix(tint, vec3(1.0), 0.3 * smoothstep(0.0, -0.14, edge));
    gl_FragColor = vec4(mix(glass + tint * 0.22 * exp(-16.0 * max(edge, 0.0)), core, lit), 1.0);
    #include <colorspace_fragment>
  }`;

/** What clips can key on a face. */
export const NEUTRAL_FACE = {
  /** A factor on the size of the eyes. */
  wide: 1,
  /** How far the upper lids are down, from 0 to 1. */
  droop: 0,
  /** Positive is angry, and negative is worried. */
  slant: 0,
  /** How far the lower lids are up, from 0 to 1. */
  cheek: 0,
  /** Lowers one lid and raises the other. */
  skew: 0,
  /** From -1, a frown, to 1. */
  smile: 0,
  /** Sideways, in half widths of the screen. */
  gaze: 0,
};

export interface FaceDesign {
  /** The screen, facing +z and centred on x and y. */
  readonly shape: BufferGeometry;
  readonly halfWidth: number;
  readonly tint: ColorRepresentation;
  /** In half widths of the screen, as is `mouthWidth`. */
  readonly eye: readonly [halfWidth: number, halfHeight: number, radius: number];
  readonly mouthWidth: number;
}

/** A robot's screen. Clips key its expression. The game sets `blink`, and speech `jaw` and `pucker`, from 0 to 1. */
export type Face = Mesh & typeof NEUTRAL_FACE & { tint: Color; blink: number; jaw: number; pucker: number };

export function createFace({ shape, halfWidth, tint, eye, mouthWidth }: FaceDesign): Face {
  const uniforms = {
    halfWidth: { value: halfWidth },
    tint: { value: new Color(tint) },
    eyes: { value: new Vector4() },
    lids: { value: new Vector4() },
    mouth: { value: new Vector4() },
  };
  const material = new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT });
  const controls = { ...NEUTRAL_FACE, name: 'Face', tint: uniforms.tint.value, blink: 0, jaw: 0, pucker: 0 };
  const face = Object.assign(new Mesh(shape, material), controls);
  face.onBeforeRender = () => {
    uniforms.eyes.value.set(eye[0] * face.wide, eye[1] * face.wide, eye[2] * face.wide, face.blink);
    uniforms.lids.value.set(face.droop, face.slant, face.cheek, face.skew);
    uniforms.mouth.value.set(mouthWidth * (1 - 0.45 * face.pucker), face.jaw, face.smile, face.gaze);
  };
  return face;
}
