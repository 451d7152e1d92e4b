/** The requests by which the studio's page reads and saves a document. The command and the Vite plug-in both serve them. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import * as v from 'valibot';
import { API, type ServerState, type AssetResponse } from '../../studio/storage/server-protocol.js';
import { tryOrUndefined } from '../failure.js';
import { readUpTo } from '../files/input-file.js';
import { type DocumentFile, MOST_BODY_BYTES, TOO_LARGE_TO_SAVE } from './document-file.js';
import { discardDroppedFile, storeDroppedFile } from './dropped-files.js';
import { HttpError, sendError, sendJson } from './http-error.js';

const saveSchema = v.object({ base: v.nullable(v.string()), text: v.string() });

/**
 * Answers a request whose URL starts with {@link API}, and never rejects. `open` gives the document for the path of a
 * URL, or refuses the caller with an {@link HttpError}.
 */
export async function answerApi(
  request: IncomingMessage,
  response: ServerResponse,
  open: (urlPath: string) => DocumentFile | Promise<DocumentFile>,
): Promise<void> {
  response
    .setHeader('Twopop', '1')
    .setHeader('Cache-Control', 'no-store')
    .setHeader('X-Content-Type-Options', 'nosniff');
  try {
    const { pathname, searchParams: query } = new URL(request.url!, 'http://localhost');
    const documentUrl = query.get('document') ?? '';
    const file = await open(documentUrl);
    const route = `${request.method!} ${pathname.slice(API.length)}`;
    if ((query.get('id') ?? (request.method === 'GET' ? file.id : '')) !== file.id)
      throw new HttpError(410, 'This address now serves another document. Start the studio on this one again.');

    if (route === 'GET file') sendJson(response, 200, await file.read());
    else if (route === 'GET state') {
      // The file is read last. Otherwise it could be older than the draft, and the page would see a change on disk.
      const shared = await file.draft.read(query.get('page') ?? '', query.get('draft'));
      const state = await file.read();
      const changed = state.tag === query.get('file') ? undefined : state;
      sendJson(response, 200, { ...shared, file: changed } satisfies ServerState);
    } else if (route === 'PUT file') {
      const { isSaved, state } = await file.save(await readJson(request, saveSchema, 'a save'));
      sendJson(response, isSaved ? 200 : 409, state);
    } else if (route === 'PUT draft') {
      const tag = await file.draft.replace(query.get('tag') ?? '', await readBody(request));
      sendJson(response, tag === undefined ? 409 : 200, { tag });
    } else if (route === 'POST versions') {
      const urlPaths = await readJson(request, v.array(v.string()), 'a list of files');
      const versions = urlPaths.map((urlPath) => tryOrUndefined(() => file.versionOf(urlPath, documentUrl)) ?? null);
      sendJson(response, 200, versions);
    } else if (route === 'POST asset') {
      sendJson(response, 200, {
        src: await storeDroppedFile(file, query.get('name') ?? '', request),
      } satisfies AssetResponse);
    } else if (route === 'DELETE asset') {
      await discardDroppedFile(file, query.get('src') ?? '');
      response.writeHead(204).end();
    } else throw new HttpError(404, 'The studio has no such request. Reload the page.');
  } catch (cause) {
    sendError(response, cause);
  }
}

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const body = await readUpTo(MOST_BODY_BYTES, request);
  if (!body) throw new HttpError(413, TOO_LARGE_TO_SAVE);
  return body;
}

async function readJson<Value>(request: IncomingMessage, schema: v.GenericSchema<Value>, what: string): Promise<Value> {
  const body = await readBody(request);
  const value = tryOrUndefined(() => v.parse(schema, JSON.parse(body.toString())));
  if (value === undefined) throw new HttpError(400, `The request is not ${what}. Reload the page.`);
  return value;
}
