/** The server of `twopop studio`. It serves the editor's page, the API and the files in the document's folder. */
import { existsSync } from 'node:fs';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import studioCode from 'virtual:studio-code';
import { DocumentError } from '../../../core/index.js';
import { API, FILES, type PageSetup } from '../../studio/storage/server-protocol.js';
import { DocumentSource } from '../../../formats/index.js';
import { THREE_LIBS, TRANSCODER_WORKER } from '../../viewer/routes.js';
import { Failure, systemReason, tryOrUndefined } from '../failure.js';
import { listenOnLoopback, sendFile } from '../http-server.js';
import type { Report } from '../report.js';
import { AccessKey } from './access-key.js';
import { answerApi } from './api.js';
import { ConfinedFolder } from './confined-folder.js';
import { DocumentFile } from './document-file.js';
import { HttpError, sendError } from './http-error.js';
import { checkCaller, isLocalHost } from './origin-check.js';

interface StudioFlags {
  readonly port?: number;
  readonly open?: boolean;
  readonly root?: string;
  readonly language?: string;
  readonly trackType?: readonly string[];
}

interface StudioServer {
  /** The address, with the secret key as its path. */
  readonly url: string;
  /** The address with a key that works only once, for use on a command line. */
  readonly singleUseUrl: string;
  readonly close: () => void;
}

/** A document always gets the same port, so that an open page finds the server again after a restart. */
const PORTS = { first: 21_000, count: 9000 };
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="dark"><title>twopop studio</title><link rel="icon" href="data:,"><script type="module" src="/.twopop/studio.js"></script>`;
/**
 * The page's Content-Security-Policy. It allows connections to any server, because a document's audio may be anywhere.
 * It allows `blob:` scripts for the audio worklet and for all workers except the Basis transcoder's.
 */
const PAGE_POLICY =
  "default-src 'none'; script-src 'self' blob: 'wasm-unsafe-eval'; worker-src 'self' blob:; connect-src * blob: data:; img-src * blob: data:; frame-ancestors 'none'";
/** The Basis transcoder builds functions from text. Only its worker may do that, and the worker has no network. */
const TRANSCODER_POLICY = "default-src 'none'; script-src blob: 'unsafe-eval'";

/** Starts the server, which keeps the process running, and opens the page. */
export async function studio(path: string, flags: StudioFlags): Promise<Report> {
  const { url, singleUseUrl } = await serveStudio(path, flags);
  // If no browser opens, the user can still open the printed address.
  if (flags.open && process.stdout.isTTY)
    await import('open').then(({ default: open }) => open(singleUseUrl)).catch(() => undefined);
  const state = existsSync(path) ? `Editing ${path}` : `There is no ${path}, so this is a new document`;
  return { ok: true, problems: [], text: `${url}\n`, closingLine: `${state}. Press Ctrl-C to stop.`, data: { url } };
}

/** @visibleForTesting */
export async function serveStudio(path: string, flags: StudioFlags): Promise<StudioServer> {
  const file = await openDocument(path);
  const { root, port } = flags;
  const readable = root === undefined ? file.folder : tryOrUndefined(() => new ConfinedFolder(root));
  if (!readable?.allows(file.path))
    throw new Failure(`--root ${root!} is not a folder that holds ${basename(file.path)}. Name one above it.`);
  const documentUrl = FILES + relative(readable.path, file.path).split(sep).map(encodeURIComponent).join('/');
  const setup: PageSetup = { documentUrl, language: flags.language, ownTracks: flags.trackType ?? [] };
  const ownFiles = new Map<string, [content: string, type: string, policy: string]>([
    ['/', [PAGE, 'text/html; charset=utf-8', PAGE_POLICY]],
    ['/.twopop/studio.js', [studioCode, 'text/javascript; charset=utf-8', PAGE_POLICY]],
    ['/.twopop/setup.json', [JSON.stringify(setup), 'application/json', PAGE_POLICY]],
    [TRANSCODER_WORKER, ['importScripts(location.search.slice(1));', 'text/javascript', TRANSCODER_POLICY]],
  ]);

  const access = new AccessKey();
  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    checkCaller(request, isLocalHost);
    request.url = await access.admit(request, response);
    if (request.url.startsWith(API)) return answerApi(request, response, () => file);
    if (request.method !== 'GET' && request.method !== 'HEAD') throw new HttpError(405, 'That can only be read.');
    const pathname = request.url.replace(/\?.*/s, '');
    const [content = await decoderFileAt(pathname), type, policy] = ownFiles.get(pathname) ?? [];
    response
      .setHeader('Content-Type', type ?? 'application/octet-stream')
      .setHeader('X-Content-Type-Options', 'nosniff')
      .setHeader('Cache-Control', 'no-store')
      .setHeader('Referrer-Policy', 'same-origin')
      .setHeader('Content-Security-Policy', policy ?? 'sandbox')
      .setHeader('Cross-Origin-Resource-Policy', 'same-origin');
    if (content !== undefined) response.end(content);
    else if (pathname.startsWith(FILES)) sendFile(readable.locate(pathname.slice(FILES.length)), request, response);
    else throw new HttpError(403, "That is outside the document's folder. Start the studio with --root.");
  };
  const listener: RequestListener = (request, response) =>
    void serve(request, response).catch((cause: unknown) => sendError(response, cause));

  const usualPort = PORTS.first + (parseInt(file.id.slice(0, 8), 16) % PORTS.count);
  const { origin, close } = await listenOnLoopback(port ?? usualPort, listener).catch((cause: unknown) => {
    if (port === undefined) return listenOnLoopback(0, listener);
    const reason = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'it is in use' : systemReason(cause);
    throw new Failure(`The port ${port} cannot be used: ${reason}. Choose another, or leave out --port.`);
  });
  return { url: `${origin}/${access.key}/`, singleUseUrl: `${origin}/${access.singleUseKey}/`, close };
}

async function openDocument(path: string): Promise<DocumentFile> {
  const home = dirname(resolve(path));
  if (!existsSync(home)) throw new Failure(`There is no folder ${dirname(path)} for ${basename(path)}. Make it first.`);
  const folder = new ConfinedFolder(home);
  const name = basename(resolve(path));
  const draftPath = join(folder.path, `.${name}.draft`);
  const file = new DocumentFile(folder, join(folder.path, name), () => folder.confine(draftPath));
  const { text } = await file.read();
  try {
    // With a draft, the studio starts even if the file is broken, so that the user can reach the unsaved work.
    if (text?.trim() && !existsSync(draftPath)) DocumentSource.open(text, path);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    const errors = error.problems.map(({ message, line, column = 1 }) =>
      line === undefined ? message : `line ${line}, column ${column}: ${message}`,
    );
    throw new Failure(`${path} cannot be opened: ${errors.join(' ')}`);
  }
  return file;
}

/**
 * Returns the file of the Draco or Basis decoder at a URL path. A decoder works only with its own release of three.js,
 * so this package includes the decoders of the release that is bundled into the studio's page.
 */
async function decoderFileAt(pathname: string): Promise<Buffer | undefined> {
  if (!pathname.startsWith(THREE_LIBS)) return undefined;
  const base64ByName = JSON.parse((await import('virtual:decoder-files')).default) as Record<string, string>;
  const name = pathname.slice(THREE_LIBS.length);
  return Object.hasOwn(base64ByName, name) ? Buffer.from(base64ByName[name]!, 'base64') : undefined;
}
