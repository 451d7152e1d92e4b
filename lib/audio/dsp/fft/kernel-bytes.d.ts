declare module 'virtual:kernel-bytes' {
  /** `simd-kernel.as.ts` as a WebAssembly module, one character for each byte, which the build puts here. */
  const bytes: string;
  export default bytes;
}
