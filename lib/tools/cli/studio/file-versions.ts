import { statSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import * as v from 'valibot';
import { isSecret } from '../files/secret-files.js';
import { Denial } from './denial.js';
import type { DocumentFile } from './document-file.js';

interface FileVersion {
  /** Differs when the file does. */
  readonly tag: string;
  /** How long ago it last changed. */
  readonly ageMs: number;
}

/**
 * Tells the page, in one answer, which version of each audio file is on disk. `body` lists the paths of their URLs, and
 * `documentUrl` is that of the document. The version is null for a file that is missing, hidden or outside the folder,
 * and the page asks for such a file by its own address.
 */
export function fileVersions(document: DocumentFile, documentUrl: string, body: Buffer): (FileVersion | null)[] {
  const { folder } = document;
  return parsePaths(body).map((urlPath) => {
    try {
      const relative = decodeURIComponent(posix.relative(posix.dirname(documentUrl), urlPath));
      const path = folder.confine(join(dirname(document.path), relative));
      if (!folder.holdsVisibly(path) || isSecret(path)) return null;
      const { size, mtimeMs, ctimeMs } = statSync(path);
      return { tag: `${size}-${mtimeMs}-${ctimeMs}`, ageMs: Date.now() - ctimeMs };
    } catch {
      return null;
    }
  });
}

function parsePaths(body: Buffer): string[] {
  try {
    return v.parse(v.array(v.string()), JSON.parse(body.toString()));
  } catch {
    throw new Denial(400, 'The request is not a list of files. Reload the page.');
  }
}
