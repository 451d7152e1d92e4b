import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { suggest } from '../../../core/index.js';
import { toSrc } from '../../../formats/index.js';
import { canonicalPathOf, foldName } from './file-names.js';
import { isFile } from './input-file.js';

/** Each reads a whole folder. */
const MOST_SUGGESTIONS = 40;
const SITE = 'http://site';
const FROM_ROOT = /^[\\/]/;
const SPECIAL = /[%#?]/g;

/** Finds on disk what a browser would fetch for a document's `src`, which is a URL and not a path. */
export class SourcePaths {
  #suggestionsLeft = MOST_SUGGESTIONS;

  constructor(
    private readonly documentPath: string,
    /** The folder that the site's `/` serves. */
    private readonly root: string | undefined,
  ) {}

  /** Undefined for an address that is not on this disk. */
  pathOf(src: string): string | undefined {
    // A browser reads a backslash as a slash. Windows would take two of them for a path on another computer.
    if (/^([\\/]{2}|(?!file:)[a-z][a-z\d+.-]+:)/i.test(src)) return undefined;
    const from = (base: string, address: string): string => {
      try {
        return fileURLToPath(new URL(address, pathToFileURL(base)));
      } catch {
        return literalPath(base, address);
      }
    };
    if (!FROM_ROOT.test(src)) return from(this.documentPath, src);
    // As on a site, `..` does not lead above the root.
    const inRoot = `.${URL.canParse(src, SITE) ? new URL(src, SITE).pathname : src}`;
    if (this.root !== undefined) return from(join(this.root, '/'), inRoot);
    // The site's root is one of the folders above the document.
    for (let folder = dirname(resolve(this.documentPath)); ; folder = dirname(folder)) {
      const path = from(join(folder, '/'), inRoot);
      if (isFile(path) || folder === dirname(folder)) return path;
    }
  }

  /** What to say of a `src` whose path leads to no file. */
  explainAbsence(src: string, path: string): string {
    if (existsSync(path)) return `${shown(path)} is not a file. Name an audio file.`;
    const escaped = src.replace(SPECIAL, encodeURIComponent);
    if (isFile(this.pathOf(escaped)!)) return `A "src" is a URL, in which %, # and ? are special. Write "${escaped}".`;
    if (FROM_ROOT.test(src) && this.root === undefined)
      return 'The audio file is missing: no folder above the document has it. Check the path, or give --root, the folder that "/" serves.';
    return `The audio file is missing: there is no ${shown(path)}.${this.#nearest(path) || ' Check the path, which is relative to the document.'}`;
  }

  /**
   * What to say of a `src` that finds its file only because this disk ignores letter case or Unicode form, as those of
   * Windows and macOS do. Undefined if the `src` is spelt as the file is.
   */
  explainSpelling(src: string, path: string): string | undefined {
    // The folders above the `src` are as the user typed them, which no server sees.
    const depth = src.split(/[\\/]/).filter((step) => !/^\.{0,2}$/.test(step)).length;
    const [written, onDisk] = [path, canonicalPathOf(path)].map((each) => each.split(sep).slice(-depth).join('/'));
    if (written === onDisk || foldName(written!) !== foldName(onDisk!)) return undefined;
    return `On the disk, this file is "${onDisk!}". Most servers tell that apart from this spelling, and would not find it. Write "${encodeURI(onDisk!)}".`;
  }

  #nearest(path: string): string {
    try {
      if (this.#suggestionsLeft-- <= 0) return '';
      const [name, names] = [basename(path), readdirSync(dirname(path))];
      // macOS finds a file under either form, and a plain suggestion would look just like the name that failed.
      const twin = names.find((other) => other.normalize() === name.normalize());
      return twin === undefined
        ? suggest(name, names, true)
        : ` A file has that name in another Unicode form. Rename it, or write "${encodeURIComponent(twin)}".`;
    } catch {
      return '';
    }
  }
}

/** For an address that does not decode, as with a `%` that starts no escape. */
function literalPath(base: string, address: string): string {
  return resolve(/[\\/]$/.test(base) ? base : dirname(base), address);
}

/** From the working folder, if it is inside that. */
export function shown(path: string): string {
  const near = relative('', path);
  return near === '' || near.split(sep)[0] === '..' ? path : near;
}

/** The `src` by which a document in `folder` names a file. No relative path leads to another drive of Windows. */
export function sourceOf(path: string, folder: string): string {
  const near = relative(folder, path);
  return isAbsolute(near) ? pathToFileURL(near).href : toSrc(near.replaceAll(sep, '/'));
}
