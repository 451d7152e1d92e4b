declare module 'virtual:worker-code' {
  /** `worker/main.ts` and its imports as one script, which the build puts here. */
  const code: string;
  export default code;
}
