import { realpathSync } from 'node:fs';
import { basename, isAbsolute, join, relative, sep } from 'node:path';
import { canonicalPathOf, realPathOf } from '../files/file-names.js';
import { Denial } from './denial.js';

const NOT_SERVED = 'The studio serves no hidden file, and none outside its folder.';

/** A folder that no path leads out of, whether by `..` or by a link. */
export class Folder {
  readonly path: string;

  constructor(
    path: string,
    /** A further rule for the files in the folder. It throws a {@link Denial} for a file that must not be used. */
    readonly checkFile: (path: string) => void = () => undefined,
  ) {
    this.path = realpathSync(path);
  }

  /** The real path of a file in the folder. The file need not exist. */
  confine(path: string): string {
    const real = realPathOf(path);
    if (real === undefined || !this.#stepsTo(real))
      throw new Denial(
        403,
        `${basename(path)} leads outside ${this.path}, which is all that the studio reads or writes.`,
      );
    this.checkFile(path);
    return real;
  }

  /** Whether {@link confine} accepts a path. */
  allows(path: string): boolean {
    try {
      return Boolean(this.confine(path));
    } catch {
      return false;
    }
  }

  /** Whether a path leads to a place in the folder, and through no hidden file or folder, which may hold secrets. */
  holdsVisibly(path: string): boolean {
    return this.#stepsTo(path)?.some(isHidden) === false;
  }

  /** The real path of a visible file, from the path of a URL that is relative to the folder. */
  locate(urlPath: string): string {
    const steps = stepsOf(urlPath);
    const path = steps.some(isHidden) ? undefined : this.confine(join(this.path, ...steps));
    if (path === undefined || !this.holdsVisibly(path)) throw new Denial(403, NOT_SERVED);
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
  const steps = urlPath.split('/').filter(Boolean).map(decodeStep);
  if (steps.some((step) => /^\.\.?$|[\\/\0]/.test(step))) throw new Denial(403, NOT_SERVED);
  return steps;
}

function isHidden(name: string): boolean {
  return name.startsWith('.');
}

/** A `%` that starts no escape stands for itself. */
function decodeStep(step: string): string {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}
