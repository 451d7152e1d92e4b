// What `loadTimeline` imports lazily. It exports less than index.ts, so that a game downloads only the compiler.
export { compileValid } from './compile.js';
export { filesToMeasure } from './files-to-measure.js';
export { parseDocument } from './json/parse-document.js';
export { gatherShots } from './shots/gather-shots.js';
export { loadShots } from './shots/load-shots.js';
export { validateDocument } from './validate.js';
