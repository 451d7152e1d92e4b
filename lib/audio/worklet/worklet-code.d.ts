declare module 'virtual:worklet-code' {
  /** `main.ts` and its imports, bundled into one script by the build. */
  const code: string;
  export default code;
}
