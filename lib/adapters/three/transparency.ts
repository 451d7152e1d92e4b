import { type Material, NormalBlending } from 'three';

/** The materials that are `transparent` only because a play has faded them. A material that is left faded stays listed. */
const faded = /* @__PURE__ */ new WeakSet<Material>();

/**
 * Makes a keyed opacity show. Three.js ignores the opacity of a material that is not `transparent`, so that flag is on
 * while the opacity is under 1. At 1 the material is opaque again, and is sorted and drawn as the game made it.
 */
export class Transparency {
  readonly #materials: Material[] = [];
  readonly #wasFaded: boolean[] = [];

  /** `excluded` has the materials whose `transparent` a track writes, so that this class must leave the flag alone. */
  constructor(private readonly excluded: ReadonlySet<Material>) {}

  /** Records that a track writes the material's `opacity`. */
  add(material: Material): void {
    if (this.#materials.includes(material)) return;
    this.#materials.push(material);
    this.#wasFaded.push(faded.has(material));
  }

  update(): void {
    const materials = this.#materials;
    for (let i = 0; i < materials.length; i++) this.#setFaded(materials[i]!, materials[i]!.opacity < 1);
  }

  revert(): void {
    this.#materials.forEach((material, index) => this.#setFaded(material, this.#wasFaded[index]!));
  }

  #setFaded(material: Material, isFaded: boolean): void {
    if (this.excluded.has(material)) return;
    if (isFaded ? showsOpacity(material) : !faded.delete(material)) return;
    if (isFaded) faded.add(material);
    material.transparent = isFaded;
    // The flag is compiled into the shader.
    material.needsUpdate = true;
  }
}

function showsOpacity({ transparent, alphaHash, alphaToCoverage, blending }: Material): boolean {
  return transparent || alphaHash || alphaToCoverage || blending !== NormalBlending;
}
