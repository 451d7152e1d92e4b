/** Decides whether two paths name one file. Windows and macOS ignore letter case, and macOS also the Unicode form. */
import { lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { tryOrUndefined } from '../failure.js';

/** Windows reserves these names for devices, whatever extension follows. */
const DEVICE_NAME = /^(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** Gives the same text for all names that Windows or macOS may treat as one, such as `Straße` and `STRASSE`. */
export function foldName(name: string): string {
  return name.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD');
}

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
    if (tryOrUndefined(() => lstatSync(path)) || dirname(path) === path) return undefined;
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
 * Returns keys that identify a file. Two paths name the same file if they share a key. The first key is the canonical
 * path. It works for files that do not exist yet, and on network disks that give each spelling its own inode. The
 * second key is the inode, which detects hard links.
 */
export function identitiesOf(path: string): string[] {
  const canonical = canonicalPathOf(path);
  const byPath = process.platform === 'win32' || process.platform === 'darwin' ? foldName(canonical) : canonical;
  const stats = tryOrUndefined(() => statSync(path, { bigint: true }));
  return stats?.ino ? [byPath, `${stats.dev} ${stats.ino}`] : [byPath];
}

export function isSameFile(path: string, other: string): boolean {
  const identities = identitiesOf(path);
  return identitiesOf(other).some((identity) => identities.includes(identity));
}
