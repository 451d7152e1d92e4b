import bytes from 'virtual:kernel-bytes';
import { FLOAT_BYTES, type Kernel, type KernelHeap, strideOf, withHeap } from './kernel.js';

/** TypeScript declares WebAssembly only together with the DOM, which this folder compiles without. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { readonly exports: Exports };
};

interface Exports extends Kernel {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): void };
  configure(size: number, stride: number, tables: number): void;
}

const PAGE_BYTES = 65536;
/** The kernel keeps three arrays of twiddle factors, one for unpacking, and two to work in. */
const OWN_COMPLEX_ARRAYS = 6;

let compiled: object | 'unavailable' | undefined;

/** The kernel in WebAssembly. Undefined if WebAssembly or its SIMD is missing, or if the page's policy forbids it. */
export function createSimdKernel(size: number, callerFloats: number): KernelHeap | undefined {
  let kernel: Exports;
  try {
    compiled ??= new WebAssembly.Module(Uint8Array.from(bytes, (character) => character.charCodeAt(0)));
    if (compiled === 'unavailable') return undefined;
    kernel = new WebAssembly.Instance(compiled).exports;
  } catch {
    compiled = 'unavailable';
    return undefined;
  }

  const stride = strideOf(size);
  const ownFloats = OWN_COMPLEX_ARRAYS * 2 * stride;
  kernel.memory.grow(Math.ceil(((ownFloats + callerFloats) * FLOAT_BYTES) / PAGE_BYTES));
  kernel.configure(size, stride * FLOAT_BYTES, 0);
  const floats = new Float32Array(kernel.memory.buffer);
  // The frequency of each table, in cycles per `size` samples: three of twiddle factors, then one for unpacking.
  [2, 4, 6, 1].forEach((turns, table) => {
    for (let k = 0; k < (turns === 1 ? size / 2 : size / 8); k++) {
      floats[2 * table * stride + k] = Math.cos((2 * Math.PI * turns * k) / size);
      floats[(2 * table + 1) * stride + k] = -Math.sin((2 * Math.PI * turns * k) / size);
    }
  });
  return withHeap(kernel, floats.subarray(ownFloats));
}
