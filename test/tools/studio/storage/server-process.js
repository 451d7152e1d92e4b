import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { onTestFinished } from 'vitest';
import { embeddedCode } from '../../../../.ci/embedded-code.js';
import manifest from '../../../../package.json' with { type: 'json' };

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
/** Inside the project, so that the program finds its dependencies. */
const FOLDER = pathOf('../../../../node_modules/.cache/twopop-studio-server/');

/** Builds the program that {@link studioProcess} runs. */
export function buildServer() {
  const packages = Object.keys(manifest.dependencies);
  const external = (id) => id.startsWith('node:') || packages.some((name) => `${id}/`.startsWith(`${name}/`));
  const lib = { entry: pathOf('./serve.js'), formats: ['es'] };
  const output = { entryFileNames: 'serve.mjs', chunkFileNames: '[hash].mjs' };
  return build({
    root: pathOf('../../../..'),
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [embeddedCode(new Map())],
    build: { target: 'es2022', lib, outDir: FOLDER, minify: false, rolldownOptions: { external, output } },
  });
}

/** The studio's server on a.json in a process of its own, which can be killed and started again on the same port. */
export async function studioProcess() {
  let child;
  const server = {
    url: undefined,
    isDown: () => child === undefined,
    async start() {
      const port = server.url ? new URL(server.url).port : '0';
      child = spawn(process.execPath, [`${FOLDER}serve.mjs`, port]);
      const failed = once(child, 'exit').then(() => ['']);
      const [printed] = await Promise.race([once(child.stdout, 'data'), failed]);
      server.url = String(printed).trim();
      if (!server.url) throw new Error(`The studio did not start: ${child.stderr.read()}`);
    },
    async kill() {
      const dying = child;
      child = undefined;
      if (dying?.kill('SIGKILL')) await once(dying, 'exit');
    },
  };
  onTestFinished(server.kill);
  await server.start();
  return server;
}
