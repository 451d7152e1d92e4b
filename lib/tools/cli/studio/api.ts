import type { IncomingMessage, ServerResponse } from 'node:http';
import * as v from 'valibot';
import { API, type ServerState, type Stored } from '../../studio/storage/protocol.js';
import { readUpTo } from '../files/input-file.js';
import { discardAsset, storeAsset } from './assets.js';
import { Denial, sendError, sendJson } from './denial.js';
import { type DocumentFile, MOST_BODY_BYTES, TOO_LARGE_TO_SAVE } from './document-file.js';
import { fileVersions } from './file-versions.js';

const saveSchema = v.object({ base: v.nullable(v.string()), text: v.string() });

/**
 * Answers a request under {@link API}, and never rejects. `open` gives the document at the path of a URL, or refuses
 * the caller with a {@link Denial}.
 */
export async function answer(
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
    const file = await open(query.get('document') ?? '');
    const route = `${request.method!} ${pathname.slice(API.length)}`;
    if ((query.get('id') ?? (request.method === 'GET' ? file.id : '')) !== file.id)
      throw new Denial(410, 'This address now serves another document. Start the studio on this one again.');

    if (route === 'GET file') sendJson(response, 200, file.read());
    else if (route === 'GET state') {
      // The file is read last. Otherwise it could be older than the draft, and be taken for a change.
      const shared = await file.draft.read(query.get('page') ?? '', query.get('draft'));
      const state = file.read();
      const changed = state.tag === query.get('file') ? undefined : state;
      sendJson(response, 200, { ...shared, file: changed } satisfies ServerState);
    } else if (route === 'PUT file') {
      const { isSaved, state } = await file.save(parseSave(await bodyOf(request)));
      sendJson(response, isSaved ? 200 : 409, state);
    } else if (route === 'PUT draft') {
      const tag = await file.draft.replace(query.get('tag') ?? '', await bodyOf(request));
      sendJson(response, tag === undefined ? 409 : 200, { tag });
    } else if (route === 'POST asset') {
      sendJson(response, 200, { src: await storeAsset(file, query.get('name') ?? '', request) } satisfies Stored);
    } else if (route === 'POST versions') {
      sendJson(response, 200, fileVersions(file, query.get('document') ?? '', await bodyOf(request)));
    } else if (route === 'DELETE asset') {
      await discardAsset(file, query.get('src') ?? '');
      response.writeHead(204).end();
    } else throw new Denial(404, 'The studio has no such request. Reload the page.');
  } catch (cause) {
    sendError(response, cause);
  }
}

async function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const body = await readUpTo(MOST_BODY_BYTES, request);
  if (!body) throw new Denial(413, TOO_LARGE_TO_SAVE);
  return body;
}

function parseSave(body: Buffer): v.InferOutput<typeof saveSchema> {
  try {
    return v.parse(saveSchema, JSON.parse(body.toString()));
  } catch {
    throw new Denial(400, 'The request is not a save. Reload the page.');
  }
}
