import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CinematicDocument } from '../../../compiler/index.js';
import {
  adaptImport,
  fileOf,
  importFrom,
  type ImportOptions,
  inFile,
  printDocument,
  type ImportedDocument,
  Remarks,
  withLineAndShotIds,
  withoutFileLength,
} from '../../../formats/index.js';
import { Failure, Misuse, unreadable } from '../failure.js';
import { isSameFile } from '../files/compare-paths.js';
import { isFile, readWhole, STANDARD_INPUT, withFile } from '../files/input-file.js';
import { OutputFiles } from '../files/output-files.js';
import { sourceOf } from '../files/resolve-src.js';
import type { Progress } from '../progress.js';
import { type Report, reportedRemarks } from '../report.js';
import { type ImportResult, type MergeFlags, mergeInto } from './import-into-document.js';

export interface ImportFlags extends ImportOptions, MergeFlags {
  readonly into?: string;
}

/** Prints or writes the document that a file makes, or adds its tracks to a document. */
export async function importDocument(path: string, flags: ImportFlags, progress: Progress): Promise<Report> {
  checkFlags(flags);
  const { into, output } = flags;
  const name = path === STANDARD_INPUT ? undefined : path;
  const label = name ?? 'standard input';
  const remarks = new Remarks((option) => `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`);
  try {
    const src = flags.src ?? (name && srcFor(name, into ?? output));
    const { format, document: imported } = await readImport(path, { ...flags, name, src }, remarks);
    const result =
      into === undefined
        ? standAlone(imported, flags, remarks)
        : await mergeInto(into, imported, flags, remarks, progress);
    if ('ok' in result) return result;

    const { document, text, inputs, hasRelativeSources } = result;
    const file = output ?? into;
    const report = { ok: true, problems: reportedRemarks(remarks.list, label), data: { format, document, files: [] } };
    if (file === undefined) return { ...report, text };
    const outputs = new OutputFiles([file], [path, ...inputs]);
    if (hasRelativeSources && !isSameFile(dirname(file), dirname(into!)))
      throw new Failure(
        `${into!} names each shot and audio file from its own folder, so ${file} would not find it. Write it beside that.`,
      );
    if (text === undefined) return { ...report, closingLine: `${file} is as it was.` };
    if (output !== undefined && !flags.replace) await checkNothingLost(output, text);
    await outputs.writeAll([text]);
    return { ...report, closingLine: `Wrote ${file}.`, data: { ...report.data, files: [{ file }] } };
  } catch (error) {
    throw inFile(error, label);
  }
}

/** Makes an import a document of its own. */
function standAlone(imported: CinematicDocument, flags: ImportFlags, remarks: Remarks): ImportResult {
  const adapted = adaptImport(imported, flags, remarks);
  const document = { ...adapted, tracks: withLineAndShotIds(adapted.tracks ?? []).map(withoutFileLength) };
  return { document, text: printDocument(document), inputs: [] };
}

function checkFlags({ into, output, line, at, time, replace }: ImportFlags): void {
  if (into === undefined && (line !== undefined || time !== undefined || (replace && output === undefined)))
    throw new Misuse('--line, --time and --replace are about a document that is merged into. Name it with --into.');
  if (line !== undefined && at !== undefined)
    throw new Misuse('A recording or mouth shapes in a line start with the line. Leave out --at, or --line.');
  if (into !== undefined && !existsSync(into))
    throw new Failure(`There is no ${into} to merge into. Check the path, or write a new document with --output.`);
}

/**
 * Throws if `output` exists and holds other content. The user may have edited that file, or may have typed `-o` in
 * place of `--into`.
 */
async function checkNothingLost(output: string, text: string): Promise<void> {
  const old = existsSync(output) ? await readWhole(output) : undefined;
  if (!old?.length || Buffer.from(text).equals(old)) return;
  throw new Failure(
    `${output} exists, and holds something else. Add to it with --into, or overwrite it with --replace.`,
  );
}

async function readImport(path: string, options: ImportOptions, remarks: Remarks): Promise<ImportedDocument> {
  if (path === STANDARD_INPUT || !isFile(path)) return importFrom(fileOf(await readWhole(path)), options, remarks);
  return withFile(path, (file) => importFrom(file, options, remarks)).catch((cause: unknown) => {
    throw cause instanceof Error && 'syscall' in cause ? unreadable(path, cause) : cause;
  });
}

/**
 * The `src` by which the document refers to the file at `path`. A document that is printed may be saved anywhere, so in
 * that case an absolute path outside the working folder stays absolute.
 */
function srcFor(path: string, documentPath: string | undefined): string {
  const src = sourceOf(path, dirname(documentPath ?? ''));
  const staysAbsolute = documentPath === undefined && path.startsWith('/') && src.startsWith('../');
  return staysAbsolute ? `/${sourceOf(path, '/')}` : src;
}
