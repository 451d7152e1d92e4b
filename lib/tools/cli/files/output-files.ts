import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, systemReason, tryOrFail, tryOrUndefined } from '../failure.js';
import { identitiesOf, isDeviceName } from './compare-paths.js';
import { isFile } from './input-file.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** The error codes that Windows gives while another program has a file open. */
const LOCKED = ['EPERM', 'EBUSY', 'EACCES'];
/** The pauses between attempts to move a locked file. They add up to about three seconds. */
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1500];

type Append = (data: Uint8Array | string) => void;

interface Output {
  /** The path as the user wrote it. */
  readonly name: string;
  /** The path with links followed, so that writing does not replace a link. */
  readonly path: string;
  /** The permissions of the file that is replaced. */
  readonly mode: number | undefined;
  /** The temporary file that takes the new content. */
  readonly partPath: string;
  /** Where the replaced file is kept until all outputs are in place. */
  readonly backupPath: string;
}

/** Writes files atomically. Each goes to a temporary file in its folder, and all are renamed once all are complete. */
export class OutputFiles {
  readonly #outputs: Output[];

  /** Throws if a file cannot be written, or if it would replace one of `inputs` under any of that input's names. */
  constructor(names: readonly string[], inputs: Iterable<string>) {
    const inputsByIdentity = new Map([...inputs].flatMap((input) => identitiesOf(input).map((key) => [key, input])));
    const outputsByPath = new Map<string, string>();
    this.#outputs = names.map((name) => {
      const identities = identitiesOf(name);
      const twin = outputsByPath.get(identities[0]!);
      if (twin !== undefined) throw new Failure(`${twin} and ${name} would be one file. Rename one of them.`);
      outputsByPath.set(identities[0]!, name);
      const input = identities.map((key) => inputsByIdentity.get(key)).find(Boolean);
      if (input === undefined) return writing(name, () => planOutput(name));
      const which = resolve(input) === resolve(name) ? 'an input' : `the input ${input}`;
      throw new Failure(`${name} is ${which}, and is never written over. Choose another name for the output.`);
    });
  }

  /** Throws if the disk has no room for the files. */
  checkRoom(bytesEach: number): void {
    const { name, path } = this.#outputs[0]!;
    const { blocks, bavail, bsize } = writing(name, () => fs.statfsSync(dirname(path)));
    const bytes = bytesEach * this.#outputs.length;
    // Some network disks report no size.
    if (blocks === 0 || bytes <= bavail * bsize) return;
    const [needed, free] = [bytes, bavail * bsize].map((size) => Math.round(size / 1e6));
    throw new Failure(
      `${name} needs ${needed!} MB, and its disk has ${free!} MB free. Make room, or choose another disk.`,
    );
  }

  /**
   * `work` appends the content. It must yield to the event loop now and then, or Ctrl-C has no effect until it ends.
   * `lastCheck` runs just before the files are moved into place, and may throw to keep the old files.
   */
  async write(work: (files: readonly Append[]) => Promise<void> | void, lastCheck?: () => void): Promise<void> {
    const descriptors = new Map<Output, number>();
    const cleanUp = (): void => {
      for (const signal of SIGNALS) process.off(signal, interrupt);
      for (const descriptor of descriptors.values()) tryOrUndefined(() => fs.closeSync(descriptor));
      descriptors.clear();
      for (const { partPath } of this.#outputs) removeIfPossible(partPath);
    };
    const interrupt = (signal: NodeJS.Signals): void => {
      cleanUp();
      // Windows reports a closed console as SIGHUP, but cannot send that signal.
      process.kill(process.pid, process.platform === 'win32' && signal === 'SIGHUP' ? 'SIGTERM' : signal);
    };
    for (const signal of SIGNALS) process.on(signal, interrupt);
    try {
      const files = this.#outputs.map((output): Append => {
        const descriptor = writing(output.name, () => fs.openSync(output.partPath, 'wx', output.mode));
        descriptors.set(output, descriptor);
        return (data) => writing(output.name, () => fs.writeFileSync(descriptors.get(output)!, data));
      });
      await work(files);
      for (const [output, descriptor] of descriptors) {
        writing(output.name, () => {
          if (output.mode !== undefined) fs.fchmodSync(descriptor, output.mode);
          // Without the sync, a power cut could leave an empty file under the final name.
          fs.fsyncSync(descriptor);
          descriptors.delete(output);
          fs.closeSync(descriptor);
        });
      }
      await retryWhileLocked(() => {
        lastCheck?.();
        moveIntoPlace(this.#outputs);
      });
    } finally {
      cleanUp();
    }
  }

  /** Writes the whole content of each file, in the order of their names. Text is written as UTF-8. */
  writeAll(contents: readonly (Uint8Array | string)[], lastCheck?: () => void): Promise<void> {
    return this.write((files) => files.forEach((append, index) => append(contents[index]!)), lastCheck);
  }
}

/**
 * Calls `move` again while it fails on a lock. Windows cannot move a file while another program has the file or its
 * destination open, and virus scanners, indexers and file watchers open each new file for a moment.
 */
export async function retryWhileLocked<Result>(move: () => Result): Promise<Result> {
  for (const pauseMs of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      return move();
    } catch (error) {
      const { code = '' } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      if (!LOCKED.includes(code)) throw error;
    }
    await sleep(pauseMs);
  }
  return move();
}

/**
 * Renames each temporary file to its final name. If one rename fails, the earlier ones are undone. The last output
 * needs no backup, because no rename follows it.
 */
function moveIntoPlace(outputs: readonly Output[]): void {
  const done: (readonly [Output, from: string, to: string])[] = [];
  const move = (output: Output, from: string, to: string): void => {
    writing(output.name, () => fs.renameSync(from, to));
    done.unshift([output, from, to]);
  };
  try {
    for (const output of outputs) {
      if (output !== outputs.at(-1) && isFile(output.path)) move(output, output.path, output.backupPath);
      move(output, output.partPath, output.path);
    }
  } catch (error) {
    for (const [{ name, backupPath }, from, to] of done) {
      try {
        fs.renameSync(to, from);
      } catch (cause) {
        const kept = isFile(backupPath) ? ` The old file is kept as ${backupPath}.` : '';
        throw new Failure(`${name} cannot be put back as it was: ${systemReason(cause)}.${kept}`);
      }
    }
    throw error;
  }
  for (const { backupPath } of outputs) removeIfPossible(backupPath);
}

function planOutput(name: string): Output {
  if (name === '-')
    throw new Error('it is no name for standard output here. Name a file, or leave out --output to print text');
  if (process.platform === 'win32' && (isDeviceName(basename(name)) || /[<>:"|?*]|[. ]$/.test(basename(name))))
    throw new Error('Windows does not allow that name for a file. Choose another');
  const folder = dirname(name);
  if (!fs.existsSync(folder)) throw new Error(`there is no folder ${folder}. Make it first`);
  const existing = fs.statSync(name, { throwIfNoEntry: false });
  if ((existing && !existing.isFile()) || /[\\/]$/.test(name))
    throw new Error('it is a folder, a device or a pipe. Name a file');
  const path = existing ? fs.realpathSync(name) : resolve(name);
  // A move would replace even a read-only file, and Perforce protects files by making them read-only.
  if (existing) fs.accessSync(path, fs.constants.W_OK);
  fs.accessSync(dirname(path), fs.constants.W_OK);
  const hidden = join(dirname(path), `.twopop-${randomBytes(6).toString('hex')}`);
  return {
    name,
    path,
    mode: existing && existing.mode & 0o777,
    partPath: `${hidden}.part`,
    backupPath: `${hidden}.old`,
  };
}

/** Removes a temporary file and ignores errors, such as a lock. A leftover hidden file must not fail the command. */
function removeIfPossible(path: string): void {
  tryOrUndefined(() => fs.rmSync(path, { force: true }));
}

function writing<Result>(name: string, work: () => Result): Result {
  return tryOrFail(`${name} cannot be written`, work);
}
