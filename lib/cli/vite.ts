/**
 * Lets the studio in a game save to the project's files, while Vite's development server runs.
 *
 * @module twopop/vite
 */
import { existsSync, mkdirSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { API } from '../studio/storage/protocol.js';
import { answer } from './studio/api.js';
import { Denial } from './studio/denial.js';
import { DocumentFile } from './studio/document-file.js';
import { Folder } from './studio/folder.js';

/** As much of Vite's development server as the plug-in uses. */
interface DevServer {
  readonly config: Readonly<Record<'root' | 'publicDir' | 'cacheDir' | 'base', string>>;
  readonly middlewares: {
    use(handler: (request: IncomingMessage, response: ServerResponse, next: () => void) => void): void;
  };
}

/** A Vite plug-in. */
export interface StudioPlugin {
  /** For Vite's messages. */
  readonly name: string;
  /** It is no part of a build. */
  readonly apply: 'serve';
  /** @internal */
  configureServer(server: DevServer): void;
}

/** Enough to tell a cinematic from the project's other JSON files, none of which may be written. */
const VERSION_FIELD = /"version"\s*:\s*\d/;

/**
 * With this among Vite's `plugins`, `mountStudio` saves to the document's file, and puts dropped audio beside it.
 *
 * @example
 * ```ts
 * export default { plugins: [studioPlugin()] };
 * ```
 */
export function studioPlugin(): StudioPlugin {
  const known = new Map<string, DocumentFile>();
  return {
    name: 'twopop-studio',
    apply: 'serve',
    configureServer({ config, middlewares }) {
      const find = (urlPath: string): DocumentFile => {
        if (!known.has(urlPath)) known.set(urlPath, findDocument(urlPath, config));
        return known.get(urlPath)!;
      };
      middlewares.use((request, response, next) => {
        if (request.url?.startsWith(API)) void answer(request, response, find);
        else next();
      });
    },
  };
}

function findDocument(urlPath: string, { root, publicDir, cacheDir, base }: DevServer['config']): DocumentFile {
  const inner = urlPath.startsWith(base) ? urlPath.slice(base.length) : urlPath;
  // A draft in the public folder would be copied into a build.
  const draftPath = (id: string): string => {
    mkdirSync(join(cacheDir, 'twopop'), { recursive: true });
    return join(cacheDir, 'twopop', `${id}.draft`);
  };
  for (const place of /\.jsonc?$/i.test(inner) ? [publicDir, root].filter(existsSync) : []) {
    const folder = new Folder(place);
    const file = new DocumentFile(folder, folder.locate(inner), draftPath);
    if (VERSION_FIELD.test(file.read().text ?? '')) return file;
  }
  throw new Denial(
    404,
    `${urlPath} is no cinematic in the project or its public folder. Give the address of a .json file there that has a "version".`,
  );
}
