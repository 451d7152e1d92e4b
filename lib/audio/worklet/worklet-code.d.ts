declare module 'virtual:worklet-code' {
  /** `worklet.ts` and its imports as one script, which the build puts here. */
  const code: string;
  export default code;
}
