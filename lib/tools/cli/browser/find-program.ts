import { accessSync, constants } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { tryOrUndefined } from '../failure.js';
import { isFile } from '../files/input-file.js';

/** The full path of an executable program on PATH, or undefined. */
export function findCommand(name: string): string | undefined {
  // On Windows, an entry of PATH may be in quotes.
  const folders = (process.env.PATH ?? '').split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  return folders
    .filter(Boolean)
    .map((folder) => programAt(join(folder, name)))
    .find((path) => path && tryOrUndefined(() => (accessSync(path, constants.X_OK), true)));
}

/** The full path of the program file that a path stands for, or undefined. */
export function programAt(given: string): string | undefined {
  const path = resolve(given);
  // Windows starts a script, such as a .cmd file, only through a shell, and the shell drops the pipes to the browser.
  if (process.platform === 'win32') return [/\.(exe|com)$/i.test(path) ? path : `${path}.exe`].find(isFile);
  // On macOS, an application is a folder.
  return (path.endsWith('.app') ? [path, join(path, 'Contents/MacOS', basename(path, '.app'))] : [path]).find(isFile);
}
