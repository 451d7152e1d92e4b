import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const MODULE = 'virtual:worklet-code';
const ENTRY = fileURLToPath(new URL('../lib/audio/worklet.ts', import.meta.url));

/** The worklet and all that it imports, as one script with no `import` or `export`. */
export async function bundleWorklet() {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    build: { write: false, target: 'es2022', lib: { entry: ENTRY, formats: ['iife'], name: 'twopop' } },
  });
  return output[0];
}

/** Serves the bundled worklet as a string. A user's bundler would not compile it, so the package carries it as text. */
export function workletPlugin() {
  return {
    name: 'worklet-code',
    resolveId: (id) => (id === MODULE ? '\0worklet-code' : undefined),
    async load(id) {
      if (id !== '\0worklet-code') return undefined;
      const { code, moduleIds } = await bundleWorklet();
      for (const file of moduleIds) if (!file.startsWith('\0')) this.addWatchFile(file);
      return `export default ${JSON.stringify(code)};`;
    },
  };
}
