/** Code and files that the build embeds as text. `.ci/embedded-code.js` says what each one is made from. */
declare module 'virtual:*' {
  const text: string;
  export default text;
}

/** `viewer/headless-scene.ts`, bundled together with three.js. */
declare module 'virtual:headless-scene' {
  export const loadHeadlessModel: typeof import('../viewer/headless-scene.js').loadHeadlessModel;
  export const createHeadlessStage: typeof import('../viewer/headless-scene.js').createHeadlessStage;
}
