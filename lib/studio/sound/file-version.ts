/** Which version of a file a server has, by a HEAD request, which any server answers. */

/** The `tag` of a file that is not there. */
export const MISSING = 'missing';
/** The `tag` of a file whose server shows nothing by which to tell one version from another. */
export const UNTAGGED = '';

const PATIENCE_MS = 5000;

export interface FileVersion {
  /** Differs when the file does. */
  readonly tag: string;
  /** How long ago it was modified, to a second; NaN if the server does not say. */
  readonly ageMs: number;
}

/** Undefined if the server does not answer or refuses, which says nothing about the file. */
export async function versionAt(address: string): Promise<FileVersion | undefined> {
  const request = { method: 'HEAD', cache: 'no-store', signal: AbortSignal.timeout(PATIENCE_MS) } as const;
  const response = await fetch(address, request).catch(() => undefined);
  if (!response) return undefined;
  if (isMissing(response)) return { tag: MISSING, ageMs: NaN };
  if (!response.ok) return undefined;
  const header = (name: string): string => response.headers.get(name) ?? '';
  const tag = ['ETag', 'Last-Modified', 'Content-Length'].map(header).join(' ').trim();
  return { tag, ageMs: Date.parse(header('Date')) - Date.parse(header('Last-Modified')) };
}

/** A development server answers with its index page for a file that is missing. */
export function isMissing({ ok, status, headers }: Response): boolean {
  return ok ? headers.get('Content-Type')?.startsWith('text/html') === true : status === 404 || status === 410;
}
