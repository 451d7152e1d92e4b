import { reasonOf } from '../../core/index.js';

/** An error that the user can fix. The message says what is wrong and how to fix it. */
export class Failure extends Error {}

/** A combination of flags that could not work with any file. The exit status is 2. */
export class Misuse extends Failure {}

const SYSTEM_REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder. Check the path',
  ENOTDIR: 'a part of the path is a file, not a folder. Check the path',
  EISDIR: 'it is a folder. Name a file',
  EACCES: 'permission is denied. Check who owns it and its folder',
  EPERM: 'permission is denied. Check who owns it, and that no other program has it open',
  EBUSY: 'another program has it open. Close that',
  EROFS: 'the disk is read-only. Choose another place',
  ENOSPC: 'the disk is full. Make room, or choose another disk',
  EDQUOT: 'the disk quota is used up. Make room, or choose another disk',
  EFBIG: 'it would be larger than a file may be here. Choose another disk',
  ENAMETOOLONG: 'the name is too long. Shorten it',
};

/** Explains an error of the operating system and gives the fix, with no full stop at the end. */
export function systemReason(cause: unknown): string {
  return SYSTEM_REASONS[(cause as Partial<NodeJS.ErrnoException> | undefined)?.code ?? ''] ?? reasonOf(cause);
}

export function unreadable(path: string, cause: unknown): Failure {
  return new Failure(`${path} cannot be read: ${systemReason(cause)}.`);
}

/** Runs a call to the operating system. If the call throws, the user is told `what` failed, and why. */
export function tryOrFail<Result>(what: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new Failure(`${what}: ${systemReason(cause)}.`, { cause });
  }
}

/** Gives undefined if `work` throws. It is for calls such as `statSync`, which can answer "no" only by throwing. */
export function tryOrUndefined<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
