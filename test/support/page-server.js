import { createServer } from 'node:http';
import { build } from 'vite';
import { sourceConfig } from '../../.ci/source-config.js';

/**
 * Bundles a script as a game would, and serves a blank page that runs it. It imports the package's source or, with
 * `isBuilt`, what is in dist. Each of `routes` handles the requests under its path, and sees the rest of that.
 */
export async function servePage(entry, { routes = {}, plugins = [], onVisit, isBuilt = false } = {}) {
  const source = isBuilt ? { plugins: [] } : sourceConfig();
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    resolve: source.resolve,
    plugins: [...source.plugins, ...plugins],
    build: { write: false, minify: false, lib: { entry, formats: ['es'], fileName: () => 'page.js' } },
  });

  const server = createServer((request, response) => {
    const send = (type, body) => response.writeHead(200, { 'Content-Type': type }).end(body);
    const route = Object.keys(routes).find((path) => request.url.startsWith(path));
    const chunk = output.find(({ fileName }) => request.url === `/${fileName}`);
    if (route) routes[route](Object.assign(request, { url: request.url.slice(route.length) }), response);
    else if (chunk) send('text/javascript', chunk.code);
    else if (request.url.split('?')[0] === '/') {
      onVisit?.();
      send('text/html', '<!doctype html><script type="module" src="/page.js"></script>');
    } else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => new Promise((resolve) => (server.close(resolve), server.closeAllConnections())),
  };
}
