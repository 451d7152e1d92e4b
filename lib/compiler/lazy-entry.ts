// What `loadTimeline` imports lazily. It is less than the index, so that a game downloads only the compiler itself.
export { compileValid } from './compile.js';
export { filesToMeasure } from './files-to-measure.js';
export { parseDocument } from './json/parse-document.js';
export { validateDocument } from './validate.js';
