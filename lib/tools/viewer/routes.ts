/** Addresses that the command's servers and its pages agree on. */

/** The folder of three.js's package. */
export const THREE_FOLDER = '/.twopop/three/';
/** The folder that holds three.js's decoders. */
export const THREE_LIBS = `${THREE_FOLDER}examples/jsm/libs/`;
/** A worker of the studio that runs the `blob:` script in its query, under a policy that allows `eval`. */
export const TRANSCODER_WORKER = '/.twopop/transcoder-worker.js';
