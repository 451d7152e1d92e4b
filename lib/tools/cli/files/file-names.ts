/** When two paths name one file. Windows and macOS ignore letter case, and macOS also ignores the Unicode form. */
import { lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** Windows takes these for devices, whatever extension follows. */
const DEVICE_NAME = /^(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** Equal for all names that Windows or macOS may take for one, such as `Straße` and `STRASSE`. */
export function foldName(name: string): string {
  return name.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD');
}

/** Whether Windows reserves a file name for a device. */
export function isDeviceName(name: string): boolean {
  return DEVICE_NAME.test(name);
}

/**
 * The path with its links followed. The file need not exist. Undefined for a link that leads nowhere, because writing
 * to such a link would make a file wherever it points.
 */
export function realPathOf(path: string, follow: (path: string) => string = realpathSync): string | undefined {
  try {
    return follow(path);
  } catch {
    // A drive that does not exist is its own parent.
    if (isThere(path) || dirname(path) === path) return undefined;
    const parent = realPathOf(dirname(path), follow);
    return parent && join(parent, basename(path));
  }
}

/** The real path as the disk spells it: in its own letter case, and with Windows' short names (`GIT~1`) written out. */
export function canonicalPathOf(path: string): string {
  // The native call fails on some virtual drives of Windows.
  return realPathOf(path, realpathSync.native) ?? realPathOf(path) ?? resolve(path);
}

/**
 * Two paths name one file if they share one of these keys. The first is the path, which finds files that do not exist
 * yet, and files on network disks that give each spelling its own inode. The second is the inode, which finds hard links.
 */
export function identitiesOf(path: string): string[] {
  const canonical = canonicalPathOf(path);
  const byPath = process.platform === 'win32' || process.platform === 'darwin' ? foldName(canonical) : canonical;
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return ino === 0n ? [byPath] : [byPath, `${dev} ${ino}`];
  } catch {
    return [byPath];
  }
}

/** Whether two paths name one file or folder. */
export function isSameFile(path: string, other: string): boolean {
  const identities = identitiesOf(path);
  return identitiesOf(other).some((identity) => identities.includes(identity));
}

function isThere(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}
