declare module 'virtual:viewer-code' {
  /** `viewer/main.ts` and its imports as one module, which the build puts here. */
  const code: string;
  export default code;
}

declare module 'virtual:scene-code' {
  /** The same for `viewer/scene.ts`, which imports three.js. */
  const code: string;
  export default code;
}

/** The script of the page of `twopop studio`. */
declare module 'virtual:studio-code' {
  const code: string;
  export default code;
}
