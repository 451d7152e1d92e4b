// A user's bundler would compile neither the worklet, the worker nor the SIMD kernel, so the package carries them as text.
// So it does the scripts that the command serves to a browser.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { bannerOf } from './licences.js';

const path = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));
const KERNEL = path('lib/audio/dsp/fft/simd-kernel.as.ts');
const KERNEL_OPTIONS = { optimizeLevel: 3, runtime: 'stub', enable: ['simd'], noAssert: true };
const THREE_LIBS = path('node_modules/three/examples/jsm/libs');
const DECODER_FILES = [
  'draco/gltf/draco_wasm_wrapper.js',
  'draco/gltf/draco_decoder.wasm',
  'basis/basis_transcoder.js',
  'basis/basis_transcoder.wasm',
];

/** three.js's loaders name every variant of their decoders, and Vite would put them all into the script. */
const withoutDefaultDecoders = {
  name: 'without-default-decoders',
  enforce: 'pre',
  transform: {
    filter: { id: /(DRACO|KTX2)Loader\.js$/ },
    handler: (code) => code.replace(/new URL\( '\.\.\/libs\/[^']+', import\.meta\.url \)/g, "''"),
  },
};

/** A source file and all that it imports, as one chunk. */
export async function bundle(entry, format, external, cache) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [withoutDefaultDecoders, embeddedCode(cache)],
    build: {
      write: false,
      target: 'es2022',
      lib: { entry: path(entry), formats: [format], name: 'twopop' },
      rolldownOptions: { external, checks: { bundlerTimings: false }, output: { codeSplitting: false } },
    },
  });
  return output[0];
}

async function withBanner(bundling) {
  const { code, moduleIds } = await bundling;
  return { code: [bannerOf(moduleIds), code].filter(Boolean).join('\n'), moduleIds };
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

function decoderFiles() {
  const moduleIds = DECODER_FILES.map((name) => `${THREE_LIBS}/${name}`);
  const files = DECODER_FILES.map((name, index) => [name, readFileSync(moduleIds[index], 'base64')]);
  return { code: JSON.stringify(Object.fromEntries(files)), moduleIds };
}

const script = (entry) => (cache) => withBanner(bundle(entry, 'iife', undefined, cache));

const MODULES = {
  'virtual:worklet-code': script('lib/audio/worklet/main.ts'),
  'virtual:worker-code': script('lib/audio/streaming/worker/main.ts'),
  'virtual:viewer-code': script('lib/tools/viewer/viewer-page.ts'),
  'virtual:studio-code': script('lib/tools/studio/standalone/main.tsx'),
  'virtual:scene-code': (cache) => bundle('lib/tools/viewer/gltf-view.ts', 'es', /^three/, cache),
  'virtual:headless-scene': async (cache) => ({
    ...(await withBanner(bundle('lib/tools/viewer/headless-scene.ts', 'es', undefined, cache))),
    isModule: true,
  }),
  'virtual:decoder-files': decoderFiles,
  'virtual:kernel-bytes': async () => ({ code: (await compileKernel()).toString('latin1'), moduleIds: [] }),
};

/** The text of one, and the files that it was made of. A `cache`, which is a Map, is for sources that will not change. */
export function embedded(id, cache) {
  const made = cache?.get(id) ?? MODULES[id](cache);
  cache?.set(id, made);
  return made;
}

/** A Vite plug-in that serves them as modules whose default export is a string, or as themselves if they are `isModule`. */
export function embeddedCode(cache) {
  return {
    name: 'embedded-code',
    resolveId: (id) => (Object.hasOwn(MODULES, id) ? `\0${id}` : undefined),
    async load(id) {
      if (!id.startsWith('\0') || !Object.hasOwn(MODULES, id.slice(1))) return undefined;
      const { code: text, moduleIds, isModule } = await embedded(id.slice(1), cache);
      for (const file of [KERNEL, ...moduleIds]) if (!/^\0|node_modules/.test(file)) this.addWatchFile(file);
      if (isModule) return text;
      // Escaped to ASCII, so that it survives a server that names the wrong encoding.
      const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
      return `export default ${JSON.stringify(text).replace(/[^ -~]/g, escape)};`;
    },
  };
}
