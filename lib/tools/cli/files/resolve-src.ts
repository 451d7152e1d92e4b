import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { suggest } from '../../../core/index.js';
import { toSrc } from '../../../formats/index.js';
import { tryOrUndefined } from '../failure.js';
import { canonicalPathOf, foldName } from './compare-paths.js';
import { isFile } from './input-file.js';

/** Suggestions of a similar file name are limited, because each one reads a whole folder. */
const MOST_SUGGESTIONS = 40;
const SITE = 'http://site';
const FROM_ROOT = /^[\\/]/;
const SPECIAL = /[%#?]/g;

/** Finds on disk what a browser would fetch for a document's `src`, which is a URL and not a path. */
export class SourcePaths {
  #suggestionsLeft = MOST_SUGGESTIONS;

  constructor(
    readonly documentPath: string,
    /** The folder that the site's `/` serves. */
    private readonly root: string | undefined,
  ) {}

  /** The path on disk for a `src`, or undefined if the address is not on this disk. */
  pathOf(src: string): string | undefined {
    // A browser reads a backslash as a slash. Windows would take two of them for a path on another computer.
    if (/^([\\/]{2}|(?!file:)[a-z][a-z\d+.-]+:)/i.test(src)) return undefined;
    if (!FROM_ROOT.test(src)) return pathFrom(this.documentPath, src);
    // As on a web site, `..` does not lead above the root.
    const inRoot = `.${URL.canParse(src, SITE) ? new URL(src, SITE).pathname : src}`;
    if (this.root !== undefined) return pathFrom(join(this.root, '/'), inRoot);
    // Without --root, the site's root is taken to be one of the folders above the document.
    for (let folder = dirname(resolve(this.documentPath)); ; folder = dirname(folder)) {
      const path = pathFrom(join(folder, '/'), inRoot);
      if (isFile(path) || folder === dirname(folder)) return path;
    }
  }

  /** Explains why the path of a `src` leads to no file. A shot has `written` the `src` relative to itself. */
  explainAbsence(src: string, path: string, kind: 'audio file' | 'shot', written = src): string {
    if (existsSync(path))
      return `${displayPath(path)} is not a file. Name ${kind === 'shot' ? 'a document' : 'an audio file'}.`;
    const escape = (address: string): string => address.replace(SPECIAL, encodeURIComponent);
    if (isFile(this.pathOf(escape(src))!))
      return `A "src" is a URL, in which %, # and ? are special. Write "${escape(written)}".`;
    if (FROM_ROOT.test(src) && this.root === undefined)
      return `The ${kind} is missing: no folder above the document has it. Check the path, or give --root, the folder that "/" serves.`;
    return `The ${kind} is missing: there is no ${displayPath(path)}.${this.#nearest(path) || ' Check the path, which is relative to the document.'}`;
  }

  /**
   * Explains a `src` that finds its file only because this disk ignores letter case or Unicode form, as on Windows and
   * macOS. Gives undefined if the `src` is spelt as the file is.
   */
  explainSpelling(src: string, path: string): string | undefined {
    // Compare only the path segments that are written in the `src`. A web server never sees the folders above them.
    const depth = src.split(/[\\/]/).filter((step) => !/^\.{0,2}$/.test(step)).length;
    const [written, onDisk] = [path, canonicalPathOf(path)].map((each) => each.split(sep).slice(-depth).join('/'));
    if (written === onDisk || foldName(written!) !== foldName(onDisk!)) return undefined;
    return `On the disk, this file is "${onDisk!}". Most servers tell that apart from this spelling, and would not find it. Write "${encodeURI(onDisk!)}".`;
  }

  #nearest(path: string): string {
    const name = basename(path);
    const names = (this.#suggestionsLeft-- > 0 && tryOrUndefined(() => readdirSync(dirname(path)))) || [];
    // Look for the same name in another Unicode form, which macOS would accept. It needs its own message, because a
    // plain suggestion would look just like the name that failed.
    const twin = names.find((other) => other.normalize() === name.normalize());
    if (twin === undefined) return suggest(name, names, true);
    return ` A file has that name in another Unicode form. Rename it, or write "${encodeURIComponent(twin)}".`;
  }
}

/** Resolves a URL against a path. A URL that does not decode, as with a `%` that starts no escape, is taken literally. */
function pathFrom(base: string, address: string): string {
  const decoded = tryOrUndefined(() => fileURLToPath(new URL(address, pathToFileURL(base))));
  return decoded ?? resolve(/[\\/]$/.test(base) ? base : dirname(base), address);
}

/** A path as messages show it: relative to the working folder if it is inside that folder. */
export function displayPath(path: string): string {
  const near = relative('', path);
  return near === '' || near.split(sep)[0] === '..' ? path : near;
}

/** The `src` for a file, relative to `folder`. A file on another Windows drive gets a `file:` URL instead. */
export function sourceOf(path: string, folder: string): string {
  const near = relative(folder, path);
  return isAbsolute(near) ? pathToFileURL(near).href : toSrc(near.replaceAll(sep, '/'));
}
