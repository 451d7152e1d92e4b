/**
 * Lets the studio in a game save to the project's files, while Vite's development server runs.
 *
 * @module twopop/vite
 */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { API } from '../studio/storage/server-protocol.js';
import { answerApi } from './studio/api.js';
import { HttpError } from './studio/http-error.js';
import type { DocumentFile } from './studio/document-file.js';
import { checkCaller, viteHostRule } from './studio/origin-check.js';
import { connectionOwnerOf } from './studio/connection-owner.js';
import { documentFinder, type ViteConfig } from './vite-plugin/find-document.js';

/** The part of Vite's development server that the plug-in uses. */
interface DevServer {
  readonly config: ViteConfig;
  readonly middlewares: {
    use(handler: (request: IncomingMessage, response: ServerResponse, next: () => void) => void): void;
  };
}

/** A Vite plug-in. */
export interface StudioPlugin {
  /** The name that Vite shows in its messages. */
  readonly name: string;
  /** The plug-in runs only in the development server, and not in a build. */
  readonly apply: 'serve';
  /** Vite calls this with its development server. The type is loose, so that it needs neither Vite's nor Node's types. */
  configureServer(server: object): void;
}

/**
 * With this among Vite's `plugins`, `mountStudio` saves to the document's file, and puts dropped audio beside it.
 *
 * @example
 * ```ts
 * export default { plugins: [studioPlugin()] };
 * ```
 */
export function studioPlugin(): StudioPlugin {
  return {
    name: 'twopop-studio',
    apply: 'serve',
    configureServer(server: DevServer) {
      const { allowedHosts = [], https } = server.config.server ?? {};
      // Vite checks no host name under HTTPS, because the certificate already does.
      const isAllowedHost = viteHostRule(https ? true : allowedHosts);
      let finder: ReturnType<typeof documentFinder> | undefined;
      const open = async (request: IncomingMessage, urlPath: string): Promise<DocumentFile> => {
        checkCaller(request, isAllowedHost);
        // Only Linux can tell that a caller is another account.
        if (process.platform === 'linux' && (await connectionOwnerOf(request.socket)) === 'other')
          throw new HttpError(403, 'The studio saves only for the account that runs Vite.');
        return (await (finder ??= documentFinder(server)))(urlPath);
      };
      server.middlewares.use((request, response, next) => {
        if (request.url?.startsWith(API)) void answerApi(request, response, (urlPath) => open(request, urlPath));
        else next();
      });
    },
  };
}
