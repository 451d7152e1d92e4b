import { fileURLToPath } from 'node:url';
import { embeddedCode } from './embedded-code.js';

const lib = (path) => fileURLToPath(new URL(`../lib/${path}`, import.meta.url));

/** The package's entries, by the name of their file under dist/. */
export const entries = {
  index: lib('index.ts'),
  'audio/index': lib('audio/public.ts'),
  'three/index': lib('adapters/three/index.ts'),
  'tone/index': lib('adapters/tone/index.ts'),
  'subtitles/index': lib('adapters/subtitles/index.ts'),
  'formats/index': lib('formats/public.ts'),
  'qa/index': lib('tools/qa/index.ts'),
  'studio/index': lib('tools/studio/index.ts'),
  'vite/index': lib('tools/cli/vite.ts'),
};

/** Vite settings under which the package's own names resolve to its source, for the demos and the tests. */
export function sourceConfig() {
  const alias = Object.entries(entries).map(([name, replacement]) => ({
    find: new RegExp(`^${`twopop/${name}`.replace('/index', '')}$`),
    replacement,
  }));
  return { plugins: [embeddedCode()], resolve: { alias } };
}
