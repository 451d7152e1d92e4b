/** The paths in an edit are those of the editor's computer, so only the names of the files carry over. */
import { groupBy } from '../../core/index.js';
import { textAt } from '../../compiler/index.js';
import { baseNameOf } from '../importer.js';
import { toSrc } from '../path-to-src.js';
import { schemaOf } from './parse-items.js';

/** The `.010` of a name such as `sc01.010` is not an extension. */
const EXTENSION = /\.[a-z][a-z\d]{1,3}$/i;
/** Matches the frame numbers of an image sequence: `.[1001-1100]`, `.%04d` or `.####`. */
const FRAME_NUMBERS = /[._-]?(\[\d{1,9}-\d{1,9}\]|%\d{0,2}d|#{2,9})$/;
/** No file system has longer paths. */
const LONGEST_PATH = 4096;

/** The path of a clip's media. An offline clip has only its name, and a generator has no path. */
export function mediaPathOf(media: unknown, clipName: string): string | undefined {
  if (schemaOf(media) === 'GeneratorReference') return undefined;
  const url = textAt(media, 'target_url') ?? textAt(media, 'target_url_base') ?? '';
  let path = pathOfUrl(url.slice(-LONGEST_PATH)).replace(/\/$/, '');
  const prefix = textAt(media, 'name_prefix')?.replace(/[._-]$/, '');
  if (prefix) path += `/${prefix}${textAt(media, 'name_suffix') ?? ''}`;
  // A slash in the name of a clip does not lead to a folder.
  return (
    (path || (textAt(media, 'name') || clipName).replace(/[\\/]/g, '_')).slice(-LONGEST_PATH).normalize() || undefined
  );
}

/** Resolve writes plain paths, in which `#` and `?` are part of a name. */
function pathOfUrl(url: string): string {
  const path = (/^https?:/i.test(url) ? url.replace(/[?#].*/s, '') : url).replaceAll('\\', '/');
  try {
    return decodeURIComponent(path).replace(/^[a-z]{2,}:\/\/[^/]*/i, '');
  } catch {
    return path; // a "%" that starts no escape stands for itself
  }
}

/** The name of the shot that a media file shows: `sh010` for `/renders/sh010.mov`. */
export function shotNameOf(path: string): string {
  return baseNameOf(path).replace(EXTENSION, '').replace(FRAME_NUMBERS, '') || 'shot';
}

/**
 * Gives the `src` for each path, which is a file in `folder` with the name that `nameOf` gives. Files of one name from
 * different folders keep the folders that tell them apart, as in `sh010/render.json` and `sh020/render.json`.
 */
export function sourcesFor(
  paths: readonly string[],
  nameOf: (path: string) => string,
  folder = '',
): Map<string, string> {
  const base = folder.replaceAll('\\', '/').replace(/[^/]$/, '$&/');
  const sources = new Map<string, string>();
  for (const [name, namesakes] of groupBy(new Set(paths), nameOf)) {
    const folders = namesakes.map((path) =>
      path
        .split('/')
        .slice(0, -1)
        .filter((step) => !/^\.{0,2}$/.test(step)),
    );
    const first = folders[0]!;
    let shared = 0;
    while (shared < first.length && folders.every((steps) => steps[shared] === first[shared])) shared++;
    namesakes.forEach((path, index) =>
      sources.set(path, toSrc(base + [...folders[index]!.slice(shared), name].join('/'))),
    );
  }
  return sources;
}
