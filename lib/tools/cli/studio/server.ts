import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import studioCode from 'virtual:studio-code';
import { DocumentError } from '../../../core/index.js';
import { API, FILES, type PageSetup } from '../../studio/storage/protocol.js';
import { Source } from '../../studio/text/source.js';
import { Failure, systemReason } from '../failure.js';
import { sendFile } from '../files/send-file.js';
import { AccessKey } from './access-key.js';
import { answer } from './api.js';
import { decoderAt } from './decoders.js';
import { Denial, sendError } from './denial.js';
import { DocumentFile } from './document-file.js';
import { Folder } from './folder.js';
import { checkCaller, isLocalHost } from './guard.js';

export interface ServerFlags {
  readonly port?: number;
  readonly root?: string;
  readonly language?: string;
  readonly trackType?: readonly string[];
}

interface StudioServer {
  /** The address, with the secret key as its path. */
  readonly url: string;
  /** The same with a key that works once, to pass on a command line. */
  readonly singleUseUrl: string;
  close(): void;
}

/** A document always gets the same port, so that a page which is open finds a server that has been started again. */
const PORTS = { first: 21_000, count: 9000 };
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="dark"><title>twopop studio</title><link rel="icon" href="data:,"><script type="module" src="/.twopop/studio.js"></script>`;
/** A document may name sound on any server. The worklet and the workers are blobs, but for that of `decoders.ts`. */
const PAGE_POLICY =
  "default-src 'none'; script-src 'self' blob: 'wasm-unsafe-eval'; worker-src 'self' blob:; connect-src * blob: data:; img-src * blob: data:; frame-ancestors 'none'";

/** Serves the editor for one document, on loopback. */
export async function serveStudio(path: string, flags: ServerFlags): Promise<StudioServer> {
  const file = openDocument(path);
  const readable = flags.root === undefined ? file.folder : rootOf(flags.root, file);
  const documentUrl = FILES + relative(readable.path, file.path).split(sep).map(encodeURIComponent).join('/');
  const setup: PageSetup = { documentUrl, language: flags.language, ownTracks: flags.trackType ?? [] };
  const own = new Map([
    ['/', ['text/html; charset=utf-8', PAGE]],
    ['/.twopop/studio.js', ['text/javascript; charset=utf-8', studioCode]],
    ['/.twopop/setup.json', ['application/json', JSON.stringify(setup)]],
  ]);

  const access = new AccessKey();
  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    checkCaller(request, isLocalHost);
    request.url = await access.admit(request, response);
    if (request.url.startsWith(API)) return answer(request, response, () => file);
    const pathname = request.url.replace(/\?.*/s, '');
    if (request.method !== 'GET' && request.method !== 'HEAD') throw new Denial(405, 'That can only be read.');
    const decoder = await decoderAt(pathname);
    const [ownType = 'application/octet-stream', ownContent] = own.get(pathname) ?? [];
    const type = decoder?.type ?? ownType;
    const content = decoder?.content ?? ownContent;
    response
      .setHeader('Content-Type', type)
      .setHeader('X-Content-Type-Options', 'nosniff')
      .setHeader('Cache-Control', 'no-store')
      .setHeader('Referrer-Policy', 'same-origin');
    response.setHeader('Content-Security-Policy', decoder?.policy ?? (content === undefined ? 'sandbox' : PAGE_POLICY));
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
    if (content !== undefined) response.end(content);
    else if (pathname.startsWith(FILES)) sendFile(readable.locate(pathname.slice(FILES.length)), request, response);
    else throw new Denial(403, "That is outside the document's folder. Start the studio with --root.");
  };
  const server = createServer((request, response) => {
    serve(request, response).catch((cause: unknown) => sendError(response, cause));
  });
  await listen(server, flags.port, PORTS.first + (parseInt(file.id.slice(0, 8), 16) % PORTS.count));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `${origin}/${access.key}/`,
    singleUseUrl: `${origin}/${access.singleUseKey}/`,
    close: () => server.close().closeAllConnections(),
  };
}

function openDocument(path: string): DocumentFile {
  const home = dirname(resolve(path));
  if (!existsSync(home)) throw new Failure(`There is no folder ${dirname(path)} for ${basename(path)}. Make it first.`);
  const folder = new Folder(home);
  const name = basename(resolve(path));
  const draftPath = join(folder.path, `.${name}.draft`);
  const file = new DocumentFile(folder, join(folder.path, name), () => folder.confine(draftPath));
  const { text } = file.read();
  try {
    // Unsaved work has to be within reach even if the file has been broken since.
    if (text?.trim() && !existsSync(draftPath)) Source.open(text, path);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    const [, ...faults] = error.message.split('\n');
    throw new Failure(`${path} cannot be opened: ${faults.map((fault) => fault.trim()).join(' ')}`);
  }
  return file;
}

function rootOf(root: string, file: DocumentFile): Folder {
  try {
    const folder = new Folder(root);
    folder.confine(file.path);
    return folder;
  } catch {
    throw new Failure(`--root ${root} is not a folder that holds ${basename(file.path)}. Name one above it.`);
  }
}

async function listen(server: Server, asked: number | undefined, usual: number): Promise<void> {
  const attempt = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await attempt(asked ?? usual).catch((cause: unknown) => {
    if (asked === undefined) return attempt(0);
    const reason = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'it is in use' : systemReason(cause);
    throw new Failure(`The port ${asked} cannot be used: ${reason}. Choose another, or leave out --port.`);
  });
}
