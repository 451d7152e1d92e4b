import type { ServerResponse } from 'node:http';
import type { ErrorResponse } from '../../studio/storage/server-protocol.js';
import { Failure, systemReason } from '../failure.js';

/** Refuses a request with an HTTP status. The studio shows the message to the user. */
export class HttpError extends Failure {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, cause: unknown): void {
  const error = cause instanceof Failure ? cause.message : `The request failed: ${systemReason(cause)}.`;
  if (response.headersSent) response.destroy();
  else sendJson(response, cause instanceof HttpError ? cause.status : 500, { error } satisfies ErrorResponse);
}
