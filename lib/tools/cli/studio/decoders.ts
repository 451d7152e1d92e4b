import { THREE_LIBS, TRANSCODER_WORKER } from '../../viewer/routes.js';

export interface DecoderFile {
  readonly type: string;
  readonly content: string | Buffer;
  /** Its Content-Security-Policy. */
  readonly policy: string;
}

/** The Basis transcoder builds functions from text. Its worker may do that and has no network, and the page may not. */
const WORKER: DecoderFile = {
  type: 'text/javascript',
  content: 'importScripts(location.search.slice(1));',
  policy: "default-src 'none'; script-src blob: 'unsafe-eval'",
};

/**
 * The decoders of compressed glTF, by their address. The studio's page has its own copy of three.js, and a decoder fits
 * only the loader of its own release, so the package carries those of that copy.
 */
export async function decoderAt(pathname: string): Promise<DecoderFile | undefined> {
  if (pathname === TRANSCODER_WORKER) return WORKER;
  if (!pathname.startsWith(THREE_LIBS)) return undefined;
  const files = JSON.parse((await import('virtual:decoder-files')).default) as Record<string, string>;
  const name = pathname.slice(THREE_LIBS.length);
  if (!Object.hasOwn(files, name)) return undefined;
  return { type: 'application/octet-stream', content: Buffer.from(files[name]!, 'base64'), policy: 'sandbox' };
}
