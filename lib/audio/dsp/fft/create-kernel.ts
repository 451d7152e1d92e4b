import type { KernelHeap } from './kernel.js';
import { createPlainKernel } from './plain-kernel.js';
import { createSimdKernel } from './simd-kernel.js';

/** The fastest kernel that may run here, with room for the caller to allocate `floats` floats. */
export function createKernel(size: number, floats: number): KernelHeap {
  return createSimdKernel(size, floats) ?? createPlainKernel(size, floats);
}
