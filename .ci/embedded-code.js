// A user's bundler would compile neither the worklet, the worker nor the SIMD kernel, so the package carries them as text.
// So it does the scripts that the command serves to a browser.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const path = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));
const KERNEL = path('lib/dsp/simd-kernel.as.ts');
const KERNEL_OPTIONS = { optimizeLevel: 3, runtime: 'stub', enable: ['simd'], noAssert: true };

/** A source file and all that it imports, as one chunk. */
export async function bundle(entry, format, external) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [embeddedCode()],
    build: {
      write: false,
      target: 'es2022',
      lib: { entry: path(entry), formats: [format], name: 'twopop' },
      rolldownOptions: { external, output: { codeSplitting: false } },
    },
  });
  return output[0];
}

/** One script with no `import` or `export`. */
export const bundleWorklet = () => bundle('lib/audio/worklet.ts', 'iife');

const MEDIABUNNY_NOTICE = `/*! Contains Mediabunny, copyright Vanilagy and contributors, unmodified and under the Mozilla Public License 2.0
 * (https://mozilla.org/MPL/2.0/). Its source is at https://github.com/Vanilagy/mediabunny. */
`;

/** The same for the decoding worker. */
export async function bundleWorker() {
  const { code, moduleIds } = await bundle('lib/audio/worker.ts', 'iife');
  return { code: MEDIABUNNY_NOTICE + code, moduleIds };
}

/** The page on which the command plays a document. */
async function bundleViewer() {
  const { code, moduleIds } = await bundle('lib/viewer/main.ts', 'iife');
  return { code: MEDIABUNNY_NOTICE + code, moduleIds };
}

const STUDIO_NOTICE = `/*! Contains three.js (copyright its authors), Preact and its signals (Jason Miller and the Preact team), Valibot (Fabian
 * Hiller), jsonc-parser (Microsoft), Papa Parse (Matthew Holt), chardet (Dmitry Shirokov), leven (Sindre Sorhus) and
 * wasm-audio-decoders (Ethan Halsall) under the MIT licence; entities (Felix Boehm) under the BSD 2-Clause licence; and
 * RxJS and idb-keyval (Jake Archibald) under the Apache License 2.0. */
`;

/** The page of the command's editor. */
async function bundleStudio() {
  const { code, moduleIds } = await bundle('lib/studio/page/main.tsx', 'iife');
  return { code: MEDIABUNNY_NOTICE + STUDIO_NOTICE + code, moduleIds };
}

/** The compiler takes seconds to start, so its result is kept for as long as its input is the same. */
async function compileKernel() {
  const source = readFileSync(KERNEL, 'utf8');
  const hash = createHash('sha256')
    .update(source + JSON.stringify(KERNEL_OPTIONS))
    .digest('hex');
  const cached = path(`node_modules/.cache/kernel-${hash}.wasm`);
  if (existsSync(cached)) return readFileSync(cached);
  const { compileString } = await import('assemblyscript/asc');
  const { error, stderr, binary } = await compileString(source, KERNEL_OPTIONS);
  if (error) throw new Error(`${KERNEL} did not compile:\n${stderr}`);
  mkdirSync(path('node_modules/.cache'), { recursive: true });
  writeFileSync(cached, binary);
  return Buffer.from(binary);
}

function asText({ code, moduleIds }) {
  return { text: code, files: [KERNEL, ...moduleIds.filter((file) => !/^\0|node_modules/.test(file))] };
}

const MODULES = {
  'virtual:worklet-code': async () => asText(await bundleWorklet()),
  'virtual:worker-code': async () => asText(await bundleWorker()),
  'virtual:viewer-code': async () => asText(await bundleViewer()),
  'virtual:studio-code': async () => asText(await bundleStudio()),
  'virtual:scene-code': async () => asText(await bundle('lib/viewer/scene.ts', 'es', /^three/)),
  'virtual:kernel-bytes': async () => ({ text: (await compileKernel()).toString('latin1'), files: [KERNEL] }),
};

/** A Vite plug-in that serves them as modules whose default export is a string. */
export function embeddedCode() {
  return {
    name: 'embedded-code',
    resolveId: (id) => (Object.hasOwn(MODULES, id) ? `\0${id}` : undefined),
    async load(id) {
      if (!id.startsWith('\0') || !Object.hasOwn(MODULES, id.slice(1))) return undefined;
      const { text, files } = await MODULES[id.slice(1)]();
      for (const file of files) this.addWatchFile(file);
      // Escaped to ASCII, so that it survives a server that names the wrong encoding.
      const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
      return `export default ${JSON.stringify(text).replace(/[^ -~]/g, escape)};`;
    },
  };
}
