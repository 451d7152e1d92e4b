declare module 'virtual:kernel-bytes' {
  /** `simd-kernel.as.ts` compiled to WebAssembly by the build, with one character for each byte. */
  const bytes: string;
  export default bytes;
}
