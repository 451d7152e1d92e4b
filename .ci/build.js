// Writes dist/: the modules for bundlers and Node, the same for a page with no bundler, the types, and the licences.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { toJsonSchema } from '@valibot/to-json-schema';
import { build } from 'vite';
import manifest from '../package.json' with { type: 'json' };
import { bundle, embedded, embeddedCode } from './embedded-code.js';
import { bannerOf, LICENCES_FILE, licencesOf } from './licences.js';
import { entries } from './source-config.js';
import { writeTypes } from './write-types.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Each embedded script is bundled once, however many builds take it in. */
const scripts = new Map();

async function buildModules(entry, packages, settings, output) {
  const external = (id) => id.startsWith('node:') || packages.some((name) => id === name || id.startsWith(`${name}/`));
  const [result] = await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [embeddedCode(scripts)],
    build: {
      target: 'es2022',
      lib: { entry, formats: ['es'] },
      ...settings,
      rolldownOptions: {
        external,
        checks: { bundlerTimings: false },
        output: { chunkFileNames: ({ name }) => `shared/${name.replace('_virtual_', '')}.js`, ...output },
      },
    },
  });
  return result.output;
}

async function documentJsonSchema() {
  const { code } = await bundle('lib/compiler/schema.ts', 'es');
  const { documentSchema } = await import(`data:text/javascript;base64,${Buffer.from(code).toString('base64')}`);
  return toJsonSchema(documentSchema, { ignoreActions: ['finite'] });
}

const peers = Object.keys(manifest.peerDependencies);
await buildModules({ ...entries, cli: 'lib/tools/cli/main.ts' }, [...peers, ...Object.keys(manifest.dependencies)], {
  minify: false,
});

// RxJS and others are published in forms that a browser cannot import, so these hold all but the peers.
const inBrowsers = Object.entries(entries).filter(([name]) => name !== 'vite/index');
const standalone = await buildModules(
  Object.fromEntries(inBrowsers.map(([name, file]) => [name.replace('/index', ''), file])),
  peers,
  { outDir: 'dist/standalone' },
  { minify: true, postBanner: ({ moduleIds }) => bannerOf(moduleIds) },
);

for (const name of ['worklet', 'worker'])
  writeFileSync(`dist/${name}.js`, (await embedded(`virtual:${name}-code`, scripts)).code);
writeFileSync('dist/schema.json', JSON.stringify(await documentJsonSchema()));
const carried = [...standalone, ...(await Promise.all(scripts.values()))].flatMap(({ moduleIds = [] }) => moduleIds);
writeFileSync(`dist/${LICENCES_FILE}`, licencesOf(carried));
writeTypes(Object.values(entries));
