import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { build } from 'vite';
import { sourceConfig } from '../../.ci/source-config.js';
import { wavBytes } from '../support/render.js';
import { timeSignal } from './time-signal.js';

const RECIPE = join(import.meta.dirname, 'howler-recipe.ts');

/** The page gets the Howler recipe straight from the manual, so what is tested is what people copy. */
const recipeFromManual = {
  name: 'recipe-from-manual',
  enforce: 'pre',
  resolveId: (id) => (id === 'virtual:howler-recipe' ? RECIPE : undefined),
  load(id) {
    if (id !== RECIPE) return undefined;
    const manual = readFileSync(join(import.meta.dirname, '../../docs/engines.md'), 'utf8');
    return [...manual.matchAll(/^```ts\n([^]*?)^```/gm)].find(([, code]) => code.includes("from 'howler'"))[1];
  },
};

async function bundlePage() {
  const { plugins, resolve } = sourceConfig();
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    resolve,
    plugins: [...plugins, recipeFromManual],
    build: { write: false, minify: false, lib: { entry: join(import.meta.dirname, 'page.js'), formats: ['es'] } },
  });
  return output[0].code;
}

/**
 * Serves the test page and `/time.wav`. Its query may set `seconds`; `from`, the second of the file from which the
 * bytes are withheld until `/release` is fetched; and `whole`, for a server that knows nothing of range requests.
 */
export async function openSite() {
  const script = await bundlePage();
  let gate = [];

  function sendWav(request, response, query) {
    const bytes = wavBytes(timeSignal(Number(query.get('seconds') ?? 30)));
    const range = query.has('whole') ? null : /bytes=(\d+)-/.exec(request.headers.range ?? '');
    const first = Number(range?.[1] ?? 0);
    response.writeHead(range ? 206 : 200, {
      'Content-Type': 'audio/wav',
      'Content-Length': bytes.length - first,
      'Cache-Control': 'no-store',
      ...(range && { 'Content-Range': `bytes ${first}-${bytes.length - 1}/${bytes.length}`, 'Accept-Ranges': 'bytes' }),
    });
    if (!gate || !query.has('from')) return response.end(bytes.subarray(first));
    const cut = Math.max(first, query.get('from') * 96000);
    response.write(bytes.subarray(first, cut));
    gate.push(() => response.end(bytes.subarray(cut)));
  }

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const send = (type, body) => response.writeHead(200, { 'Content-Type': type }).end(body);
    if (pathname === '/') {
      gate = [];
      send('text/html', '<!doctype html><script type="module" src="/page.js"></script>');
    } else if (pathname === '/page.js') send('text/javascript', script);
    else if (pathname === '/time.wav') sendWav(request, response, searchParams);
    else if (pathname === '/garbage.wav') send('audio/wav', 'These bytes are not sound. '.repeat(100));
    else if (pathname === '/release') {
      gate?.forEach((finish) => finish());
      gate = undefined;
      response.end();
    } else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => new Promise((resolve) => (server.close(resolve), server.closeAllConnections())),
  };
}
