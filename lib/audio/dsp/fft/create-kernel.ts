import type { KernelHeap } from './kernel.js';
import { createPlainKernel } from './plain-kernel.js';
import { createSimdKernel } from './simd-kernel.js';

/** The fastest kernel that may run here, with `bytes` of heap for its caller. */
export function createKernel(size: number, bytes: number): KernelHeap {
  return createSimdKernel(size, bytes) ?? createPlainKernel(size, bytes);
}
