import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

/**
 * What the browser tests fetch. `/corpus/` is the folder that TWOPOP_CORPUS names, and `/corpus/index.json` lists it.
 * `/faulty/missing.wav` is a 404, and `/faulty/garbage.wav` is no audio.
 */
export function testFiles() {
  const corpus = process.env.TWOPOP_CORPUS;
  const files = corpus ? readdirSync(corpus, { recursive: true }).map((file) => file.replaceAll(sep, '/')) : [];
  return {
    name: 'test-files',
    configureServer({ middlewares }) {
      middlewares.use('/corpus', (request, response) => {
        const file = decodeURIComponent(request.url.slice(1));
        if (file === 'index.json') response.end(JSON.stringify(files));
        else if (files.includes(file)) response.end(readFileSync(join(corpus, file)));
        else response.writeHead(404).end();
      });
      middlewares.use('/faulty', (request, response) => {
        if (request.url === '/garbage.wav') response.end('These bytes are not sound. '.repeat(100));
        else response.writeHead(404).end();
      });
    },
  };
}
