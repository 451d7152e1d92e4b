import { parseDocument } from '../compiler/index.js';
import { DocumentError, isRecord } from '../core/index.js';
import { FormatError } from './format-error.js';
import type { ImportFormat, ImportOptions } from './import-options.js';
import type { Importer, Reading } from './importer.js';
import { findLookAlike, findLookAlikeByLines } from './look-alikes.js';
import { audacityImporter } from './markers/read-audacity.js';
import { reaperImporter } from './markers/read-reaper.js';
import type { Remarks } from './remarks.js';
import { rhubarbJsonImporter } from './rhubarb/json.js';
import { rhubarbTsvImporter } from './rhubarb/tsv.js';
import { isRhubarbXml } from './rhubarb/xml.js';
import { srtImporter, vttImporter } from './subtitles/importers.js';
import { readText } from './text/read-text.js';
import { theatreImporter } from './theatre/importer.js';

/** The first that recognises a file reads it, so those with the surest signs come first. */
const TEXT_IMPORTERS: readonly Importer<string>[] = [
  vttImporter,
  srtImporter,
  reaperImporter,
  rhubarbTsvImporter,
  audacityImporter,
];
const JSON_IMPORTERS: readonly Importer<unknown>[] = [theatreImporter, rhubarbJsonImporter];

const WHAT_IS_READ =
  'The formats that are read are SRT, WebVTT, Audacity labels, Reaper marker lists, Rhubarb Lip Sync, Theatre.js state and audio files.';

const SURELY_JSON = /^(\{\s*["/}]|\[\s*[[{"\]\n])/;
/** A title row may start so too. */
const PERHAPS_JSON = /^([{[]|\/[/*])/;

/** Makes a document of a text file, whose format is found from its content unless the options name it. */
export async function importText(bytes: Uint8Array, options: ImportOptions, remarks: Remarks): Promise<Reading> {
  const text = await readText(bytes, options, remarks);
  const head = text.trimStart().slice(0, 2000);
  if (head === '') throw new FormatError(`The file is empty. Export it again. ${WHAT_IS_READ}`);

  const { format } = options;
  const named = TEXT_IMPORTERS.find((importer) => importer.format === format);
  const isJson = SURELY_JSON.test(head) && (!named || JSON_IMPORTERS.some((other) => other.format === format));
  const importer = isJson ? undefined : choose(TEXT_IMPORTERS, text, format);

  // The text of a subtitle may quote a line of any format.
  const isSubtitles = (importer === vttImporter || importer === srtImporter) && importer.recognises(text);
  const lookAlike =
    (named || isRhubarbXml(text) ? undefined : findLookAlike(head)) ??
    (isSubtitles ? undefined : findLookAlikeByLines(text));
  if (lookAlike) throw new FormatError(`This is ${lookAlike.what}. ${WHAT_IS_READ} ${lookAlike.fix}.`);

  if (importer) return { format: importer.format, document: await importer.read(text, options, remarks) };
  if (PERHAPS_JSON.test(head)) return importJson(await parseJson(text, options), options, remarks);
  if (format) throw notOfFormat(format, remarks);
  throw new FormatError(
    `The format of this text is not known. ${WHAT_IS_READ} Export one of those or, if it is one, name it in ${remarks.option('format')}.`,
  );
}

function choose<Content>(
  importers: readonly Importer<Content>[],
  content: Content,
  format: ImportFormat | undefined,
): Importer<Content> | undefined {
  return importers.find((importer) => (format ? importer.format === format : importer.recognises(content)));
}

async function parseJson(text: string, { name = 'The file' }: ImportOptions): Promise<unknown> {
  try {
    return await parseDocument(text, name);
  } catch (error) {
    const problem = error instanceof DocumentError ? error.problems[0] : undefined;
    throw problem ? new FormatError(problem.message, { line: problem.line }) : error;
  }
}

async function importJson(json: unknown, options: ImportOptions, remarks: Remarks): Promise<Reading> {
  const importer = choose(JSON_IMPORTERS, json, options.format);
  if (importer) return { format: importer.format, document: await importer.read(json, options, remarks) };
  if (options.format) throw notOfFormat(options.format, remarks);
  const isDocument =
    isRecord(json) &&
    typeof json.version === 'number' &&
    ('tracks' in json || 'dilation' in json || json.version === 1);
  throw new FormatError(
    isDocument
      ? `This is a twopop document already, so it needs no importing: load it as it is. ${WHAT_IS_READ}`
      : `This is JSON, but from neither Theatre.js nor Rhubarb Lip Sync. ${WHAT_IS_READ} Export one of those.`,
  );
}

function notOfFormat(format: ImportFormat, remarks: Remarks): FormatError {
  return new FormatError(
    `This is not of the format "${format}". Leave out ${remarks.option('format')}, and it is found from the content.`,
  );
}
