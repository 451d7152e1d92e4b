/**
 * Lets the studio in a game save to the project's files, while Vite's development server runs.
 *
 * @module twopop/vite
 */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { API } from '../studio/storage/protocol.js';
import { answer } from './studio/api.js';
import { Denial } from './studio/denial.js';
import type { DocumentFile } from './studio/document-file.js';
import { checkCaller, viteHostRule } from './studio/guard.js';
import { peerAccountOf } from './studio/peer-account.js';
import { documentFinder, type ViteConfig } from './studio/vite-files.js';

/** As much of Vite's development server as the plug-in uses. */
interface DevServer {
  readonly config: ViteConfig;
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
    configureServer(server) {
      const { allowedHosts = [], https } = server.config.server ?? {};
      // Vite checks no host name under HTTPS, because the certificate already does.
      const isAllowedHost = viteHostRule(https ? true : allowedHosts);
      let finder: ReturnType<typeof documentFinder> | undefined;
      const open = async (request: IncomingMessage, urlPath: string): Promise<DocumentFile> => {
        checkCaller(request, isAllowedHost);
        // Only Linux can say that a caller is another account.
        if (process.platform === 'linux' && (await peerAccountOf(request.socket)) === 'other')
          throw new Denial(403, 'The studio saves only for the account that runs Vite.');
        return (await (finder ??= documentFinder(server)))(urlPath);
      };
      server.middlewares.use((request, response, next) => {
        if (request.url?.startsWith(API)) void answer(request, response, (urlPath) => open(request, urlPath));
        else next();
      });
    },
  };
}
