import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { Denial } from './denial.js';

/** A folder that no path leads out of, whether by `..` or by a link. */
export class Folder {
  readonly path: string;

  constructor(path: string) {
    this.path = realpathSync(path);
  }

  /** The real path of a file in it, which need not exist. */
  confine(path: string): string {
    const real = realPathOf(path);
    const inside = real === undefined ? '..' : relative(this.path, real);
    if (inside === '' || inside.split(sep)[0] === '..' || isAbsolute(inside))
      throw new Denial(
        403,
        `${basename(path)} leads outside ${this.path}, which is all that the studio reads or writes.`,
      );
    return real!;
  }

  /** The same for the path of a URL, from the folder. Hidden files and folders are refused, as they may hold secrets. */
  locate(urlPath: string): string {
    const steps = urlPath.split('/').filter(Boolean).map(decodeStep);
    const isHidden = (step: string): boolean => step.startsWith('.');
    const path = steps.some((step) => isHidden(step) || /[\\/\0]/.test(step))
      ? undefined
      : this.confine(join(this.path, ...steps));
    if (path === undefined || relative(this.path, path).split(sep).some(isHidden))
      throw new Denial(403, 'The studio serves no hidden file, and none outside its folder.');
    return path;
  }
}

/** A `%` that starts no escape stands for itself. */
function decodeStep(step: string): string {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

/** Undefined for a link that leads nowhere, since to write to it would make a file wherever it points. */
function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    if (isThere(path)) return undefined;
    const parent = realPathOf(dirname(path));
    return parent && join(parent, basename(path));
  }
}

function isThere(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}
