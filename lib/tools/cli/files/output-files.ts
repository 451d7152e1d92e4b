import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Failure, systemReason } from '../failure.js';
import { identitiesOf, isDeviceName } from './file-names.js';
import { isFile } from './input-file.js';
import { retryWhileLocked } from './locked-files.js';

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
    const inputsByIdentity = new Map([...inputs].flatMap((input) => identitiesOf(input).map((key) => [key, input])));
    const outputsByPath = new Map<string, string>();
    this.#targets = names.map((name) => {
      const identities = identitiesOf(name);
      const twin = outputsByPath.get(identities[0]!);
      if (twin !== undefined) throw new Failure(`${twin} and ${name} would be one file. Rename one of them.`);
      outputsByPath.set(identities[0]!, name);
      const input = identities.map((key) => inputsByIdentity.get(key)).find(Boolean);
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
      // Windows reports a closed console as SIGHUP, but cannot send that signal.
      process.kill(process.pid, process.platform === 'win32' && signal === 'SIGHUP' ? 'SIGTERM' : signal);
    };
    for (const signal of SIGNALS) process.on(signal, interrupt);
    try {
      for (const target of this.#targets) drafts.push(new Draft(target));
      await work(drafts.map((draft) => (data) => draft.append(data)));
      for (const draft of drafts) draft.finish();
      await retryWhileLocked(() => {
        lastCheck?.();
        publishAll(drafts);
      });
    } finally {
      discard();
    }
  }

  /** The whole content of each file, in their order. Text is written as UTF-8. */
  writeAll(contents: readonly (Uint8Array | string)[], lastCheck?: () => void): Promise<void> {
    return this.write((files) => files.forEach((append, index) => append(contents[index]!)), lastCheck);
  }
}

/** Moves every draft into place. If one cannot be moved, as when Windows finds its target open, the old files return. */
function publishAll(drafts: readonly Draft[]): void {
  try {
    for (const draft of drafts) {
      if (draft !== drafts.at(-1)) draft.setOldFileAside();
      draft.publish();
    }
  } catch (error) {
    for (const draft of drafts) draft.withdraw();
    throw error;
  }
  for (const draft of drafts) draft.removeOldFile();
}

class Draft {
  readonly #path: string;
  /** Where the file that this replaces is kept, until all the drafts are in place. */
  #oldFile: string | undefined;
  #isPublished = false;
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

  setOldFileAside(): void {
    const { name, path } = this.target;
    if (!isFile(path)) return;
    const aside = this.#path.replace(/part$/, 'old');
    attempt(name, () => fs.renameSync(path, aside));
    this.#oldFile = aside;
  }

  publish(): void {
    attempt(this.target.name, () => fs.renameSync(this.#path, this.target.path));
    this.#isPublished = true;
  }

  /** Undoes `publish` and `setOldFileAside`. */
  withdraw(): void {
    const { name, path } = this.target;
    try {
      if (this.#isPublished) fs.renameSync(path, this.#path);
      this.#isPublished = false;
      if (this.#oldFile !== undefined) fs.renameSync(this.#oldFile, path);
      this.#oldFile = undefined;
    } catch (cause) {
      const kept = this.#oldFile === undefined ? '' : ` The old file is kept as ${this.#oldFile}.`;
      throw new Failure(`${name} cannot be put back as it was: ${systemReason(cause)}.${kept}`);
    }
  }

  removeOldFile(): void {
    if (this.#oldFile !== undefined) removeIfPossible(this.#oldFile);
  }

  discard(): void {
    this.#close();
    removeIfPossible(this.#path);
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
  if (process.platform === 'win32' && (isDeviceName(basename(name)) || /[<>:"|?*]|[. ]$/.test(basename(name))))
    throw new Error('Windows does not allow that name for a file. Choose another');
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

/** A temporary file that another program holds open must not hide the outcome of the command. */
function removeIfPossible(path: string): void {
  try {
    fs.rmSync(path, { force: true });
  } catch {
    // The file is hidden, and does no harm.
  }
}

function attempt<Result>(name: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new Failure(`${name} cannot be written: ${systemReason(cause)}.`, { cause });
  }
}
