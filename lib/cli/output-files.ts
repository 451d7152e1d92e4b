import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Failure, systemReason } from './failure.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Adds to the end of a file. */
type Append = (data: Uint8Array | string) => void;

interface Target {
  /** As the user wrote it. */
  readonly name: string;
  /** With links followed, so that a link stays one. */
  readonly path: string;
  /** That of the file that it replaces. */
  readonly mode: number | undefined;
}

/** Files that are written whole or not at all: each is made beside its place, and moved there when all are done. */
export class OutputFiles {
  readonly #targets: Target[];

  /** Refuses at once what cannot be written, or would replace one of `inputs` under any of its names. */
  constructor(names: readonly string[], inputs: Iterable<string>) {
    const inputsByIdentity = new Map([...inputs].map((input) => [identityOf(input), input]));
    this.#targets = names.map((name) => {
      const input = inputsByIdentity.get(identityOf(name));
      if (input !== undefined) {
        const which = resolve(input) === resolve(name) ? 'an input' : `the input ${input}`;
        throw new Failure(`${name} is ${which}, and is never written over. Choose another name for the output.`);
      }
      return attempt(name, () => targetOf(name));
    });
  }

  /** Refuses at once what the disk has no room for. */
  checkRoom(bytesEach: number): void {
    const { name, path } = this.#targets[0]!;
    const { blocks, bavail, bsize } = attempt(name, () => fs.statfsSync(dirname(path)));
    const bytes = bytesEach * this.#targets.length;
    // Some network disks state no size.
    if (blocks === 0 || bytes <= bavail * bsize) return;
    const [needed, free] = [bytes, bavail * bsize].map((size) => Math.round(size / 1e6));
    throw new Failure(
      `${name} needs ${needed!} MB, and its disk has ${free!} MB free. Make room, or choose another disk.`,
    );
  }

  /**
   * `work` must give the event loop a turn now and then, or Ctrl-C goes unheard until it is over. `lastCheck` is called
   * when all is on the disk, and may throw to leave the old files as they are.
   */
  async write(work: (files: readonly Append[]) => Promise<void> | void, lastCheck?: () => void): Promise<void> {
    const drafts: Draft[] = [];
    const discard = (): void => {
      for (const signal of SIGNALS) process.off(signal, interrupt);
      for (const draft of drafts) draft.discard();
    };
    const interrupt = (signal: NodeJS.Signals): void => {
      discard();
      process.kill(process.pid, signal);
    };
    for (const signal of SIGNALS) process.on(signal, interrupt);
    try {
      for (const target of this.#targets) drafts.push(new Draft(target));
      await work(drafts.map((draft) => (data) => draft.append(data)));
      for (const draft of drafts) draft.finish();
      lastCheck?.();
      for (const draft of drafts) draft.publish();
    } finally {
      discard();
    }
  }

  /** The whole content of each file, in their order. Text is written as UTF-8. */
  writeAll(contents: readonly (Uint8Array | string)[], lastCheck?: () => void): Promise<void> {
    return this.write((files) => files.forEach((append, index) => append(contents[index]!)), lastCheck);
  }
}

class Draft {
  readonly #path: string;
  #descriptor: number | undefined;

  constructor(private readonly target: Target) {
    this.#path = join(dirname(target.path), `.twopop-${randomBytes(6).toString('hex')}.part`);
    this.#descriptor = attempt(target.name, () => fs.openSync(this.#path, 'wx', target.mode));
  }

  append(data: Uint8Array | string): void {
    attempt(this.target.name, () => fs.writeFileSync(this.#descriptor!, data));
  }

  /** Without the sync, a power cut could leave the new name on an empty file. */
  finish(): void {
    const { name, mode } = this.target;
    attempt(name, () => {
      if (mode !== undefined) fs.fchmodSync(this.#descriptor!, mode);
      fs.fsyncSync(this.#descriptor!);
      this.#close();
    });
  }

  publish(): void {
    attempt(this.target.name, () => fs.renameSync(this.#path, this.target.path));
  }

  discard(): void {
    this.#close();
    fs.rmSync(this.#path, { force: true });
  }

  #close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

function targetOf(name: string): Target {
  if (name === '-')
    throw new Error('it is no name for standard output here. Name a file, or leave out --output to print text');
  const folder = dirname(name);
  if (!fs.existsSync(folder)) throw new Error(`there is no folder ${folder}. Make it first`);
  const existing = fs.statSync(name, { throwIfNoEntry: false });
  if ((existing && !existing.isFile()) || /[\\/]$/.test(name))
    throw new Error('it is a folder, a device or a pipe. Name a file');
  const path = existing ? fs.realpathSync(name) : resolve(name);
  // Moving a file into place would get round its being read-only, which is how Perforce guards one.
  if (existing) fs.accessSync(path, fs.constants.W_OK);
  fs.accessSync(dirname(path), fs.constants.W_OK);
  return { name, path, mode: existing && existing.mode & 0o777 };
}

/** The same for every name of a file: links of both kinds, and another letter case. An absent one goes by its path. */
function identityOf(path: string): string {
  try {
    const stats = fs.statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!stats) return join(fs.realpathSync(dirname(path)), basename(path));
    return stats.ino === 0n ? fs.realpathSync.native(path) : `${stats.dev} ${stats.ino}`;
  } catch {
    return resolve(path);
  }
}

function attempt<Result>(name: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new Failure(`${name} cannot be written: ${systemReason(cause)}.`);
  }
}
