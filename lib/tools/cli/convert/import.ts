import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import type { CinematicDocument } from '../../../compiler/index.js';
import {
  adaptImport,
  decodeText,
  fileOf,
  importFrom,
  type ImportOptions,
  inFile,
  printDocument,
  type Reading,
  Remarks,
  withLineIds,
  withoutFileLengths,
} from '../../../formats/index.js';
import { Failure, Misuse, unreadable } from '../failure.js';
import { isSameFile } from '../files/file-names.js';
import { isFile, readWhole, STANDARD_INPUT, withFile } from '../files/input-file.js';
import { OutputFiles } from '../files/output-files.js';
import { sourceOf } from '../files/source-path.js';
import type { Progress } from '../progress.js';
import { type Report, reportedRemarks } from '../report.js';
import { type MergeFlags, mergeInto } from './merge.js';

const BYTE_ORDER_MARK = '\ufeff';

export interface ImportFlags extends ImportOptions, MergeFlags {
  readonly into?: string;
  readonly output?: string;
}

/** What an import has come to, but for its remarks. */
interface Outcome extends Pick<Report, 'text' | 'closingLine'> {
  /** The import, as it was printed or written. */
  readonly document: CinematicDocument;
  readonly files: readonly { readonly file: string }[];
}

/** Prints or writes the document that a file makes, or adds its tracks to one. */
export async function importDocument(path: string, flags: ImportFlags, progress: Progress): Promise<Report> {
  const { into, output } = flags;
  const name = path === STANDARD_INPUT ? undefined : path;
  const label = name ?? 'standard input';
  const remarks = new Remarks();
  try {
    checkFlags(flags);
    const src = flags.src ?? (name && sourceFor(name, into ?? output));
    const { format, document: read } = await readImport(path, { ...flags, name, src }, remarks);
    const outcome = await (into === undefined
      ? saveAlone(
          withoutFileLengths(adaptImport({ ...read, tracks: read.tracks && withLineIds(read.tracks) }, flags, remarks)),
          path,
          flags,
        )
      : saveMerged(read, path, { ...flags, into }, remarks, progress));
    if ('ok' in outcome) return outcome;

    const { text, closingLine, ...data } = outcome;
    const problems = reportedRemarks(remarks.list, label);
    return { ok: true, problems, text, closingLine, data: { format, ...data } };
  } catch (error) {
    throw inFile(error, label);
  }
}

async function saveAlone(document: CinematicDocument, input: string, flags: ImportFlags): Promise<Outcome> {
  const { output } = flags;
  const text = printDocument(document);
  if (output === undefined) return { document, files: [], text };
  const outputs = new OutputFiles([output], [input]);
  await checkNothingLost(output, text, flags);
  await outputs.writeAll([text]);
  return { document, files: [{ file: output }], closingLine: `Wrote ${output}.` };
}

/** Gives a report if the merge is refused. */
async function saveMerged(
  imported: CinematicDocument,
  input: string,
  flags: ImportFlags & { readonly into: string },
  remarks: Remarks,
  progress: Progress,
): Promise<Outcome | Report> {
  const { into, output } = flags;
  const bytes = await readWhole(into);
  const before = decodeText(bytes);
  const merged = await mergeInto({ path: into, text: before }, imported, flags, remarks, progress);
  if ('ok' in merged) return merged;

  const { document, sources, hasRelativeSources } = merged;
  const file = output ?? into;
  const outputs = new OutputFiles([file], [input, ...sources, ...(output === undefined ? [] : [into])]);
  if (hasRelativeSources && !isSameFile(dirname(file), dirname(into)))
    throw new Failure(
      `${into} names its audio from its own folder, so ${file} would not find it. Write it beside that.`,
    );
  if (merged.text === before && output === undefined)
    return { document, files: [], closingLine: `${file} is as it was.` };

  const text = markOf(bytes, before, remarks) + merged.text;
  if (output !== undefined) await checkNothingLost(output, text, flags);
  await outputs.writeAll([text]);
  return { document, files: [{ file }], closingLine: `Wrote ${file}.` };
}

function checkFlags({ into, output, line, at, time, replace }: ImportFlags): void {
  if (into === undefined && (line !== undefined || time !== undefined || (replace && output === undefined)))
    throw new Misuse('--line, --time and --replace are about a document that is merged into. Name it with --into.');
  if (line !== undefined && at !== undefined)
    throw new Misuse('A recording or mouth shapes in a line start with the line. Leave out --at, or --line.');
  if (into !== undefined && !existsSync(into))
    throw new Failure(`There is no ${into} to merge into. Check the path, or write a new document with --output.`);
}

/** Unlike a render, a document may have been worked on since it was written, and `-o` is a slip away from `--into`. */
async function checkNothingLost(output: string, text: string, { replace }: ImportFlags): Promise<void> {
  if (replace || !existsSync(output)) return;
  const old = await readWhole(output);
  if (old.length === 0 || Buffer.from(text).equals(old)) return;
  throw new Failure(
    `${output} exists, and holds something else. Add to it with --into, or overwrite it with --replace.`,
  );
}

async function readImport(path: string, options: ImportOptions, remarks: Remarks): Promise<Reading> {
  if (path === STANDARD_INPUT || !isFile(path)) return importFrom(fileOf(await readWhole(path)), options, remarks);
  return withFile(path, (file) => importFrom(file, options, remarks)).catch((cause: unknown) => {
    throw cause instanceof Error && 'syscall' in cause ? unreadable(path, cause) : cause;
  });
}

/** A printed document is taken to be saved in the working folder. It may not be, so a full path from elsewhere stays one. */
function sourceFor(path: string, documentPath: string | undefined): string {
  const src = sourceOf(path, documentPath === undefined ? '' : dirname(documentPath));
  const staysFull = documentPath === undefined && isAbsolute(path) && path.startsWith('/') && src.startsWith('../');
  return staysFull ? `/${sourceOf(path, '/')}` : src;
}

/** A document keeps its byte-order mark, but is always saved as UTF-8, which can hold whatever was imported. */
function markOf(bytes: Uint8Array, text: string, remarks: Remarks): string {
  const mark = ['', BYTE_ORDER_MARK].find((start) => Buffer.from(start + text).equals(bytes));
  if (mark === undefined) remarks.add('The document was in another encoding, and is saved as UTF-8.');
  return mark ?? '';
}
