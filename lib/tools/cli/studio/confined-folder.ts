import { realpathSync } from 'node:fs';
import { basename, isAbsolute, join, relative, sep } from 'node:path';
import { tryOrUndefined } from '../failure.js';
import { canonicalPathOf, realPathOf } from '../files/compare-paths.js';
import { HttpError } from './http-error.js';

const NOT_SERVED = 'The studio serves no hidden file, and none outside its folder.';

/** A folder that the studio may use. It refuses every path that leads out of it, whether by `..` or by a link. */
export class ConfinedFolder {
  readonly path: string;

  constructor(
    path: string,
    /** A further rule for the files in the folder. It throws an {@link HttpError} for a file that must not be used. */
    readonly checkFile: (path: string) => void = () => undefined,
  ) {
    this.path = realpathSync(path);
  }

  /** Gives the real path of a file in the folder, or throws. The file need not exist. */
  confine(path: string): string {
    const real = realPathOf(path);
    const message = `${basename(path)} leads outside ${this.path}, which is all that the studio reads or writes.`;
    if (real === undefined || !this.#stepsTo(real)) throw new HttpError(403, message);
    this.checkFile(path);
    return real;
  }

  /** Whether {@link confine} accepts a path. */
  allows(path: string): boolean {
    return tryOrUndefined(() => this.confine(path)) !== undefined;
  }

  /** Whether a path is inside the folder and has no hidden file or folder in it. Hidden files may hold secrets. */
  holdsVisibly(path: string): boolean {
    return this.#stepsTo(path)?.some(isHidden) === false;
  }

  /** The real path of a visible file, from the path of a URL that is relative to the folder. */
  locate(urlPath: string): string {
    const steps = stepsOf(urlPath);
    const path = steps.some(isHidden) ? undefined : this.confine(join(this.path, ...steps));
    if (path === undefined || !this.holdsVisibly(path)) throw new HttpError(403, NOT_SERVED);
    return path;
  }

  /** The names that lead from the folder to a file, as the disk spells them. Undefined for a file outside. */
  #stepsTo(path: string): string[] | undefined {
    const inside = relative(canonicalPathOf(this.path), canonicalPathOf(path));
    const steps = inside.split(sep);
    return inside === '' || steps[0] === '..' || isAbsolute(inside) ? undefined : steps;
  }
}

/** The names in the path of a URL. It refuses a name that would lead to another folder. */
export function stepsOf(urlPath: string): string[] {
  // A `%` that starts no escape stands for itself.
  const decode = (step: string): string => tryOrUndefined(() => decodeURIComponent(step)) ?? step;
  const steps = urlPath.split('/').filter(Boolean).map(decode);
  if (steps.some((step) => /^\.\.?$|[\\/\0]/.test(step))) throw new HttpError(403, NOT_SERVED);
  return steps;
}

function isHidden(name: string): boolean {
  return name.startsWith('.');
}
