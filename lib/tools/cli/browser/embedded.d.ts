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

/** `viewer/outline.ts` as one module that holds three.js. */
declare module 'virtual:outline' {
  export const loadOutline: typeof import('../../viewer/outline.js').loadOutline;
  export const stageOutlines: typeof import('../../viewer/outline.js').stageOutlines;
}

declare module 'virtual:decoder-files' {
  /** JSON: each of three.js's decoder files in base64, by its path under `examples/jsm/libs`. */
  const files: string;
  export default files;
}
