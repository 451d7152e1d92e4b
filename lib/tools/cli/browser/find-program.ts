import { accessSync, constants } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { isFile } from '../files/input-file.js';

/** The full path of a command on PATH, or undefined. */
export function findCommand(name: string): string | undefined {
  // An entry of PATH may be in quotes on Windows.
  const folders = (process.env.PATH ?? '').split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  return folders
    .filter(Boolean)
    .map((folder) => programAt(join(folder, name)))
    .find((path) => path !== undefined && isExecutable(path));
}

/** The full path of the program at a path, or undefined. */
export function programAt(path: string): string | undefined {
  return executablesAt(resolve(path)).find(isFile);
}

/** The files that may hold the program at a path. */
function executablesAt(path: string): string[] {
  // Windows starts a script, such as a .cmd file, only through a shell, which does not pass on the browser's pipes.
  if (process.platform === 'win32') return [/\.(exe|com)$/i.test(path) ? path : `${path}.exe`];
  // An application of macOS is a folder.
  return path.endsWith('.app') ? [path, join(path, 'Contents/MacOS', basename(path, '.app'))] : [path];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
