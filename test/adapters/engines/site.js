import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { servePage } from '../../support/page-server.js';
import { wavBytes } from '../../support/render.js';
import { timeSignal } from './time-signal.js';

const RECIPE = join(import.meta.dirname, 'howler-recipe.ts');

/** The page gets the Howler recipe straight from the manual, so what is tested is what people copy. */
const recipeFromManual = {
  name: 'recipe-from-manual',
  enforce: 'pre',
  resolveId: (id) => (id === 'virtual:howler-recipe' ? RECIPE : undefined),
  load(id) {
    if (id !== RECIPE) return undefined;
    const manual = readFileSync(join(import.meta.dirname, '../../../docs/engines.md'), 'utf8');
    return [...manual.matchAll(/^```ts\n([^]*?)^```/gm)].find(([, code]) => code.includes("from 'howler'"))[1];
  },
};

/**
 * Serves the test page and `/time.wav`. Its query may set `seconds`; `from`, the second of the file from which the
 * bytes are withheld until `/release` is fetched with the same `id`; and `whole`, for a server that knows nothing of
 * range requests.
 */
export function openSite() {
  const files = new Map();
  const releases = new EventEmitter();
  const released = new Set();
  const queryOf = (request) => new URL(request.url, 'http://127.0.0.1').searchParams;

  function sendWav(request, response) {
    const query = queryOf(request);
    const seconds = Number(query.get('seconds') ?? 30);
    if (!files.has(seconds)) files.set(seconds, wavBytes(timeSignal(seconds)));
    const bytes = files.get(seconds);
    const range = query.has('whole') ? null : /bytes=(\d+)-/.exec(request.headers.range ?? '');
    const first = Number(range?.[1] ?? 0);
    response.writeHead(range ? 206 : 200, {
      'Content-Type': 'audio/wav',
      'Content-Length': bytes.length - first,
      'Cache-Control': 'no-store',
      ...(range && { 'Content-Range': `bytes ${first}-${bytes.length - 1}/${bytes.length}`, 'Accept-Ranges': 'bytes' }),
    });
    if (released.has(query.get('id')) || !query.has('from')) return response.end(bytes.subarray(first));
    const cut = Math.max(first, query.get('from') * 96000);
    response.write(bytes.subarray(first, cut));
    releases.once(query.get('id'), () => response.end(bytes.subarray(cut)));
  }

  const routes = {
    '/time.wav': sendWav,
    '/garbage.wav': (_, response) =>
      response.writeHead(200, { 'Content-Type': 'audio/wav' }).end('These bytes are not sound. '.repeat(100)),
    '/release': (request, response) => {
      const id = queryOf(request).get('id');
      released.add(id);
      releases.emit(id);
      response.end();
    },
  };
  return servePage(join(import.meta.dirname, 'page.js'), { routes, plugins: [recipeFromManual] });
}
